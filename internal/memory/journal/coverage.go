package journal

import (
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/store/workspace"
)

// stretch is the part of a session that a summary covers.
type stretch payload.Stretch

// reachInto is the later of a time and the end of the stretch, unless the stretch belongs to a later session.
func (s stretch) reachInto(sess Session, until time.Time) time.Time {
	if !s.From.After(sess.End()) && s.Until.After(until) {
		return s.Until
	}
	return until
}

// writtenEvent has the same id on every machine that summarises the stretch.
func writtenEvent(session string, covered stretch) event.Event {
	e := event.New(event.SummaryWritten, event.SourceID(session), entry.FromAgent, covered)
	e.ID = event.SourceID(string(event.SummaryWritten), session, covered.Until.UTC().Format(time.RFC3339Nano))
	return e
}

// coverage is what the ledger says has been summarised, by the subject of its events.
type coverage map[string][]stretch

func readCoverage(w *workspace.Workspace) (coverage, error) {
	events, err := w.Index.Events(event.SummaryWritten.Family())
	all := coverage{}
	for _, e := range events {
		if covered, err := event.Payload[stretch](e); err == nil && e.Type == event.SummaryWritten {
			all[e.Subject] = append(all[e.Subject], covered)
		}
	}
	return all, err
}

// covered is how far a session was ever summarised, or zero.
func (c coverage) covered(sess Session) (until time.Time) {
	for _, covered := range c[event.SourceID(sess.name())] {
		until = covered.reachInto(sess, until)
	}
	return until
}
