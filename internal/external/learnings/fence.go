package learnings

import (
	"strings"

	"hone/internal/text/markdown"
)

// parseFence is markdown.ParseFence, behind any kind of list marker.
func parseFence(text string) (markdown.Fence, bool) {
	text, _ = cutBullet(strings.TrimSpace(text))
	return markdown.ParseFence(text)
}

func holdsMarkdown(f markdown.Fence) bool {
	return f.Language == "markdown" || f.Language == "md"
}

// markFence marks the block that opens at start and returns the line after it.
func markFence(lines []line, start int, opener markdown.Fence, result *Result) int {
	end, closed := fenceEnd(lines, start, opener)
	for i := start; i < end; i++ {
		lines[i].kind = codeLine
	}
	lines[start].kind = fenceLine
	if closed {
		lines[end-1].kind = fenceLine
	} else {
		result.warn(lines[start].number, "this code fence is never closed; it was read as ending at the next heading")
	}
	return end
}

// fenceEnd finds the line after a code block. It departs from CommonMark twice: a quoted Markdown template may hold a
// fence of the same length, and a fence that is never closed ends at the next heading of the log.
func fenceEnd(lines []line, start int, opener markdown.Fence) (end int, closed bool) {
	var (
		sample     = holdsMarkdown(opener)
		resume     = len(lines)
		holdsEntry bool
		nested     bool
		previous   string // the last line that is not blank
	)
	for i := start + 1; i < len(lines); i++ {
		text := lines[i].text
		if f, ok := parseFence(text); ok && strings.HasPrefix(f.Marks, opener.Marks) {
			switch {
			case f.Language != "" && (nested || !sample):
				if resume < i {
					return resume, false
				}
			case nested:
				nested = false
			case sample && (f.Language != "" || isErrorHeading(previous)):
				nested = true
			case holdsEntry && opensAnother(lines[i:]):
				return resume, false
			default:
				return i + 1, true
			}
		} else if h, ok := parseHeading(text); ok && h.level > 1 {
			switch {
			case h.marked() && previous == "":
				sample = true
			case h.marked() && !h.placeholder:
				resume = min(resume, i)
				holdsEntry = holdsEntry || lines[i-1].blank() || lines[i-1].isRule()
			case !sample && roleOf(h.title) != noRole:
				resume = min(resume, i)
			}
		}
		if text != "" {
			previous = text
		}
	}
	return resume, false
}

func isErrorHeading(text string) bool {
	h, ok := parseHeading(text)
	return ok && roleOf(h.title) == errorRole
}

// opensAnother reports whether the fence on the first line has a partner before
// the next entry, so that it opens a block instead of closing one.
func opensAnother(lines []line) bool {
	fences := 0
	for _, l := range lines {
		if f, ok := parseFence(l.text); ok && !holdsMarkdown(f) {
			fences++
		} else if h, ok := parseHeading(l.text); ok && h.level > 1 && h.marked() {
			break
		}
	}
	return fences%2 == 0
}
