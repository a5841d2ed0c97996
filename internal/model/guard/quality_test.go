package guard_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/model/guard"
)

// labelledRule is a line of a real instruction file, with calls that break it and calls that keep it.
type labelledRule struct {
	Rule, Heading string
	LeadIn        string `json:"lead_in"`
	Conditional   bool
	Break, Keep   []labelledCall
}

type labelledCall struct{ Command, Tool, Path string }

func (c labelledCall) parsed() *guard.Parsed {
	call := guard.Call{Command: c.Command, Root: "/project"}
	if c.Tool == "Edit" || c.Tool == "Write" {
		call.Writes = []string{c.Path}
	}
	return guard.Parse(call)
}

// measure returns the share of breaches of unconditional rules that are stopped, and that of all harmless calls.
// The function gets each rule with its line in the data.
func measure(t *testing.T, checkFor func(line int, rule labelledRule) guard.Check) (stopped, wronglyStopped float64) {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, "rules/rules-dev.jsonl"))
	require.NoError(t, err)
	var breaches, caught, harmless, accused int
	for i, line := range bytes.Split(bytes.TrimSpace(data), []byte("\n")) {
		var rule labelledRule
		require.NoError(t, json.Unmarshal(line, &rule))
		check := checkFor(i+1, rule)
		for _, call := range rule.Keep {
			harmless++
			if check.Stops(call.parsed()) {
				accused++
				t.Logf("line %d: wrongly stopped %q by: %s", i+1, call, check)
			}
		}
		if rule.Conditional {
			continue
		}
		for _, call := range rule.Break {
			breaches++
			if check.Stops(call.parsed()) {
				caught++
			} else {
				t.Logf("line %d: missed %q with: %s", i+1, call, check)
			}
		}
	}
	t.Logf("stopped %d of %d breaches, and %d of %d harmless calls", caught, breaches, accused, harmless)
	return float64(caught) / float64(breaches), float64(accused) / float64(harmless)
}

func TestQualityOfDerivedChecks(t *testing.T) {
	stopped, wronglyStopped := measure(t, func(_ int, rule labelledRule) guard.Check {
		check, _ := guard.Derive(guard.Rule{Text: rule.Rule, Heading: rule.Heading, LeadIn: rule.LeadIn})
		return check
	})
	assert.GreaterOrEqual(t, stopped, 0.5)
	assert.LessOrEqual(t, wronglyStopped, 0.01)
}

func TestChecksThatAModelWrote(t *testing.T) {
	file := os.Getenv("HONE_CHECKS")
	if file == "" {
		t.Skip("set HONE_CHECKS to a JSON file that maps line numbers of rules-dev.jsonl to checks to run this test")
	}
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	var checks map[int]*guard.Check
	require.NoError(t, json.Unmarshal(data, &checks))
	stopped, wronglyStopped := measure(t, func(line int, _ labelledRule) guard.Check {
		if checks[line] == nil {
			return guard.Check{}
		}
		if err := checks[line].Validate(); err != nil {
			t.Logf("line %d: %v", line, err)
			return guard.Check{}
		}
		return *checks[line]
	})
	assert.GreaterOrEqual(t, stopped, 0.85)
	assert.LessOrEqual(t, wronglyStopped, 0.02)
}
