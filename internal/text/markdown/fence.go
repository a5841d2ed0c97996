// Package markdown finds the code fences of a Markdown text, a line at a time.
package markdown

import "strings"

// Fence is the line that opens a block of code.
type Fence struct {
	// Marks is its run of three or more backticks or tildes.
	Marks string
	// Language is whatever follows the marks.
	Language string
}

// StartsWithMarks reports whether a line starts with three backticks or tildes.
func StartsWithMarks(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// ParseFence reads a line that opens a block of code. Unlike CommonMark it
// accepts any indent, since it does not track the lists that would allow one.
func ParseFence(line string) (Fence, bool) {
	line = strings.TrimPrefix(strings.TrimLeft(line, " \t"), "- ")
	if !StartsWithMarks(line) {
		return Fence{}, false
	}
	rest := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(rest, "`") {
		return Fence{}, false // an inline code span
	}
	return Fence{Marks: strings.TrimSuffix(line, rest), Language: strings.TrimSpace(rest)}, true
}

// ClosedBy reports whether a line holds only the fence's kind of mark, and at least as many.
func (f Fence) ClosedBy(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, f.Marks) && strings.Trim(line, f.Marks[:1]) == ""
}

// LineKind says where a line stands in relation to code fences.
type LineKind int

// The kinds of line.
const (
	Prose LineKind = iota
	Opening
	Code
	Closing
)

// Scanner follows the fences of a text. Its zero value is at the start of one.
type Scanner struct {
	// Open is the fence that is not closed yet. Outside code it is the zero Fence.
	Open Fence
}

// Scan classifies the next line of a Markdown document.
func (s *Scanner) Scan(line string) LineKind {
	if s.Open.Marks != "" {
		return s.codeOrClosing(s.Open.ClosedBy(line))
	}
	if fence, opens := ParseFence(line); opens {
		s.Open = fence
		return Opening
	}
	return Prose
}

// ScanChat classifies the next line of a chat message, where people open and close a fence
// in the middle of a line. For an Opening line it also returns the text before the fence.
func (s *Scanner) ScanChat(line string) (kind LineKind, before string) {
	switch {
	case s.Open.Marks != "":
		return s.codeOrClosing(strings.Contains(line, s.Open.Marks)), ""
	case strings.HasPrefix(strings.TrimSpace(line), "~~~"):
		s.Open = Fence{Marks: "~~~"}
	case strings.Count(line, "```")%2 == 1:
		s.Open = Fence{Marks: "```"}
	default:
		return Prose, ""
	}
	before, _, _ = strings.Cut(line, s.Open.Marks)
	return Opening, before
}

func (s *Scanner) codeOrClosing(closes bool) LineKind {
	if !closes {
		return Code
	}
	s.Open = Fence{}
	return Closing
}
