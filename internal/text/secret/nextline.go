package secret

import "strings"

// secretBelow judges a value that stands alone on the line after its label, as
// under a prompt, a heading or a YAML key. rest is where the label's own line goes on.
func (l label) secretBelow(text string, rest int) (match, bool) {
	window := text[rest:min(len(text), rest+lookahead)]
	line, window, found := strings.Cut(window, "\n")
	if !found || strings.Trim(line, " \t\r|>-\\") != "" { // a YAML block sign or a shell continuation may end it
		return match{}, false
	}
	at := rest + len(line) + 1
	for line = range strings.Lines(window) {
		if content := strings.TrimSpace(line); content != "" && !strings.HasPrefix(content, "```") {
			break
		}
		at += len(line)
	}
	if at = skip(text, at, isSpace); hasAnyPrefix(text[at:], "- ", "* ", "> ") {
		at += 2
	}
	v := readValue(text, at, "")
	if !l.acceptsBelow(v.text) {
		return match{}, false
	}
	after, _, _ := strings.Cut(text[v.end(text):min(len(text), v.end(text)+lookahead)], "\n")
	alone := strings.Trim(strings.TrimPrefix(after, v.quote), " \t\r,;.\\}\"'`") == ""
	return match{v.from, v.end(text), l.kind}, alone || (strings.HasPrefix(l.name, "--") && isSpace(after[0]))
}

// acceptsBelow asks more of a value than its label's own line would, since the next line is often about something else.
func (l label) acceptsBelow(s string) bool {
	switch {
	case len(s) < 6, l.certainty == possible, !consistsOf(s, isBare), isPlaceholder(s), isProse(s), isCode(s):
		return false
	case strings.ContainsAny(strings.TrimRight(s, "="), "=:"): // the next setting
		return false
	case l.certainty == likely, l.suffixed:
		return len(s) >= 16 && isGenerated(s)
	}
	return isRandom(s) || (contains(s, isLetter) && strings.ContainsAny(s, digitsAndSigns) && !strings.Contains(s, "/"))
}

// isHeading reports whether a label that ends at the offset closes a short Markdown heading or bold line.
func isHeading(text string, end int) bool {
	const longest = 32
	line := text[max(end-longest, 0):end]
	start := strings.LastIndexByte(line, '\n')
	return (start >= 0 || end <= longest) && hasAnyPrefix(line[start+1:], "#", "**")
}
