package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDemoTellsTheWholeStory(t *testing.T) {
	t.Parallel()
	s := newFolder(t)

	told := s.hone("demo", ".")

	var story []string
	for _, c := range ask[[]struct{ Kind, Status, Verdict string }](s, "changes") {
		story = append(story, c.Kind+" "+c.Status+" "+c.Verdict)
	}
	assert.ElementsMatch(t, []string{"promotion active pending", "guard active pending", "promotion active effective", "promotion reverted ineffective"}, story)
	assert.Len(t, s.proposals(), 1)
	for _, part := range []string{"answer is scripted", "Broken in 3 of", "hone stopped this call", `Revert "`} {
		assert.Contains(t, told, part)
	}
	assert.Contains(t, told, s.dir+" ui\n")
	assert.Contains(t, s.hone("cycle", "--all"), "No workspace is registered")
	assert.Contains(t, s.fails(3, "demo", "."), "not empty")
}

func TestAnApprovalCanCarryAnEdit(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.propose("Squash fixups before a review.")
	s.propose("Quote every shell variable.")
	seen := ask[struct{ Revision string }](s, "diff", "1").Revision

	s.fails(2, "approve", "1", "2", "--text", "One wording for two.")
	s.fails(2, "approve", "1", "--text", " ")
	s.fails(3, "approve", "2", "--revision", seen)
	s.hone("approve", "1", "--revision", seen, "--text", "Squash fixups before merging.", "--target", "SOUL.md")

	assert.Contains(t, s.git("show", "HEAD:SOUL.md"), "\n- Squash fixups before merging.\n")
	assert.NotContains(t, s.read("AGENTS.md"), "Squash")
	assert.Len(t, s.proposals(), 1)
}

func TestUserHooksHearOfProposalsAndReverts(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("../heard", "")
	s.hone("config", "set", "hooks.on_proposal", "cat >> ../heard")
	s.hone("config", "set", "hooks.on_revert", "cat >> ../heard")

	first := s.addRule("Squash fixups before a review.")
	second := s.addRule("Quote every shell variable.")
	s.hone("revert", first.ID, "--yes")
	s.git("revert", "--no-edit", second.Commit)
	s.hone("cycle")
	s.hone("cycle")

	var heard []string
	for line := range strings.Lines(s.read("../heard")) {
		var notice struct {
			Event string
			Data  struct{ ID string }
		}
		require.NoError(t, json.Unmarshal([]byte(line), &notice))
		heard = append(heard, notice.Event+" "+notice.Data.ID)
	}
	assert.Equal(t, []string{"on_proposal " + first.ID, "on_proposal " + second.ID, "on_revert " + first.ID, "on_revert " + second.ID}, heard)
	assert.NotContains(t, s.git("log", "--all", "-p"), "heard", "a clone must not bring a command")

	s.hone("config", "set", "hooks.on_proposal", "sleep 600")
	s.hone("config", "set", "hooks.timeout", "50ms")
	slow := s.try("promote", ask[logged](s, "log", "learning", "Ask before deploying.").ID)
	assert.Zero(t, slow.code)
	assert.Contains(t, slow.stderr, "stopped after 50ms")
}

func TestSlipsGetASuggestion(t *testing.T) {
	t.Parallel()
	s := newFolder(t)
	assert.Contains(t, s.fails(2, "aprove"), `did you mean "approve"?`)
	assert.Contains(t, s.fails(2, "stauts"), `did you mean "status"?`)
	assert.Contains(t, s.fails(2, "config", "lst"), `did you mean "list"?`)
	assert.Contains(t, s.fails(2, "cycle", "--dryrun"), `did you mean "--dry-run"?`)
	assert.NotContains(t, s.fails(2, "hello"), "did you mean")
}

func TestCompletionInRealShells(t *testing.T) {
	t.Parallel()
	for shell, script := range map[string]string{
		"bash": `eval "$(hone completion bash)"; read -ra COMP_WORDS <<<"$LINE|"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			COMP_WORDS[COMP_CWORD]=${COMP_WORDS[COMP_CWORD]%|}; _hone; printf '%s\n' "${COMPREPLY[@]}"`,
		"fish": `hone completion fish | source; complete -C "$LINE" | cut -f1`,
		// zsh completes only inside its line editor, so the two functions that talk to that are stood in for.
		"zsh": `compdef() { :; }; _describe() { print -l -- ${${(P)2}%%:*}; }; eval "$(hone completion zsh)"
			words=("${(@s: :)LINE}"); CURRENT=$#words; _hone`,
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(shell + " is not installed")
			}
			s := newWorkspace(t)
			s.propose("Squash fixups before a review.")
			for line, want := range map[string]string{
				"hone appr": "approve", "hone approve ": "1", "hone log corr": "correction", "hone config set app": "apply approve",
				"hone list --priority h": "high", "hone cycle --dr": "--dry-run",
			} {
				r := s.with("LINE="+line, "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH")).exec("", shell, "-c", script)
				assert.ElementsMatch(t, strings.Fields(want), strings.Fields(r.stdout), "%s\n%s", line, r.stderr)
			}
		})
	}
}
