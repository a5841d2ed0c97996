package entry

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func march(day int) time.Time { return time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC) }

func TestIDsAreDerivedFromTheEvent(t *testing.T) {
	// The suffix is the start of the SHA-256 of "abc". Clones must agree on it.
	for kind, want := range map[Kind]string{
		Error: "ERR-20260302-Q9W1DF", Feature: "FEAT-20260302-Q9W1DF", Correction: "LRN-20260302-Q9W1DF",
	} {
		assert.Equal(t, want, NewID(kind, march(2), "abc", SuffixLength))
	}
}

func TestApply(t *testing.T) {
	aged := Age{Step: 3, Priority: High}
	for _, c := range []struct {
		name      string
		before    Record
		amendment Amendment
		after     Record
	}{
		{
			"a nil field stays, and an empty one is cleared",
			Record{Entry: Entry{Text: "npm fails", Fix: "retry"}},
			Amendment{Fix: new("")},
			Record{Entry: Entry{Text: "npm fails"}},
		},
		{
			"lists gain each value once, and lose the removed ones",
			Record{Entry: Entry{Tags: []string{"ci", "old"}, Files: []string{"old", "a.go"}}},
			Amendment{Tags: []string{"ci", "npm"}, Remove: []string{"old"}},
			Record{Entry: Entry{Tags: []string{"ci", "npm"}, Files: []string{"a.go"}}},
		},
		{
			"reopening restarts ageing",
			Record{Entry: Entry{Status: WontFix}, Age: aged},
			Amendment{Status: new(Pending)},
			Record{Entry: Entry{Status: Pending}, Reopened: march(9)},
		},
		{
			"ageing closes an entry and keeps its step",
			Record{Entry: Entry{Status: Pending}},
			Amendment{Status: new(WontFix), Age: &aged},
			Record{Entry: Entry{Status: WontFix}, Age: aged},
		},
		{
			"a priority set by hand is the one to restore",
			Record{Age: Age{Step: 1, Priority: High}},
			Amendment{Priority: new(Low)},
			Record{Entry: Entry{Priority: Low}, Age: Age{Step: 1, Priority: Low, Raised: true}},
		},
		{
			"a new pattern key ends an earlier split",
			Record{Alone: true},
			Amendment{PatternKey: new("npm.workspace")},
			Record{Entry: Entry{PatternKey: "npm.workspace"}},
		},
	} {
		c.before.Apply(c.amendment, march(9))
		assert.Equal(t, c.after, c.before, c.name)
	}
}

func TestClaimsMergeByName(t *testing.T) {
	var r Record
	for _, update := range []Claim{
		{Text: "port 80", Evidence: []ClaimEvidence{{Text: "first"}}, Watch: []WatchedFile{{"a", "1"}}},
		{Name: "other"},
		{Validation: Verified, Evidence: []ClaimEvidence{{Text: "second"}}, Watch: []WatchedFile{{"a", "2"}}},
	} {
		r.Apply(Amendment{Claim: &update}, march(1))
	}
	assert.Equal(t, []Claim{
		{
			Text: "port 80", Validation: Verified, Disposition: Retain,
			Evidence: []ClaimEvidence{{Text: "first"}, {Text: "second"}}, Watch: []WatchedFile{{"a", "2"}},
		},
		{Name: "other", Validation: Unchecked, Disposition: Retain},
	}, r.Claims)
}

func TestDoubtAndDisproof(t *testing.T) {
	for _, c := range []struct {
		claim           Claim
		doubt, disproof string
	}{
		{Claim{Validation: Unchecked}, "", ""},
		{Claim{Validation: Unresolved}, "its claim is unresolved", ""},
		{Claim{Validation: Contradicted}, "its claim is contradicted", "contradicted"},
		{Claim{Validation: Verified, Disposition: Retire}, "its claim was retired", "retired"},
	} {
		r := Record{Entry: Entry{Claims: []Claim{{Validation: Verified}, c.claim}}}
		assert.Equal(t, c.doubt, r.Doubt(), "%+v", c.claim)
		assert.Equal(t, c.disproof, r.Disproof(), "%+v", c.claim)
	}
}

func TestAnEntryAgesFrom(t *testing.T) {
	for _, c := range []struct {
		name   string
		record Record
		day    int
	}{
		{"its date, not when it was recorded", Record{Entry: Entry{At: march(1)}, Recorded: march(9)}, 1},
		{"its last occurrence", Record{Entry: Entry{At: march(1), LastSeen: march(4)}}, 4},
		{"its reopening", Record{Entry: Entry{At: march(1)}, Reopened: march(6)}, 6},
		{"its import", Record{Entry: Entry{At: march(1), Imported: &Imported{}}, Recorded: march(9)}, 9},
	} {
		assert.Equal(t, march(c.day), c.record.FreshAt(), c.name)
	}
}

func TestOnlyAPersonDismisses(t *testing.T) {
	closed := Record{Entry: Entry{Status: WontFix}}
	assert.True(t, closed.Dismissed())
	closed.Age.Step = 3
	assert.False(t, closed.Dismissed(), "ageing closed it")
}

func TestFollowUpTagsCountOnlyOnCapturedErrors(t *testing.T) {
	for origin, want := range map[Origin]bool{FromTool: true, FromAgent: false, FromImport: false} {
		e := Entry{Origin: origin, Tags: []string{TagTransient, TagRecovered}}
		assert.Equal(t, want, e.Incidental(), origin)
		assert.Equal(t, want, e.Recovered(), origin)
	}
}
