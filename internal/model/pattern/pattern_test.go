package pattern_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
)

func failed(command, output string) entry.Entry {
	return entry.Entry{Kind: entry.Error, Text: "it failed", Command: command, Output: output, Origin: entry.FromAgent}
}

func said(text string) entry.Entry { return entry.Entry{Kind: entry.Correction, Text: text} }

func keyed(e entry.Entry, key string) entry.Entry {
	e.PatternKey = key
	return e
}

func described(text, command, fix string) entry.Entry {
	return entry.Entry{Kind: entry.Error, Text: text, Command: command, Fix: fix}
}

// shape names each entry's pattern by a letter, in order of first appearance.
func shape(entries ...entry.Entry) (letters string) {
	grouper := pattern.NewGrouper(nil)
	var ids []string
	for i, e := range entries {
		id := grouper.Assign(fmt.Sprint(i), int64(i), pattern.TraitsOf(&entry.Record{Entry: e}))
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		letters += string(rune('a' + slices.Index(ids, id)))
	}
	return letters
}

var (
	noYaml     = failed("python app.py", "ModuleNotFoundError: No module named 'yaml'")
	noYamlToo  = failed("cd /srv && python3 job.py", "  File \"/srv/job.py\", line 9\nModuleNotFoundError: No module named 'yaml'")
	noRequests = failed("python app.py", "ModuleNotFoundError: No module named 'requests'")
)

func TestGrouping(t *testing.T) {
	for name, c := range map[string]struct {
		want    string
		entries []entry.Entry
	}{
		"one failure, wherever it happens":  {"aab", []entry.Entry{noYaml, noYamlToo, noRequests}},
		"a key merges":                      {"aa", []entry.Entry{keyed(noYaml, "deps.use_venv"), keyed(noRequests, "Deps.use-venv")}},
		"a key splits":                      {"ab", []entry.Entry{keyed(noYaml, "one"), keyed(noYaml, "two")}},
		"later entries follow a key":        {"aaa", []entry.Entry{keyed(noYaml, "venv"), keyed(noRequests, "venv"), noRequests}},
		"a generic key groups nothing":      {"ab", []entry.Entry{keyed(noYaml, "runtime.error"), keyed(noRequests, "runtime.error")}},
		"reworded corrections":              {"aab", []entry.Entry{said("Use pnpm, not npm"), said("I told you to use pnpm instead of npm"), said("Use uv, not pip")}},
		"reworded in Chinese":               {"aab", []entry.Entry{said("请用中文回复"), said("以后都用中文回答"), said("提交前先跑测试")}},
		"in colour":                         {"aa", []entry.Entry{said("Use pnpm, not npm"), said("Use \x1b[1mpnpm\x1b[0m, not npm")}},
		"opposite advice":                   {"ab", []entry.Entry{said("Use pnpm, not npm"), said("Use npm, not pnpm")}},
		"one command and one remedy":        {"aa", []entry.Entry{described("it broke", "npm install", "pnpm install"), described("no luck again", "cd x && npm i", "pnpm install")}},
		"the same words from two programs":  {"ab", []entry.Entry{described("it broke", "npm install", ""), described("it broke", "cargo build", "")}},
		"a description joins a known error": {"aa", []entry.Entry{noYaml, described("it failed", "python app.py", "")}},
	} {
		assert.Equal(t, c.want, shape(c.entries...), name)
	}
}

func TestResumingGivesTheSamePatternsAsStartingAfresh(t *testing.T) {
	pool := []entry.Entry{
		noYaml, noYamlToo, noRequests, keyed(noYaml, "venv"), described("it failed", "python app.py", ""),
		said("Use pnpm, not npm"), said("no, use pnpm here"), said("use pnpm instead of npm"), said("Use npm, not pnpm"),
		said("no emoji in commits"), said("stop adding emojis to commit messages"), keyed(said("no emoji in commits"), "venv"),
	}
	rapid.Check(t, func(t *rapid.T) {
		whole := pattern.NewGrouper(nil)
		saved := map[string][]pattern.Memo{}
		for i, e := range rapid.SliceOf(rapid.SampledFrom(pool)).Draw(t, "entries") {
			traits := pattern.TraitsOf(&entry.Record{Entry: e})
			resumed := pattern.NewGrouper(func(key string, limit int) []pattern.Memo {
				return slices.Clone(saved[key][max(len(saved[key])-limit, 0):])
			})
			require.Equal(t, whole.Assign(fmt.Sprint(i), int64(i), traits), resumed.Assign(fmt.Sprint(i), int64(i), traits))
			for _, note := range resumed.TakeNotes() {
				saved[note.Key] = append(saved[note.Key], note.Memo)
			}
		}
	})
}

var dayZero = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func threshold(today int) pattern.Threshold {
	return pattern.Threshold{Occurrences: 3, Sessions: 2, Window: 30 * 24 * time.Hour, FreshSince: dayZero.AddDate(0, 0, today-60)}
}

func seenOn(days ...int) pattern.Pattern {
	p := pattern.Pattern{Sessions: map[string]session.Session{}}
	for i, day := range days {
		record := &entry.Record{Entry: entry.Entry{At: dayZero.AddDate(0, 0, day)}, Event: fmt.Sprint(i)}
		p.Entries = append(p.Entries, record)
		p.Sessions[record.Event] = session.Session{Key: fmt.Sprint(day)}
	}
	return p
}

func TestReadiness(t *testing.T) {
	assert.True(t, seenOn(0, 0, 1).Ready(threshold(1)))
	assert.True(t, seenOn(0, 40, 50, 70).Ready(threshold(70)), "any window will do")
	assert.False(t, seenOn(0, 1).Ready(threshold(1)), "too few")
	assert.False(t, seenOn(0, 0, 0, 0).Ready(threshold(0)), "one session")
	assert.False(t, seenOn(0, 20, 31).Ready(threshold(31)), "too far apart")
	assert.False(t, seenOn(0, 1, 2).Ready(threshold(90)), "it stopped long ago")
}

func TestAnImportedCountNeedsTwoDates(t *testing.T) {
	p := seenOn(0)
	p.Entries[0].Recurrence = 4
	assert.Equal(t, 4, p.Count())
	assert.False(t, p.Ready(threshold(9)))

	p.Entries[0].LastSeen = dayZero.AddDate(0, 0, 9)
	assert.Equal(t, 2, p.SessionCount())
	assert.True(t, p.Ready(threshold(9)))
}
