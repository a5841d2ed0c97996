package ingest_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/loop/ingest"
	"hone/internal/model/event"
	"hone/internal/store/ledger"
)

// history is a workspace and a folder of transcripts.
type history struct {
	*testworkspace.Env
	t     *testing.T
	files *testenv.Folder
}

func newHistory(t *testing.T) history {
	t.Helper()
	return history{testworkspace.New(t), t, testenv.NewFolder(t)}
}

func (h history) write(name string, lines ...string) {
	h.files.Write(name+".jsonl", strings.Join(lines, "\n")+"\n")
}

func (h history) ingest() capture.Intake {
	h.t.Helper()
	intake, err := ingest.Run(h.W, ingest.Request{Paths: []string{h.files.Dir}})
	require.NoError(h.t, err)
	require.Empty(h.t, intake.Skipped)
	return intake
}

func (h history) turns() (texts []string) {
	h.t.Helper()
	all, err := h.W.Turns.All()
	require.NoError(h.t, err)
	for _, turn := range all {
		texts = append(texts, turn.Text)
	}
	return texts
}

func claudeLine(session string, minute int, fields string) string {
	return fmt.Sprintf(`{"sessionId":%q,"uuid":"u%d","timestamp":"2026-03-02T08:%02[2]d:00.120Z",%s}`, session, minute, fields)
}

func claudeTurn(session string, minute int, text string) string {
	return claudeLine(session, minute, fmt.Sprintf(`"type":"user","message":{"content":%q}`, text))
}

func claudeFailure(session string, minute int) string {
	return claudeLine(session, minute, `"type":"assistant","message":{"content":[{"type":"tool_use","id":"c1","name":"Bash","input":{"command":"x"}}]}`) + "\n" +
		claudeLine(session, minute, `"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c1","is_error":true,"content":"sh: x: not found"}]}`)
}

func TestCopiedHistoryCountsOnce(t *testing.T) {
	h := newHistory(t)
	fork := func(session string, minute int) {
		h.write(session, claudeTurn(session, 1, "build"), claudeFailure(session, 2), claudeTurn(session, minute, "go on"))
	}
	fork("a", 10)
	fork("b", 20)
	intake := h.ingest()
	assert.Equal(t, []int{4, 2, 1}, []int{intake.Added, intake.Known, intake.Entries})
	fork("c", 30)
	assert.Equal(t, 1, h.ingest().Added)
	assert.Equal(t, []string{"build", "go on", "go on", "go on"}, h.turns())
}

func TestACodexForkDatesItsCopyAnewAndStillCountsOnce(t *testing.T) {
	line := func(hour int, kind, payload string) string {
		return fmt.Sprintf(`{"timestamp":"2026-03-01T%d:00:00Z","type":%q,"payload":{%s}}`, hour, kind, payload)
	}
	const said = `"type":"user_message","message":"build"`
	for _, parentFile := range []string{"a", "z"} {
		h := newHistory(t)
		h.write(parentFile, line(10, "session_meta", `"id":"0191"`), line(10, "event_msg", said))
		h.write("fork", line(15, "session_meta", `"id":"0195","forked_from_id":"0191"`), line(15, "session_meta", `"id":"0191"`),
			line(15, "event_msg", said), line(16, "turn_context", `"turn_id":"0196"`), line(16, "event_msg", said))
		assert.Equal(t, 2, h.ingest().Added, parentFile)
	}
}

func TestAQueuedTurnOutlastsAPauseInReading(t *testing.T) {
	h := newHistory(t)
	lines := []string{claudeTurn("s", 1, "build"), claudeLine("s", 2, `"type":"queue-operation","operation":"enqueue","content":"and the docs"`)}
	h.write("s", lines...)
	h.ingest()
	h.write("s", append(lines, claudeLine("s", 3, `"type":"queue-operation","operation":"remove"`))...)
	h.ingest()
	assert.Equal(t, []string{"build", "and the docs"}, h.turns())
}

func TestHonesOwnCallOfAModelIsNotRead(t *testing.T) {
	h := newHistory(t)
	h.write("s", claudeTurn("s", 1, "<hone-brief>\nno, never use npm"), claudeFailure("s", 2))
	intake := h.ingest()
	assert.Zero(t, intake.Added)
	assert.Equal(t, 2, intake.LeftOut["steps of hone's own calls of a model"])
}

func TestTheResultDoesNotDependOnTheCores(t *testing.T) {
	files := testenv.NewFolder(t)
	const sessions, calls = 3, 1800 // More than one commit holds.
	for session := range sessions {
		var lines []string
		for call := range calls {
			head := fmt.Sprintf(`{"sessionId":"s%d","timestamp":"2026-03-0%dT08:%02d:%02dZ",`, session, session+1, call/60, call%60)
			lines = append(lines,
				fmt.Sprintf(`%s"type":"assistant","message":{"content":[{"type":"tool_use","id":"c%d","name":"Bash","input":{"command":"x%[2]d"}}]}}`, head, call),
				fmt.Sprintf(`%s"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c%d","is_error":%t,"content":"sh: x%[2]d: not found"}]}}`,
					head, call, call%100 == 0))
		}
		files.Write(fmt.Sprintf("s%d.jsonl", session), strings.Join(lines, "\n")+"\n")
	}
	eventsWith := func(cores int) (events []string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		h := history{testworkspace.New(t), t, files}
		require.Equal(t, sessions*calls, h.ingest().Added)
		assert.Equal(t, sessions*calls, h.ingest().Known, "every mark was stored")
		tips, err := h.W.Ledger.Tips()
		require.NoError(t, err)
		require.NoError(t, h.W.Ledger.Read(nil, tips, func(read []event.Event, _ []ledger.Damage) error {
			for _, e := range read {
				if e.Type == event.Run || e.Type == event.EntryAdded {
					events = append(events, fmt.Sprint(e.Counter, e.ID, string(e.Data)))
				}
			}
			return nil
		}))
		slices.Sort(events)
		return events
	}
	one := eventsWith(1)
	assert.Len(t, one, sessions*(calls+calls/100))
	assert.Equal(t, one, eventsWith(4))
}
