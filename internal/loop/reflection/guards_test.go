package reflection

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/loop/review"
	"hone/internal/model/change"
)

func TestALessonMayComeWithAGuard(t *testing.T) {
	const draft = "Open pull requests as drafts, with `gh pr create --draft`."
	h := newHistory(t)
	h.add(said("a", "shop", "always use gh pr create --draft for pull requests"))
	sources := []string{h.read(Request{}).Evidence[0].ID}

	faulty := h.answer(Lesson{Text: draft, Sources: sources, Guard: json.RawMessage(`{"run": "gh pr create", "unless": "asked"}`)})
	require.Len(t, faulty.Proposals, 1, "the lesson outlives its faulty guard")
	require.Len(t, faulty.Skipped, 1)
	assert.Contains(t, faulty.Skipped[0].Reason, "unless")

	mended := h.answer(Lesson{Text: draft, Sources: sources, Guard: json.RawMessage(`{"run": "gh pr create", "needs": "--draft"}`)})
	require.Len(t, mended.Proposals, 1)
	proposed := mended.Proposals[0]
	assert.Equal(t, change.Guard, proposed.Kind)
	assert.Equal(t, faulty.Proposals[0].ID, proposed.Guards)
	assert.Equal(t, "shop", proposed.Project)
	assert.Contains(t, fmt.Sprint(proposed.Notes), "approve that first")
}

func TestARepeatBecomesAGuardOrANote(t *testing.T) {
	h := newHistory(t)
	h.Commit("AGENTS.md", "- Never run `git stash`.\n- Leave the lock file alone.\n- Keep your replies short.\n")
	h.Reopen()
	h.add(said("a", "", "you stashed again, touched the lock file, and wrote an essay"))
	answer, err := ParseAnswer(fmt.Sprintf(`{"lessons": [], "repeats": [
		{"rule": "Never run git stash", "sources": [%[1]q]},
		{"rule": "Leave the lock file alone", "sources": [%[1]q], "guard": {"write": "*.lock"}},
		{"rule": "Keep your replies short", "sources": [%[1]q], "guard": null}]}`, h.read(Request{}).Evidence[0].ID))
	require.NoError(t, err)
	var result Result
	h.update(func(tx *review.Tx) (err error) {
		result, err = Propose(tx, answer, nil)
		return err
	})
	assert.Len(t, result.Ignored, 3)
	assert.Empty(t, result.Skipped)
	require.Len(t, result.Proposals, 2)
	assert.Contains(t, result.Proposals[0].Text, "git stash")
	assert.Contains(t, result.Proposals[1].Diff, "*.lock")
}
