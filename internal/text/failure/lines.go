package failure

import (
	"strings"

	"hone/internal/text/ansi"
	"hone/internal/text/strutil"
)

const (
	// Causes are near one end of a long output, so its middle is not read.
	maxEndBytes  = 32 << 10
	maxLineBytes = 600
)

// line is a non-blank line of output.
type line struct {
	shown    string // as printed, without escapes
	text     string // without the decoration that loggers and runners add
	indented bool
	flagged  bool // the decoration marks an error
	logged   bool // the decoration has a time, as in a running program's log
}

func readLines(output string) []line {
	if len(output) > 2*maxEndBytes {
		output = output[:maxEndBytes] + "\n" + output[len(output)-maxEndBytes:]
	}
	output = ansi.Strip(output)
	lines := make([]line, 0, strings.Count(output, "\n")+1)
	for raw := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == '\n' || r == '\r' }) {
		raw = strutil.ClipBytes(raw, maxLineBytes)
		l := line{shown: strings.TrimSpace(raw), text: straightenQuotes(raw)}
		l.undecorate()
		if l.text != "" {
			lines = append(lines, l)
		}
	}
	for i := range lines {
		if text, ok := tapError(lines, i); ok {
			lines[i] = line{shown: text, text: text}
		}
	}
	return lines
}

// straightenQuotes undoes the quoting that depends on the locale.
func straightenQuotes(s string) string {
	if !strings.Contains(s, "\xe2\x80") {
		return s
	}
	return strings.Map(func(r rune) rune {
		if r >= '‘' && r <= '”' {
			return '\''
		}
		return r
	}, s)
}

func (l *line) undecorate() {
	for {
		trimmed := strings.TrimSpace(l.text)
		l.indented = !l.flagged && startsAny(l.text, "  |\t")
		l.text = trimmed
		word, rest, _ := strings.Cut(trimmed, " ")
		switch {
		case word == "npm" && (startsAny(rest, "error |ERR! ") || rest == "error" || rest == "ERR!"):
			_, rest, _ = strings.Cut(rest, " ")
			l.flagged = true
		case among(word, "E [ERROR] [error] [FATAL] ERROR FATAL CRITICAL error ✖ ✗ ✘ ×"):
			l.flagged = true
		case among(word, "# remote: - [!]") && rest != "" && (word != "-" || l.logged):
		case isTime(word):
			l.logged = true
		case len(word) > 1 && word[0] == '#' && consistsOf(word[1:], digits): // a BuildKit step, then seconds
			if seconds, after, _ := strings.Cut(rest, " "); consistsOf(seconds, digits+".") {
				rest = after
			}
		default:
			return
		}
		l.text = rest
	}
}

func isTime(word string) bool {
	word = strings.Trim(word, "[]")
	return len(word) >= 8 && isDigit(word[0]) && consistsOf(word, digits+":-/.,TZ+") && strings.ContainsAny(word, ":-/")
}

// isContext reports whether lines[i] is a stack frame, quoted source or advice.
// Such lines often hold the word "error" and never the cause.
func isContext(lines []line, i int) bool {
	l := lines[i]
	if gutter, _, found := strings.Cut(l.text, "|"); found && strings.Trim(gutter, digits+" >") == "" {
		return true
	}
	if startsAny(l.text, `at |File "|> |+|$ |-->|= |Traceback |hint:|note:|help:|ok |PASS|✓|✔|[INFO]|INFO|[DEBUG]|DEBUG|npm notice|throw |raise `) {
		return true
	}
	underlined := i+1 < len(lines) && consistsOf(lines[i+1].text, "^~ ")
	return (underlined && (l.indented || (i > 0 && isLocation(lines[i-1].text)))) || consistsOf(l.text, "^~-=_*{}[]() ")
}
