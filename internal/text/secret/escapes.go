package secret

import (
	"strconv"
	"strings"
)

// findEscaped reads again each line whose punctuation is escaped for a URL, for JSON or for HTML.
func findEscaped(text string) (found []match) {
	if !strings.Contains(text, "%") && !strings.Contains(text, `\`) && !strings.Contains(text, "&") {
		return nil
	}
	at := 0
	for line := range strings.Lines(text) {
		if view := unescaped(line); len(view.cuts) > 0 {
			for _, m := range append(findInURLs(view.text), findLabelled(view.text)...) {
				found = append(found, match{at + view.offset(m.from), at + view.offset(m.to), m.kind})
			}
		}
		at += len(line)
	}
	return found
}

func unescaped(line string) (view plainView) {
	var out strings.Builder
	done := 0
	for at := 0; at < len(line); at++ {
		if line[at] != '%' && line[at] != '\\' && line[at] != '&' {
			continue
		}
		sign, length := escapeAt(line[at:])
		if length == 0 {
			continue
		}
		out.WriteString(line[done:at])
		out.WriteByte(sign)
		done = at + length
		at = done - 1
		view.cuts = append(view.cuts, cut{out.Len(), done - out.Len()})
	}
	if done > 0 {
		view.text = out.String() + line[done:]
	}
	return view
}

// escapeAt returns the punctuation mark whose escape starts s, and the escape's length, which is 0 if there is none.
func escapeAt(s string) (sign byte, length int) {
	for _, prefix := range []string{"%25", "%", `\u00`, `\x`} {
		if digits, ok := strings.CutPrefix(s, prefix); ok && len(digits) >= 2 && isHex(digits[0]) && isHex(digits[1]) {
			code, _ := strconv.ParseUint(digits[:2], 16, 8) // The digits were checked.
			if oneOf(byte(code), ` "'&/:;<=>?@{},`) {
				return byte(code), len(prefix) + 2
			}
		}
	}
	switch {
	case strings.HasPrefix(s, `\/`):
		return '/', 2
	case strings.HasPrefix(s, `\\\"`):
		return '"', 4
	case hasAnyPrefix(s, "&quot;", "&apos;", "&#34;", "&#39;", "&#x27;"):
		return '"', strings.IndexByte(s, ';') + 1
	case strings.HasPrefix(s, "&amp;"):
		return '&', len("&amp;")
	}
	return 0, 0
}
