// Package failure decides whether a command really failed, and reduces its
// output to a signature that is the same each time that failure recurs.
package failure

import (
	"strings"

	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

const (
	maxHeadlineRunes  = 200
	maxSignatureWords = 24
)

// Diagnosis says what went wrong in one run.
type Diagnosis struct {
	// Signature is equal for runs that failed in the same way, and empty if
	// there is nothing to go on.
	Signature string
	// Recognised means that the output held a diagnostic, not just prose or data.
	Recognised bool
	// Headline is the line that says what went wrong, in at most 200 characters.
	Headline string
	// Label is the area.symptom class, runtime.error if unclassified.
	Label string
	// Culprit is the call that most likely failed, or zero.
	Culprit shell.Call
	// Fact is what the failure proves about the machine, if anything.
	Fact Fact
}

// Diagnose finds the root cause in the output of a failed command. Either
// argument may be empty.
func Diagnose(command, output string) Diagnosis {
	r := report{command: command, lines: readLines(output), calls: shell.Significant(command)}
	r.cause, r.at = rootCause(r.lines)
	d := Diagnosis{
		Recognised: r.cause.rank >= rankMentioned,
		Headline:   strutil.ClipRunes(r.cause.shown, maxHeadlineRunes),
	}
	if known, ok := r.knownFailure(); ok {
		d.Recognised = true
		d.Label = known.label
		d.Signature = strings.TrimSpace(known.kind + " " + known.name)
		d.Culprit = r.culprit(known.name, d.Label)
	} else {
		d.Label = labelOf(r.cause)
		d.Culprit = r.culprit("", d.Label)
		d.Signature = r.signature(d)
	}
	if fact := r.findFact(); fact.Kind != "" {
		fact.apply(&d)
	}
	return d
}

// report is a failed run with its root cause located.
type report struct {
	command string
	calls   []shell.Call
	lines   []line
	cause   diagnostic
	at      int // index of the cause in lines
}

// signature describes the cause by its identifying words. When those could have
// come from any program, it names the culprit too.
func (r report) signature(d Diagnosis) string {
	words := r.identifyingWords(d)
	text := strings.Join(words[:min(len(words), maxSignatureWords)], " ")
	specific := d.Recognised && isInformative(words)
	systemError := isSystemError(text)
	wrappedSocketError := r.cause.thrown && strings.HasPrefix(d.Label, "net.") && d.Label != "net.timeout" && r.mentions("Traceback (")
	callsItselfError := r.cause.severe && !r.cause.thrown
	switch {
	case isAssertion(r.cause):
		// Compared values say little: one test failing twice is the recurrence.
		if test := failedTest(r.lines); test != "" {
			return "test " + test
		}
	case d.Label == "runtime.crash":
		// The same few words follow any crash, so only the program tells them apart.
		return "crash " + invocation(d.Culprit)
	case wrappedSocketError:
		// Each HTTP library wraps the socket's error in types of its own.
		return "python " + d.Label
	case specific && callsItselfError && len(words) > 2 && !systemError:
		// The speaker of "name: error: message" is often a script or an alias.
		return text
	case specific && r.cause.reporter != "":
		return r.cause.reporter + ": " + text
	case specific && (len(words) > 2 || d.Label != unclassified) && !systemError:
		return text
	}
	who := d.Culprit.Name()
	if (r.cause.rank <= rankSummary && len(r.calls) > 0) || !isInformative(words) {
		who = invocation(d.Culprit)
		text = ""
	} else if r.cause.rank == rankProse && len(words) < 4 {
		who = invocation(d.Culprit)
	}
	if who == "" && text == "" {
		return ""
	}
	return strings.TrimSpace("run " + who + ": " + strings.TrimSpace(r.cause.reporter+" "+text))
}

// isInformative reports whether words say more than that something failed.
func isInformative(words []string) bool {
	for _, word := range words {
		if !among(word, "error errors err fail failed failure fatal exit exited status code command process with non-zero "+
			"nonzero returned an occurred unknown something went wrong no output aborted exception the tool call") {
			return true
		}
	}
	return false
}
