package cycle_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/cycle"
	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/ingest"
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
)

// labelledLesson is a row of histories/lessons.tsv.
type labelledLesson struct {
	history, quote string
	// match is met by a right rule.
	match *regexp2.Regexp
}

// TestQualityOfLessons measures the rules that need no model, and the briefs, on $HONE_DATA/histories.
// Whether a rule is worth approving is for a reader to judge, so the test prints each one.
func TestQualityOfLessons(t *testing.T) {
	histories := testenv.Data(t, "histories")
	lessons := readLessons(t, filepath.Join(histories, "lessons.tsv"))
	folders, err := filepath.Glob(filepath.Join(histories, "*", "sessions"))
	require.NoError(t, err)
	var proposed, covered, quoted int
	for _, sessions := range folders {
		name := filepath.Base(filepath.Dir(sessions))
		env := workspaceWithHistory(t, sessions)
		briefText, size := wholeBrief(t, env)
		assert.LessOrEqual(t, size, 200_000, name)
		proposals, err := cycle.Propose(env.Reopen())
		require.NoError(t, err)
		var rules []string
		for _, p := range proposals {
			t.Logf("%s, risk %s: %s", name, p.Risk, p.Text)
			assert.NotRegexp(t, `/Users/|/home/|/tmp/|\d{5}`, p.Text, "a rule holds no one-off details")
			rules = append(rules, p.Text)
		}
		proposed += len(rules)
		for _, lesson := range lessons {
			if lesson.history != name {
				continue
			}
			if slices.ContainsFunc(rules, lesson.isMetBy) {
				covered++
			}
			if strings.Contains(briefText, oneLine(lesson.quote)) {
				quoted++
			}
		}
	}
	t.Logf("with no model, %d proposals cover %d of %d lessons; the briefs quote %d", proposed, covered, len(lessons), quoted)
	assert.GreaterOrEqual(t, float64(covered)/float64(len(lessons)), 0.2)
	assert.GreaterOrEqual(t, float64(quoted)/float64(len(lessons)), 0.85)
}

func (l labelledLesson) isMetBy(rule string) bool {
	met, _ := l.match.MatchString(rule) // It fails only at a time limit, and none is set.
	return met
}

func readLessons(t *testing.T, path string) (lessons []labelledLesson) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, row := range strings.Split(strings.TrimSpace(string(content)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		require.Len(t, fields, 7)
		match, err := regexp2.Compile(fields[4], regexp2.IgnoreCase)
		require.NoError(t, err)
		lessons = append(lessons, labelledLesson{history: fields[0], match: match, quote: fields[6]})
	}
	return lessons
}

// workspaceWithHistory commits the instruction files that stand beside a folder of transcripts as NAME.md.txt, and ingests it.
func workspaceWithHistory(t *testing.T, sessions string) *testworkspace.Env {
	t.Helper()
	folder := testenv.NewRepo(t)
	files, err := filepath.Glob(filepath.Join(filepath.Dir(sessions), "*.md.txt"))
	require.NoError(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		folder.Commit(strings.TrimSuffix(filepath.Base(file), ".txt"), string(content))
	}
	env := testworkspace.Init(t, folder)
	env.PassDays(365)
	_, err = ingest.Run(env.W, ingest.Request{Paths: []string{sessions}})
	require.NoError(t, err)
	return env
}

// wholeBrief returns the strings of all the pages, free of JSON's escapes, and the size of the pages.
func wholeBrief(t *testing.T, env *testworkspace.Env) (text string, size int) {
	t.Helper()
	view, err := review.Open(env.Reopen())
	require.NoError(t, err)
	var parts []string
	for number, pages := 1, 1; number <= pages; number++ {
		page, err := reflection.Prepare(view, reflection.Request{}, number)
		require.NoError(t, err)
		pages = page.Of
		size += len(page.JSON())
		decoder := json.NewDecoder(strings.NewReader(string(page.JSON())))
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			if part, isText := token.(string); isText {
				parts = append(parts, part)
			}
		}
	}
	return oneLine(strings.Join(parts, " ")), size
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
