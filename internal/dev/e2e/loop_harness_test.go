package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

type loopWindow struct{ Opportunities, Failures int }

type loopVerdict struct {
	changeRow
	Hypothesis, Opportunity, Explanation, Next, Window string
	Before, After                                      loopWindow
	Confidence                                         float64
	Needed                                             int
	Regression                                         bool `json:"possible_regression"`
}

type loopAction struct{ Change, Action, Detail, Diff string }

type loopPass struct{ Source, Hold, Reason string }

type loopSpot struct {
	Kind, Subject string
	Count         int
}

type loopReport struct {
	Workspace          string
	Proposed           []proposal
	Applied            []changeRow
	Skipped, Withdrawn []loopPass
	Verification       []loopAction
	Aged               map[string]int
	BlindSpots         []loopSpot `json:"blind_spots"`
	Waiting            int
	Failures           []struct{ Step, Error string }
}

// did lists what verification did to a change, leaving out what it only held back.
func (r loopReport) did(c changeRow) (actions []string) {
	for _, action := range r.Verification {
		if action.Change == c.ID && action.Action != "held" {
			actions = append(actions, action.Action)
		}
	}
	return actions
}

// loopLine is one of hone's event lines, short of its time and session.
type loopLine map[string]any

// loopHabit is a command that fails, and the one that works.
type loopHabit struct{ command, output, fix string }

var (
	loopNpm    = loopHabit{"npm install", "npm error code EUNSUPPORTEDPROTOCOL", "pnpm install"}
	loopPytest = loopHabit{"pytest tests", "ModuleNotFoundError: No module named 'yaml'", "uv run pytest tests"}
	loopOther  = loopLine{"type": "run", "command": "git status"}
)

func (h loopHabit) fails() loopLine {
	return loopLine{"type": "run", "command": h.command, "exit": 1, "output": h.output}
}
func (h loopHabit) works() loopLine    { return loopLine{"type": "run", "command": h.command} }
func (h loopHabit) followed() loopLine { return loopLine{"type": "run", "command": h.fix} }
func (h loopHabit) logged() loopLine {
	return loopLine{"type": "log", "kind": "error", "text": h.command + " failed", "command": h.command, "output": h.output, "fix": h.fix}
}

func loopSays(text string) loopLine { return loopLine{"type": "user", "text": text} }

// liveDays lets days pass, with one session in each that holds the lines.
func (s *sandbox) liveDays(days int, lines ...loopLine) {
	s.t.Helper()
	var all strings.Builder
	for range days {
		at := s.now.Add(time.Hour).Format(time.RFC3339)
		all.WriteString(s.loopSession("day-"+at, at, lines...))
		s.passDays(1)
	}
	s.loopIngest(all.String())
}

func (s *sandbox) loopSession(name, at string, lines ...loopLine) (text string) {
	for _, line := range lines {
		fields, err := json.Marshal(line)
		require.NoError(s.t, err)
		text += fmt.Sprintf("{\"at\":%q,\"session\":%q,%s\n", at, name, fields[1:])
	}
	return text
}

func (s *sandbox) loopIngest(lines string) {
	s.t.Helper()
	r := s.exec(lines, binary, "ingest", "-")
	require.Zero(s.t, r.code, "%s", r)
}

func (s *sandbox) loopCycle(flags ...string) loopReport {
	s.t.Helper()
	return ask[loopReport](s, append([]string{"cycle"}, flags...)...)
}

// loopSettle runs the cycle, and checks that running it again commits nothing.
func (s *sandbox) loopSettle() loopReport {
	s.t.Helper()
	report := s.loopCycle()
	refs := s.git("for-each-ref")
	s.loopCycle()
	require.Equal(s.t, refs, s.git("for-each-ref"), "a second cycle moved a ref")
	return report
}

func (s *sandbox) verdictOn(c changeRow) loopVerdict {
	s.t.Helper()
	return ask[loopVerdict](s, "verify", c.ID)
}

func (s *sandbox) loopEntryOf(h loopHabit) string {
	s.t.Helper()
	entries := s.entries()
	at := slices.IndexFunc(entries, func(e entryRow) bool { return e.Command == h.command })
	require.GreaterOrEqual(s.t, at, 0)
	return entries[at].ID
}

// ruleAgainst promotes a habit's failures, which must be on record, and approves the rule.
func (s *sandbox) ruleAgainst(h loopHabit) changeRow {
	s.t.Helper()
	text := fmt.Sprintf("Run `%s`, not `%s`.", h.fix, h.command)
	return s.approve(ask[proposal](s, "promote", s.loopEntryOf(h), "--text", text, "--target", "AGENTS.md").ID)
}

// capturedRule gives a workspace a rule whose failure was captured on four days of four.
func (s *sandbox) capturedRule() changeRow {
	s.t.Helper()
	s.liveDays(4, loopNpm.fails())
	return s.ruleAgainst(loopNpm)
}

// loopRevertFailures takes the rules whose failures went on through a verdict, a showing and the days of grace.
func (s *sandbox) loopRevertFailures() loopReport {
	s.t.Helper()
	s.loopCycle()
	s.proposals()
	s.passDays(3)
	return s.loopCycle()
}
