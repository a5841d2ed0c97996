package journal

import (
	"slices"
	"time"

	"hone/internal/event"
	"hone/internal/index"
	"hone/internal/session"
	"hone/internal/workspace"
)

// Sitting is one session of a stream, with all that happened in it.
type Sitting struct {
	Stream     string
	Happenings []index.Happening
	// Over is when it ended or, if nothing more happens, will end.
	Over time.Time
}

// Start is when the first thing happened.
func (s Sitting) Start() time.Time { return s.Happenings[0].At }

// End is when the last thing happened.
func (s Sitting) End() time.Time { return s.Happenings[len(s.Happenings)-1].At }

// Sittings returns the sessions of a stream from a time on, oldest first.
func Sittings(w *workspace.Workspace, stream string, from time.Time) (sittings []Sitting, err error) {
	happenings, err := w.Index.Happenings(stream, from)
	marks := make([]session.Mark, len(happenings))
	for i, h := range happenings {
		marks[i] = session.Mark{At: h.At, Reset: h.Type == event.Reset}
	}
	timeline, current := session.Split(stream, marks), ""
	for _, h := range happenings {
		if h.Type == event.Reset {
			if last := len(sittings) - 1; last >= 0 && h.At.Before(sittings[last].Over) {
				sittings[last].Over = h.At
			}
			continue
		}
		if key := timeline.At(h.At).Key; key != current {
			sittings, current = append(sittings, Sitting{Stream: stream}), key
		}
		last := &sittings[len(sittings)-1]
		last.Happenings, last.Over = append(last.Happenings, h), h.At.Add(session.Silence)
		if h.Session == "" {
			last.Over = time.Date(h.At.Year(), h.At.Month(), h.At.Day()+1, 0, 0, 0, 0, h.At.Location())
		}
	}
	return sittings, err
}

// Bookmark is how far a step of the cycle has read the ledger, so that with nothing new it reads nothing.
// It lives in the index; without it the step looks at the whole window again, to no further effect.
type Bookmark struct {
	Arrivals int64
	// Unfinished holds the streams whose last session was still going on, and when each will be over.
	Unfinished map[string]time.Time
}

// Advance returns the streams that have news or whose session has since ended, and moves the bookmark past them.
func (b *Bookmark) Advance(w *workspace.Workspace, from time.Time) (streams []string, err error) {
	arrivals, err := w.Index.Arrivals()
	if err == nil && arrivals != b.Arrivals {
		streams, err = w.Index.StreamsSince(b.Arrivals, from)
	}
	b.Arrivals = arrivals
	for stream, over := range b.Unfinished {
		if !over.After(w.Now) {
			streams = append(streams, stream)
		}
	}
	slices.Sort(streams)
	streams = slices.Compact(streams)
	for _, stream := range streams {
		delete(b.Unfinished, stream)
	}
	return streams, err
}

// Await has Advance return a stream again at a later time.
func (b *Bookmark) Await(stream string, until time.Time) {
	if b.Unfinished == nil {
		b.Unfinished = map[string]time.Time{}
	}
	b.Unfinished[stream] = until
}
