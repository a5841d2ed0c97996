package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/store/turns"
)

func (s *sandbox) typedTurns() (all []turns.Turn) {
	s.t.Helper()
	files, _ := filepath.Glob(s.path(".git/hone/turns/*"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(s.t, err)
		for decoder := json.NewDecoder(strings.NewReader(string(content))); decoder.More(); {
			var turn turns.Turn
			require.NoError(s.t, decoder.Decode(&turn))
			all = append(all, turn)
		}
	}
	return all
}

func TestHooksKeepOnlyWhatAPersonTyped(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.logNpmFix()
	const rule = "no, never use emoji in this repo"
	s.with("CLAUDE_CODE_ENTRYPOINT=sdk-cli").claudeSession("script").prompt(rule)
	codex := codingSession{s, "codex", "exec"}
	s.write(codex.rollout(), `{"type":"session_meta","payload":{"id":"exec","source":"exec"}}`)
	codex.prompt(rule)

	own := s.with("HONE_MODEL_CALL=1").claudeSession("own")
	own.prompt(rule)
	assert.Empty(t, own.before("npm install").text+own.after("npm install", 1, hookNpmFailure))
	assert.Empty(t, s.spooled())

	editor := s.with("CLAUDE_CODE_ENTRYPOINT=sdk-ts").claudeSession("editor")
	editor.prompt("You are a reviewer.")
	editor.prompt("Entwurf bitte")
	refused := hookBashCall("rm -r build")
	refused["tool_response"] = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nlaisse-le"
	editor.send("PostToolBatch", hookFields{"tool_calls": []hookFields{refused}})
	s.flushHooks()
	kept := s.typedTurns()
	require.Len(t, kept, 2)
	assert.Equal(t, []string{"Entwurf bitte", "laisse-le", "rm -r build"}, []string{kept[0].Text, kept[1].Text, kept[1].Before})
}

func TestDoctorFindsASecretInATurnAndItsRemedyWorks(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.ingestEvents(eventLine{"type": "user", "text": "the door opens with plum-4411"}, eventLine{"type": "user", "text": "plum-4411 again"})
	s.hone("config", "set", "secrets.patterns", `plum-\d+`)
	id := turns.EvidenceID(s.typedTurns()[0].ID)
	assert.Contains(t, s.fails(1, "doctor"), "hone forget --purge "+id)
	assert.Contains(t, s.hone("forget", "--purge", id), "Git holds none of its words")
	s.hone("doctor")
	kept := s.typedTurns()
	require.Len(t, kept, 1)
	assert.NotContains(t, kept[0].Text, "4411")
}

func TestAPurgeOfATurnArrivesBySync(t *testing.T) {
	t.Parallel()
	a, b, _ := syncPair(t)
	for _, s := range []*sandbox{a, b} {
		s.ingestEvents(
			eventLine{"type": "user", "at": "2026-03-02T08:00:00Z", "text": "the door opens with plum"},
			eventLine{"type": "user", "at": "2026-03-02T08:01:00Z", "text": "no, never use plum in this repo"},
		)
	}
	typed := a.typedTurns()
	a.hone("forget", "--purge", turns.EvidenceID(typed[0].ID))
	syncLevel(a, b)
	assert.Equal(t, typed[1:], b.typedTurns())

	a.hone("forget", "--purge", a.entries()[0].ID)
	a.git("push", "-q", "--force", "origin", "hone/ledger")
	b.sync()
	assert.Empty(t, b.typedTurns())
}
