package forget_test

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/forget"
	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/text/textdiff"
)

func purgeSecrets(t *testing.T, e *testreview.Env) forget.Result {
	t.Helper()
	return run(t, e.Env, func(tx *review.Tx, _ string) (forget.Result, error) { return forget.Secrets(tx) }, "")
}

func TestSecretsAreFoundAndPurgedInEveryStoredText(t *testing.T) {
	e := testreview.New(t)
	clean := e.ProposeRule("Install packages with pnpm.")
	patch := change.Proposal{ID: "patch1", Kind: change.Skill, Edits: []change.Edit{{
		Path: "skills/a/SKILL.md", Creates: true, Hunks: []textdiff.Hunk{{Line: 1, Added: []byte(secret)}},
	}}}
	e.Append(
		event.New(event.ProposalOpened, patch.ID, entry.FromAgent, patch),
		event.New(event.SkillUsed, "a", entry.FromAgent, payload.SkillUse{Session: secret}),
		event.New("novel.thing", "", entry.FromAgent, map[string]any{"n": int64(1<<60 + 1), "deep": []any{map[string]string{"text": secret}}}),
	)
	e.Set("secrets.patterns", "plum-[a-z]+-[a-z]+")
	holding, err := review.EventsWithSecrets(e.W)
	require.NoError(t, err)
	assert.Len(t, holding, 3)

	assert.Equal(t, []string{patch.ID}, purgeSecrets(t, e).Withdrawn)
	objects := e.Git("cat-file", "--batch-all-objects", "--batch")
	assert.NotContains(t, objects, secret)
	assert.NotContains(t, objects, base64.StdEncoding.EncodeToString([]byte(secret)))
	assert.Contains(t, objects, "1152921504606846977", "the rest of an unknown event is kept as it was")
	e.Approve(clean)

	tip := e.Git("rev-parse", "hone/ledger")
	assert.True(t, purgeSecrets(t, e).LocalOnly)
	assert.Equal(t, tip, e.Git("rev-parse", "hone/ledger"), "with nothing to purge, nothing is rewritten")
}

func TestApproveRefusesASecretThatWasDescribedSince(t *testing.T) {
	e := testreview.New(t)
	id := e.ProposeRule("Log in to staging with " + secret + ".")
	e.Set("secrets.patterns", "plum-[a-z]+-[a-z]+")
	err := review.Update(e.W, func(tx *review.Tx) error {
		_, err := tx.Approve(id, change.ByTerminal)
		return err
	})
	require.ErrorContains(t, err, "looks like a secret")
	assert.NotContains(t, e.Git("log", "-p"), secret)
}

func TestARuleWithASecretCanBeRevertedAndThenLeavesTheLedger(t *testing.T) {
	e := testreview.New(t)
	id := e.Approve(e.ProposeRule("Log in to staging with " + secret + "."))
	e.Set("secrets.patterns", "plum-[a-z]+-[a-z]+")
	purgeSecrets(t, e)
	e.Revert(id)
	assert.NotContains(t, e.Read("AGENTS.md"), secret)
	purgeSecrets(t, e)
	assert.NotContains(t, e.Git("log", "-p", "hone/ledger"), secret)
}
