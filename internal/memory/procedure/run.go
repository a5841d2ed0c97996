package procedure

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"hone/internal/text/shell"
)

// run is a task reduced to the calls that would be made again.
type run struct {
	task *Task
	// steps lead up to the last action, and checks come after it.
	steps, checks []*Call
	pitfalls      []Pitfall
	// edited lists the files of code or prose that were changed on the way, and are in no step.
	edited []string
	// keys are those of the steps that count.
	keys []string
}

// Pitfall is a failure, and what got past it.
type Pitfall struct {
	// Tried is the call that failed. Worked is the one that did its job, if that was a different one.
	Tried, Worked string
	// Fixes came between the two.
	Fixes          []string
	Symptom, Entry string

	key string
}

// ToldIn reports whether a text already speaks of the failure, though its numbers may differ.
func (p Pitfall) ToldIn(text string) bool {
	const comparedWords = 12
	said := wordsOnly(cmp.Or(p.Symptom, p.Tried+" failed"))
	opening := strings.Join(said[:min(len(said), comparedWords)], " ")
	return len(said) > 0 && strings.Contains(" "+strings.Join(wordsOnly(text), " ")+" ", " "+opening+" ")
}

func wordsOnly(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return strings.ContainsAny(word, "0123456789") })
}

func reduceToRun(task *Task) *run {
	r := &run{task: task}
	calls := task.Calls
	duringFailure := r.notePitfalls()
	first := len(calls)
	last := -1 // the actions that worked
	for i, call := range calls {
		if call.acts() && !call.Failed {
			first = min(first, i)
			last = i
		}
	}
	for i, call := range calls[:last+1] {
		// A probe between two actions is a step, since the second waits for it, unless it only looked into a failure.
		isAwaited := call.role == probe && i > first && !duringFailure[call]
		isStep := call.counts() || call.role == setting || isAwaited || writesInputOf(call, calls[i+1:])
		switch {
		case call.Failed, duringFailure[call] && call.isDestructive():
		case isStep && !r.hasJustDone(call):
			r.steps = append(r.steps, r.asFirstTried(i))
		case !isStep && i > first && !duringFailure[call] && call.role == codeEdit && call.writes() != "":
			r.edited = distinct(append(r.edited, call.writes()))
		}
	}
	r.addChecks(calls[last+1:], func(c *Call) bool { return c.role == probe || c.role == testOrLint })
	if len(r.checks) == 0 {
		r.addChecks(calls[last+1:], (*Call).inspects)
	}
	if len(r.checks) == 0 {
		r.addChecks(lastProbes(r.steps), func(*Call) bool { return true })
	}
	r.setKeys()
	return r
}

// lastProbes finds the checks of a task that went on to tag, log or tidy up once it had seen the result.
func lastProbes(steps []*Call) []*Call {
	end := len(steps)
	for end > 0 && (steps[end-1].role == everyday ||
		(steps[end-1].role == notable && among(steps[end-1].main().Program, "git gh"))) {
		end--
	}
	start := end
	for start > 0 && steps[start-1].role == probe {
		start--
	}
	return steps[start:end]
}

// asFirstTried returns a call that got past a failure as it should be made next time: for its first purpose
// ("Push the image", not "Retry the push"), and without force.
func (r *run) asFirstTried(at int) *Call {
	call := *r.task.Calls[at]
	for i, tried := range r.task.Calls[:at] {
		if !tried.Failed || tried.key() != call.key() || r.task.recovery(i) != at {
			continue
		}
		if call.forcesPush() && !tried.forcesPush() {
			return tried
		}
		if tried.same(&call) || strings.Contains(strings.ToLower(call.Purpose), "retry") {
			call.Purpose = tried.Purpose
			return &call
		}
	}
	return r.task.Calls[at]
}

// writesInputOf reports whether a call writes a file that a later special step needs.
func writesInputOf(call *Call, later []*Call) bool {
	file := shell.BaseName(strings.Trim(call.writes(), `"'`))
	return file != "" && slices.ContainsFunc(later, func(c *Call) bool {
		return c.role == notable && strings.Contains(c.line, file)
	})
}

func (r *run) addChecks(calls []*Call, verifies func(*Call) bool) {
	for _, call := range calls {
		if !call.Failed && verifies(call) && !slices.ContainsFunc(r.checks, call.same) {
			r.checks = append(r.checks, call)
		}
	}
}

func (r *run) setKeys() {
	r.keys = nil
	for _, call := range r.steps {
		if call.counts() {
			r.keys = append(r.keys, call.key())
		}
	}
}

func (c *Call) same(other *Call) bool { return c.dir == other.dir && c.text() == other.text() }

// hasJustDone reports whether a call repeats a step with no action since that could call for it again.
func (r *run) hasJustDone(call *Call) bool {
	for _, earlier := range slices.Backward(r.steps) {
		if earlier.same(call) {
			return true
		}
		if earlier.role == notable || earlier.role == setting || (earlier.acts() && call.acts() && !call.Edits()) {
			return false
		}
	}
	return false
}

// notePitfalls returns the calls that came between a failure and its recovery.
func (r *run) notePitfalls() (duringFailure map[*Call]bool) {
	calls := r.task.Calls
	duringFailure = map[*Call]bool{}
	for i, call := range calls {
		if !call.Failed || call.role < probe || call.Edits() {
			continue
		}
		end := r.task.recovery(i)
		if end < 0 {
			continue
		}
		pitfall := Pitfall{Tried: call.text(), Symptom: call.Symptom, Entry: call.Entry, key: call.key()}
		if !calls[end].same(call) && calls[end].text() != call.text() {
			pitfall.Worked = calls[end].text()
		}
		editedCode := false
		for _, between := range calls[i+1 : end] {
			duringFailure[between] = true
			editedCode = editedCode || between.role == codeEdit
			isNew := !slices.ContainsFunc(calls[:i], between.same) && !slices.Contains(pitfall.Fixes, between.text())
			if !between.Failed && (between.acts() || between.role == setting) && isNew {
				pitfall.Fixes = append(pitfall.Fixes, between.text())
			}
		}
		// A bug in that day's code will not recur, and a probe that fails before any action is expected to.
		wasCodeBug := editedCode && len(pitfall.Fixes) == 0
		wasEarlyProbe := call.role == probe && !slices.ContainsFunc(calls[:i], (*Call).acts)
		if wasCodeBug || wasEarlyProbe {
			continue
		}
		r.pitfalls = withPitfall(r.pitfalls, pitfall)
	}
	return duringFailure
}

func withPitfall(known []Pitfall, next Pitfall) []Pitfall {
	if slices.ContainsFunc(known, func(p Pitfall) bool {
		return p.key == next.key && next.ToldIn(cmp.Or(p.Symptom, p.Tried+" failed"))
	}) {
		return known
	}
	return append(known, next)
}

// distinct counts the different things that the steps of some weight do.
func (r *run) distinct(least role) int {
	seen := map[string]bool{}
	for _, call := range r.steps {
		if call.role >= least {
			seen[call.key()] = true
		}
	}
	return len(seen)
}

// align pairs the longest run of keys that two lists share in order. It maps places in a to places in b.
func align(a, b []string) map[int]int {
	longest := make([][]int, len(a)+1)
	for i := range longest {
		longest[i] = make([]int, len(b)+1)
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			if a[i] == b[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			}
		}
	}
	pairs := map[int]int{}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			pairs[i] = j
			i++
			j++
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}

// Alike reports whether two lists of keys are one procedure: three quarters of their steps agree, in order.
func Alike(a, b []string) bool {
	enough := func(shared int) bool { return shared > 0 && 8*shared >= 3*(len(a)+len(b)) }
	return enough(min(len(a), len(b))) && enough(len(align(a, b)))
}
