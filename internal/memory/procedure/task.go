package procedure

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"hone/internal/text/detect"
	"hone/internal/text/shell"
)

// Task is the calls that an agent made for one request.
type Task struct {
	Session, Project string
	// Request is the start of what the user asked, where that was kept.
	Request string
	Calls   []*Call
	// Remember means that the user asked for it to be kept, and Disputed that they corrected it.
	Remember, Disputed bool
}

// End is when the last call was made.
func (t *Task) End() time.Time { return t.Calls[len(t.Calls)-1].At }

// Acted reports whether the task tried to change anything but code.
func (t *Task) Acted() bool { return slices.ContainsFunc(t.Calls, (*Call).acts) }

// Splitter cuts a session into tasks. Give it what happened in order.
type Splitter struct {
	tasks []*Task
	// next waits for its first call.
	next *Task
}

// pause ends a task even though the user said nothing.
const pause = time.Hour

var goAhead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:yes|yeah|yep|ok|okay|sure|please|go|ahead|on|do|it|all|that|continue|proceed|carry|` +
		`try|again|retry|now|done|好的?|可以|是的?|继续|再试一?[次下]?|重试|吧)[\s,.!，。！]*)+$`)
})

func (s *Splitter) last() *Task {
	if len(s.tasks) == 0 {
		return nil
	}
	return s.tasks[len(s.tasks)-1]
}

// Turn takes a user's turn. Its text is empty unless the ledger kept it.
func (s *Splitter) Turn(text string) {
	last := s.last()
	remember := detect.AsksToRemember(text)
	// A request that ends in "and remember this" is about the work that follows it.
	if remember && last != nil && requestedVerb(text) == "" {
		last.Remember = true
		s.next = &Task{}
		return
	}
	// A go-ahead, or a word of help after a failure, carries the same task on.
	if last != nil && s.next == nil && (goAhead().MatchString(text) || (last.lastActionFailed() && !isNewRequest(text))) {
		return
	}
	s.next = &Task{Request: text, Remember: remember}
}

func isNewRequest(text string) bool {
	return requestedVerb(text) != "" && !slices.Contains(detect.Kinds(text), detect.Correction)
}

// Remember takes a note that the work just done should be kept.
func (s *Splitter) Remember() {
	if last := s.last(); last != nil && (s.next == nil || !s.next.Remember) {
		last.Remember = true
	}
}

// Correction takes a correction by the user, which disputes a task that had ended.
func (s *Splitter) Correction() {
	if last := s.last(); last != nil && s.next != nil {
		last.Disputed = true
	}
}

// Call takes a tool call.
func (s *Splitter) Call(session, project string, call Call) {
	if last := s.last(); s.next == nil && (last == nil || call.At.Sub(last.End()) > pause) {
		s.next = &Task{}
	}
	if s.next != nil {
		s.next.Session = session
		s.next.Project = project
		s.tasks = append(s.tasks, s.next)
		s.next = nil
	}
	call.classify()
	s.last().Calls = append(s.last().Calls, &call)
}

// Tasks returns the tasks so far.
func (s *Splitter) Tasks() []*Task { return s.tasks }

func (t *Task) lastActionFailed() bool {
	for _, call := range slices.Backward(t.Calls) {
		if call.counts() {
			return call.Failed
		}
	}
	return false
}

// Unfinished says why a task cannot be taken to have succeeded, or "".
func (t *Task) Unfinished() string {
	lastAction := -1
	for i, call := range t.Calls {
		if call.acts() {
			lastAction = i
		}
	}
	for i, call := range t.Calls {
		// A probe may fail before the work. If it fails after the last action, the work did not succeed.
		matters := call.counts() || (call.role == probe && i > lastAction)
		if call.Failed && matters && t.recovery(i) < 0 && !call.removesLeftovers() && !call.Edits() {
			return "`" + call.key() + "` failed and never worked"
		}
	}
	if t.Disputed && !t.Remember {
		return "the user corrected it"
	}
	return ""
}

// recovery finds the later call that did what a failed one could not, or -1.
func (t *Task) recovery(failed int) int {
	tried := t.Calls[failed]
	for _, same := range []func(*Call) bool{
		func(c *Call) bool { return c.text() == tried.text() },
		func(c *Call) bool { return c.key() == tried.key() },
		func(c *Call) bool { return tried.Fix != "" && (c.Command == tried.Fix || c.line == tried.Fix) },
		tried.replacedBy,
	} {
		for i := failed + 1; i < len(t.Calls); i++ {
			if c := t.Calls[i]; !c.Failed && c.role >= probe && same(c) {
				return i
			}
		}
	}
	return -1
}

// replacedBy reports whether another program was set to the same job, as `pnpm install` is for `npm install`.
func (c *Call) replacedBy(other *Call) bool {
	if c.Command == "" || other.Command == "" || other.counts() != c.counts() ||
		among(other.main().Program, "chmod mkdir cp mv rm touch ln") {
		return false
	}
	job := jobOf(c.main())
	if job != c.main().Program && slices.ContainsFunc(other.work, func(p shell.Call) bool { return jobOf(p) == job }) {
		return true
	}
	// Installing a missing program names it too, and does not do its job.
	if among(jobOf(other.main()), "install add") {
		return false
	}
	mine := plainWords(job)
	theirs := plainWords(other.line)
	return len(mine) > 0 && !slices.ContainsFunc(mine, func(word string) bool { return !slices.Contains(theirs, word) })
}

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

func (t *Task) count(test func(*Call) bool) (count int) {
	for _, call := range t.Calls {
		if test(call) {
			count++
		}
	}
	return count
}
