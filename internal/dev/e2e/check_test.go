package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type checkRow struct {
	ID, Text, Fix, Command, Project string
	Score                           float64
	Failures                        int
}

func (s *sandbox) checkFixes(line string, flags ...string) (fixes []string) {
	s.t.Helper()
	for _, row := range ask[[]checkRow](s, append([]string{"check", line}, flags...)...) {
		fixes = append(fixes, row.Fix)
	}
	return fixes
}

func (s *sandbox) logForCheck(command, output, fix string, flags ...string) string {
	s.t.Helper()
	return ask[logged](s, append([]string{"log", "error", output, "--command", command, "--output", output, "--fix", fix}, flags...)...).ID
}

func TestCheckGivesTheFixFirstAndNothingElse(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logNpmFailure("a", "b", "c")
	s.logForCheck("npm install sharp", "Error: libvips is missing", "Install libvips first")
	s.logForCheck("pip install sharp", "error: externally-managed-environment", "Use a venv")
	s.hone("log", "correction", "Never run git push --force on a shared branch")

	line := `cd web && sudo bash -c "CI=1 npm i sharp | tail"`
	rows := ask[[]checkRow](s, "check", line)
	require.Len(t, rows, 2)
	assert.Equal(t, "Install libvips first", rows[0].Fix)
	assert.Equal(t, "pnpm install (`npm install` failed 3 times: npm error code EUNSUPPORTEDPROTOCOL)", rows[1].Text)
	assert.Greater(t, rows[0].Score, rows[1].Score)
	assert.Contains(t, s.hone("check", line, "--limit", "1"), "More lessons apply")
	assert.Contains(t, s.hone("check", "--", "git", "push", "--force"), "shared branch")
	for _, quiet := range []string{"git status", "npm test", "ls", "", "'(("} {
		assert.Empty(t, s.hone("check", quiet), quiet)
	}
	assert.JSONEq(t, "[]", s.hone("check", "ls", "--json"))
	s.fails(2, "check", "ls", "--limit", "0")

	require.NoError(t, os.RemoveAll(s.path(".git/hone/index")))
	assert.Equal(t, rows, ask[[]checkRow](s, "check", line))
}

func TestCheckTakesTheFixThatWasGivenForThisCommand(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logForCheck("npm ci", "timed out", "Set the npm proxy", "--pattern-key", "office.proxy")
	s.logForCheck("pip install x", "timed out", "Pass the proxy to pip", "--pattern-key", "office.proxy")
	assert.Equal(t, []string{"Set the npm proxy"}, s.checkFixes("npm ci"))
	assert.Contains(t, s.hone("check", "--", "bash", "-c", "pip install y"), "Pass the proxy to pip")
}

func TestCheckKeepsProjectsApart(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logForCheck("cargo build", "error: linker `cc` not found", "Install gcc", "--project", "shop")
	id := s.logForCheck("helm upgrade", "Error: another operation is in progress", "Roll back first", "--project", "shop")
	s.write("../shop/src/main.rs", "")
	s.write("../blog/index.md", "")
	s.in("../shop").git("init", "-q")

	assert.Len(t, s.in("../shop/src").checkFixes("cargo build", "-C", s.dir), 1)
	assert.Empty(t, s.in("../blog").checkFixes("cargo build", "-C", s.dir))
	assert.Contains(t, s.hone("check", "cargo build"), "in shop")

	s.logForCheck("cargo build", "error: linker `cc` not found", "Install gcc", "--project", "api")
	assert.Len(t, s.checkFixes("cargo build", "--project", "blog"), 1, "seen in two projects")

	assert.Empty(t, s.checkFixes("helm upgrade", "--project", "blog"))
	rule := s.approve(ask[proposal](s, "promote", id, "--global").ID)
	rows := ask[[]checkRow](s, "check", "helm upgrade", "--project", "blog")
	require.Len(t, rows, 1)
	assert.Equal(t, rule.ID, rows[0].ID)
}

func TestCheckLeavesOutWhatWasTurnedDown(t *testing.T) {
	t.Parallel()
	for name, turnDown := range map[string]func(s *sandbox, id string){
		"forgotten": func(s *sandbox, id string) { s.hone("forget", id) },
		"rejected":  func(s *sandbox, id string) { s.hone("reject", ask[proposal](s, "promote", id).ID) },
		"contradicted": func(s *sandbox, id string) {
			s.hone("claim", id, "--claim", "It needs init", "--validation", "contradicted", "--evidence", "It does not")
		},
		"ineffective": func(s *sandbox, id string) {
			s.hone("verify", s.approve(ask[proposal](s, "promote", id).ID).ID, "--outcome", "ineffective", "--evidence", "It still fails")
			s.hone("approve", s.proposals()[0].ID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			id := s.logForCheck("terraform plan", "Error: Backend initialization required", "terraform init")
			require.Len(t, s.checkFixes("terraform plan"), 1)
			turnDown(s, id)
			assert.Empty(t, s.checkFixes("terraform plan"))
			if name == "rejected" {
				s.logForCheck("terraform plan", "Error: Backend initialization required", "terraform init")
				assert.Empty(t, s.checkFixes("terraform plan"), "the same fix again")
				s.logForCheck("terraform plan", "Error: Backend initialization required", "Delete the stale state folder")
				assert.Equal(t, []string{"Delete the stale state folder"}, s.checkFixes("terraform plan"))
			}
		})
	}
}

func TestCheckPrefersTheLaterOfTwoOpposedCorrections(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "correction", "Use npm, not pnpm")
	s.passDays(1)
	s.hone("log", "correction", "Use pnpm, not npm")
	assert.Equal(t, []string{"Use pnpm, not npm."}, s.checkFixes("npm install"))
}

func TestCheckStillOffersARuleRemovedForLackOfEvidence(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	id := s.logForCheck("terraform plan", "Error: Backend initialization required", "terraform init")
	rule := s.approve(ask[proposal](s, "promote", id, "--text", "Run terraform init before terraform plan.").ID)
	var runs strings.Builder
	for range 23 {
		s.passDays(1)
		fmt.Fprintf(&runs, `{"type":"run","at":"%sT08:00:00Z","command":"ls","exit":0}`+"\n", s.now.Format("2006-01-02"))
	}
	s.write("../runs.jsonl", runs.String())
	s.hone("ingest", "../runs.jsonl")
	s.hone("cycle")
	require.Len(t, s.proposals(), 1)
	s.hone("approve", s.proposals()[0].ID)
	require.NotContains(t, s.read(rule.Target), "terraform")
	assert.Equal(t, []string{"Run terraform init before terraform plan."}, s.checkFixes("terraform plan"))
}

func TestCheckOnRecordedErrors(t *testing.T) {
	t.Parallel()
	data := testenv.Data(t, "evals/errors-dev.jsonl")
	s := newWorkspace(t)
	type run struct{ Cause, Command, Output string }
	var log strings.Builder
	fixesOf := map[string][]string{} // One line may have failed in several ways.
	for line := range strings.Lines(s.read(data)) {
		var r run
		require.NoError(t, json.Unmarshal([]byte(line), &r))
		if r.Cause != "none" {
			fixesOf[r.Command] = append(fixesOf[r.Command], "Mend "+r.Cause)
			require.NoError(t, json.NewEncoder(&log).Encode(map[string]string{
				"type": "log", "kind": "error", "text": r.Command + " failed", "command": r.Command, "output": r.Output, "fix": "Mend " + r.Cause,
			}))
		}
	}
	s.write("../log.jsonl", log.String())
	s.hone("ingest", "../log.jsonl")
	t.Logf("%d distinct lines", len(fixesOf))
	for command, want := range fixesOf {
		if fixes := s.checkFixes(command); assert.NotEmpty(t, fixes, command) {
			assert.Contains(t, want, fixes[0], command)
		}
	}
	for _, quiet := range []string{"ls", "git status", "echo hi", "git log", "cat README.md", "git diff | head", "npm install sharp"} {
		assert.Empty(t, s.hone("check", quiet), quiet)
	}
}
