package failure

import (
	"strings"

	"hone/internal/text/shell"
)

// rank is how likely a line is to state the root cause.
type rank int

const (
	rankNone      rank = iota // ordinary output
	rankSummary               // says that something else failed
	rankProse                 // uses a word of failure
	rankMentioned             // holds a diagnostic, but amid other text or in a log
	rankReported              // has the shape of a diagnostic
	rankThrown                // an exception, which ended the program
)

// shellReporter stands for every shell and shell script.
const shellReporter = "sh"

// diagnostic is a line split into who speaks and what they say.
type diagnostic struct {
	shown    string
	reporter string // a program or an exception type, if the line names one
	message  string
	folded   string // message in lower case
	rank     rank
	located  bool // the line starts with a position in a file
	severe   bool // the line calls itself an error
	thrown   bool // the reporter is an exception type
}

// parseDiagnostic reads the "program: file:line: severity: message" convention,
// in which any part but the last may be absent.
func parseDiagnostic(l line) diagnostic {
	d := diagnostic{shown: l.shown, message: l.text, severe: l.flagged}
	for d.takePrefix() {
	}
	d.folded = lower(d.message)
	shaped := d.severe || d.thrown || d.located || d.reporter != ""
	if d.reporter == "vet" || (d.severe && isPath(d.reporter)) { // neither a relay nor a script's name is part of the error
		d.reporter = ""
	}
	embedded := !d.thrown && !d.severe && d.takeEmbedded()
	hasSymptom := !d.thrown && !d.severe && symptomOf(d.folded) != ""

	fromCompiler := d.located && !l.indented && !isLocation(l.text) && d.reporter != shellReporter && isCompilerLine(l.text)
	switch {
	case isWarning(lower(l.text)):
		d.rank = rankNone
	case isSummary(d.folded):
		d.rank = rankSummary
	case embedded && !shaped:
		d.rank = rankMentioned
	case d.thrown:
		d.rank = rankThrown
	case d.severe, d.located && isAssertion(d), fromCompiler,
		shaped && !l.indented && (hasFailureWord(d.folded) || hasSymptom), startsAny(d.message, "CONFLICT (|! [re"):
		d.rank = rankReported
	case hasSymptom && (!isSentence(d.folded) || isSystemError(d.folded)), errorCode(d.message) != "",
		endsInPosition(d.folded) && !l.indented:
		d.rank = rankMentioned
	case hasFailureWord(d.folded) || hasSymptom:
		d.rank = rankProse
	}
	if l.logged {
		d.rank = min(d.rank, rankMentioned)
	}
	return d
}

// takePrefix moves one leading "part: " out of the message.
func (d *diagnostic) takePrefix() bool {
	part, rest, found := strings.Cut(d.message, ": ")
	if !found {
		// Maven ends a position with a space.
		part, rest, _ = strings.Cut(d.message, " ")
		if name := exceptionName(d.message); name != "" && !d.thrown && !strings.Contains(d.message, " ") {
			d.reporter = name
			d.thrown = true
			d.message = ""
			return false
		}
		if rest == "" || !isLocation(part) {
			return false
		}
	}
	if position, severity, ok := strings.Cut(part, " - "); ok && isLocation(position) { // tsc --pretty
		part = severity
		d.located = true
	}
	part = strings.TrimSuffix(part, " (child)") // tar
	oneWord := !strings.Contains(part, " ")
	switch name := exceptionName(part); {
	case name != "":
		d.reporter = name
		d.thrown = true
	case isSeverity(lower(part)):
		d.severe = true
	case d.thrown:
		return false
	case strings.HasPrefix(part, "line ") && consistsOf(part[len("line "):], digits), consistsOf(part, digits):
		d.located = true
		if !d.severe && !among(d.reporter, "awk gawk mawk yaml") {
			d.reporter = shellReporter
		}
	case d.reporter != "" && (among(part, "-c eval") || endsAny(strings.TrimRight(part, digits), " line | char ")):
	case oneWord && isLocation(part):
		d.located = true
		if file, _, _ := strings.Cut(part, ":"); isShell(file) {
			d.reporter = shellReporter
		} else if isMakefile(file) {
			d.reporter = "make"
		}
	case oneWord && d.reporter == "" && !d.severe && !d.located && isProgram(part):
		program, _, _ := strings.Cut(part, "[") // make[1]
		d.reporter = shell.ProgramName(program)
		if isShell(program) {
			d.reporter = shellReporter
		}
	default:
		return false
	}
	d.message = strings.TrimLeft(rest, " *")
	for stage := range strings.SplitSeq("in prepare, |stepping, ", "|") { // sqlite3 adds these for an argument, not for a script
		d.message = strings.TrimPrefix(d.message, stage)
	}
	return true
}

// takeEmbedded skips the lead-in of a line such as "the build died with TypeError: x".
func (d *diagnostic) takeEmbedded() bool {
	for from := 0; ; {
		i := strings.Index(d.message[from:], ": ")
		if i < 0 {
			return false
		}
		end := from + i
		start := strings.LastIndexByte(d.message[:end], ' ') + 1
		if word := d.message[start:end]; start > 0 && (exceptionName(word) != "" || word == "fatal" ||
			(lower(word) == "error" && endsAny(d.message[:start], ": |with "))) {
			*d = diagnostic{shown: d.shown, message: d.message[start:]}
			for d.takePrefix() {
			}
			d.folded = lower(d.message)
			return true
		}
		from = end + 2
	}
}

// exceptionName returns the type named by a part such as "json.JSONDecodeError",
// "Error [ERR_X]" or `Exception in thread "main" java.io.IOException`.
func exceptionName(part string) string {
	if startsAny(part, "Exception in thread |Uncaught ") {
		part = lastWord(part)
	}
	name, code, coded := strings.Cut(part, " [")
	if (coded && strings.Contains(code, " ")) || strings.ContainsAny(name, " /(\"'=") {
		return ""
	}
	qualified := strings.Contains(name, ".")
	inErrorPackage := containsAny(name, "errors.|exceptions.")
	name = name[strings.LastIndexByte(name, '.')+1:]
	if name == "" || (!isUpper(name[0]) && (!qualified || !strings.HasSuffix(name, "error"))) || (name == "Error" && !qualified && !coded) {
		return ""
	}
	if inErrorPackage || endsAny(name, "Error|Exception|Expired|Interrupt|StopIteration") || (qualified && strings.HasSuffix(name, "error")) {
		return name
	}
	return ""
}

func isSeverity(part string) bool {
	if code, ok := strings.CutPrefix(part, "error"); ok && len(code) > 1 { // error[E0425], error TS2304, error (at f:1)
		return code[0] == '[' || startsAny(code, " (| near line | in ") || (!strings.Contains(code[1:], " ") && isDigit(code[len(code)-1]))
	}
	return among(part, "error fatal panic e err") ||
		startsAny(part, "parse error near line|runtime error near line") ||
		equalsAny(part, "fatal error|parse error|runtime error|caused by|[cause]|error response from daemon")
}

// isLocation matches "main.c:3:5", "Makefile:12", "a.ts(3,5)" and "A.java:[3,5]".
func isLocation(s string) bool {
	file := strings.TrimRight(s, digits+":,()[]")
	position := s[len(file):]
	return file != "" && !strings.Contains(s, " ") && strings.ContainsAny(position, ":(") &&
		strings.Contains(digits, string(lastByte(strings.TrimRight(position, ":)]"))))
}

// endsInPosition matches Perl's "message at FILE line 3." and the like.
func endsInPosition(folded string) bool {
	rest := strings.TrimRight(folded, digits+".)")
	return rest != folded && ((strings.HasSuffix(rest, " line ") && strings.Contains(rest, " at ")) || strings.HasSuffix(rest, "(char "))
}

func lastByte(s string) byte {
	if s == "" {
		return 0
	}
	return s[len(s)-1]
}

// isCompilerLine tells "main.go:3:5: message" from "app.py:12: in main".
func isCompilerLine(text string) bool {
	return !containsAny(text, ": in |: note: |: In ") && strings.Count(text, " ") > 1
}

func isShell(program string) bool {
	return among(strings.TrimPrefix(baseName(program), "-"), "sh bash zsh dash ksh ash (eval)") || strings.HasSuffix(program, ".sh")
}

func isMakefile(path string) bool { return endsAny(lower(path), "makefile|.mk") }

// isProgram tells the "curl" of "curl: message" from a heading such as "Status".
func isProgram(part string) bool {
	name := baseName(part)
	return name != "" && !isUpper(name[0]) && name[0] < 0x80 && !strings.ContainsAny(name, quotes+"=")
}
