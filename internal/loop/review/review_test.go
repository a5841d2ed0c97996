package review_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/memory/preference"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/history"
)

const (
	emojiRule = "Never put emoji in commit messages."
	pnpmRule  = "Install packages with pnpm."
)

type env = testreview.Env

func approve(e *env, id string, via change.Via) error {
	return review.Update(e.W, func(tx *review.Tx) error {
		_, err := tx.Approve(id, via)
		return err
	})
}

func revert(e *env, id string, force bool) error {
	return review.Update(e.W, func(tx *review.Tx) error {
		_, err := tx.RevertNow(id, review.Undo{Trigger: change.Requested, Force: force}, change.ByTerminal)
		return err
	})
}

func stateOf(t *testing.T, e *env, id string) history.ChangeState {
	t.Helper()
	s, err := e.View().FindChange(id)
	require.NoError(t, err)
	return s
}

func reword(e *env) {
	e.Commit("AGENTS.md", strings.Replace(e.Read("AGENTS.md"), "emoji", "pictures", 1))
}

func TestApprovalsThatAreRefused(t *testing.T) {
	for cause, arrange := range map[string]func(e *env, id string){
		"approved already": func(e *env, id string) { e.Approve(id) },
		"was rejected":     func(e *env, id string) { e.Reject(id) },
		"only in person":   func(e *env, _ string) { e.Set("approve", config.InPerson) },
		"HEAD is detached": func(e *env, _ string) { e.Git("switch", "--detach") },
	} {
		t.Run(cause, func(t *testing.T) {
			e := testreview.New(t)
			id := e.ProposeRule(emojiRule)
			arrange(e, id)
			head := e.Git("rev-parse", "HEAD")
			err := approve(e, id, change.ByCommand)
			require.ErrorContains(t, err, cause)
			assert.Equal(t, problem.Refusal, problem.ClassOf(err))
			assert.Equal(t, head, e.Git("rev-parse", "HEAD"))
		})
	}
}

func TestARevertTakesOutOneRuleAndReopensItsEvidence(t *testing.T) {
	e := testreview.New(t)
	evidence := e.Log(capture.Note{Kind: "correction", Text: emojiRule})
	status := func() entry.Status {
		record, err := e.W.Entry(evidence)
		require.NoError(t, err)
		return record.Status
	}
	id := e.Approve(e.Promote(evidence, emojiRule))
	e.Approve(e.ProposeRule(pnpmRule))
	assert.Equal(t, entry.Promoted, status())

	e.Revert(id)
	assert.Equal(t, entry.Pending, status())
	assert.NotContains(t, e.Read("AGENTS.md"), emojiRule)
	assert.Contains(t, e.Read("AGENTS.md"), pnpmRule)
	assert.ErrorContains(t, revert(e, id, false), "reverted already")
}

func TestARuleThatWasEditedByHandIsRevertedOnlyByForce(t *testing.T) {
	e := testreview.New(t)
	id := e.Approve(e.ProposeRule(emojiRule))
	reword(e)
	require.ErrorContains(t, revert(e, id, false), "edited by hand")
	require.NoError(t, revert(e, id, true))
	assert.NotContains(t, e.Read("AGENTS.md"), "pictures")
}

func TestAProposedRevertGoesStaleWhenItsRuleIsEdited(t *testing.T) {
	e := testreview.New(t)
	id := e.Approve(e.ProposeRule(emojiRule))
	var proposal *change.Record
	require.NoError(t, review.Update(e.W, func(tx *review.Tx) (err error) {
		proposal, err = tx.Revert(id, review.Undo{Trigger: change.Requested})
		return err
	}))
	reword(e)
	assert.ErrorContains(t, approve(e, proposal.ID, change.ByTerminal), "stale")
}

func TestAProposalsBranchFollowsHeadAndGoesWhenItCloses(t *testing.T) {
	e := testreview.New(t)
	id := e.ProposeRule(emojiRule)
	head := e.Commit("README.md", "Later work.\n")
	e.View()
	assert.Equal(t, head, e.Git("merge-base", "HEAD", review.Branch(id)))
	assert.Contains(t, e.Git("show", review.Branch(id)), "+- "+emojiRule)

	e.Reject(id)
	assert.Empty(t, e.Git("branch", "--list", review.Branch(id)))
}

func TestMergingABranchApprovesItsProposal(t *testing.T) {
	for name, commands := range map[string][]string{
		"a merge":  {"merge --no-ff --no-edit BRANCH"},
		"a squash": {"merge --squash BRANCH", "commit -m Squashed"},
	} {
		t.Run(name, func(t *testing.T) {
			e := testreview.New(t)
			id := e.ProposeRule(emojiRule)
			for _, command := range commands {
				e.Git(strings.Fields(strings.Replace(command, "BRANCH", review.Branch(id), 1))...)
			}
			s := stateOf(t, e, id)
			assert.Equal(t, history.Active, s.Status)
			assert.Equal(t, change.ByMerge, s.Applied.Via)
		})
	}
}

func TestFind(t *testing.T) {
	e := testreview.New(t)
	id := e.Approve(e.ProposeRule(emojiRule))
	view := e.View()
	commit := e.Git("rev-parse", "HEAD")
	for _, given := range []string{"1", "#1", id, strings.ToUpper(id[:5]), review.Branch(id), commit, commit[:8]} {
		record, err := view.Find(given)
		if assert.NoError(t, err, given) {
			assert.Equal(t, id, record.ID, given)
		}
	}
	for _, given := range []string{"", "no-such-id"} {
		_, err := view.Find(given)
		assert.ErrorIs(t, err, review.ErrUnknown, given)
	}
}

func TestWhyTellsALearnedLineFromAWrittenOne(t *testing.T) {
	e := testreview.New(t)
	id := e.Approve(e.ProposeRule(emojiRule))
	view := e.View()
	lines := strings.Split(e.Read("AGENTS.md"), "\n")
	for text, wantID := range map[string]string{"- " + emojiRule: id, "Be careful.": ""} {
		trace, err := view.Why("AGENTS.md", slices.Index(lines, text)+1)
		require.NoError(t, err)
		assert.Equal(t, wantID, trace.ID, text)
		assert.Equal(t, wantID != "", trace.Learned, text)
		assert.NotEmpty(t, trace.Commit, text)
	}
}

func TestARecordedEditIsRevertedWithoutTheWorkThatFollowed(t *testing.T) {
	e := testreview.New(t)
	original := e.Read("AGENTS.md")
	record := func() (outcome review.Outcome, err error) {
		err = review.Update(e.W, func(tx *review.Tx) error {
			outcome, err = tx.RecordChange(review.HandEdit{File: "AGENTS.md", What: "Ask first", Why: "Fewer surprises"})
			return err
		})
		return outcome, err
	}
	_, err := record()
	require.ErrorIs(t, err, review.ErrNoEdit)

	e.Write("AGENTS.md", original+"Ask first.\n")
	outcome, err := record()
	require.NoError(t, err)
	e.Commit("AGENTS.md", "Later.\n"+e.Read("AGENTS.md"))
	e.Revert(outcome.ID)
	assert.Equal(t, "Later.\n"+original, e.Read("AGENTS.md"))
}

func TestThePreferencesFileFollowsARevertAndKeepsOtherKeys(t *testing.T) {
	e := testreview.New(t)
	e.Write(review.Mirror, `{"theme": "dark"}`)
	var update preference.Update
	require.NoError(t, review.Update(e.W, func(tx *review.Tx) (err error) {
		update, err = preference.Set(tx, preference.Request{Key: "editor", Value: "vim"})
		return err
	}))
	assert.JSONEq(t, `{"theme": "dark", "editor": "vim"}`, e.Read(review.Mirror))
	e.Revert(update.ID)
	assert.JSONEq(t, `{"theme": "dark"}`, e.Read(review.Mirror))
}

func TestARejectionOnAnotherCloneUndoesAnApprovalUnlessItWasAMerge(t *testing.T) {
	e := testreview.New(t)
	id := e.Approve(e.ProposeRule(emojiRule))
	records := e.View().Records
	record := records.Find(id)
	record.Rejected = &change.Closing{}
	state := review.MergeState{W: e.W, Records: records, Body: func(string, string) string { return "- " + emojiRule }}

	resolutions := state.Resolutions()
	require.Len(t, resolutions, 1)
	assert.Equal(t, review.TakeOut, resolutions[0].Remedy)

	record.Applied.Via = change.ByMerge
	assert.Empty(t, state.Resolutions())
}
