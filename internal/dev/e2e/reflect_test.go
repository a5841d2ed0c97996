package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const draftRule = "Open pull requests as drafts."

type briefPage struct {
	Page, Pages  int
	Instructions string
	Evidence     []struct {
		ID, Kind, Text, Project string
		Sessions                int
	}
}

type reflected struct {
	Proposals []proposal
	Skipped   []skipped
}

func (s *sandbox) askForDrafts(sessions ...string) {
	for _, session := range sessions {
		s.ingestEvents(eventLine{"type": "user", "session": session, "text": "Push it, then a draft PR please"})
	}
}

func (s *sandbox) brief() briefPage { return ask[briefPage](s, "reflect", "--prepare") }

func (s *sandbox) draftAnswer() string {
	return fmt.Sprintf(`{"lessons": [{"text": %q, "sources": [%q]}]}`, draftRule, s.brief().Evidence[0].ID)
}

// useScriptAsModel has model.command note each prompt in ../prompts, and print ../answer.
func (s *sandbox) useScriptAsModel(answer string) {
	s.write("../answer", answer)
	s.hone("config", "set", "model.command", "cat >> ../prompts; cat ../answer")
}

func (s *sandbox) modelCalls() int {
	prompts, _ := os.ReadFile(s.path("../prompts"))
	return strings.Count(string(prompts), "<hone-brief>")
}

func TestReflectFromABriefToACommitAndItsRevert(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.askForDrafts("a", "b", "c")
	assert.Contains(t, s.hone("status"), "3 typed turns")
	before := s.footprint()
	page := s.brief()
	assert.Equal(t, []int{1, 1, 3}, []int{page.Page, page.Pages, page.Evidence[0].Sessions})
	assert.Contains(t, page.Instructions, `"lessons"`)

	s.write("../answer.md", "Here is what I found:\n```json\n"+s.draftAnswer()+"\n```\n")
	assert.Len(t, ask[reflected](s, "reflect", "--from", "../answer.md", "--dry-run").Proposals, 1)
	assert.Equal(t, before, s.footprint(), "neither a brief nor a dry run changes anything")
	printed := s.hone("reflect", "--from", "../answer.md")
	for _, part := range []string{"3 sessions", "a draft PR please", "by a model", "+- " + draftRule} {
		assert.Contains(t, printed, part)
	}
	assert.Empty(t, s.brief().Evidence)
	assert.Contains(t, ask[reflected](s, "reflect", "--from", "../answer.md").Skipped[0].Reason, "waiting")

	rule := s.approve(s.proposals()[0].ID)
	assert.Contains(t, s.read(rule.Target), draftRule)
	s.git("revert", "--no-edit", rule.Commit)
	assert.Contains(t, ask[reflected](s, "reflect", "--from", "../answer.md").Skipped[0].Reason, "reverted")
}

func TestReflectRefusesWrongUse(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	assert.Contains(t, s.hone("reflect"), "Nothing new")
	s.askForDrafts("a")
	s.write("../answer", "I cannot help with that.")
	assert.Contains(t, s.fails(1, "reflect", "--from", "../answer"), `{"lessons"`)
	assert.Contains(t, s.fails(1, "reflect", "--prepare", "--project", "nowhere"), "nowhere")
	assert.Contains(t, s.fails(2, "reflect", "--prepare", "--page", "2"), "from 1 to 1")
	s.fails(2, "reflect", "--prepare", "--days", "-1")
	s.fails(2, "reflect", "--page", "2")
	assert.Contains(t, s.fails(3, "reflect"), "model.command")
	assert.Len(t, s.brief().Evidence, 1)
}

func TestTheBriefHasTurnsInAnyLanguage(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	typed := []string{"Nee, gebruik hier make", "Όχι, τρέξε πρώτα τα τεστ", "テストを先に実行して", "لا تحذف الملفات"}
	for i, text := range typed {
		s.ingestEvents(eventLine{"type": "user", "session": fmt.Sprint(i), "text": text})
	}
	var shown []string
	for _, item := range s.brief().Evidence {
		shown = append(shown, item.Text)
	}
	assert.ElementsMatch(t, typed, shown)
}

func TestTheCycleAsksTheModelWithinLimitsAndNeverAppliesItsRule(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "apply", "auto")
	s.askForDrafts("a", "b")
	s.useScriptAsModel("Rate limit reached")
	assert.NotContains(t, s.read(".hone/config.yaml"), "../answer", "the setting is local")
	s.hone("cycle", "--dry-run")
	assert.Zero(t, s.modelCalls())

	assert.Contains(t, s.hone("cycle"), "Rate limit reached")
	assert.Contains(t, s.try("doctor").stdout, "Rate limit reached")
	s.write("../answer", s.draftAnswer())
	assert.Contains(t, s.hone("cycle"), draftRule, "the failed call consumed nothing")
	assert.NotContains(t, s.try("doctor").stdout, "Rate limit reached")
	s.askForDrafts("c")
	assert.Contains(t, s.hone("cycle"), "model.calls_per_day")
	assert.Equal(t, 2, s.modelCalls())

	s.passDays(2)
	s.hone("cycle")
	s.hone("cycle")
	assert.Equal(t, 3, s.modelCalls(), "with nothing new, the model is not asked")
	assert.Empty(t, s.changes())
	assert.Len(t, s.proposals(), 1)
}

func TestTheModelRunsWithNoLockHeld(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t).with("HONE_LOCK_TIMEOUT=2s")
	s.askForDrafts("a")
	s.write("../answer", s.draftAnswer())
	s.hone("config", "set", "model.command", binary+" log insight 'logged meanwhile' >/dev/null && cat ../answer")
	assert.Len(t, ask[reflected](s, "reflect").Proposals, 1)
}

func TestTheModelIsOffUntilTheUserAgrees(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.askForDrafts("a")
	s.writeProgram("../bin/claude", "echo '"+s.draftAnswer()+"'")
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(git, s.path("../bin/git")))
	s = s.with("PATH=" + s.path("../bin"))

	declining := s.atConsole(200, "reflect")
	told := declining.answer("Allow this?", "n\n")
	for _, part := range []string{"What is sent", "`claude`", "How often"} {
		assert.Contains(t, told, part)
	}
	declining.until("no model")
	assert.Empty(t, strings.TrimSpace(s.hone("config", "get", "model.command")))

	agreeing := s.atConsole(200, "reflect")
	agreeing.answer("Allow this?", "y\n")
	agreeing.until("Opened 1 proposal")
	assert.Equal(t, "claude-code\n", s.hone("config", "get", "model.command"))
	assert.Contains(t, s.try("config", "set", "model.command", "my-model").stderr, "What is sent")
}

func TestAnAgentReflectsOverMCP(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.askForDrafts("a", "b")
	c := connectMCP(s)
	var page briefPage
	require.NoError(t, json.Unmarshal([]byte(c.call("reflect", `{}`)), &page))
	assert.Equal(t, s.brief(), page)
	assert.Contains(t, c.refusal("reflect", `{"page":9}`), "no page 9")
	assert.Contains(t, c.call("reflect_answer", s.draftAnswer()), "+- "+draftRule)
	assert.Empty(t, s.brief().Evidence)
}

func TestAConversationOpensWithAHintOnceEnoughHasGathered(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	var lines []eventLine
	for i := range 30 {
		lines = append(lines, eventLine{"type": "user", "session": fmt.Sprint(i % 3), "text": fmt.Sprint("Look at ticket ", i)})
	}
	s.ingestEvents(lines...)
	s.flushHooks()
	assert.Contains(t, s.claudeSession("first").send("SessionStart", nil).text, "hone reflect --prepare")
	s.brief()
	s.write("../answer", `{"lessons": []}`)
	s.hone("reflect", "--from", "../answer")
	assert.NotContains(t, s.claudeSession("second").send("SessionStart", nil).text, "reflect")
}
