package lesson

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/text/ansi"
	"hone/internal/text/markdown"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
)

// longestSource bounds how much of a field is read; a rule is made from its opening.
const longestSource = 4000

// lines returns the non-blank lines of a field, free of control characters.
// A paragraph break is kept as an empty line.
func lines(field string) []string {
	if len(field) > longestSource { // cut where a line or a sentence ends
		head := field[:longestSource]
		field = head[:max(strings.LastIndex(head, "\n"), strings.LastIndex(head, ". "), strings.LastIndex(head, "。"), 0)]
	}
	field = strings.Map(func(c rune) rune {
		if !unicode.IsSpace(c) && (unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) || c == utf8.RuneError) {
			return -1
		}
		return c
	}, ansi.Strip(field))
	var out []string
	for line := range strings.Lines(sanitize.JoinContinued(strings.TrimSpace(field))) {
		out = append(out, sanitize.CodeLine(line))
	}
	return out
}

// mostCommands is the longest script that still reads as one line.
const mostCommands = 3

// commandsIn returns the commands of a field that holds nothing else.
func commandsIn(fieldLines []string) []string {
	var commands []string
	for _, line := range fieldLines {
		if line == "" || markdown.StartsWithMarks(line) || strings.HasPrefix(line, "#") {
			continue
		}
		line, _ = cutBullet(line)
		inner, quoted := strings.CutPrefix(strings.TrimSuffix(line, "."), "`")
		if quoted = quoted && strings.Index(inner, "`") == len(inner)-1 && inner != ""; quoted {
			line = strings.TrimSuffix(inner, "`")
		}
		if IsLogLine(line) || !shell.LooksLikeCommand(line) || !shell.IsComplete(line) || len(commands) == mostCommands {
			return nil
		}
		commands = append(commands, strings.TrimPrefix(line, "$ "))
	}
	return commands
}

// isScript reports whether a field is shell code of several lines, which would not survive being joined into one.
func isScript(field string) bool {
	all := lines(field)
	if len(all) < 2 || !shell.IsComplete(field) {
		return false
	}
	first := shell.Statements(field)
	startsAsCommand := len(first) > 0 && shell.LooksLikeCommand(first[0].String())
	allCommands := !slices.ContainsFunc(all, func(line string) bool { return line != "" && !shell.LooksLikeCommand(line) })
	opensBlock := strings.Contains(all[0], "<<") || strings.HasSuffix(all[0], "; do") || strings.HasSuffix(all[0], "; then")
	if opensBlock {
		return true
	}
	return startsAsCommand && (allCommands || !shell.IsComplete(all[0]))
}

func spelledOut(commands []string) string {
	spans := make([]string, len(commands))
	for i, command := range commands {
		spans[i] = sanitize.CodeSpan(command)
	}
	return strings.Join(spans, ", then ")
}

func cutBullet(line string) (text string, isItem bool) {
	marker, rest, _ := strings.Cut(line, " ")
	number := strings.TrimRight(marker, ".)、")
	numbered := number != marker && number != "" && len(number) <= 2 && strings.Trim(number, "0123456789") == ""
	if !numbered && marker != "-" && marker != "*" && marker != "+" && marker != "•" && marker != ">" {
		return line, false
	}
	return strings.TrimPrefix(strings.TrimPrefix(rest, "[ ] "), "[x] "), marker != ">"
}

func introduces(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// passages undoes Markdown layout. Wrapped lines are joined, a list or a short
// script joins the line that introduces it, and logs, tables and headings go.
func passages(fieldLines []string) []string {
	var out []string
	var wrapping, listing bool
	extend := func(separator, text string) { out[len(out)-1] += separator + text }
	for i := 0; i < len(fieldLines); i++ {
		text, isItem := cutBullet(fieldLines[i])
		text = WithoutEmphasis(text)
		introduced := len(out) > 0 && introduces(out[len(out)-1])
		isHeading := strings.HasPrefix(strings.TrimLeft(text, "#"), " ")
		switch {
		case isHeading && Read(text).Has(prohibitions):
			// "## Never" over a list is part of what the list says.
			out = append(out, unterminated(strings.TrimLeft(text, "# "))+":")
		case markdown.StartsWithMarks(text):
			start := i
			for i++; i < len(fieldLines) && !markdown.StartsWithMarks(fieldLines[i]); {
				i++
			}
			if commands := commandsIn(fieldLines[start:i]); introduced && commands != nil {
				extend(" ", spelledOut(commands))
			} else if introduced {
				out = append(out, "")
			}
			wrapping = false
			listing = false
			continue
		case text == "" || text[0] == '|' || isHeading || IsLogLine(text):
			wrapping = false
			continue
		case introduced:
			extend(" ", text)
			listing = isItem
		case isItem && listing && !Read(text).Starts(conditions):
			out[len(out)-1] = unterminated(out[len(out)-1])
			extend("; ", text)
		case !isItem && wrapping:
			extend(" ", text)
		default:
			out = append(out, text)
			listing = false
		}
		wrapping = true
	}
	return out
}

// WithoutEmphasis drops bold markers, but not the "**" of a glob.
func WithoutEmphasis(text string) string {
	if strings.Count(text, "**")%2 != 0 || strings.Contains(text, "**/") || strings.Contains(text, "/**") ||
		strings.Count(withoutCode(text, ""), "**") != strings.Count(text, "**") {
		return text
	}
	return strings.ReplaceAll(text, "**", "")
}

// Sentences cuts a passage after each full stop that is outside code, brackets and quotes.
func Sentences(passage string) []string {
	var out []string
	var inSpan, inQuote bool
	start := 0
	depth := 0
	for i, c := range passage {
		end := i + utf8.RuneLen(c)
		switch {
		case c == '`':
			inSpan = !inSpan
		case inSpan:
		case c == '"' || c == '“' || c == '”':
			inQuote = !inQuote
		case c == '(' || c == '（':
			depth++
		case c == ')' || c == '）':
			depth = max(depth-1, 0)
		case depth == 0 && !inQuote && strings.ContainsRune(terminators, c) && endsSentence(passage[start:end], passage[end:]):
			out = append(out, strings.TrimSpace(passage[start:end]))
			start = end
		}
	}
	if rest := strings.TrimSpace(passage[start:]); rest != "" {
		out = append(out, rest)
	}
	return out
}

func endsSentence(sentence, rest string) bool {
	if sentence[len(sentence)-1] >= utf8.RuneSelf {
		return true
	}
	switch last := strings.ToLower(sentence[strings.LastIndexByte(sentence, ' ')+1:]); last {
	case "e.g.", "i.e.", "etc.", "vs.", "cf.", "approx.", ".", "..", "./...", "!":
		return false
	}
	return strings.HasPrefix(rest, " ")
}
