package failure

import "strings"

// rootCause picks the line that says what went wrong: the first of the highest
// rank, since later errors tend to follow from it. With no sign of an error it
// picks the last line.
func rootCause(lines []line) (cause diagnostic, at int) {
	chained := false
	for i, l := range lines {
		if startsAny(l.text, "During handling of the above|The above exception was") {
			chained = true
			continue
		}
		causedBy := startsAny(l.text, "Caused by:|[cause]: ")
		if causedBy && strings.Contains(cause.folded, "load main class") {
			break // the exception only repeats the class name
		}
		if (cause.rank == rankThrown && !chained && !causedBy) || isContext(lines, i) {
			continue
		}
		d := parseDiagnostic(withContinuation(lines, i))
		if d.rank > cause.rank || cause.rank == rankNone || (causedBy && d.rank >= rankReported) || (chained && d.rank == rankThrown) {
			cause = d
			at = i
			chained = false
		}
	}
	return cause, at
}

// withContinuation completes a line that only announces the next.
func withContinuation(lines []line, i int) line {
	l := lines[i]
	announces := among(lower(l.text), "error: fatal:") || l.text == "Caused by:" ||
		(strings.Contains(l.text, " panicked at ") && strings.HasSuffix(l.text, ":"))
	if !announces || i+1 == len(lines) {
		return l
	}
	next := lines[i+1]
	next.flagged = true
	return next
}

func isAssertion(d diagnostic) bool {
	return strings.HasPrefix(d.reporter, "Assertion") || startsAny(d.folded, "assert|expect(|--- fail") ||
		(strings.Contains(d.shown, "_test.go:") && strings.Count(firstWord(d.shown), ":") == 1) // a compiler adds a column
}

// failedTest returns the name of the first test that a runner reports as failed.
func failedTest(lines []line) string {
	for _, l := range lines {
		if _, name, ok := strings.Cut(l.text, " - "); ok && strings.HasPrefix(l.text, "not ok ") && !isPath(name) {
			return name
		}
		for marker := range strings.SplitSeq("--- FAIL: |FAIL: |FAILED |---- |● ", "|") {
			if rest, ok := strings.CutPrefix(l.text, marker); ok && !strings.HasPrefix(rest, "(") {
				if marker == "● " {
					return rest
				}
				name := firstWord(rest)
				return name[strings.LastIndexByte(name, ':')+1:]
			}
		}
	}
	return ""
}
