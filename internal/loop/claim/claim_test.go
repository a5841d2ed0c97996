package claim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/loop/claim"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/problem"
)

const oldRule = "Connect to the database on port 5432."

func withEntry(t *testing.T) (e *testreview.Env, id string) {
	e = testreview.New(t)
	return e, e.Log(capture.Note{Kind: "learning", Text: oldRule})
}

func apply(e *testreview.Env, id string, update claim.Update) (updated claim.Updated, err error) {
	err = review.Update(e.W, func(tx *review.Tx) error {
		updated, err = claim.Apply(tx, id, update)
		return err
	})
	return updated, err
}

func whyDue(t *testing.T, e *testreview.Env) string {
	t.Helper()
	due, err := claim.ListDue(e.W)
	require.NoError(t, err)
	if len(due) == 0 {
		return ""
	}
	return due[0].Reason
}

func TestWhenAClaimFallsDue(t *testing.T) {
	for _, c := range []struct {
		name  string
		claim entry.Claim
		days  int
		want  string
	}{
		{"fast, after two days", entry.Claim{Rate: entry.Fast}, 2, ""},
		{"fast, after three", entry.Claim{Rate: entry.Fast}, 3, "it is 3 days old, decays at a fast rate, and is not verified"},
		{
			"verified a month ago", entry.Claim{Rate: entry.MediumRate, Validation: entry.Verified}, 30,
			"it decays at a medium rate, and was last verified 30 days ago",
		},
		{"durable", entry.Claim{Rate: entry.Durable}, 1000, ""},
		{"no rate", entry.Claim{}, 0, "it has no rate of decay yet"},
		{"unresolved", entry.Claim{Rate: entry.Durable, Validation: entry.Unresolved}, 0, "the last attempt did not settle it"},
		{"retired", entry.Claim{Rate: entry.Fast, Disposition: entry.Retire}, 100, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			e, id := withEntry(t)
			_, err := apply(e, id, claim.Update{Claim: c.claim, Found: "read the config"})
			require.NoError(t, err)
			e.PassDays(c.days)
			assert.Equal(t, c.want, whyDue(t, e))
		})
	}
}

func TestAChangedFileKeepsAClaimDueUntilItIsVerified(t *testing.T) {
	e, id := withEntry(t)
	e.Write("db.conf", "port 5432")
	watch := claim.Update{WatchFiles: []string{"db.conf"}}
	verify := claim.Update{Claim: entry.Claim{Validation: entry.Verified}, Found: "connected"}
	for _, step := range []struct {
		name, content string
		update        claim.Update
		want          string
	}{
		{"watched", "port 5432", watch, ""},
		{"changed, and named again", "port 6432", watch, "db.conf has changed"},
		{"verified", "port 6432", verify, ""},
	} {
		e.Write("db.conf", step.content)
		_, err := apply(e, id, step.update)
		require.NoError(t, err, step.name)
		assert.Equal(t, step.want, whyDue(t, e), step.name)
	}
	e.Remove("db.conf")
	assert.Equal(t, "db.conf is gone", whyDue(t, e))
}

func TestIncompleteUpdatesAreRefused(t *testing.T) {
	e, id := withEntry(t)
	for want, update := range map[string]claim.Update{
		"needs --evidence":      {Claim: entry.Claim{Validation: entry.Verified}},
		"needs the new wording": {Claim: entry.Claim{Disposition: entry.Revise}},
		"needs --reason":        {Claim: entry.Claim{Disposition: entry.Retire}},
		"is not a file":         {WatchFiles: []string{".hone"}},
	} {
		_, err := apply(e, id, update)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, problem.Misuse, problem.ClassOf(err), want)
	}
	shown, err := claim.Show(e.W, id)
	require.NoError(t, err)
	assert.Empty(t, shown.Claims)
}

func TestNewWordingIsNotVerified(t *testing.T) {
	e, id := withEntry(t)
	_, err := apply(e, id, claim.Update{Claim: entry.Claim{Text: "port 5432", Validation: entry.Verified}, Found: "connected"})
	require.NoError(t, err)
	updated, err := apply(e, id, claim.Update{Claim: entry.Claim{Text: "port 6432"}})
	require.NoError(t, err)
	assert.Equal(t, entry.Unchecked, updated.Claims[0].Validation)
	assert.Equal(t, "The claim was: port 5432", updated.Claims[0].Evidence[1].Text)
}

func TestADispositionProposesAChangeToTheRule(t *testing.T) {
	const newRule = "Connect to the database on port 6432."
	for _, c := range []struct {
		claim entry.Claim
		diff  string
	}{
		{entry.Claim{Disposition: entry.Revise, Text: newRule}, "+- " + newRule},
		{entry.Claim{Disposition: entry.Retire, Reason: "the database is gone"}, "-- " + oldRule},
	} {
		t.Run(string(c.claim.Disposition), func(t *testing.T) {
			e, id := withEntry(t)
			e.Approve(e.Promote(id, oldRule))
			updated, err := apply(e, id, claim.Update{Claim: c.claim})
			require.NoError(t, err)
			require.NotNil(t, updated.Proposal)
			assert.Contains(t, updated.Proposal.Diff, c.diff)
			assert.Contains(t, e.Read("AGENTS.md"), oldRule, "the rule stays until someone approves")
		})
	}
}

func TestUnknownClearsTheDecayAndTheRate(t *testing.T) {
	e, id := withEntry(t)
	known := entry.Claim{Text: oldRule, Causes: []entry.DecayCause{entry.Reality}, Rate: entry.Slow}
	for _, update := range []claim.Update{{Claim: known}, {Unknown: entry.ClaimUnknowns{Causes: true, Rate: true}}} {
		_, err := apply(e, id, update)
		require.NoError(t, err)
	}
	shown, err := claim.Show(e.Reopen(), id)
	require.NoError(t, err)
	assert.Equal(t, oldRule, shown.Claims[0].Text)
	assert.Empty(t, shown.Claims[0].Causes)
	assert.Empty(t, shown.Claims[0].Rate)
	assert.NotEmpty(t, whyDue(t, e), "a claim with no rate is due until it is verified")
}
