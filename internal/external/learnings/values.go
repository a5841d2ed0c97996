package learnings

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"hone/internal/model/entry"
)

var statusWords = sync.OnceValue(func() map[string]entry.Status {
	return vocabulary(map[entry.Status]string{
		entry.Pending: `pending, pending review, open, new, active, todo, unresolved, not resolved, not fixed, blocked,
			waiting, deferred, proposed, planned, backlog, reopened, recurring, 待处理, 待處理, 待解决, 待修复, 待实现, 未解决,
			未修复, 待办`,
		entry.InProgress: `in progress, wip, ongoing, investigating, monitoring, experiment, experimental, testing, partial,
			partially, workaround, mitigated, 进行中, 進行中, 处理中, 部分`,
		entry.Resolved: `resolved, fixed, done, closed, complete, completed, solved, implemented, applied, addressed, learned,
			verified, shipped, 已解决, 已解決, 已修复, 已修復, 已完成, 已实现, 已应用, 已关闭, 해결됨, решено, resuelto,
			behoben`,
		entry.WontFix: `wont fix, will not fix, rejected, declined, obsolete, superseded, duplicate, invalid, cancelled,
			canceled, 不修复, 不处理, 已放弃`,
		entry.Promoted: `promoted, promoted to skill, 已晋升, 已提升, 已推广`,
	})
})

var priorityWords = sync.OnceValue(func() map[string]entry.Priority {
	return vocabulary(map[entry.Priority]string{
		entry.Low:      `low, minor, trivial, p3, p4, 低, 轻微, низкий, baja`,
		entry.Medium:   `medium, med, normal, moderate, p2, 中, 一般, средний, media`,
		entry.High:     `high, major, important, p1, 高, 重要, высокий, alta`,
		entry.Critical: `critical, urgent, blocker, severe, p0, 严重, 嚴重, 紧急, 致命, 最高, 极高, критический`,
	})
})

var categoryWords = sync.OnceValue(func() map[string]entry.Kind {
	return vocabulary(map[entry.Kind]string{
		entry.Correction:   `correction, user correction, 纠正, 用户纠正, 糾正`,
		entry.Insight:      `insight, 洞察`,
		entry.KnowledgeGap: `knowledge gap, 知识缺口, 知识盲区, 知识空白`,
		entry.BestPractice: `best practice, best practices, 最佳实践, 最佳實踐`,
	})
})

// StatusOf reads a status as people write it. One that it does not know is Unknown.
func StatusOf(written string) entry.Status {
	status, _, _ := cutKeyword(written, statusWords())
	return cmp.Or(status, entry.Unknown)
}

// PriorityOf reads a priority as people write it, or gives "".
func PriorityOf(written string) entry.Priority {
	priority, _, _ := cutKeyword(written, priorityWords())
	return priority
}

// kindOfID is empty for a prefix that says nothing.
func kindOfID(id string) entry.Kind {
	prefix := id[:len(id)-len(strings.TrimLeftFunc(id, unicode.IsUpper))]
	switch prefix {
	case "ERR", "ERROR", "BUG":
		return entry.Error
	case "LRN", "LEARN", "LEARNING":
		return entry.Learning
	case "FEAT", "FEATURE", "FR":
		return entry.Feature
	}
	return ""
}

// cutCategory takes a known category from the start of a title, where it stands
// alone or before a separator. "Correction of the totals" has none.
func cutCategory(title string) (kind entry.Kind, rest string) {
	kind, rest, ok := cutKeyword(title, categoryWords())
	rest = strings.TrimLeft(rest, "])）】`")
	words := strings.TrimLeft(rest, separators)
	joined := strings.HasPrefix(rest, "-") && !strings.HasPrefix(rest, "- ")
	setApart := words == "" || words != strings.TrimSpace(rest) || strings.ContainsAny(title[:len(title)-len(rest)], "_]】")
	if !ok || joined || !setApart || strings.HasPrefix(rest, "_") {
		return "", title
	}
	return kind, words
}

var trailingStatus = pattern(`(?:\s[-—–|]+\s|[—–(\[（【✅])[^\pL\pN]*([\pL_' ]+?)[^\pL\pN]*$`)

// cutTrailingStatus takes the status from a title like "Queue stalls — RESOLVED".
func cutTrailingStatus(title string) (rest, status string) {
	m := trailingStatus().FindStringSubmatchIndex(title)
	if m == nil {
		return title, ""
	}
	status = title[m[2]:m[3]]
	if _, known := statusWords()[normalise(status)]; !known {
		return title, ""
	}
	return trimSeparators(title[:m[0]]), status
}

// isChoice recognises a template's list of options, like "pending | resolved".
func isChoice(value string) bool {
	return strings.Contains(value, "|")
}

// listsStatuses reports whether what follows a status is another option, not a note.
func listsStatuses(note string) bool {
	_, _, another := cutKeyword(note, statusWords())
	return another && isChoice(note)
}

// promotionTarget takes the place out of a note like "(to TOOLS.md, git part)".
func promotionTarget(note string) string {
	note = strings.TrimLeft(note, separators+"*`→>")
	if strings.HasPrefix(note, "(") || strings.HasPrefix(note, "（") {
		note = strings.Trim(note, "()（）")
	}
	for _, lead := range []string{"to ", "into ", "in ", "→", "到", "至"} {
		note = strings.TrimPrefix(note, lead)
	}
	return strings.TrimSpace(strings.ReplaceAll(note, "`", ""))
}

// deniesPromotion recognises a Promoted field that says it has not happened.
func deniesPromotion(value string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(withoutBracketed(value)), " ")
	switch normalise(word) {
	case "no", "not", "false", "pending", "candidate", "否", "未":
		return !strings.Contains(word, ".")
	}
	return isBlankValue(withoutBracketed(value))
}

// leadingCount reads the number that opens "4 (this week)".
func leadingCount(value string) (int, bool) {
	value = strings.TrimLeft(value, "*`~≥>= ")
	rest := strings.TrimLeft(value, "0123456789")
	count, err := strconv.ParseInt(value[:len(value)-len(rest)], 10, 32)
	return int(count), err == nil && !strings.HasPrefix(rest, "-")
}

// links keeps the ids of each item of a See Also list, or its text where it names none.
func links(value string) []string {
	var found []string
	for _, item := range splitList(value) {
		if ids := anyID().FindAllString(item, -1); ids != nil {
			found = append(found, ids...)
		} else if !strings.Contains(item, "YYYYMMDD") {
			found = append(found, item)
		}
	}
	return found
}

func tags(value string) []string {
	if strings.HasPrefix(value, "#") {
		value = strings.ReplaceAll(value, "#", ",")
	}
	return splitList(strings.Trim(value, "[]"))
}

// code gives the content of the fences among lines, or else their text.
func code(lines []line) string {
	var fenced []string
	for _, l := range lines {
		if l.kind == codeLine {
			fenced = append(fenced, l.text)
		}
	}
	if fenced != nil {
		return strings.Trim(strings.Join(fenced, "\n"), "\n")
	}
	// PowerShell leaves one backtick of a fence's three.
	text := joinLines(lines)
	if inner := strings.Trim(text, "`"); len(inner) < len(text)-1 && !strings.Contains(inner, "`") {
		return strings.TrimSpace(inner)
	}
	return text
}

// command gives the shell line of a Command field. Without code marks the
// value is as likely to be a description, so it gives nothing.
func command(f field) string {
	lines := trimLines(f.lines)
	if len(lines) == 0 {
		return ""
	}
	if lines[0].kind == fenceLine {
		return strings.TrimSpace(code(lines))
	}
	text, _ := cutBullet(strings.TrimSpace(lines[0].text))
	inner := strings.TrimLeft(text, "`")
	marks := text[:len(text)-len(inner)]
	if inner, _, closed := strings.Cut(inner, marks); closed && marks != "" {
		return strings.TrimSpace(inner)
	}
	return ""
}
