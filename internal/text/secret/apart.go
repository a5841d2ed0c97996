package secret

import (
	"strings"

	"hone/internal/text/strutil"
)

// secretsApart finds the values that a label announces from a distance: later in its
// phrase, in its record or element, in a reply, or in its column. The label ends at the offset.
func (l label) secretsApart(text string, end int) []match {
	if l.certainty < likely || l.kind == "cookie" {
		return nil
	}
	if m, ok := l.secretInPhrase(text, end); ok {
		return []match{m}
	}
	if m, ok := l.secretInRecord(text, end); ok {
		return []match{m}
	}
	if m, ok := l.secretInElement(text, end); ok {
		return []match{m}
	}
	if m, ok := l.secretInReply(text, end); ok {
		return []match{m}
	}
	return l.secretsInColumn(text, end)
}

// isSeparator reports whether a byte can stand between a name and its value, in some language or table.
func isSeparator(c byte) bool { return isSpace(c) || isWide(c) || oneOf(c, "\"'`\\,:=()[]{}<>|*?-") }

// valueFrom skips separators, and reads the value after them with its quotes.
func valueFrom(text string, at int) value {
	from := skip(text[:min(len(text), at+lookahead)], at, isSeparator)
	if from > at && oneOf(text[from-1], "\"'`") {
		quote := from - 1
		if quote > at && text[quote-1] == '\\' {
			quote--
		}
		if v := readValue(text, quote, ""); v.quote != "" && consistsOf(v.text, isBare) {
			return v
		}
	}
	if v := readValue(text, from, ""); byteAt(text, from-1) == ' ' && isScrambled(v.text) {
		return v
	}
	v := readValue(text, from, ",;|<>()[]{}")
	if name, _, isField := strings.Cut(v.text, "="); isField && consistsOf(name, isWord) && isWords(name) {
		v.text = name
		v.long = false
	}
	return v
}

// secretInPhrase reads on along the label's line, as in ['--password', 'X'], ${PASSWORD:-X} and "password for root: X".
func (l label) secretInPhrase(text string, end int) (match, bool) {
	const mostWords = 8
	if _, lineEnd := lineAround(text, end); !l.isConstant() && !contains(text[end:lineEnd], isUpperOrDigit) {
		return match{}, false
	}
	at := end
	previous := ""
	for count := 0; count <= mostWords; count++ {
		v := valueFrom(text, at)
		gap := text[at:v.from]
		if v.text == "" || gap == "" {
			break
		}
		introduced := strings.ContainsAny(gap, ":=：\"'`") || strutil.HasWord("is to as ist lautet es est", previous)
		// SQL and a variable's default give the value in quotes, with no sign before it.
		isLiteral := (count == 0 || previous == "by") && oneOf(byteAt(v.quote, 0), `"'`) && len(v.text) >= 8 && contains(v.text, isLower)
		isAnswer := (previous == "is" || strings.HasSuffix(gap, ": ")) && oneOf(byteAt(text, v.end(text)), "\x00\r\n")
		var accepted bool
		switch {
		case count == 0 && strings.HasPrefix(l.name, "--") && strings.Contains(gap, ",") && v.quote != "":
			accepted = l.accepts(v, flagged, "")
		case isLiteral && l.isConstant():
			accepted = l.accepts(v, stated, "") || l.acceptsApart(v.text)
		case count == 0 && (gap != " " || l.isConstant()):
			accepted = l.acceptsInPlace(v.text) && (l.certainty == certain || !isID(v.text) || len(v.text) == 32)
		case isID(v.text): // Hashes and ids are mentioned beside anything.
			accepted = introduced && len(v.text) >= 32 && l.certainty == certain && !strings.Contains(gap, "=") && l.acceptsApart(v.text)
		case isAnswer && l.kind == "password":
			accepted = l.acceptsInPlace(v.text)
		default:
			accepted = (introduced || (l.certainty == certain && count <= 3)) && !hasIDPrefix(v.text) && l.acceptsApart(v.text)
		}
		if accepted {
			return match{v.from, v.end(text), l.kind}, true
		}
		at = v.end(text)
		previous = strings.ToLower(v.text)
		if startsOtherSubject(v.text, text[at:]) {
			break
		}
	}
	return match{}, false
}

// isConstant reports whether the label is a password's name in capitals, as a variable or an SQL keyword is.
func (l label) isConstant() bool {
	return l.kind == "password" && l.certainty == certain && !l.suffixed && isUpper(l.name[0]) && !contains(l.name, isLower)
}

// hasIDPrefix recognises the ids that services give to things, such as req_8fKq2LmZ.
func hasIDPrefix(s string) bool {
	end := skip(s, 0, isLower)
	return end >= 2 && oneOf(byteAt(s, end), "_-")
}

// startsOtherSubject reports whether what follows a word is no longer about the secret itself.
func startsOtherSubject(word, after string) bool {
	parts := words(word)
	if len(parts) == 0 {
		return false
	}
	last := parts[len(parts)-1]
	if strutil.HasWord(valueFields, last) {
		return false
	}
	namesAPerson := strutil.HasWord("user account", last) && strings.HasPrefix(after, " ")
	return hasAnyPrefix(after, "=", `":`, `':`, `\":`) || (strutil.HasWord(attributes, last) && !namesAPerson)
}

// valueFields are the names under which a record keeps the value that belongs to its name.
const valueFields = "value val default plaintext"

// secretsInColumn reads down a table whose header has the label as a cell.
func (l label) secretsInColumn(text string, end int) (found []match) {
	if byteAt(text, end) == ' ' && isAlnum(byteAt(text, end+1)) {
		return nil
	}
	start, lineEnd := lineAround(text, end)
	header := text[start:lineEnd]
	if byteAt(text, lineEnd) != '\n' || strings.ContainsAny(header, ":=(.") {
		return nil
	}
	for _, separator := range []string{"|", "│", "\t", ",", ";", "  "} {
		names := cells(header, separator)
		if len(names) < 2 {
			continue
		}
		column := len(cells(text[start:end], separator)) - 1
		if column < 0 || !strings.HasSuffix(strings.Trim(names[column], ` "`), l.name) {
			return nil
		}
		at := lineEnd + 1
		misses := 0 // The header may have a rule below it.
		for row := range strings.Lines(text[at:]) {
			misses++
			if values := cells(row, separator); len(values) == len(names) {
				if cell := strings.Trim(values[column], " \"`"); l.acceptsInPlace(cell) {
					from := at + strings.Index(row, cell)
					found = append(found, match{from, from + len(cell), l.kind})
					misses = 0
				}
			}
			if misses > 2 {
				break
			}
			at += len(row)
		}
		break
	}
	return found
}

// cells splits a row of a table, and leaves out the empty cells.
func cells(row, separator string) (filled []string) {
	for cell := range strings.SplitSeq(row, separator) {
		if cell = strings.TrimSpace(cell); cell != "" {
			filled = append(filled, cell)
		}
	}
	return filled
}
