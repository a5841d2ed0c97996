package index_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/model/cmdmatch"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/store/index"
)

const indexFile = ".git/hone/index/ledger.sqlite"

func added(number int, e entry.Entry) event.Event {
	e.ID = fmt.Sprintf("LRN-20260302-%06d", number)
	e.Status = entry.Pending
	e.Priority = entry.Medium
	e.Origin = entry.FromUser
	addition := event.New(event.EntryAdded, "", entry.FromUser, e)
	addition.ID = event.SourceID(e.ID) // A pattern's id derives from it, so a failing seed fails again.
	return addition
}

func learning(number int) event.Event {
	return added(number, entry.Entry{Kind: entry.Learning, Text: "Use pnpm.", At: testenv.Now})
}

func countEntries(t *testing.T, x *index.Index) int {
	t.Helper()
	records, err := x.Entries(false)
	require.NoError(t, err)
	return len(records)
}

func TestACachedValueIsFoundOnlyWithTheSameInputsAndType(t *testing.T) {
	x := testworkspace.New(t).W.Index
	index.Store(x, index.NewKey("name", "a", 1), "value")
	for _, c := range []struct {
		name  string
		key   index.Key
		found bool
	}{
		{"the same inputs", index.NewKey("name", "a", 1), true},
		{"another name", index.NewKey("other", "a", 1), false},
		{"another input", index.NewKey("name", "a", 2), false},
		{"inputs that print the same", index.NewKey("name", "a1"), false},
		{"no inputs", index.NewKey("name"), false},
	} {
		_, found := index.Load[string](x, c.key)
		assert.Equal(t, c.found, found, c.name)
	}
	_, found := index.Load[int](x, index.NewKey("name", "a", 1))
	assert.False(t, found, "another type")
}

func TestCachedComputesOnceAndStoresNoError(t *testing.T) {
	x := testworkspace.New(t).W.Index
	key := index.NewKey("answer")
	_, err := index.Cached(x, key, func() (int, error) { return 1, errors.New("failed") })
	require.Error(t, err)
	for _, computed := range []int{2, 3} {
		got, err := index.Cached(x, key, func() (int, error) { return computed, nil })
		require.NoError(t, err)
		assert.Equal(t, 2, got)
	}
}

func TestTheIndexFollowsTheLedgerWhateverHappenedToEither(t *testing.T) {
	type env = testworkspace.Env
	for _, c := range []struct {
		name string
		act  func(*env)
		want int
	}{
		{"the index was deleted", func(e *env) { e.Remove(".git/hone/index") }, 2},
		{"the index is not SQLite", func(e *env) { e.Write(indexFile, "damaged") }, 2},
		{"the index cannot be written", func(e *env) {
			e.Remove(".git/hone/index")
			e.Write(".git/hone/index", "a file in place of the folder")
		}, 2},
		{"the ledger lost a commit", func(e *env) { e.Git("branch", "--force", "hone/ledger", "hone/ledger~") }, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := testworkspace.New(t)
			e.Append(learning(1))
			e.Append(learning(2))
			e.W.Index.Close()
			c.act(e)
			assert.Equal(t, c.want, countEntries(t, e.Reopen().Index))
		})
	}
}

func TestADryRunLeavesTheIndexAsItWas(t *testing.T) {
	e := testworkspace.New(t)
	require.NoError(t, e.W.StartDryRun())
	e.Append(learning(1))
	assert.Equal(t, 1, countEntries(t, e.W.Index))
	assert.Zero(t, countEntries(t, e.Reopen().Index))
}

// randomEvents returns entries, runs and later edits, with times out of order and counters that sometimes tie.
func randomEvents(random *rand.Rand, count int) (events []event.Event) {
	samples := []entry.Entry{
		{Kind: entry.Error, Text: "npm failed", Command: "npm install", Output: "npm error code E404", Fix: "pnpm install"},
		{Kind: entry.Error, Text: "npm failed", Command: "npm install", Output: "npm error code E404"},
		{Kind: entry.Correction, Text: "Never put emoji in commit messages."},
		{Kind: entry.Correction, Text: "stop adding emojis to commit messages"},
		{Kind: entry.Learning, Text: "The staging database is read-only."},
	}
	var entryEvents []string
	for i := range count {
		at := testenv.Now.Add(-time.Duration(random.IntN(3000)) * time.Minute)
		stream := fmt.Sprint("s", random.IntN(2))
		var e event.Event
		switch choice := random.IntN(10); {
		case choice < 5 || len(entryEvents) == 0:
			sample := samples[random.IntN(len(samples))]
			sample.At = at
			sample.Session = stream
			e = added(i, sample)
			entryEvents = append(entryEvents, e.ID)
		case choice < 7:
			kind := []event.Type{event.Run, event.Reset}[random.IntN(2)]
			e = event.New(kind, "", entry.FromTool, session.Activity{At: at, Session: stream, Command: "pnpm install"})
		case choice < 9:
			edits := []entry.Amendment{{PatternKey: new("key")}, {Fix: new("Use pnpm.")}, {Status: new(entry.WontFix)}}
			e = event.New(event.EntryAmended, entryEvents[random.IntN(len(entryEvents))], entry.FromUser, edits[random.IntN(3)])
		default:
			e = event.New(event.EntryForgotten, entryEvents[random.IntN(len(entryEvents))], entry.FromUser, nil)
		}
		e.Counter = int64(1 + i/2)
		e.At = testenv.Now.Add(time.Duration(i) * time.Second)
		events = append(events, e)
	}
	return events
}

func answers(t *testing.T, x *index.Index) map[string]any {
	t.Helper()
	ids, idsErr := x.PatternIDs("", 0)
	patterns, patternsErr := x.Patterns(ids...)
	tallies, talliesErr := x.Tallies()
	cues, cuesErr := x.CuesFor(cmdmatch.Parse("npm install"), nil)
	require.NoError(t, errors.Join(idsErr, patternsErr, talliesErr, cuesErr))
	require.NotEmpty(t, patterns)
	return map[string]any{"patterns": patterns, "tallies": tallies, "cues": cues}
}

// Clones deliver events in any order. An index that took them piece by piece must equal one that read them all at once.
func TestTheOrderOfArrivalDoesNotMatter(t *testing.T) {
	e := testworkspace.New(t)
	indexOf := func(t *testing.T, batches ...[]event.Event) map[string]any {
		x := index.New(e.Path("unused.sqlite"), e.W.Ledger, e.W.Lock)
		defer x.Close()
		require.NoError(t, x.StartEmptyDryRun())
		for _, batch := range batches {
			require.NoError(t, x.AddDryRunEvents(batch))
		}
		return answers(t, x)
	}
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			events := randomEvents(random, 40)
			batches := slices.Collect(slices.Chunk(events, 4))
			random.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
			repeated := batches[0]
			assert.Equal(t, indexOf(t, events), indexOf(t, append(batches, repeated)...))
		})
	}
}

func TestForgottenEventsFollowTheLedger(t *testing.T) {
	w := testworkspace.New(t).W
	first, late := learning(1), learning(2)
	for _, c := range []struct {
		name      string
		event     event.Event
		forgotten []string
	}{
		{"an entry", first, nil},
		{"forgetting it", event.New(event.EntryForgotten, first.ID, entry.FromUser, struct{}{}), []string{first.ID}},
		{"another entry", learning(3), []string{first.ID}},
		{"an amendment before its entry", event.New(event.EntryAmended, late.ID, entry.FromUser, entry.Amendment{}), []string{first.ID, late.ID}},
		{"that entry", late, []string{first.ID}},
	} {
		require.NoError(t, w.Write(func() error {
			_, err := w.Append(c.name, c.event)
			return err
		}))
		forgotten, err := w.Index.ForgottenEvents()
		require.NoError(t, err)
		assert.ElementsMatch(t, c.forgotten, slices.Collect(maps.Keys(forgotten)), c.name)
	}
}
