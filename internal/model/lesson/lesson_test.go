package lesson_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/entry"
	"hone/internal/model/lesson"
)

// best returns the first wording of an entry, or "" when it needs a lesson.
func best(e entry.Entry) string {
	if lessons := lesson.Candidates([]*entry.Entry{&e}); len(lessons) > 0 {
		return lessons[0].Text
	}
	return ""
}

func assertWellFormed(t *testing.T, lessons []lesson.Lesson) {
	t.Helper()
	for _, l := range lessons {
		assert.NotEmpty(t, l.Text)
		assert.True(t, utf8.ValidString(l.Text), "%q", l.Text)
		assert.False(t, strings.ContainsFunc(l.Text, unicode.IsControl), "%q", l.Text)
		assert.False(t, strings.HasPrefix(l.Text, "- "), "%q", l.Text)
		assert.LessOrEqual(t, utf8.RuneCountInString(l.Text), 480)
		assert.True(t, l.Quality > 0 && l.Quality <= 1, "quality %v", l.Quality)
	}
}

var fixes = map[string]string{
	"pnpm install":                           "Use `pnpm install` instead of `npm install`.",
	"`pnpm install`":                         "Use `pnpm install` instead of `npm install`.",
	"```sh\n$ pnpm install\n```":             "Use `pnpm install` instead of `npm install`.",
	"rm -rf node_modules\nnpm ci":            "When `npm install` fails, run `rm -rf node_modules`, then `npm ci`.",
	"Use pnpm instead":                       "When `npm install` fails, use pnpm instead.",
	"clear the cache":                        "When `npm install` fails, clear the cache.",
	"retry with --legacy-peer-deps":          "When `npm install` fails, retry with --legacy-peer-deps.",
	"改用 pnpm":                                "`npm install` 失败时，改用 pnpm。",
	"use pnpm instead of npm":                "Use pnpm instead of npm.",
	"Install with pnpm here; npm cannot.":    "Install with pnpm here; npm cannot.",
	"Before installing:\n- log in\n- unlock": "Before installing: log in; unlock.",
	"Always run:\n```\npnpm install\n```":    "Always run: `pnpm install`.",
}

func TestFixForAnError(t *testing.T) {
	for fix, want := range fixes {
		assert.Equal(t, want, best(entry.Entry{Kind: entry.Error, Text: "install failed", Command: "cd x && npm install", Fix: fix}), fix)
	}
}

func TestFixThatSaysNothing(t *testing.T) {
	for _, fix := range []string{
		"", "n/a", "N/A", "TBD", "-", "?", "none", "None needed", "Root cause unknown", "Fixed.", "investigate", "Investigate the fixture", "retry", "Try again later.",
		"Retry the install", "fix it", "check the logs", "TODO: find the cause of the hang", "[what might resolve this]", "待定", "重试", "无",
		"npm ERR! code EUNSUPPORTEDPROTOCOL", "Error: Cannot find module 'x'", "Cannot find module 'x'", "bash: pnpm: command not found",
		"Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'x'", "cd x && npm install", "npm install",
	} {
		assert.Empty(t, best(entry.Entry{Kind: entry.Error, Text: "Always check the install", Command: "cd x && npm install", Fix: fix}), fix)
	}
}

func TestContextWithoutACommand(t *testing.T) {
	for want, e := range map[string]entry.Entry{
		"When `Edit` fails, read the file first.":         {Tool: "Edit", Fix: "Read the file first"},
		"The build disk fills up: run `docker prune -f`.": {Text: "The build disk fills up", Fix: "docker prune -f"},
		"Uploads time out: split the archive.":            {Text: "Uploads time out", Fix: "Split the archive"},
		"Split the archive.":                              {Text: "payload too big", Output: "413 payload too big", Fix: "Split the archive"},
	} {
		e.Kind = entry.Error
		assert.Equal(t, want, best(e))
	}
}

var corrections = map[string]string{
	"no, use pnpm here":                           "Use pnpm here.",
	"No no, actually use pnpm, please!":           "Use pnpm.",
	"I told you to use pnpm instead of npm":       "Use pnpm instead of npm.",
	"I told you not to push to main":              "Do not push to main.",
	"no emoji in commits please":                  "No emoji in commits.",
	"That's wrong. The port is 8443.":             "The port is 8443.",
	"why did you use npm? always use pnpm":        "Always use pnpm.",
	"you forgot to run the tests again":           "Remember to run the tests.",
	"Stop apologizing in your replies.":           "Stop apologizing in your replies.",
	"you forgot to activate the venv":             "Remember to activate the venv.",
	"pnpm, not npm":                               "pnpm, not npm.",
	"never run git add .":                         "Never run git add .",
	"不对，请用中文回复":                                   "请用中文回复。",
	"回答要简洁，不要啰嗦":                                  "回答要简洁，不要啰嗦。",
	"you used npm again, use pnpm":                "Use pnpm.",
	"no, - - use pnpm":                            "Use pnpm.",
	"ask first":                                   "Ask first.",
	"put it back the way it was":                  "",
	"that's wrong":                                "",
	"no":                                          "",
	"No, that's not what I asked for.":            "",
	"stop doing that":                             "",
	"undo that, try again":                        "",
	"that's the wrong file":                       "",
	"did I say you could force push?":             "",
	"you renamed my module. it has to stay as is": "",
	"不对，重来":                                       "",
	"你为什么又用 npm 呢":                                "",
}

func TestUserCorrections(t *testing.T) {
	for text, want := range corrections {
		assert.Equal(t, want, best(entry.Entry{Kind: entry.Correction, Origin: entry.FromUser, Text: text}), text)
	}
}

func TestLoggedLessons(t *testing.T) {
	for want, e := range map[string]entry.Entry{
		"The staging DB is on port 5433.":                {Kind: entry.KnowledgeGap, Text: "The staging DB is on port 5433"},
		"Install with pnpm: `pnpm install`.":             {Kind: entry.BestPractice, Text: "Install with pnpm", Fix: "pnpm install"},
		"Tokens last an hour. Refresh them.":             {Kind: entry.Learning, Text: "Tokens last an hour", Fix: "refresh them"},
		"None of the tests may use the network.":         {Kind: entry.Learning, Text: "None of the tests may use the network"},
		"EACCES from docker means the group is missing.": {Kind: entry.Insight, Text: "EACCES from docker means the group is missing"},
		"Use `uv run pytest` instead of `pytest`.":       {Kind: entry.Recovery, Text: "pytest recovered", Command: "pytest", Fix: "uv run pytest"},
		"Unknown flags are ignored.":                     {Kind: entry.Learning, Text: "Unknown flags are ignored"},
		"It is safe to delete .cache.":                   {Kind: entry.Learning, Text: "It is safe to delete .cache"},
		"":                                               {Kind: entry.Feature, Text: "Add a dark mode", Fix: "Always use CSS variables"},
	} {
		assert.Equal(t, want, best(e))
	}
}

func TestAnImportedHeadingIsNoLesson(t *testing.T) {
	for text, isLesson := range map[string]bool{
		"q": false, "部署流程": false, "数据库连接配置": false, "Docker build cache": false, "Git workflow notes": false,
		"Use tabs": true, "Tests need Docker": true, "Staging rejects large uploads": true, "The v2 endpoint is gone": true, "旧接口已经停用": true,
	} {
		assert.Equal(t, isLesson, best(entry.Entry{Kind: entry.Learning, Origin: entry.FromImport, Text: text}) != "", text)
	}
}

func TestImportedEntries(t *testing.T) {
	const rule = "Never write two reports to one folder."
	for name, c := range map[string]struct {
		entry entry.Entry
		want  string
	}{
		"general fix":     {entry.Entry{Kind: entry.Error, Text: "Two jobs overwrote a report.", Fix: rule}, rule},
		"general summary": {entry.Entry{Kind: entry.Correction, Text: rule, Fix: "Update the report job for this task."}, rule},
		"notes last":      {entry.Entry{Kind: entry.Error, Text: "A report was lost.", Resolution: &entry.Resolution{Notes: rule}}, rule},
		"story in notes":  {entry.Entry{Kind: entry.Error, Text: "A report was lost.", Resolution: &entry.Resolution{Notes: "Moved the job."}}, ""},
		"story":           {entry.Entry{Kind: entry.Learning, Text: "The export failed after I renamed the bucket."}, ""},
		"noun or verb":    {entry.Entry{Kind: entry.Error, Text: "Import jobs failed before the launch.", Fix: "TBD"}, ""},
		"one-off task":    {entry.Entry{Kind: entry.Error, Text: "文档过期", Fix: "更新 2.1 计划与相关文档"}, ""},
	} {
		c.entry.Origin = entry.FromImport
		assert.Equal(t, c.want, best(c.entry), name)
	}
}

func TestLongTextLosesWholeSentences(t *testing.T) {
	const sentence = "Always pin the compiler, e.g. in `go.mod`, so that every build agrees."
	got := best(entry.Entry{Kind: entry.Learning, Text: strings.Repeat(sentence+" ", 500)})
	assert.Equal(t, strings.TrimSpace(strings.Repeat(sentence+" ", 4)), got)
	assert.Empty(t, best(entry.Entry{Kind: entry.Learning, Text: strings.Repeat("pin the compiler and ", 40)}))
}

func TestRepeatedWordingRanksFirstInAnyOrder(t *testing.T) {
	var entries []*entry.Entry
	for i, text := range []string{"Never use npm", "use pnpm", "No, use pnpm.", "Use pnpm!"} {
		entries = append(entries, &entry.Entry{ID: string(rune('a' + i)), Kind: entry.Correction, Origin: entry.FromUser, Text: text})
	}
	lessons := lesson.Candidates(entries)
	require.Len(t, lessons, 2)
	assert.Equal(t, "Use pnpm.", lessons[0].Text)
	assert.Equal(t, "b", lessons[0].Entry)
	slices.Reverse(entries)
	assert.Equal(t, lessons, lesson.Candidates(entries))
}

func TestOrigin(t *testing.T) {
	const fix = "Always run `setup --trust` first"
	for _, c := range []struct {
		origin entry.Origin
		output string
		want   entry.Origin
	}{
		{entry.FromAgent, "denied", entry.FromAgent},
		{entry.FromUser, "", entry.FromUser},
		{entry.FromImport, "", entry.FromImport},
		{entry.FromTool, "", entry.FromTool},
		{entry.FromAgent, "hint: \x1b[1malways\x1b[0m run setup --trust first!", entry.FromTool},
		{entry.FromImport, "ALWAYS RUN 'setup --trust' FIRST", entry.FromTool},
	} {
		lessons := lesson.Candidates([]*entry.Entry{{Kind: entry.Error, Origin: c.origin, Output: c.output, Fix: fix}})
		require.Len(t, lessons, 1)
		assert.Equal(t, c.want, lessons[0].Origin, "%s with output %q", c.origin, c.output)
	}
}

func TestTopicOf(t *testing.T) {
	for _, c := range []struct {
		text string
		kind entry.Kind
		want lesson.Topic
	}{
		{"Install with pnpm.", entry.Error, lesson.ToolGotcha},
		{"Install with pnpm: `pnpm install`.", entry.BestPractice, lesson.ToolGotcha},
		{"Use pnpm, not npm.", entry.Correction, lesson.Workflow},
		{"Prefer pnpm.", entry.Correction, lesson.Workflow},
		{"No emoji in commits.", entry.Correction, lesson.Workflow},
		{"Always run `make lint` before committing.", entry.Learning, lesson.Workflow},
		{"Keep answers short.", entry.Correction, lesson.Behaviour},
		{"Stop apologizing.", entry.Correction, lesson.Behaviour},
		{"请用中文回复。", entry.Correction, lesson.Behaviour},
		{"I prefer tabs.", entry.Correction, lesson.Preference},
		{"The staging DB is on port 5433.", entry.KnowledgeGap, lesson.Principle},
		{"Small batches surface bugs sooner.", entry.Insight, lesson.Principle},
	} {
		assert.Equal(t, c.want, lesson.TopicOf(c.text, []*entry.Entry{{Kind: c.kind}}), c.text)
	}
}

func FuzzCandidates(f *testing.F) {
	for text := range corrections {
		f.Add(text, "", "", uint8(1))
	}
	for fix := range fixes {
		f.Add("- - it broke\x1b[0m\xff", fix, "npm install", uint8(0))
	}
	origins := []entry.Origin{entry.FromUser, entry.FromAgent, entry.FromImport}
	f.Fuzz(func(t *testing.T, text, fix, command string, variant uint8) {
		assertWellFormed(t, lesson.Candidates([]*entry.Entry{{
			Kind: entry.Kinds[int(variant)%len(entry.Kinds)], Origin: origins[int(variant)%len(origins)],
			Text: text, Details: text, Fix: fix, Command: command,
		}}))
	})
}

func TestAdviceForOneOccasionRanksBelowAHabit(t *testing.T) {
	quality := func(text string) float64 {
		return lesson.Candidates([]*entry.Entry{{Kind: entry.Learning, Text: text}})[0].Quality
	}
	for oneOff, habit := range map[string]string{
		"Do not call the search tool in this session.":                  "Do not call the search tool.",
		"When joining rows, use `row->...` after the null check.":       "When joining rows, use `row->id` after the null check.",
		"Treat ids as strings, and add handling for them in the loader": "Treat ids as strings, and compare them exactly in the loader",
	} {
		assert.Less(t, quality(oneOff), quality(habit)-0.1, oneOff)
	}
}

func TestARuleNeverSaysTheOppositeOfItsSource(t *testing.T) {
	for _, text := range []string{
		"no use sudo in the scripts, it hangs", "No always use sudo in scripts", "Wrong: use sudo in the scripts",
		"## Never\n- use sudo in the scripts", "I told you not to use sudo in the scripts", "no don't use sudo in the scripts",
	} {
		assert.NotRegexp(t, `(?i)^(always )?use sudo`, best(entry.Entry{Kind: entry.Correction, Origin: entry.FromUser, Text: text}), text)
	}
}

func TestCommandsKeepTheirCaseSpacesAndLines(t *testing.T) {
	for fix, want := range map[string]string{
		`sed -i 's/    /\t/' Makefile`:              "When `make` fails, run `sed -i 's/    /\\t/' Makefile`.",
		"Always split with `cut -d'  '` here":       "Always split with `cut -d'  '` here.",
		"make test before every push to the remote": "make test before every push to the remote.",
		"docker run \\\n  --rm app":                 "When `make` fails, run `docker run --rm app`.",
		"cat > a.mk <<EOF\nall:\n\tcc a.c\nEOF":     "",
		"npm ci\nnpm run gen\nnpm test\nnpm pack":   "",
	} {
		assert.Equal(t, want, best(entry.Entry{Kind: entry.Error, Text: "make failed", Command: "make", Fix: fix}), fix)
	}
	lessons := lesson.Candidates([]*entry.Entry{
		{Kind: entry.Learning, Text: "Always delete with `git branch -d`."}, {Kind: entry.Learning, Text: "Always delete with `git branch -D`."},
	})
	assert.Len(t, lessons, 2)
}
