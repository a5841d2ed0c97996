package capture_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/model/entry"
	"hone/internal/model/step"
	"hone/internal/store/turns"
)

func turn(text string) step.Step { return step.Step{Kind: step.Turn, Text: text} }

func call(action step.Action, exit int, output string) step.Step {
	return step.Step{Kind: step.Call, Action: action, Exit: exit, Output: output}
}

// record commits steps as one conversation, a second apart.
func record(t *testing.T, e *testworkspace.Env, steps ...step.Step) (intake capture.Intake) {
	t.Helper()
	for i := range steps {
		steps[i].Session = "s"
		steps[i].At = testenv.Now.Add(time.Duration(i) * time.Second)
	}
	require.NoError(t, capture.Record(e.W, steps, &intake))
	return intake
}

func stored(t *testing.T, e *testworkspace.Env) []turns.Turn {
	t.Helper()
	all, err := e.W.Turns.All()
	require.NoError(t, err)
	return all
}

func entries(t *testing.T, e *testworkspace.Env) []*entry.Record {
	t.Helper()
	all, err := e.W.Index.Entries(false)
	require.NoError(t, err)
	return all
}

func TestTurnsAreKeptRedactedAndOutOfGit(t *testing.T) {
	const token = "ghp_" + "Zq8Lm2Xv9Kd4Tn7Bw1Rc6Yh3Fj5Gs0PaUeIo"
	e := testworkspace.New(t)
	ls := call(step.Action{Command: "ls"}, 0, "")
	record(t, e,
		turn("Zbuduj stronę dla Wombata"), ls, ls, ls, ls, ls,
		turn("log in with "+token),
		turn("fix these\n  12:5  error  Unexpected var, use let or const instead  no-var"),
		turn("error: never use var"),
		turn("/plan no, never use default exports in this repo"),
	)
	kept := stored(t, e)
	require.Len(t, kept, 4)
	assert.Equal(t, "Zbuduj stronę dla Wombata", kept[0].Text)
	assert.True(t, strings.HasPrefix(kept[1].Text, "log in with [REDACTED"), kept[1].Text)
	assert.Equal(t, "fix these\n"+step.PasteMark, kept[2].Text)
	assert.Empty(t, entries(t, e))
	assert.NotContains(t, e.Git("log", "--all", "--patch"), "Wombat")
}

func TestReadingAgainFillsTheStoreAndCountsNothingTwice(t *testing.T) {
	e := testworkspace.New(t)
	steps := []step.Step{turn("draft PR please"), turn("no, never use default exports in this repo")}
	record(t, e, steps...)
	want := stored(t, e)
	require.NoError(t, e.W.Turns.Replace(nil))
	for range 2 {
		assert.Zero(t, record(t, e, steps...).Added)
		assert.Equal(t, want, stored(t, e))
	}
	assert.Len(t, entries(t, e), 1)
}

func TestACitedTurnBecomesOneEntry(t *testing.T) {
	e := testworkspace.New(t)
	record(t, e, turn("draft PR please"), turn("no, never use default exports in this repo"))
	cited := append(stored(t, e), stored(t, e)...)
	first, events, err := capture.EntriesOfTurns(e.W, cited, "draft-prs")
	require.NoError(t, err)
	require.Len(t, first, 2)
	assert.Len(t, events, 1)
	assert.Equal(t, []any{"draft PR please", entry.FromUser, "s"}, []any{first[0].Text, first[0].Origin, first[0].Session})

	e.Append(events...)
	second, events, err := capture.EntriesOfTurns(e.W, cited, "other")
	require.NoError(t, err)
	assert.Empty(t, events)
	assert.Equal(t, first[0].ID, second[0].ID)
	assert.Len(t, stored(t, e), 2)
}

func TestAFailedCheckIsKeptThoughTheAgentEditsOn(t *testing.T) {
	e := testworkspace.New(t)
	record(t, e,
		call(step.Action{Command: "pytest"}, 1, "FAILED test_a.py::test_x - AssertionError: 1 != 2"),
		call(step.Action{Tool: "Edit", Input: "a.py"}, 0, ""),
	)
	all := entries(t, e)
	require.Len(t, all, 1)
	assert.Contains(t, all[0].Tags, entry.TagWork)
	assert.Equal(t, entry.Resolved, all[0].Status)
}

func TestHonesOwnCommandsAreNoEvidence(t *testing.T) {
	e := testworkspace.New(t)
	for action, want := range map[step.Action]bool{
		{Command: "hone reflect --prepare | head"}:                         false,
		{Command: "/usr/bin/hone -C ~/agent --json reflect --from a.json"}: false,
		{Command: "cat > a.json <<'E'\n{}\nE\nhone reflect --from a.json"}: false,
		{Command: "hone run -- make"}:                                      false,
		{Tool: "mcp__hone__reflect"}:                                       false,
		{Tool: "mcp__hone__hone_reflect_prepare"}:                          false,
		{Tool: "mcp__phone__reflect"}:                                      true,
		{Command: "hone recall reflect"}:                                   true,
		{Command: "echo hone reflect"}:                                     true,
	} {
		feed := capture.Feed{W: e.W, Intake: &capture.Intake{}}
		assert.Equal(t, want, feed.Add(call(action, 1, "error: no")), action.String())
	}
}
