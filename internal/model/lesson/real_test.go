package lesson_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/external/learnings"
	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/text/similarity"
)

func realEntries(t *testing.T) []entry.Entry {
	t.Helper()
	data := testenv.Data(t, ".")
	files, err := filepath.Glob(filepath.Join(data, "learnings", "*", ".learnings", "*.md"))
	require.NoError(t, err)
	var entries []entry.Entry
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		entries = append(entries, learnings.Parse(filepath.Base(file), content).Entries...)
	}
	require.NotEmpty(t, entries)
	return entries
}

// Run with -v to read the wordings.
func TestMostRealEntriesGiveALesson(t *testing.T) {
	entries := realEntries(t)
	worded := 0
	for _, e := range entries {
		lessons := lesson.Candidates([]*entry.Entry{&e})
		if len(lessons) == 0 {
			t.Logf("none: %.80q, fix %.80q", e.Text, e.Fix)
			continue
		}
		worded++
		t.Logf("%.2f %s: %s", lessons[0].Quality, lessons[0].Topic, lessons[0].Text)
		assertWellFormed(t, lessons)
	}
	t.Logf("%d of %d entries give a lesson", worded, len(entries))
	assert.Greater(t, 2*worded, len(entries))
}

func TestRealSummariesStayApart(t *testing.T) {
	entries := realEntries(t)
	profiles := make([]similarity.Profile, len(entries))
	for i, e := range entries {
		profiles[i] = similarity.Of(e.Text)
		for j, other := range entries[:i] {
			if e.Text != other.Text {
				assert.Less(t, similarity.Similarity(profiles[i], profiles[j]), similarity.Same, "%q and %q", e.Text, other.Text)
				assert.False(t, similarity.Contradicts(profiles[i], profiles[j]), "%q and %q", e.Text, other.Text)
			}
		}
	}
}
