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

// secretInReply finds the value that is all of a message, one or two messages after a question or a chat's sentence with the label.
func (l label) secretInReply(text string, end int) (match, bool) {
	start, at := lineAround(text, end)
	message := start + speakerLength(text[start:end])
	inChat := message > start && strings.Contains(strings.TrimSpace(text[message:end]), " ")
	if l.suffixed || (!inChat && text[at-1] != '?') {
		return match{}, false
	}
	for range 2 {
		if byteAt(text, at) != '\n' {
			break
		}
		start, at = lineAround(text, at+1)
		speaker := text[start : start+speakerLength(text[start:at])]
		if (inChat && speaker == "") || followsAttribute(speaker) {
			break
		}
		v := readValue(text, start+len(speaker), "")
		isAlone := strings.Trim(text[min(v.end(text), at):at], " \r.`\"'") == ""
		isCommit := isID(v.text) && (len(v.text) < 32 || len(v.text) == 40)
		if isAlone && !isCommit && !hasIDPrefix(v.text) && l.acceptsApart(v.text) {
			return match{v.from, v.end(text), l.kind}, true
		}
	}
	return match{}, false
}

// speakerLength measures the start of a line such as "[10:02] ann: " or "<ann> ". It is 0 if the line has none.
func speakerLength(line string) int {
	const longest = 48
	sign := ": "
	if byteAt(line, 0) == '<' {
		sign = "> "
	}
	at := strings.Index(line[:min(len(line), longest)], sign)
	if at < 0 || isSpace(line[0]) {
		return 0
	}
	return at + len(sign)
}
