package sanitize

import (
	"strings"

	"hone/internal/text/markdown"
)

// Rule returns s as one line of guidance that is only text: it cannot make an HTML comment or a marker,
// and any tag or @path in it is in a code span. Applying it again changes nothing.
func Rule(s string) string {
	s = oneLine(s)
	if strings.Contains(s, "<!--") {
		s = Quote(s)
	}
	return escaped(withCodeSpans(s, true), false)
}

// Quote returns s as one line for a summary or a report, where it may be cut short. Whatever could start
// or end HTML outside a code span is escaped, and a placeholder such as <file> becomes ‹file›.
func Quote(s string) string { return escaped(oneLine(s), true) }

func oneLine(s string) string {
	if strings.Contains(s, "\n") {
		s = withoutFences(s)
	}
	return CodeLine(s)
}

// escaped escapes the HTML outside code spans. With strict, it also escapes what only looks like a part of some.
func escaped(s string, strict bool) string {
	runs := backtickRuns(s)
	var out strings.Builder
	// A backtick in an autolink or a link target opens no code span, so neither may hold one.
	lastBacktick := -1
	wordEnd := 0
	for i := 0; i < len(s); {
		if i >= wordEnd {
			word, _, _ := strings.Cut(s[i:], " ")
			lastBacktick = i + strings.LastIndexByte(word, '`')
			wordEnd = i + len(word) + 1
		}
		rest := s[i:]
		written := rest[:1]
		read := 1
		switch {
		case strings.HasPrefix(rest, `\\`), strings.HasPrefix(rest, "\\`"):
			written = rest[:2]
			read = 2
		case rest[0] == '`':
			read = runs.spanEnd(s, i) - i
			written = strings.ReplaceAll(rest[:read], "<!--", "<! --")
		case rest[0] == '<':
			if name, ok := placeholder(rest); ok && (strict || opensHTML(s, i)) {
				written = "‹" + name + "›"
				read = len(name) + 2
			} else if (strict && opensTag(rest)) || opensHTML(s, i) || lastBacktick > i {
				written = "&lt;"
			}
		case strict && rest[0] == '>' && (strings.HasSuffix(s[:i], "--") || strings.HasSuffix(s[:i], "--!")):
			written = "&gt;"
		case strings.HasPrefix(rest, "](") && !isPlainTarget(rest[2:]) && (strict || strings.Contains(rest, "`")):
			written = "] "
		}
		out.WriteString(written)
		i += read
	}
	return out.String()
}

// withoutFences makes a code span of each line of a fenced block, so that its lines do not run together.
func withoutFences(s string) string {
	var out strings.Builder
	var scanner markdown.Scanner
	separator := ""
	for line := range strings.Lines(JoinContinued(s)) {
		switch kind := scanner.Scan(line); {
		case kind == markdown.Prose:
			out.WriteString(line)
		case kind == markdown.Code && strings.TrimSpace(line) != "":
			out.WriteString(separator + CodeSpan(strings.TrimSpace(line)))
			separator = ", then "
		case kind == markdown.Closing:
			out.WriteString("\n")
			separator = ""
		}
	}
	if out.Len() == 0 {
		return s
	}
	return out.String()
}

// JoinContinued joins each line that ends in a space and a backslash with the next, as a shell does.
func JoinContinued(s string) string {
	parts := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), " \\\n")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeft(parts[i], " \t")
	}
	return strings.Join(parts, " ")
}

// CodeSpan wraps a command in a code span, even one that holds a backtick.
func CodeSpan(command string) string {
	if strings.Contains(command, "`") {
		return "`` " + command + " ``"
	}
	return "`" + command + "`"
}

func isLetter(c byte) bool { return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') }

func opensTag(s string) bool {
	return len(s) > 1 && (isLetter(s[1]) || s[1] == '/' || s[1] == '!' || s[1] == '?')
}

// placeholder returns the name in a leading <name>.
func placeholder(s string) (string, bool) {
	end := 1
	for end < len(s) && (isLetter(s[end]) || strings.IndexByte("0123456789_-.", s[end]) >= 0) {
		end++
	}
	return s[1:end], end < len(s) && s[end] == '>' && isLetter(s[1])
}

// isPlainTarget reports whether a link's target, if s starts one, surely ends before any backtick.
func isPlainTarget(s string) bool {
	end := strings.IndexAny(s, "()`\\\"'<")
	return end < 0 || s[end] == ')'
}

// runsByLength holds the offsets of the runs of backticks that have not been passed yet.
type runsByLength map[int][]int

func backtickRuns(s string) runsByLength {
	runs := runsByLength{}
	for i := 0; i < len(s); i++ {
		if n := leadingBackticks(s[i:]); n > 0 {
			runs[n] = append(runs[n], i)
			i += n
		}
	}
	return runs
}

// spanEnd returns the end of the code span that opens at the offset, or of its backticks if nothing closes it.
func (runs runsByLength) spanEnd(s string, at int) int {
	n := leadingBackticks(s[at:])
	for len(runs[n]) > 0 && runs[n][0] <= at {
		runs[n] = runs[n][1:]
	}
	if len(runs[n]) == 0 {
		return at + n
	}
	return runs[n][0] + n
}

func leadingBackticks(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }

// Fence returns a code fence that no run of backticks in a text can close.
func Fence(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
