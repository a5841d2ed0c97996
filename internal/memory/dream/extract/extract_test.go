package extract

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func kept(log string, isNoted func(string) bool) (texts []string) {
	for _, note := range Read(log, isNoted) {
		if note.Reason == "" {
			texts = append(texts, note.Text)
		}
	}
	return texts
}

const rule = "Never deploy the billing service on Fridays."

func TestWhatIsMarkedIsKept(t *testing.T) {
	for log, want := range map[string]string{
		"- 14:02 **Lesson:** never deploy the billing service on Fridays. Went home.":               rule,
		"## Lessons learned\n- Never deploy the billing\n  service on Fridays":                      rule,
		"## What went wrong\n- Lesson: " + rule:                                                     rule,
		"\x1b[32m-\u00a0Rule: " + rule + "\x1b[0m\x00":                                              rule,
		"```\nLesson: always pass the flag\n\n## Later\nLesson: " + rule:                            rule,
		"user: may I?\nassistant: Lesson: always ask first here\n\nRule: " + rule:                   rule,
		"## REM Sleep\n- Lesson: drink tea before meetings\n## Work\nRule: " + rule + " <!-- x -->": rule,
		"- Rule: " + rule + " [score=0.91 recalls=4 source=memory/2026-01-02.md:4-9]":               rule,
		"- Rule: " + rule + " (confidence: 0.8)":                                                    rule,
		"- Rule: " + rule + " score=0.9 recalls=2":                                                  rule,
		"- Rule: " + rule + " Source: memory/2026-01-02.md#L4":                                      rule,
		"- Decision: Next.js stays our framework, because the team knows it.":                       "Next.js stays our framework, because the team knows it.",
		"- The user prefers short replies":                                                          "The user prefers short replies.",
		"- Owner wants migrations reviewed before they run":                                         "Owner wants migrations reviewed before they run.",
		"## Preferences\n- No messages at weekends":                                                 "No messages at weekends.",
		"## Decisions\n- Invoices go out monthly, because weekly ones were ignored":                 "Invoices go out monthly, because weekly ones were ignored.",
		"- 教训：改配置之前先备份数据库":                                                                          "改配置之前先备份数据库。",
	} {
		assert.Equal(t, []string{want}, kept(log, nil), log)
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	for reason, logs := range map[Reason][]string{
		Unmarked: {
			"- " + rule, "- The staging database listens on port 5433", "## Rule engine\n- " + rule,
			"## Open decisions\n- " + rule, "- Owner wants a summary", "## Lessons\n- **Deploys**\n  - " + rule,
		},
		Withdrawn: {
			"## Lessons\n- ~~" + rule + "~~", "- Lesson: <del>" + rule + "</del>", "- ❌ Lesson: " + rule, "- Lesson: " + rule + " (wrong)",
			"## What not to do\n- Lesson: " + rule, "## Anti-patterns\n### Deploys\n- Rule: " + rule, "## 错误做法\n- 教训：改配置之前先删除数据库",
			"## Lessons\n**Wrong:**\n- " + rule, "- Lesson: " + rule + "\n  - Update: that was wrong, Fridays are fine",
			"- Decision: [what was decided and why]", "## Template\n- Lesson: " + rule,
		},
		Status: {"- Lessons: none today", "## Decisions\n- No new decisions", "- 教训：今日无新增", "- Remember: heartbeat is all green"},
		Fragment: {
			"- Lesson: it must be restarted after a deploy", "- Decision: RETAIN", "- Lesson: always test thoroughly",
			"## Lessons\n- **Small steps work** — Each one is easier to check", "- Lessons: routing, sessions, scope creep",
		},
		Plan: {"- Decision: do we go on? If so, write it up.", "- Decision: use the old host for now", "## Paper notes\n- Lesson: " + rule},
		Code: {"```\nLesson: " + rule + "\n```"},
	} {
		for _, log := range logs {
			assert.Empty(t, kept(log, nil), log)
			assert.True(t, slices.ContainsFunc(Read(log, nil), func(note Note) bool { return note.Reason == reason }), "%s: %v", log, Read(log, nil))
		}
	}
}

func TestANoteNeedsNoMark(t *testing.T) {
	log := "## 09:00\n\nThe boiler is serviced by Hill & Sons\n\nMoved the API to port 8443\n\nChecked the mail.\n\nHeartbeat OK, nothing new.\n"
	assert.Equal(t, []string{"The boiler is serviced by Hill & Sons.", "Moved the API to port 8443."}, kept(log, func(string) bool { return true }))
}

func TestARequestToRemember(t *testing.T) {
	for said, want := range map[string]string{
		"remember this: I am vegetarian":                        "The user said: I am vegetarian.",
		"Thanks. Please remember this: the office shuts at six": "The office shuts at six.",
		"记住：我不吃辣":                                               "用户说：我不吃辣。",
		"do you remember this: the old login page?":             "",
		"fix the test, and remember that it is flaky":           "",
	} {
		note, _ := ReadRequest(said)
		assert.Equal(t, want, note.Text, said)
		assert.Empty(t, note.Reason, said)
	}
}

func TestRelativeDatesBecomeRealOnes(t *testing.T) {
	wednesday := time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"The lease ends tomorrow.":       "The lease ends on 2026-03-05.",
		"Yesterday the key was rotated.": "On 2026-03-03 the key was rotated.",
		"Away until next Monday.":        "Away until 2026-03-09.",
		"Away this week and next month.": "Away in the week of 2026-03-02 and in April 2026.",
		"It moved two weeks ago.":        "It moved on 2026-02-18.",
		"It expires next Friday.":        "It expires next Friday (noted on Wednesday 2026-03-04).",
		"Read yesterday's log first.":    "Read yesterday's log first (noted on Wednesday 2026-03-04).",
		"Run `date -d tomorrow`.":        "Run `date -d tomorrow`.",
		"Bill in the next month.":        "Bill in the next month.",
		"证书下周五到期。":                       "证书下周五（2026-03-13）到期。",
	} {
		assert.Equal(t, want, WithRealDates(text, wednesday))
	}
}

func TestSectionsHoldAllButSureNoise(t *testing.T) {
	sections := Sections("# Day\n## Outage\n\n### Cause\n- The disk was full\n| a | b |\n## Checks\nHEARTBEAT_OK\n## REM Sleep\n- Old news\n" +
		"## Chat\nSender (untrusted metadata):\n```json\n{}\n```\nuser: use tabs\n")
	require.Len(t, sections, 2)
	assert.Equal(t, "Day > Outage", sections[0].Heading)
	assert.Equal(t, "2| ## Outage\n4| ### Cause\n5| - The disk was full\n6| | a | b |", sections[0].Numbered())
	assert.Equal(t, "11| ## Chat\n16| user: use tabs", sections[1].Numbered())

	long := strings.Repeat("很长", 9000)
	var shown strings.Builder
	for _, section := range Sections(long) {
		assert.Less(t, len(section.Numbered()), 2*longestSectionBytes)
		shown.WriteString(strings.ReplaceAll(section.Text(), "\n", ""))
	}
	assert.Equal(t, long, shown.String())
}

func TestALaterStatementOutdatesAnEarlierOne(t *testing.T) {
	for _, c := range []struct {
		earlier, later string
		outdates       bool
	}{
		{"Owner prefers npm for installs.", "Owner prefers pnpm for installs.", true},
		{"The standup is at 9:30 on weekdays.", "The standup is at 10:00 on weekdays.", true},
		{"Backups live on the old NAS.", "Backups now live on the Synology NAS.", true},
		{"测试库的端口是 5433。", "测试库的端口是 6432。", true},
		{"Worker 1 listens on port 81.", "Worker 2 listens on port 82.", false},
		{"The staging database listens on port 5433.", "The production database listens on port 5432.", false},
		{"Owner prefers short replies.", "Owner prefers metric units.", false},
		{"Backups live on the NAS.", "Backups now include the photo library.", false},
	} {
		assert.Equal(t, c.outdates, StatementOf(c.later).Outdates(StatementOf(c.earlier)), c.later)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# a\n- **Lesson:** `x`\n```\nuser: b\n> 教训：。\n<!--\n1、\n===\n|")
	f.Fuzz(func(t *testing.T, log string) {
		for _, note := range ReadAll(log) {
			require.True(t, 1 <= note.First && note.First <= note.Last && note.Last <= strings.Count(log, "\n")+1)
		}
		for _, section := range Sections(log) {
			require.NotEmpty(t, section.Lines)
		}
		WithRealDates(log, time.Time{})
	})
}
