package markdown

import (
	"regexp"
	"strings"
)

// GeneratedNotice returns the line at the top of a file which says that a program writes the file, or "".
// An order not to edit other files is no such notice, and nor is the marker of one generated section.
func GeneratedNotice(text string) string {
	const topLines = 10
	notice := regexp.MustCompile(`(?i)` + strings.Join([]string{
		`^\W*@generated\b`,
		`^\W*(?:auto(?:matically)?[- ]?|code )?generated(?: file\b| automatically| (?:by|from)\b.*\b(?:edit|modify|overwritten)\b|\W+do not\b)`,
		`^<!--\W*(?:auto(?:matically)?[- ]?)?generated(?: by\b| from\b|\W*-->)`,
		`^\W*do not (?:edit|modify)(?: this file| (?:by hand|directly|manually))*(?:\W*$|\W+(?:\w+ ){0,2}(?:auto-?)?generated (?:by|from)\b)`,
		`\bthis (?:file|document) (?:is|was|has been) (?:auto(?:matically)?[- ]?)?generated\b`,
		`^<!-- Source: \.ruler/`,
	}, "|"))
	seen := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if seen == topLines || strings.HasPrefix(line, "## ") {
			break
		}
		if line == "" {
			continue
		}
		seen++
		if notice.MatchString(line) {
			return line
		}
	}
	return ""
}
