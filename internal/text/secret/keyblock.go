package secret

import "strings"

// keyLine is the shortest run of base64 that is taken for a line of a key.
const keyLine = 16

// findKeyBlocks finds PEM private keys, even with either end cut off. A header
// with no key after it is only a mention, and certificates are public.
func findKeyBlocks(text string) []match {
	var found []match
	done := 0
	for at := range occurrences(text, "PRIVATE KEY") {
		if at < done {
			continue
		}
		from := at
		for from > done && (isUpperOrDigit(text[from-1]) || text[from-1] == ' ') {
			from--
		}
		name := strings.TrimSpace(text[from:at])
		to := skip(text, at, func(c byte) bool { return isUpper(c) || c == ' ' })
		if from <= done || text[from-1] != '-' || byteAt(text, to) != '-' {
			done = to
			continue
		}
		from = done + len(strings.TrimRight(text[done:from], "-"))
		to = skip(text, to, func(c byte) bool { return c == '-' })
		m := match{from, to, "private-key"}
		switch {
		case strings.HasPrefix(name, "BEGIN"):
			m.to = keyEnd(text, to)
		case strings.HasPrefix(name, "END"):
			m.from = done + keyStart(text[done:from])
		}
		if m.from < from || m.to > to {
			found = append(found, m)
		}
		done = m.to
	}
	return found
}

// keyEnd returns where the key after a header ends, or the same offset if there is none.
// It steps over what comes between a key's lines: line numbers, quotes, \n, PEM headers.
func keyEnd(text string, header int) int {
	const firstGap = 160
	const laterGap = 24
	end := header
	gap := firstGap
	onOwnLine := hasAnyPrefix(text[header:], "\n", "\r", `\n`, `\r`)
	for at := header; at < len(text) && at-end <= gap; {
		switch {
		case strings.HasPrefix(text[at:], "--BEGIN"):
			return end
		case hasAnyPrefix(text[at:], "--END", "-- END"):
			if end == header && (!onOwnLine || !contains(strings.ReplaceAll(text[header:at], `\n`, ""), isAlnum)) {
				return end
			}
			name := skip(text, at+2, func(c byte) bool { return isUpperOrDigit(c) || c == ' ' })
			return skip(text, name, func(c byte) bool { return c == '-' })
		case text[at] == '\\' && oneOf(byteAt(text, at+1), "nr"):
			at += 2
		case isBase64(text[at]):
			run := text[at:skip(text, at, isBase64)]
			at += len(run)
			insideKey := end > header
			mayStartKey := onOwnLine || len(run) >= 2*keyLine || at-len(run) <= header+1
			if (isKeyLine(run) && (insideKey || mayStartKey)) || (insideKey && strings.HasSuffix(run, "=")) {
				end = at
				gap = laterGap
				// The short last line of a key and a PGP checksum come before the footer.
				if strings.Contains(text[at:min(len(text), at+firstGap)], "--END") {
					gap = firstGap
				}
			}
		default:
			at++
		}
	}
	return end
}

func isKeyLine(run string) bool {
	return (len(run) >= keyLine && (contains(run, isUpper) || len(run) >= 4*keyLine)) || strings.HasPrefix(run, "MII")
}

// keyStart returns where the lines of base64 at the end of the text begin, or its length.
func keyStart(text string) int {
	start := len(text)
	for at, lines := len(text), 0; ; lines++ {
		for hasAnySuffix(text[:at], "\n", "\r", " ", `\n`, `\r`) {
			at--
			if isLetter(text[at]) {
				at--
			}
		}
		to := at
		for at > 0 && isBase64(text[at-1]) && !hasAnySuffix(text[:at], `\n`) {
			at--
		}
		if isKeyLine(text[at:to]) {
			start = at
		} else if lines > 0 { // only the last line may be short
			return start
		}
	}
}
