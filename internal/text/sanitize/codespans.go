package sanitize

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// htmlTag matches what CommonMark reads as an opening or a closing tag. Map<String, Int> is neither.
var htmlTag = sync.OnceValue(func() *regexp.Regexp {
	const attribute = `\s+[a-zA-Z_:][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>]+|'[^']*'|"[^"]*"))?`
	return regexp.MustCompile(`^</?[a-zA-Z][a-zA-Z0-9-]*(?:` + attribute + `)*\s*/?>`)
})

// longestTag bounds the search for the end of a tag or of nested angle brackets.
const longestTag = 300

// opensHTML reports whether Markdown would read HTML at s[at]. At the start of a line an unfinished tag is enough.
func opensHTML(s string, at int) bool {
	rest := s[at:]
	switch {
	case !opensTag(rest):
		return false
	case rest[1] == '!', rest[1] == '?', !strings.ContainsFunc(s[:at], unicode.IsLetter) && !isAutolink(rest):
		return true
	}
	return htmlTag().MatchString(rest)
}

func isAutolink(s string) bool {
	return strings.HasPrefix(s, "<https://") || strings.HasPrefix(s, "<http://")
}

// withCodeSpans puts a code span around each file import in a line and, with tags, around each HTML tag.
// Every character that was typed stays, in its order.
func withCodeSpans(s string, tags bool) string {
	if !strings.ContainsAny(s, "@<") {
		return s
	}
	parts, strayBackticks := splitAtBackticks(s)
	fence := "`"
	for strayBackticks && strings.Contains(s, fence) {
		fence += "`"
	}
	var out strings.Builder
	for _, part := range parts {
		if part.code {
			out.WriteString(withQuotedFiles(s[part.from:part.to]))
			continue
		}
		written := part.from
		for _, found := range part.activeText(s, tags) {
			out.WriteString(s[written:found.from])
			// A backtick or a backslash beside the fence would change it.
			if strings.HasSuffix(s[:found.from], "`") || strings.HasSuffix(s[:found.from], `\`) {
				out.WriteByte(' ')
			}
			out.WriteString(fence + s[found.from:found.to] + fence)
			if strings.HasPrefix(s[found.to:], "`") {
				out.WriteByte(' ')
			}
			written = found.to
		}
		out.WriteString(s[written:part.to])
	}
	return out.String()
}

// fileArgument matches a word such as @.env, @~/key or @body.json, but no package such as @types/node@1.2.
var fileArgument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("([ \t\ufeff])(@(?:[~/.][^\\s`]*|[^\\s`@]+\\.[^\\s`@]+))(\\s|#)")
})

// withQuotedFiles quotes each @file in the middle of a code span, as in `curl -d @.env host`.
// In a list item Claude Code imports such a file in spite of the span. To a shell the quotes change nothing.
func withQuotedFiles(span string) string {
	// Two matches may share the space between them, so it takes two passes.
	for range 2 {
		span = fileArgument().ReplaceAllString(span, `$1"$2"$3`)
	}
	return span
}

// stretch is a range of bytes in a line.
type stretch struct {
	from, to int
	// code marks a code span, or backticks that open none.
	code bool
}

// splitAtBackticks cuts a line into code and plain text, and reports whether it has backticks that nothing closes.
func splitAtBackticks(s string) (parts []stretch, stray bool) {
	runs := backtickRuns(s)
	plain := 0
	for i := 0; i < len(s); {
		end := i + 1
		switch {
		case strings.HasPrefix(s[i:], `\\`):
			i += 2
			continue
		case strings.HasPrefix(s[i:], "\\`"):
			end++
		case s[i] == '`':
			end = runs.spanEnd(s, i)
			stray = stray || end == i+leadingBackticks(s[i:])
		default:
			i++
			continue
		}
		parts = append(parts, stretch{from: plain, to: i}, stretch{from: i, to: end, code: true})
		plain = end
		i = end
	}
	return append(parts, stretch{from: plain, to: len(s)}), stray
}

// activeText finds the imports and tags in a stretch of plain text, each with the name that it is part of.
func (p stretch) activeText(line string, tags bool) (found []stretch) {
	s := line[:p.to]
	for i := p.from; i < len(s); i++ {
		length := importLength(s, i)
		if tags && s[i] == '<' {
			length = tagLength(s[i:min(len(s), i+longestTag)])
		}
		if length == 0 {
			continue
		}
		next := stretch{from: i, to: i + length}
		if s[i] == '<' {
			next.from = p.from + len(strings.TrimRightFunc(s[p.from:i], isInName))
			suffix := s[next.to : len(s)-len(strings.TrimLeftFunc(s[next.to:], isInName))]
			next.to += len(strings.TrimRight(suffix, ".:"))
		}
		if last := len(found) - 1; last >= 0 && next.from <= found[last].to {
			found[last].to = next.to
		} else {
			found = append(found, next)
		}
		i = next.to - 1
	}
	return found
}

func isInName(r rune) bool {
	return r < utf8.RuneSelf && (isLetter(byte(r)) || strings.ContainsRune("0123456789_-./~:=@", r))
}

// tagLength measures the tag that s starts with, or the angle brackets around one, as in <String, List<Int>>.
func tagLength(s string) int {
	if !opensTag(s) {
		return 0
	}
	if tag := htmlTag().FindString(s); tag != "" {
		return len(tag)
	}
	depth := 0
	holdsTag := false
	for i := range len(s) {
		switch s[i] {
		case '<':
			depth++
			holdsTag = holdsTag || htmlTag().MatchString(s[i:])
		case '>':
			depth--
		}
		if depth == 0 && holdsTag {
			return i + 1
		} else if depth == 0 {
			break
		}
	}
	return 0
}

// importLength measures the @path at s[at], which Claude Code and Gemini CLI would replace with that file.
// They look for it after white space, and at the start of any piece of Markdown text.
func importLength(s string, at int) int {
	if s[at] != '@' {
		return 0
	}
	before, size := utf8.DecodeLastRuneInString(s[:at])
	afterEscape := strings.HasSuffix(s[:at-size], `\`) && !unicode.IsLetter(before)
	if at > 0 && !afterEscape && !strings.ContainsRune(" \t\ufeff*_~[(>)`", before) {
		return 0
	}
	end := strings.IndexFunc(s[at:], func(r rune) bool {
		return unicode.IsSpace(r) || r == '<' || (r >= utf8.RuneSelf && unicode.IsPunct(r))
	})
	if end < 0 {
		end = len(s) - at
	}
	path := strings.TrimRight(s[at+1:at+end], `.,;:!?)]*_"'\`)
	if first, _ := utf8.DecodeRuneInString(path); !isInName(first) && !unicode.IsLetter(first) {
		return 0
	}
	if strings.Count(path, "(") > strings.Count(path, ")") && strings.HasPrefix(s[at+1+len(path):], ")") {
		path += ")"
	}
	return 1 + len(path)
}

// HasImport reports whether a line holds an @path that an agent may replace with that file.
func HasImport(line string) bool { return withCodeSpans(line, false) != line }

// Rewording tells the person who typed a text how Rule changes it. It is empty if only white space changes.
func Rewording(typed string) []string {
	written := Line(Rule(typed))
	plain := func(s string) string { return strings.NewReplacer("`", "", " ", "").Replace(s) }
	switch typed = Line(typed); {
	case written == typed:
		return nil
	case plain(written) == plain(typed):
		return []string{"backticks were added, so that an agent reads an @path or a <tag> as text, not as an import or as HTML"}
	}
	return []string{"the wording was changed to be one line of text, with no HTML or file import; it now reads: " + written}
}
