package learnings

import (
	"strings"

	"hone/internal/text/ansi"
)

type lineKind int

const (
	proseLine lineKind = iota
	codeLine
	fenceLine
	commentLine
)

type line struct {
	number int
	raw    string
	text   string // raw as a reader sees it: no colour codes, trailing space or trailing comment
	kind   lineKind
}

func (l line) blank() bool {
	return l.kind == commentLine || l.text == ""
}

func (l line) indented() bool {
	return strings.HasPrefix(l.text, "  ") || strings.HasPrefix(l.text, "\t")
}

// isRule reports whether the line is a separator such as ---.
func (l line) isRule() bool {
	marks := strings.ReplaceAll(l.text, " ", "")
	return l.kind == proseLine && len(marks) >= 3 && strings.ContainsAny(marks[:1], "-*_=") && strings.Trim(marks, marks[:1]) == ""
}

// cutBullet drops a list marker from the start of s.
func cutBullet(s string) (rest string, ok bool) {
	marker, rest, _ := strings.Cut(s, " ")
	digits := strings.TrimRight(marker, ".)")
	numbered := len(digits) == len(marker)-1 && digits != "" && len(digits) <= 3 && strings.Trim(digits, "0123456789") == ""
	if marker == "-" || marker == "*" || marker == "+" || marker == "•" || numbered {
		return strings.TrimSpace(rest), true
	}
	return s, false
}

// joinLines gives the text of lines without comments, or blank lines and separators at the ends.
func joinLines(lines []line) string {
	var texts []string
	for _, l := range trimLines(lines) {
		if l.kind != commentLine {
			texts = append(texts, l.text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

func trimLines(lines []line) []line {
	for len(lines) > 0 && (lines[0].blank() || lines[0].isRule()) {
		lines = lines[1:]
	}
	for n := len(lines); n > 0 && (lines[n-1].blank() || lines[n-1].isRule()); n-- {
		lines = lines[:n-1]
	}
	return lines
}

// scanLines splits text into lines and marks those in code fences and comments.
func scanLines(text string, result *Result) []line {
	lines := splitLines(text)
	lastCommentEnd := -1
	for i, l := range lines {
		if strings.Contains(l.text, "-->") {
			lastCommentEnd = i
		}
	}
	for i := 0; i < len(lines); {
		end := i + 1
		place := ""
		if opener, ok := parseFence(lines[i].text); ok {
			end = markFence(lines, i, opener, result)
			place = "a code fence"
		} else if strings.HasPrefix(strings.TrimSpace(lines[i].text), "<!--") && i <= lastCommentEnd {
			end = markComment(lines, i)
			place = "an HTML comment"
		} else if at := strings.LastIndex(lines[i].text, " <!--"); at >= 0 && strings.HasSuffix(lines[i].text, "-->") {
			lines[i].text = strings.TrimRight(lines[i].text[:at], " ")
		}
		for _, l := range lines[i:end] {
			if l.kind == proseLine {
				continue
			}
			if h, ok := parseHeading(strings.TrimPrefix(l.text, "<!--")); ok && h.level > 1 && h.marked() {
				result.skipBoilerplate(l.number, "example in "+place+": "+h.text)
			}
		}
		i = end
	}
	return lines
}

var headingInMidLine = pattern(`[^#\s](## \[[A-Z]+-\d{8}-\w+\])`)

func splitLines(text string) []line {
	texts := strings.Split(text, "\n")
	lines := make([]line, 0, len(texts))
	add := func(number int, raw string) {
		lines = append(lines, line{number: number, raw: raw, text: visibleText(raw)})
	}
	for i, raw := range texts {
		// Appending to a file that lacks a final newline glues the heading to its last line.
		if strings.LastIndex(raw, "## [") > 1 {
			m := headingInMidLine().FindStringSubmatchIndex(raw)
			following := strings.TrimSpace(strings.Join(texts[i+1:min(i+3, len(texts))], ""))
			if m != nil && (raw[:m[2]] == "```" || raw[:m[2]] == "---" || strings.HasPrefix(following, "**Logged")) {
				add(i+1, raw[:m[2]])
				raw = raw[m[2]:]
			}
		}
		add(i+1, raw)
	}
	return lines
}

// visibleText undoes what pasting from a terminal or a web page adds.
func visibleText(raw string) string {
	return strings.TrimRight(strings.ReplaceAll(ansi.Strip(raw), "\u00a0", " "), " \t")
}

// markComment marks the comment that opens at start and returns the line after it.
func markComment(lines []line, start int) int {
	for i := start; i < len(lines); i++ {
		_, after, closed := strings.Cut(lines[i].text, "-->")
		if after != "" {
			lines[i].text = strings.TrimSpace(after)
			return i + 1
		}
		lines[i].kind = commentLine
		if closed {
			return i + 1
		}
	}
	return len(lines)
}
