package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *sandbox) failingCallPayload() string {
	call := hookBashCall("npm install")
	call["error"] = "Exit code 1\n" + hookNpmFailure
	payload, _ := json.Marshal(s.claudeSession(fmt.Sprint(call["tool_use_id"])).payload("PostToolUseFailure", call))
	return string(payload)
}

func TestHookExitsZeroAndTellsDoctor(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		spoil     func(*sandbox)
		input     string
		args      []string
		diagnosis string
		noPayload bool
	}{
		"no payload":   {noPayload: true, diagnosis: "there is no payload"},
		"not JSON":     {input: "{oops", diagnosis: "not a JSON object"},
		"no event":     {input: "{}", diagnosis: "hook_event_name"},
		"unknown host": {args: []string{"hook", "emacs"}, diagnosis: "is not a host"},
		"no host":      {args: []string{"hook"}},
		"unknown flag": {args: []string{"-C", ".", "hook", "codex", "--nope"}},
		"bad clock":    {spoil: func(s *sandbox) { s.env = append(s.env, "HONE_NOW=soon") }},
		"no workspace": {spoil: func(s *sandbox) { s.dir = s.home }, diagnosis: "there is no hone workspace for"},
		"bad settings": {spoil: func(s *sandbox) { s.write(".hone/config.yaml", "guard: [") }, diagnosis: "hook of claude-code failed"},
		"full disk":    {spoil: func(s *sandbox) { s.env = append(s.env, "HONE_FAULT=full:1") }, diagnosis: "no space left"},
		"panic":        {spoil: func(s *sandbox) { s.env = append(s.env, "HONE_FAULT=panic:1") }, diagnosis: "internal error"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := hookedWorkspace(t)
			if c.spoil != nil {
				c.spoil(s)
			}
			if c.args == nil {
				c.args = []string{"hook", "claude-code"}
			}
			if c.input == "" && !c.noPayload {
				c.input = s.failingCallPayload()
			}
			r := s.exec(c.input, binary, c.args...)
			assert.Equal(t, result{stderr: r.stderr}, r)
			assert.NotEmpty(t, r.stderr)
			s.env = nil
			if c.diagnosis != "" {
				assert.Contains(t, s.try("doctor").stdout, c.diagnosis)
			}
		})
	}
}

func TestHookGivesUpOnAHostThatSendsNothing(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	hook := s.command(binary, "hook", "codex")
	input, err := hook.StdinPipe()
	require.NoError(t, err)
	defer input.Close()
	require.NoError(t, hook.Run())
	assert.Contains(t, s.try("doctor").stdout, "no whole payload came")
	s.hone("doctor", "--fix")
	assert.NotContains(t, s.hone("doctor"), "payload")
}

func TestHookNeedsNoLockNoGitAndNoObjects(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.hone("approve", ask[hookProposal](s, "promote", s.logNpmFix()).ID)
	s.hone("promote", ask[hookEntry](s, "log", "correction", "Quote prices in euros.", "--priority", "critical").ID)
	s.git("update-ref", "refs/remotes/origin/hone/ledger", "hone/ledger") // The index is now behind.
	lock := flock.New(s.path(".git/hone/writer"))
	require.NoError(t, lock.Lock())
	require.NoError(t, os.Rename(s.path(".git/objects"), s.path("../objects")))

	bare := s.with("PATH=")
	assert.Contains(t, bare.claudeSession("a").after("npm install", 1, hookNpmFailure), "pnpm")
	assert.Contains(t, bare.claudeSession("a").send("SessionStart", nil).text, "euros")
	assert.Contains(t, bare.claudeSession("a").prompt("what are the prices in euros?"), "Quote prices")
	assert.Contains(t, bare.ownerChat().prompt("hello"), "```diff")

	require.NoError(t, lock.Unlock())
	require.NoError(t, os.Rename(s.path("../objects"), s.path(".git/objects")))
	assert.Len(t, s.flushHooks(), 3)
}

func TestHookLeavesADamagedIndexToTheBackground(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.logNpmFix()
	s.write(".git/hone/index/ledger.sqlite", "not a database")
	assert.Empty(t, s.claudeSession("a").before("npm install"))
	assert.Equal(t, "not a database", s.read(".git/hone/index/ledger.sqlite"))

	// The user's hook is the last thing that a flush does, so its file says that the flush is over.
	s.hone("config", "set", "hooks.on_session_end", "cat > ../draft && mv ../draft ../ended")
	s.write(".git/hone/index/ledger.sqlite", "not a database")
	s.claudeSession("a").after("cargo build", 101, "error: could not find `Cargo.toml`")
	s.with("HONE_HOOK_BACKGROUND=").claudeSession("a").send("SessionEnd", hookFields{"reason": "logout"})
	require.Eventually(t, func() bool {
		_, err := os.Stat(s.path("../ended"))
		return err == nil
	}, time.Minute, 20*time.Millisecond)
	assert.JSONEq(t, fmt.Sprintf(`{"event":"on_session_end","workspace":%q,"at":"2026-03-02T09:00:00Z",
		"data":{"host":"claude-code","session":"a","project":"","reason":"logout","at":"2026-03-02T09:00:00Z"}}`, s.dir), s.read("../ended"))
	assert.Empty(t, s.spooled())
	assert.Contains(t, s.claudeSession("b").before("npm install").text, hookNpmFix)
	assert.Len(t, ask[[]hookEntry](s, "list"), 2)
}

func TestHookFlushesALongTurnInTheBackground(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.hone("config", "set", "hooks.on_session_end", "touch ../flushed")
	s.claudeSession("earlier").send("SessionEnd", nil)
	for i := range 63 {
		s.write(fmt.Sprintf(".git/hone/hooks/ledger/spool/0-%d.json", i),
			fmt.Sprintf(`{"step":{"kind":"call","at":"2026-03-02T08:00:00Z","session":"a","id":"old%d","command":"make"}}`, i))
	}
	s.with("HONE_HOOK_BACKGROUND=").claudeSession("a").after("make", 0, "")
	require.Eventually(t, func() bool {
		_, err := os.Stat(s.path("../flushed"))
		return err == nil
	}, time.Minute, 20*time.Millisecond)
	assert.Equal(t, 64, s.hookedEvents("session.run"))
}

func TestListIncludesATurnThatHasNotEnded(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.claudeSession("a").after("make", 2, "make: *** No rule to make target 'all'.  Stop.")
	assert.Contains(t, s.with("HONE_HOOK_BACKGROUND=").hone("list"), "No rule to make target")
	assert.Empty(t, s.spooled())
}

func TestHookRedactsBeforeItWrites(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.hone("config", "set", "secrets.patterns", `ACME-\d+`)
	secrets := "ghp_" + strings.Repeat("a1B2", 9) + " ACME-40417"
	c := s.claudeSession("a")
	c.after("deploy "+secrets, 1, "error: bad credentials "+secrets)
	c.prompt("No, that's wrong. Always use " + secrets)
	c.send("Stop", hookFields{"last_assistant_message": "I will use " + secrets})
	require.Len(t, s.spooled(), 2)
	found := s.exec("", "grep", "-rlE", "a1B2a1B2|ACME-40417", s.home)
	assert.Equal(t, result{code: 1}, found)
}

func TestHookDrainSurvivesAKillAtEveryWrite(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	for write := 1; ; write++ {
		c := s.claudeSession(fmt.Sprint("s", write))
		c.after("make", 0, "")
		c.after("make test", 0, "")
		killed := s.with(fmt.Sprint("HONE_FAULT=kill:", write)).try("hook", "codex", "--flush").code != 0
		s.hone("hook", "codex", "--flush")
		require.Equal(t, 2*write, s.hookedEvents("session.run"))
		require.Empty(t, s.spooled())
		if !killed {
			require.Greater(t, write, 4)
			return
		}
	}
}

func TestHookBacklogShowsInDoctor(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.claudeSession("a").after("npm install", 1, hookNpmFailure)
	assert.Contains(t, s.hone("cycle", "--dry-run"), "Recorded 1 step")
	require.Len(t, s.spooled(), 1)
	old := time.Now().Add(-3 * time.Hour)
	require.NoError(t, os.Chtimes(s.spooled()[0], old, old))
	s.write(".git/hone/hooks/ledger/spool/9-cut.json", `{"step":{"ki`)
	report := s.try("doctor").stdout
	assert.Contains(t, report, "the backlog in the spool is 2 items, and the oldest has waited 3h")
	assert.Contains(t, report, "the last hook ran on 2026-03-02 at 09:00")
	s.try("doctor", "--fix")
	assert.Len(t, ask[[]hookEntry](s, "list"), 1)
	assert.Contains(t, s.try("doctor").stdout, "1 item from the spool could not be read")
}
