package compat

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/problem"
)

func translated(commandLine string) (string, error) {
	plan, err := Translate(strings.Fields(commandLine), time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC))
	var steps []string
	for _, step := range plan.Steps {
		steps = append(steps, strings.TrimSpace(string(step.Action)+" "+strings.Join(step.Args, " ")))
	}
	return strings.Join(steps, "; "), err
}

func TestLinesAreReadAsArgparseReadsThem(t *testing.T) {
	for commandLine, want := range map[string]string{
		"learn.py":                                   "status --",
		"python3 scripts/learn.py --stat":            "status --",
		"learn --trends=30":                          "trends -- 30",
		"learn.py --verify --cycle":                  "cycle --",
		"learn.py --score 8 7 9 8 -1 why":            "score -- 8 7 9 8 -1 why",
		"learn.py --graph-query --json":              "graph query --",
		"learn.py --pri high --log tip -x":           "log --area=tooling --source=self_discovery --priority=high --tag=tip -- learning -x",
		"log_error.py --command ls --error --x":      "log --command=ls --output=--x --source=error -- error --x",
		"check_memory.py -q port -t 错误 -t 纠正 -n 3":   "recall --limit=3 --kind=error,correction -- port",
		"generate_skill.py --name a --files b,c d":   "skill new --file=b --file=c --file=d -- a",
		"sync.py export":                             "export --format=zip -- self-improvement-backup-20260302_090000.zip",
		"python -m self_improving_agent review":      "list --",
		`C:\old\main.py export --workspace anywhere`: "export --format=report -- learnings_export.md",
	} {
		got, err := translated(commandLine)
		require.NoError(t, err, commandLine)
		assert.Equal(t, want, got, commandLine)
	}
}

func TestWrongLinesNameTheirFault(t *testing.T) {
	for commandLine, want := range map[string]string{
		"teach.py": "no script", "learn.py --graph": "could be any of", "learn.py --log error": "--log takes 2", "learn.py --cycle now": "unexpected argument",
		"learn.py --nope": "unknown flag", "log_error.py --command ls": "--error is required", "dream.py": "give --run", "sync.py import": "import ZIP",
		"reflect.py --hours soon": "whole number", "main.py fly": "give one of",
	} {
		_, err := translated(commandLine)
		assert.ErrorContains(t, err, want, commandLine)
		assert.Equal(t, problem.Misuse, problem.ClassOf(err), commandLine)
	}
}

func TestTwoNamesForTheWorkspaceAreNotJoined(t *testing.T) {
	plan, err := Translate([]string{"review", "--workspace", "old", "-C", "new"}, time.Time{})
	require.NoError(t, err)
	assert.Equal(t, "new", plan.Workspace)
}
