package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type eventLine map[string]any

// ingestEvents writes the lines to a file outside the workspace, and ingests it.
func (s *sandbox) ingestEvents(lines ...eventLine) intake {
	s.t.Helper()
	var file strings.Builder
	for _, line := range lines {
		require.NoError(s.t, json.NewEncoder(&file).Encode(line))
	}
	s.write("../events.jsonl", file.String())
	return ask[intake](s, "ingest", "../events.jsonl")
}

func failedRunLine(session, command, output string) eventLine {
	return eventLine{"type": "run", "session": session, "command": command, "exit": 1, "output": output}
}

func (s *sandbox) patternSizes() (sizes []int) {
	s.t.Helper()
	for _, p := range ask[[]patternRow](s, "patterns", "--all") {
		sizes = append(sizes, p.Count)
	}
	return sizes
}

func TestIngestKeepsWhatMattersOnce(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	lines := []eventLine{
		failedRunLine("s1", "npm install", "npm error code EUNSUPPORTEDPROTOCOL"),
		failedRunLine("s1", "grep -r needle .", ""),
		failedRunLine("s1", "diff a b", "1c1\n< a\n---\n> b\n"),
		{"type": "run", "command": "npm run dev", "exit": 130, "output": "^C"},
		{"type": "user", "text": "no, use pnpm here"},
		{"type": "user", "text": "thanks"},
		{"type": "user", "text": "<!-- hone:begin -->\nFrom now on, always use tabs.\n<!-- hone:end -->\nSummarise this."},
		{"type": "log", "kind": "best_practice", "text": "Pin the compiler", "tag": "go"},
		{"type": "nonsense"},
	}
	first := s.ingestEvents(lines...)
	assert.Equal(t, 8, first.Added)
	require.Len(t, first.Skipped, 1)
	assert.Equal(t, "../events.jsonl:9", first.Skipped[0].Source)
	assert.Equal(t, []string{"npm error code EUNSUPPORTEDPROTOCOL", "no, use pnpm here", "Pin the compiler"}, s.listedTexts())

	tip := s.git("rev-parse", "hone/ledger")
	s.passDays(1)
	piped := s.exec("\ufeff"+strings.ReplaceAll(s.read("../events.jsonl"), "\n", "\r\n"), binary, "ingest", "-")
	assert.Contains(t, piped.stdout, "0 added, 8 already known, 1 skipped")
	assert.Equal(t, tip, s.git("rev-parse", "hone/ledger"))
}

func TestGroupingFollowsTheCause(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	missing := "Traceback (most recent call last):\n  File \"%s\", line %d, in <module>\nModuleNotFoundError: No module named '%s'\n"
	s.ingestEvents(
		failedRunLine("a", "python app.py", fmt.Sprintf(missing, "/srv/app.py", 3, "yaml")),
		failedRunLine("b", "cd x && python3 job.py", "\x1b[31m"+fmt.Sprintf(missing, "/x/job.py", 81, "yaml")+"\x1b[0m"),
		failedRunLine("c", "python app.py", fmt.Sprintf(missing, "/srv/app.py", 3, "requests")),
	)
	assert.ElementsMatch(t, []int{2, 1}, s.patternSizes())
}

func TestGroupingJoinsRewordedCorrections(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var lines []eventLine
	for i, text := range []string{
		"No, use pnpm instead of npm", "Don't use npm, use pnpm", "I told you to use pnpm, not npm",
		"不对，提交信息要用中文写", "我说过了，提交信息必须用中文",
		"No, never push straight to main",
	} {
		lines = append(lines, eventLine{"type": "user", "session": i, "text": text})
	}
	s.ingestEvents(lines...)
	assert.ElementsMatch(t, []int{3, 2, 1}, s.patternSizes())
}

func TestGroupingObeysKeys(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logNpmFailure("a", "b", "c")
	unrelated := ask[logged](s, "log", "error", "lockfile drifted")
	npm := s.entries()[0]
	s.hone("edit", npm.Pattern, "--pattern-key", "deps.use-pnpm")
	s.hone("edit", unrelated.ID, "--pattern-key", "deps.use-pnpm")
	assert.Equal(t, []int{4}, s.patternSizes())

	s.hone("edit", npm.ID, "--pattern-key", "deps.something-else")
	s.logNpmFailure("d")
	assert.ElementsMatch(t, []int{4, 1}, s.patternSizes(), "a recurrence joins the rest, not the entry that was split off")
}

func TestRepeatsInOneSessionProposeNothing(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	lines := make([]eventLine, 600)
	for i := range lines {
		lines[i] = eventLine{"type": "log", "kind": "error", "session": "loop", "text": "npm install failed", "command": "npm install", "fix": "pnpm install"}
	}
	s.ingestEvents(lines...)
	s.hone("cycle")
	patterns := ask[[]patternRow](s, "patterns")
	require.Len(t, patterns, 1)
	assert.Equal(t, []any{600, 1, false}, []any{patterns[0].Count, patterns[0].Sessions, patterns[0].Ready})
	assert.Empty(t, s.proposals())
}

func TestGroupingOfRecordedFailures(t *testing.T) {
	t.Parallel()
	source := testenv.Data(t, "evals/errors-dev.jsonl")
	s := newWorkspace(t)
	var lines []eventLine
	causes := map[string]string{}
	for text := range strings.Lines(s.read(source)) {
		var line eventLine
		require.NoError(t, json.Unmarshal([]byte(text), &line))
		session := fmt.Sprint("s", len(lines))
		line["type"], line["session"], causes[session] = "run", session, line["cause"].(string)
		delete(line, "cause")
		lines = append(lines, line)
	}
	s.ingestEvents(lines...)
	patterns := map[string]string{}
	benign := 0
	for _, e := range s.entries() {
		patterns[e.Session] = e.Pattern
		if causes[e.Session] == "none" {
			benign++
		}
	}
	var right, grouped, related float64
	for a := range causes {
		for b := range causes {
			together := patterns[a] != "" && patterns[a] == patterns[b]
			same := causes[a] != "none" && causes[a] == causes[b]
			if a < b && together {
				grouped++
			}
			if a < b && same {
				related++
			}
			if a < b && together && same {
				right++
			}
		}
	}
	t.Logf("precision %.3f, recall %.3f, benign runs taken for errors %d", right/grouped, right/related, benign)
	assert.GreaterOrEqual(t, right/grouped, 0.95)
	assert.GreaterOrEqual(t, right/related, 0.85)
	assert.LessOrEqual(t, benign, 1)
}
