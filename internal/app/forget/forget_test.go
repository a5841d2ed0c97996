package forget_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/forget"
	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/model/step"
	"hone/internal/store/turns"
)

const secret = "plum-otter-seventy"

// converse records a turn, and another after the agent has repeated the secret. It returns the first turn's evidence id.
func converse(t *testing.T, e *testworkspace.Env, text string) string {
	t.Helper()
	steps := []step.Step{
		{Kind: step.Turn, Session: "s", At: testenv.Now.Add(-2 * time.Minute), Text: text},
		{Kind: step.Turn, Session: "s", At: testenv.Now.Add(-time.Minute), Text: "thanks", Before: "I used " + secret},
	}
	require.NoError(t, capture.Record(e.W, steps, &capture.Intake{}))
	return turns.EvidenceID(steps[0].EventID())
}

func run(t *testing.T, e *testworkspace.Env, command func(*review.Tx, string) (forget.Result, error), id string) (result forget.Result) {
	t.Helper()
	require.NoError(t, review.Update(e.W, func(tx *review.Tx) (err error) {
		result, err = command(tx, id)
		return err
	}))
	return result
}

func assertOnlyThanksIsLeft(t *testing.T, e *testworkspace.Env) {
	t.Helper()
	kept, err := e.W.Turns.All()
	require.NoError(t, err)
	require.Len(t, kept, 1)
	assert.Equal(t, "thanks", kept[0].Text)
}

func placesWithTheSecret(t *testing.T, e *testworkspace.Env) (places []string) {
	t.Helper()
	if strings.Contains(e.Git("cat-file", "--batch-all-objects", "--batch"), secret) {
		places = append(places, "git")
	}
	require.NoError(t, filepath.WalkDir(e.Dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), secret) {
			places = append(places, path)
		}
		return err
	}))
	return places
}

func TestPurgeReachesTheStoreOfTurns(t *testing.T) {
	const plain = "the door opens with " + secret
	const correction = "no, never use " + secret + " in this repo"
	for name, c := range map[string]struct {
		text               string
		logged             bool
		byEntry, localOnly bool
	}{
		"a plain turn":                   {text: plain, localOnly: true},
		"a correction, by its turn":      {text: correction},
		"a correction, by its entry":     {text: correction, byEntry: true},
		"an entry that the agent copied": {text: "so, " + plain, logged: true, byEntry: true},
	} {
		t.Run(name, func(t *testing.T) {
			e := testworkspace.New(t)
			id := converse(t, e, c.text)
			if c.logged {
				_, err := capture.Log(e.W, capture.Note{Kind: "learning", Text: plain})
				require.NoError(t, err)
			}
			if c.byEntry {
				all, err := e.W.Index.Entries(false)
				require.NoError(t, err)
				id = all[0].ID
			}
			require.NotEmpty(t, placesWithTheSecret(t, e))
			assert.Equal(t, c.localOnly, run(t, e, forget.Purge, id).LocalOnly)
			assert.Empty(t, placesWithTheSecret(t, e))

			converse(t, e, c.text)
			assertOnlyThanksIsLeft(t, e)
			assert.Empty(t, placesWithTheSecret(t, e), "reading it again does not bring it back")
		})
	}
}

func TestAForgottenTurnIsHiddenAndCannotBeCited(t *testing.T) {
	e := testworkspace.New(t)
	id := converse(t, e, "the door opens with "+secret)
	before, err := e.W.Turns.All()
	require.NoError(t, err)
	run(t, e, forget.Forget, id)
	assertOnlyThanksIsLeft(t, e)
	cited, _, err := capture.EntriesOfTurns(e.W, before[:1], "key")
	require.NoError(t, err)
	assert.Empty(t, cited)
	run(t, e, forget.Purge, id)
	assert.Empty(t, placesWithTheSecret(t, e))
}

func TestPurgeReachesTheWordsThatAnEarlierReleasePutInTheLedger(t *testing.T) {
	e := testworkspace.New(t)
	turn := event.New(event.Turn, "", entry.FromUser, session.Activity{At: testenv.Now, Session: "s", Purpose: "deploy with " + secret})
	turn.ID = event.SourceID("old turn")
	e.Append(turn)
	assert.False(t, run(t, e, forget.Purge, turns.EvidenceID(turn.ID)).LocalOnly)
	assert.Empty(t, placesWithTheSecret(t, e))
}
