package dream_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testreview"
)

// nightByNight gives each real workspace in $HONE_DATA its logs a day at a time, and calls night at the end of each day.
func nightByNight(t *testing.T, night func(e *testreview.Env, workspace string)) (data string) {
	t.Helper()
	data = testenv.Data(t, ".")
	for _, folder := range slices.Concat(glob(t, data, "daily-logs/*/memory"), glob(t, data, "workspaces/*/memory")) {
		e := testreview.New(t)
		for _, file := range glob(t, folder, "../*.md") {
			e.Commit(filepath.Base(file), readFile(t, file))
		}
		logs := glob(t, folder, "*.md")
		dayOf := func(log string) string { return filepath.Base(log)[:len(time.DateOnly)] }
		for i, log := range logs {
			e.Write("memory/"+filepath.Base(log), readFile(t, log))
			if i+1 < len(logs) && dayOf(logs[i+1]) == dayOf(log) {
				continue
			}
			day, err := time.Parse(time.DateOnly, dayOf(log))
			require.NoError(t, err)
			e.PassDays(int(day.Sub(e.W.Now.Truncate(24*time.Hour)).Hours() / 24))
			night(e, filepath.Base(filepath.Dir(folder)))
		}
	}
	return data
}

func glob(t *testing.T, folder, pattern string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(folder, pattern))
	require.NoError(t, err)
	return names
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(content)
}

// TestQualityOfDreamsWithNoModel prints every item. Whether one is junk is for a reader to judge.
func TestQualityOfDreamsWithNoModel(t *testing.T) {
	nightByNight(t, func(e *testreview.Env, workspace string) {
		result := run(t, e)
		if result.Proposal == nil {
			return
		}
		assert.LessOrEqual(t, len(result.Proposal.Items), 5)
		for _, item := range result.Proposal.Items {
			t.Logf("%s %s: %s", workspace, item.Sources, item.Text)
		}
		e.Approve(result.Proposal.ID)
	})
}

// TestQualityOfDreamBriefs counts the keepers of which a brief showed every line that has a word.
func TestQualityOfDreamBriefs(t *testing.T) {
	shown := map[string]bool{}
	data := nightByNight(t, func(e *testreview.Env, workspace string) {
		for number, pages := 1, 1; number <= pages; number++ {
			read := prepare(t, e, number)
			pages = read.Pages
			for _, section := range read.Sections {
				for line := range strings.Lines(section.Text) {
					lineNumber, _, _ := strings.Cut(line, "|")
					shown[path.Join(workspace, section.File, lineNumber)] = true
				}
			}
		}
		answer(t, e)
	})
	keepers := strings.Split(strings.TrimSpace(readFile(t, filepath.Join(data, "daily-logs", "keepers.tsv"))), "\n")[1:]
	held := 0
	for _, keeper := range keepers {
		fields := strings.Split(keeper, "\t")
		lines := strings.Split(readFile(t, filepath.Join(data, "daily-logs", fields[0], fields[1])), "\n")
		var first, last int
		_, _ = fmt.Sscanf(fields[2], "%d-%d", &first, &last) // One line has no last.
		whole := true
		for number := first; number <= max(first, last); number++ {
			hasWord := strings.ContainsFunc(lines[number-1], unicode.IsLetter)
			whole = whole && (!hasWord || shown[path.Join(fields[0], fields[1], strconv.Itoa(number))])
		}
		if whole {
			held++
		} else {
			t.Log("not shown whole:", keeper)
		}
	}
	t.Logf("the briefs hold %d of %d keepers", held, len(keepers))
	assert.GreaterOrEqual(t, held*100, len(keepers)*90)
}
