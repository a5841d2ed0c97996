package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"hone/internal/dev/testenv"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const npmRefusal = "npm error code EUNSUPPORTEDPROTOCOL"

// claudeTranscript writes a conversation as Claude Code does, one line a second.
type claudeTranscript struct {
	strings.Builder
	session, cwd string
	at           time.Time
	calls        int
}

func (c *claudeTranscript) line(kind string, content any) *claudeTranscript {
	c.at = c.at.Add(time.Second)
	_ = json.NewEncoder(c).Encode(eventLine{"type": kind, "sessionId": c.session, "cwd": c.cwd, "timestamp": c.at,
		"uuid": fmt.Sprint(c.session, c.at.Unix()), "message": eventLine{"role": kind, "content": content}})
	return c
}

func (c *claudeTranscript) call(command string) *claudeTranscript {
	c.calls++
	return c.line("assistant", []eventLine{{"type": "tool_use", "id": fmt.Sprint("toolu_", c.calls), "name": "Bash", "input": eventLine{"command": command}}})
}

// result is a failure if there is any output.
func (c *claudeTranscript) result(output string) *claudeTranscript {
	return c.line("user", []eventLine{{"type": "tool_result", "tool_use_id": fmt.Sprint("toolu_", c.calls), "is_error": output != "", "content": output}})
}

func (c *claudeTranscript) recovery() *claudeTranscript {
	return c.call("npm install").result("Exit code 1\n" + npmRefusal).call("pnpm install").result("")
}

type capturedEntry struct {
	Kind, Text, Status, Fix, Context, Project string
	Tags                                      []string
}

func (s *sandbox) captured() []capturedEntry {
	s.t.Helper()
	return ask[[]capturedEntry](s, "list")
}

func TestAHostsHistoryGivesProposals(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "hooks.on_error", "echo >> ../told")
	assert.Contains(t, s.fails(1, "ingest", "--host", "claude-code"), "CLAUDE_CONFIG_DIR")
	s.write("../other/.hone/config.yaml", "format: 1\n")
	for i, c := range []struct {
		cwd string
		age int
	}{{"/gone/shop", 3}, {"/gone/shop", 2}, {"/gone/shop", 1}, {"/gone/shop", 45}, {s.path("../other"), 1}} {
		chat := &claudeTranscript{session: fmt.Sprint("s", i), cwd: c.cwd, at: s.now.AddDate(0, 0, -c.age)}
		name := fmt.Sprintf("../.claude/projects/p/%d.jsonl", i)
		s.write(name, chat.line("user", "set it up").recovery().String())
		require.NoError(t, os.Chtimes(s.path(name), chat.at, chat.at))
	}
	out := s.hone("ingest", "--host", "claude-code")
	assert.Contains(t, out, "9 added, 0 already known")
	assert.Contains(t, out, "before the period: 1")
	assert.Contains(t, out, "other workspaces: 1")
	require.Len(t, s.proposals(), 1)
	assert.Contains(t, s.proposals()[0].Diff, "`pnpm install`")
	assert.Equal(t, "shop", s.captured()[0].Project)
	assert.NoFileExists(t, s.path("../told"), "history starts none of the user's hooks")

	assert.Contains(t, s.hone("ingest", "--host", "claude-code", "--days", "0"), "3 added, 9 already known")
	assert.Len(t, s.proposals(), 1)
}

func TestATranscriptIsResumedWhereverItWasCut(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	const token = "hunter2hunter2"
	chat := &claudeTranscript{session: "s", at: s.now}
	chat.call("login --password " + token).result("").recovery()
	whole := chat.line("assistant", "I used tabs.").line("user", "No, use spaces").String()
	added := 0
	written := ""
	for line := range strings.Lines(whole) {
		s.write("../chat.jsonl", written+line+`{"type":"us`)
		got := ask[intake](s, "ingest", "../chat.jsonl")
		require.Len(t, got.Skipped, 1)
		assert.Contains(t, got.Skipped[0].Reason, "unfinished")
		assert.Equal(t, added, got.Known)
		added += got.Added
		written += line
		assert.NotZero(t, s.exec("", "grep", "-rq", token, ".git/hone").code, "a call that waits for its result is redacted")
	}
	assert.Equal(t, []capturedEntry{
		{Kind: "error", Text: npmRefusal, Status: "pending", Fix: "pnpm install", Tags: []string{"recovered"}},
		{Kind: "correction", Text: "No, use spaces", Status: "pending", Context: "I used tabs.", Tags: []string{"typed"}},
	}, s.captured())

	s.write("../chat.jsonl", "\ufeffnot JSON\r\n"+strings.ReplaceAll(whole, "\n", "\r\n"))
	rewritten := ask[intake](s, "ingest", "../chat.jsonl")
	assert.Equal(t, []int{0, 4, 1}, []int{rewritten.Added, rewritten.Known, len(rewritten.Skipped)})
	assert.Contains(t, s.exec(whole, binary, "ingest", "/dev/stdin").stdout, "0 added, 4 already known, 0 skipped", "a pipe can be read only once")
}

func TestAHookAndATranscriptCountOnce(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"hook", "transcript"}, {"transcript", "hook"}} {
		s := newWorkspace(t)
		chat := &claudeTranscript{session: "s", cwd: s.dir, at: s.now}
		s.write("../chat.jsonl", chat.line("user", "No, use spaces").recovery().String())
		for _, way := range order {
			if way == "transcript" {
				s.hone("ingest", "../chat.jsonl")
				continue
			}
			for _, payload := range []string{
				`"hook_event_name":"UserPromptSubmit","prompt":"No, use spaces"`,
				`"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_use_id":"toolu_1","tool_input":{"command":"npm install"},"error":"Exit code 1\n` + npmRefusal + `"`,
			} {
				s.exec(fmt.Sprintf(`{"session_id":"s","cwd":%q,%s}`, s.dir, payload), binary, "hook", "claude-code")
			}
			s.hone("cycle")
			require.Len(t, s.entries(), 2, order)
		}
		entries := s.captured()
		require.Len(t, entries, 2, order)
		assert.Equal(t, "pnpm install", entries[0].Fix+entries[1].Fix, order)
	}
}

func TestOpenClawsStoreIsReadAndLeftAlone(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	const store = "../.openclaw/agents/main/agent/openclaw-agent.sqlite"
	s.write(store, "")
	db, err := sql.Open("sqlite", s.path(store))
	require.NoError(t, err)
	_, err = db.Exec(`PRAGMA journal_mode = wal;
		CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, created_at INTEGER, event_zstd BLOB);
		CREATE TABLE session_windows (session_id TEXT, session_key TEXT, chat_type TEXT);
		INSERT INTO session_windows VALUES ('own', 'agent:main:main', 'direct'), ('cron', 'agent:main:cron:1', NULL),
			('helper', 'agent:main:subagent:1', NULL), ('club', 'agent:main:chat:7', 'group')`)
	require.NoError(t, err)
	packer, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	seq := 0
	insert := func(session string, plain, packed any) {
		seq++
		_, err := db.Exec(`INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?)`, session, seq, plain, s.now.UnixMilli(), packed)
		require.NoError(t, err)
	}
	message := func(fields string) string {
		return `{"type":"message","timestamp":"2026-03-02T08:00:00Z","message":{` + fields + `}}`
	}
	for _, session := range []string{"own", "cron", "helper", "club"} {
		insert(session, message(`"role":"user","content":"No, never do that, `+session+`"`), nil)
	}
	insert("club", message(`"role":"user","content":"hello","__openclaw":{"senderIsOwner":false}`), nil)
	insert("own", nil, []byte("not zstd"))
	insert("own", message(`"role":"assistant","content":[{"type":"toolCall","id":"a","name":"exec","arguments":{"command":"npm install"}}]`), nil)
	live := ask[intake](s, "ingest", "--host", "openclaw")
	assert.Equal(t, 1, live.Added, "rows that are only in the log are read")
	require.Len(t, live.Skipped, 1)
	assert.Contains(t, live.Skipped[0].Reason, "decompress")

	insert("own", nil, packer.EncodeAll([]byte(message(`"role":"toolResult","toolCallId":"a","details":{"exitCode":1},"content":"`+npmRefusal+`"`)), nil))
	require.NoError(t, db.Close())
	before := s.read(store)
	assert.Contains(t, s.hone("ingest", "--host", "openclaw"), "1 added, 1 already known")
	assert.Equal(t, []string{"No, never do that, own", npmRefusal}, s.listedTexts())
	assert.Equal(t, before, s.read(store))
	assert.NoFileExists(t, s.path(store+"-shm"))
}

func TestPassingFailuresProposeNothing(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var failures, sequels []eventLine
	for _, session := range []string{"a", "b", "c"} {
		failures = append(failures,
			failedRunLine("net-"+session, "git fetch", "fatal: Could not resolve host: example.com"),
			failedRunLine("test-"+session, "pytest", "FAILED test_cart.py::test_total - assert 3 == 2"))
		sequels = append(sequels,
			eventLine{"type": "run", "session": "net-" + session, "command": "git fetch"},
			eventLine{"type": "run", "session": "test-" + session, "tool": "edit", "input": "cart.py"})
	}
	s.ingestEvents(failures...)
	s.ingestEvents(sequels...)
	entries := s.captured()
	assert.Equal(t, []string{"transient", "work-in-progress"}, append(entries[0].Tags, entries[1].Tags...))
	patterns := ask[[]patternRow](s, "patterns")
	require.Len(t, patterns, 2)
	for _, p := range patterns {
		assert.False(t, p.Ready)
		s.hone("edit", p.ID, "--fix", "Always wait a minute before you try the command.")
	}
	s.hone("cycle")
	assert.Empty(t, s.proposals())
}

func TestRecordedTranscriptsIngestOnceAndProposeNoJunk(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	folder := testenv.Data(t, "transcripts")
	first := ask[intake](s, "ingest", folder)
	assert.Greater(t, first.Added, 700)
	assert.Empty(t, first.Skipped)
	require.NoError(t, os.RemoveAll(s.path(".git/hone/index")))
	assert.Zero(t, ask[intake](s, "ingest", folder).Added)
	var fixes []string
	for _, e := range s.captured() {
		assert.NotContains(t, e.Text, "doesn't want to")
		if e.Fix != "" {
			fixes = append(fixes, e.Fix)
		}
	}
	assert.Equal(t, []string{"source .venv/bin/activate && pytest"}, fixes)
	s.hone("cycle")
	for _, p := range s.proposals() {
		assert.NotEqual(t, "promotion", p.Kind, p.Diff)
	}
}

func TestAPurgedTurnLeavesNoWordsBehind(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	ls := eventLine{"type": "run", "command": "ls"}
	s.ingestEvents(eventLine{"type": "user", "text": "No, never use the door code walnut"}, ls, ls, ls, ls)
	s.hone("forget", "--purge", s.entries()[0].ID)
	assert.NotContains(t, s.git("log", "-p", "hone/ledger"), "walnut")
}
