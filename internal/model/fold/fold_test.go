package fold_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/model/payload"
	"hone/internal/model/score"
	"hone/internal/model/verdict"
)

var start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// anyEvent draws from few ids, counters and times, so that ties and repeated ids are common.
func anyEvent(t *rapid.T) event.Event {
	word := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "word")
	payloads := []struct {
		kind    event.Type
		payload any
	}{
		{event.EntryAdded, entry.Entry{ID: "LRN-" + word, Text: word, Status: entry.Pending}},
		{event.EntryRevised, entry.Entry{ID: "other", Text: word, Recurrence: int(word[0] - 'a' + 1)}},
		{event.EntryAmended, entry.Amendment{Fix: &word, Tags: []string{word}}},
		{event.EntryAmended, entry.Amendment{Status: new(entry.Resolved), Remove: []string{word}, Claim: &entry.Claim{Text: word}}},
		{event.EntryForgotten, nil},
		{event.ProposalOpened, change.Proposal{Text: word}},
		{event.ProposalShown, nil},
		{event.ProposalRejected, change.Closing{Reason: word}},
		{event.ProposalWithdrawn, change.Closing{Reason: word}},
		{event.ProposalApplied, change.Approval{Commit: word}},
		{event.ChangeUndone, change.Undoing{Commit: word}},
		{event.ChangePinned, nil},
		{event.ChangeUnpinned, nil},
		{event.ChangeJudged, change.Finding{Verdict: verdict.Effective, Evidence: word}},
		{event.Scored, score.Score{Note: word}},
		{"from.the-future", []string{word}},
	}
	drawn := rapid.SampledFrom(payloads).Draw(t, "payload")
	e := event.New(drawn.kind, fmt.Sprint(rapid.IntRange(0, 3).Draw(t, "subject")), entry.FromAgent, drawn.payload)
	e.ID = fmt.Sprint(rapid.IntRange(4, 40).Draw(t, "id"))
	if drawn.kind == event.EntryAdded {
		e.ID = e.Subject
		e.Subject = ""
	}
	e.Counter = rapid.Int64Range(1, 6).Draw(t, "counter")
	e.At = start.Add(time.Duration(rapid.IntRange(0, 2).Draw(t, "hour")) * time.Hour)
	return e
}

func TestStateDependsOnlyOnTheSetOfEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		events := rapid.SliceOfN(rapid.Custom(anyEvent), 1, 60).Draw(t, "events")
		again := rapid.SliceOf(rapid.SampledFrom(events)).Draw(t, "arriving twice")
		shuffled := rapid.Permutation(slices.Concat(events, again)).Draw(t, "order")

		require.Equal(t, fold.Entries(events), fold.Entries(shuffled))
		require.Equal(t, fold.Changes(events), fold.Changes(shuffled))
		require.Equal(t, fold.Scores(events), fold.Scores(shuffled))
	})
}

func numbered(events ...event.Event) []event.Event {
	for i := range events {
		events[i].Counter, events[i].At = int64(i+1), start
	}
	return events
}

func TestAnEditOutlastsALaterRevisionOfTheSource(t *testing.T) {
	added := event.New(event.EntryAdded, "", entry.FromImport, entry.Entry{ID: "LRN-1", Text: "old", Fix: "old fix"})
	records := fold.Entries(numbered(
		added,
		event.New(event.EntryAmended, added.ID, entry.FromAgent, entry.Amendment{Fix: new("my fix")}),
		event.New(event.EntryRevised, added.ID, entry.FromImport, entry.Entry{ID: "LRN-2", Text: "new", Fix: "old fix"}),
	))
	require.Len(t, records, 1)
	assert.Equal(t, entry.Entry{ID: "LRN-1", Text: "new", Fix: "my fix"}, records[0].Entry)
}

func TestTheFirstApprovalCountsAndARejectionStays(t *testing.T) {
	records := fold.Changes(numbered(
		event.New(event.ProposalOpened, "one", entry.FromAgent, change.Proposal{}),
		event.New(event.ProposalApplied, "one", entry.FromUser, change.Approval{Commit: "first"}),
		event.New(event.ProposalApplied, "one", entry.FromUser, change.Approval{Commit: "second"}),
		event.New(event.ProposalOpened, "two", entry.FromAgent, change.Proposal{}),
		event.New(event.ProposalRejected, "two", entry.FromUser, change.Closing{}),
		event.New(event.ProposalOpened, "two", entry.FromAgent, change.Proposal{}),
	))
	require.Len(t, records, 2)
	assert.Equal(t, "first", records.Find("one").Applied.Commit)
	assert.False(t, records.Find("two").Open())
}

func FuzzLedgerLine(f *testing.F) {
	f.Add(`{"id":"a","type":"entry.added","n":1,"at":"2026-03-02T09:00:00Z","data":{"id":"LRN-1","text":"x","later":1},"also":2}`)
	f.Add(`{"id":"a","type":"proposal.opened","subject":"p","data":{"edits":7}}`)
	f.Add(`{"id":"a","type":"entry.added","data":null}`)
	f.Add(`{"id":"a","type":"entry.add`)
	f.Fuzz(func(t *testing.T, line string) {
		e, err := event.Parse([]byte(line))
		if err != nil || payload.Check(e) != nil {
			return
		}
		again, err := event.Parse(e.Line())
		require.NoError(t, err)
		assert.Zero(t, event.Compare(e, again))
		assert.LessOrEqual(t, len(fold.Entries([]event.Event{e, again}))+len(fold.Changes([]event.Event{e, again})), 1)
	})
}
