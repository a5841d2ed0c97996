package search

import (
	"bytes"
	"strings"
	"time"

	"hone/internal/memory/journal"
	"hone/internal/model/slot"
	"hone/internal/text/secret"
	"hone/internal/text/textfile"
)

// fileDocuments returns a file, and apart from it its rules and what it marks as superseded.
// Whatever is taken out leaves empty lines, so that line numbers stay right.
func fileDocuments(f file, content []byte, written time.Time, secrets *secret.Scanner) (documents []document, skipReason string) {
	text := textfile.Decode(withoutStrayReturns(content))
	if isBinary(text) {
		return nil, "it is binary"
	}
	// Leave out a log's copies of entries: the entries are indexed themselves, with whether they still hold.
	text = redactInPlace(journal.WithoutEchoes(f.name, text), secrets)
	lines := strings.Split(text, "\n")
	whole := document{Kind: f.kind, Path: f.name, Line: 1, At: dateOf(f.name, lines)}
	whole.Undated = whole.At.IsZero() || f.kind != Memory
	if whole.Undated {
		whole.At = written
	}
	if f.kind != Memory {
		documents = takeRules(whole, text, lines)
	}
	documents = append(documents, takeSuperseded(whole, lines)...)
	whole.Text = strings.Join(lines, "\n")
	if strings.TrimSpace(whole.Text) == "" {
		return documents, ""
	}
	return append(documents, whole), ""
}

// withoutStrayReturns keeps a pasted progress bar on the one line that git and grep count it as.
func withoutStrayReturns(content []byte) []byte {
	if bytes.IndexByte(content, '\n') < 0 || bytes.IndexByte(content, 0) >= 0 {
		return content
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte(" "))
}

// isBinary allows for the odd control character in pasted output.
func isBinary(text string) bool {
	controls := 0
	for i := range len(text) {
		if text[i] < '\t' || (text[i] > '\r' && text[i] < ' ' && text[i] != '\x1b') {
			controls++
		}
	}
	return controls > 1 && controls*50 > len(text)
}

// redactInPlace redacts secrets and keeps the number of lines, even where a secret spans several.
func redactInPlace(text string, secrets *secret.Scanner) string {
	const marker = secret.MarkerOpen
	breaks := strings.Count(text, "\n")
	if redacted := secrets.Redact(text); strings.Count(redacted, "\n") == breaks {
		return redacted
	}
	text = strings.ReplaceAll(text, marker, strings.ToLower(marker)) // so that each marker is one finding
	findings := secrets.Find(text)
	pieces := strings.Split(secrets.Redact(text), marker)
	line := 1 + strings.Count(pieces[0], "\n")
	for i := 1; i < len(pieces); i++ {
		nextLine := breaks + 1
		if i < len(findings) {
			nextLine = findings[i].Line
		}
		lost := max(nextLine-line-strings.Count(pieces[i], "\n"), 0)
		pieces[i] = strings.Replace(pieces[i], "]", "]"+strings.Repeat("\n", lost), 1)
		line += strings.Count(pieces[i], "\n")
	}
	return strings.Join(pieces, marker)
}

// takeRules returns a document for each of hone's rules in a file, and empties their lines.
func takeRules(whole document, text string, lines []string) (rules []document) {
	parsed, err := slot.Parse([]byte(text))
	if err != nil {
		return nil // With damaged markers, the rules are found as the file's own text.
	}
	for _, s := range parsed.Slots {
		if s.Body != "" {
			rule := whole
			rule.Kind = Rule
			rule.ID = s.ID
			rule.Line = s.Open + 1
			rule.Text = s.Body
			rule.Summary = strings.TrimPrefix(s.Body, "- ")
			rule.Within = whole.Kind
			rule.Facets = []string{facet("id", s.ID)}
			if (s.Open > 1 && marksSuperseded(lines[s.Open-2], whole.Kind)) || marksSuperseded(s.Body, whole.Kind) {
				rule.Withdrawn = "superseded"
			}
			rules = append(rules, rule)
		}
		clear(lines[s.Open-1 : s.Close])
	}
	for i, line := range lines {
		if strings.HasPrefix(line, "<!-- hone:") || slot.IsMarkup(line) || (slot.IsHeading(line) && len(parsed.Slots) > 0) {
			lines[i] = ""
		}
	}
	return rules
}

func marksSuperseded(line string, kind Kind) bool {
	if kind != Preference && !strings.Contains(line, "<!--") {
		return false
	}
	_, status, _ := strings.Cut(strings.ToLower(line), "status:")
	return strings.HasPrefix(strings.TrimSpace(status), "superseded")
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "<!--") && strings.Index(line, "-->") == len(line)-len("-->")
}

// takeSuperseded returns a document for each bullet that says "status: superseded", or follows a comment that does.
// It empties their lines.
func takeSuperseded(whole document, lines []string) (bullets []document) {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for mark := range lines {
		if !marksSuperseded(lines[mark], whole.Kind) {
			continue
		}
		start := mark
		for ; start < len(lines); start++ {
			isContent := !isComment(lines[start]) && strings.TrimSpace(lines[start]) != ""
			isNextMark := start != mark && strings.Contains(lines[start], "status:")
			if isContent || isNextMark {
				break
			}
		}
		if start == len(lines) || isComment(lines[start]) || strings.HasPrefix(lines[start], "#") {
			continue
		}
		end := start + 1
		for end < len(lines) && indent(lines[end]) > indent(lines[start]) {
			end++
		}
		bullet := whole
		bullet.Line = start + 1
		bullet.Text = strings.Join(lines[start:end], "\n")
		bullet.Withdrawn = "superseded"
		bullets = append(bullets, bullet)
		clear(lines[mark:end])
	}
	return bullets
}
