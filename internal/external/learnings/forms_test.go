package learnings

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// parse reads a fixture in which ' stands for a backtick.
func parse(fileName, text string) Result {
	return Parse(fileName, []byte(strings.ReplaceAll(text, "'", "`")))
}

// overview gives each entry as "alias|day|status|text".
func overview(r Result) []string {
	var rows []string
	for _, e := range r.Entries {
		day := ""
		if !e.Imported.Undated {
			day = e.At.Format(time.DateOnly)
		}
		rows = append(rows, fmt.Sprintf("%s|%s|%s|%s", strings.Join(e.Aliases, ","), day, e.Status, e.Text))
	}
	return rows
}

func lineNumbers(remarks []Skip) []int {
	var numbers []int
	for _, r := range remarks {
		numbers = append(numbers, r.Line)
	}
	return numbers
}

var forms = []struct {
	name, text        string
	want              []string
	skipped, warnings []int
}{
	{
		name: "dated headings",
		text: "# Log\n## 📅 2026-03-04 09:10 — Warm the cache\nx\n## Pin node (2026-03-01)\nx\n## [2026/3/9] 先备份\nx\n" +
			"## 2026-03-02: Quote paths\n## Drain first - 2026-03-05\nx\n## 2026年3月6日 端口冲突\nx\n## March 7, 2026 | Tag releases\nx\n" +
			"## 2026-03-08 1:05 PM CST - Rotate logs\nx",
		want: []string{
			"|2026-03-04|unknown|Warm the cache", "|2026-03-01|unknown|Pin node", "|2026-03-09|unknown|先备份", "|2026-03-02|unknown|Quote paths",
			"|2026-03-05|unknown|Drain first", "|2026-03-06|unknown|端口冲突", "|2026-03-07|unknown|Tag releases", "|2026-03-08|unknown|Rotate logs",
		},
	},
	{
		name: "only a date, or no date",
		text: "## 2026-03-04\n- Restart the worker\n- Then the queue\n## Wrong date format\nUse ISO.\n## Broken by 2026.4.1\nDowngrade.",
		want: []string{"|2026-03-04|unknown|Restart the worker", "||unknown|Wrong date format", "||unknown|Broken by 2026.4.1"},
	},
	{
		name: "a daily summary is one entry",
		text: "## 2026-03-04 Release day\n### Signing\nx\n### Upload\ny\n### Update 2026-03-05\nz",
		want: []string{"|2026-03-04|unknown|Release day"},
	},
	{
		name:    "a date over whole entries",
		text:    "## 2026-03-04\n### 错误1：端口占用\n**解决**：换端口\n### 错误2：证书过期\n**解决**：续期",
		want:    []string{"|2026-03-04|unknown|错误1：端口占用", "|2026-03-04|unknown|错误2：证书过期"},
		skipped: []int{1},
	},
	{
		name: "short ids",
		text: "## E021 — Disk full — RESOLVED\nx\n### Cause\ny\n## [L7] Ask first\nx\n## ERR-002 Bad mirror\nx\n## S3 upload hangs\nx",
		want: []string{"E021||resolved|Disk full", "L7||unknown|Ask first", "ERR-002||unknown|Bad mirror", "||unknown|S3 upload hangs"},
	},
	{
		name: "bullets",
		text: "# Lessons 2026-03-01\n\n- **Ports:** free them\n  on exit\n  - nested\n* 2026-03-02 | ci | cache modules\n1. [2026-03-03] Lint first",
		want: []string{"|2026-03-01|unknown|Ports: free them on exit", "|2026-03-02|unknown|cache modules", "|2026-03-03|unknown|Lint first"},
	},
	{
		name:    "bullets under topics and dates",
		text:    "# Learnings\n## Git\n- Never force a push\n- Sign tags\n# 2026-03-02\n- Prune often",
		want:    []string{"||unknown|Never force a push", "||unknown|Sign tags", "|2026-03-02|unknown|Prune often"},
		skipped: []int{2},
	},
	{
		name: "bullets that are fields",
		text: "# Errors\n- Date: 2026-03-01\n- Problem: No space\n- Fix: Prune\n\n- Date: 2026-03-02\n- Problem: No route\n- Fix: Wait",
		want: []string{"|2026-03-01|unknown|No space", "|2026-03-02|unknown|No route"},
	},
	{
		name:    "bullets that describe the log",
		text:    "# Errors\nLog an entry when:\n- a command fails\n## Severity levels\n- high: blocks work\n## Entries\n- (none yet)",
		skipped: []int{3, 4, 6, 7},
	},
	{
		name: "a dated title with parts, then dated headings",
		text: "# 2026-03-01 — 构建失败\n## 现象\nx\n## 排查过程\ny\n## 修复\nz\n## 2026-03-02 — 磁盘已满\nx\n# 2026-03-03 — Deploy error\n## Cause\nx",
		want: []string{"|2026-03-01|unknown|构建失败", "|2026-03-02|unknown|磁盘已满", "|2026-03-03|unknown|Deploy error"},
	},
	{
		name: "one incident report",
		text: "# Mail outage\n**Date**: 2026-03-01\n## Timeline\n- a\n- b\n## 2. Root cause analysis\nx\n## Plan\ny",
		want: []string{"|2026-03-01|unknown|Mail outage"},
	},
	{
		name:    "entries under groups",
		text:    "## Open\n### [ERR-20260301-001] a\n**Summary**: one\n### Attempts\nx\n## Closed\n### [ERR-20260301-002] b\n### Summary\ntwo",
		want:    []string{"ERR-20260301-001|2026-03-01|pending|one", "ERR-20260301-002|2026-03-01|resolved|two"},
		skipped: []int{1, 6},
	},
	{
		name: "ids with no brackets or no heading",
		text: "## ERR-20260301-001: quota\nToo many calls.\n\nERR-20260301-002 2026-03-02 10:00\nNo route.\n\nERR-20260301-001 was alike.\n### See Also\n\nERR-20260301-009",
		want: []string{"ERR-20260301-001|2026-03-01|unknown|Too many calls.", "ERR-20260301-002|2026-03-02|unknown|No route."},
	},
	{
		name: "a lost heading",
		text: "## [ERR-20260301-001] a\n**Logged**: 2026-03-01\n**Status**: fixed\n### Summary\none\n\n---\n\n**Status**: open\n**Logged**: 2026-03-02\n### Summary\ntwo\n\n" +
			"**Logged**: 2026-03-03\n### Summary\nthree",
		want: []string{"ERR-20260301-001|2026-03-01|resolved|one", "|2026-03-02|pending|two", "|2026-03-03|unknown|three"},
	},
	{
		name:    "structural headings",
		text:    "# Log\n## Entry Format\n### Title\nx\n## 示例\n### 2026-03-01 Real all the same\nx\n## 📊 统计\n- 总数: 1\n## Last updated: 2026-03-02",
		want:    []string{"|2026-03-01|unknown|Real all the same"},
		skipped: []int{2, 3, 5, 8, 10},
	},
	{
		name:    "a preamble of unknown headings",
		text:    "## Why we keep these\n- To remember\n## [LRN-20260301-001] Ask first\n## Never guess a port\nLook it up.",
		want:    []string{"LRN-20260301-001|2026-03-01|unknown|Ask first", "||unknown|Never guess a port"},
		skipped: []int{1},
	},
	{
		name: "an entry above the title",
		text: "## [LRN-20260309-001] Newest of all\n\n# Learnings\n\nKept by the agent.\n\n## [LRN-20260301-001] Oldest of all",
		want: []string{"LRN-20260309-001|2026-03-09|unknown|Newest of all", "LRN-20260301-001|2026-03-01|unknown|Oldest of all"},
	},
	{
		name: "templates and examples",
		text: "'''\n## [ERR-YYYYMMDD-XXX] a\n'''\n~~~markdown\n## [LRN-20240101-001] b\n~~~\n<!--\n## [LRN-20240101-002] c\n-->\n" +
			"## [ERR-YYYYMMDD-XXX] d\n### Summary\nx\n## [YYYY-MM-DD] Title\nx\n## [ERR-20240101-001] e\n**Status**: a | b | c",
		skipped: []int{2, 5, 8, 10, 13, 15},
	},
	{
		name:    "a template that nests a fence",
		text:    "'''markdown\n## [ERR-YYYYMMDD-XXX] a\n### Error\n'''\nx\n'''\n### Context\n- y\n'''\n## [ERR-20260301-XXX] It broke\n'''\nz\n'''",
		want:    []string{"ERR-20260301-XXX|2026-03-01|unknown|It broke"},
		skipped: []int{2},
	},
	{
		name:    "headings in output",
		text:    "## [ERR-20260301-001] It broke\n'''sh\n# restart\n\n## [ERR-20260301-002] quoted\n'''\nrun:\n# a comment\nmake",
		want:    []string{"ERR-20260301-001|2026-03-01|unknown|It broke"},
		skipped: []int{5},
	},
	{
		name:     "unclosed fences",
		text:     "## 2026-03-01 First one\n'''\nx\n\n## 2026-03-02 Second one\n'''\ny\n'''\n\n## 2026-03-03 Third one\n'''sh\nz\n## 2026-03-04 Fourth one\n<!-- open\n## 2026-03-05 Fifth one",
		want:     []string{"|2026-03-01|unknown|First one", "|2026-03-02|unknown|Second one", "|2026-03-03|unknown|Third one", "|2026-03-04|unknown|Fourth one", "|2026-03-05|unknown|Fifth one"},
		warnings: []int{2, 11},
	},
	{
		name: "a heading glued to the line before",
		text: "'''\nx\n'''## [ERR-20260301-001] First one\n- Tags: a## [ERR-20260301-002] Second one\n\n**Logged**: 2026-03-02",
		want: []string{"ERR-20260301-001|2026-03-01|unknown|First one", "ERR-20260301-002|2026-03-02|unknown|Second one"},
	},
	{
		name: "odd and repeated ids",
		text: "## [SEC-20260301-9F2C] Key leaked\n## [SEC-20260301-9F2C] Key reused\n##[BUG-20260302-DEPLOY]\n### Summary\nOld port\n## **[ERR-20260303-001]**",
		want: []string{
			"SEC-20260301-9F2C|2026-03-01|unknown|Key leaked", "SEC-20260301-9F2C|2026-03-01|unknown|Key reused",
			"BUG-20260302-DEPLOY|2026-03-02|unknown|Old port", "ERR-20260303-001|2026-03-03|unknown|**[ERR-20260303-001]**",
		},
	},
	{
		name:     "statuses that disagree or are not known",
		text:     "## 2026-03-01 First one\n**Status**: open\n### Resolution\n- **Status**: RESOLVED\n## 2026-03-02 Second one\n**Status**: purple\n**Logged**: 01/02/2026",
		want:     []string{"|2026-03-01|pending|First one", "|2026-03-02|unknown|Second one"},
		warnings: []int{4, 6, 7},
	},
	{
		name: "pasted from a page or a terminal",
		text: "##\u00a0E014\u00a0—\u00a0Queue stalls\n\x1b[31m## E015 — Cron ran twice\x1b[0m",
		want: []string{"E014||unknown|Queue stalls", "E015||unknown|Cron ran twice"},
	},
	{name: "an empty file"},
	{name: "only a title", text: "# Errors\n\nFailures go here.\n\n**Areas**: a | b\n\n---\n"},
	{name: "prose with no entries", text: "# Errors\none\ntwo\nthree\nfour", skipped: []int{1}},
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			result := parse("LEARNINGS.md", form.text)
			assert.Equal(t, form.want, overview(result))
			assert.Equal(t, form.skipped, lineNumbers(result.Skipped), result.Skipped)
			assert.Equal(t, form.warnings, lineNumbers(result.Warnings), result.Warnings)
		})
	}
}
