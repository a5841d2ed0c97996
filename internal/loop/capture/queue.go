package capture

import (
	"cmp"
	"runtime"

	"hone/internal/model/step"
	"hone/internal/store/future"
)

// Steps are examined in groups, on the other cores, while the caller reads on.
const (
	groupSteps = 50
	groupBytes = 1 << 20
	// mostGroups bounds the memory of the steps that wait, however many cores there are.
	mostGroups = 16
)

// stepQueue holds steps in the order in which they came, so the result does not depend on the number of cores.
type stepQueue struct {
	// started holds the groups that are being examined, oldest first, and next the one that is being filled.
	started   []func() []examined
	next      []step.Step
	nextBytes int
}

// examined is what a step adds to the ledger, or why it cannot be read.
type examined struct {
	reading reading
	session string
	err     error
}

func (f *Feed) enqueue(s step.Step) {
	q := &f.queue
	q.next = append(q.next, s)
	q.nextBytes += len(s.Command) + len(s.Output) + len(s.Text) + len(s.Before)
	if len(q.next) < groupSteps && q.nextBytes < groupBytes {
		return
	}
	if len(q.started) >= min(4*runtime.GOMAXPROCS(0), mostGroups) {
		f.accept(q.started[0]())
		q.started = q.started[1:]
	}
	group := q.next
	q.started = append(q.started, future.Start(func() []examined { return f.examineAll(group) }))
	q.next = nil
	q.nextBytes = 0
}

// finishQueue moves every queued step to the part.
func (f *Feed) finishQueue() {
	last := f.examineAll(f.queue.next)
	for _, wait := range f.queue.started {
		f.accept(wait())
	}
	f.accept(last)
	f.queue = stepQueue{}
}

func (f *Feed) accept(group []examined) {
	for _, e := range group {
		if e.err != nil {
			f.Intake.Reject("a step of the conversation "+f.W.Secrets.Redact(e.session), e.err)
			continue
		}
		f.part = append(f.part, e.reading)
	}
}

// examineAll runs on any goroutine, so it changes nothing in the feed and asks nothing of the index.
func (f *Feed) examineAll(group []step.Step) []examined {
	results := make([]examined, len(group))
	for i, s := range group {
		r, err := f.examine(s)
		results[i] = examined{r, s.Session, err}
	}
	return results
}

func (f *Feed) examine(s step.Step) (reading, error) {
	isDated := !s.At.IsZero()
	s.At = cmp.Or(s.At, f.W.Now)
	if err := cutAndRedact(f.W, &s); err != nil {
		return reading{}, err
	}
	r, err := readStep(f.W, s, Note{})
	r.source = s.EventID()
	if s.Kind != step.Call {
		r.likeness = s.Likeness()
	}
	if isDated && !f.live {
		r.identity = identityOf(s)
	}
	return r, err
}
