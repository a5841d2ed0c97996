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

// name is the session's id as a summary gives it.
func (s Sitting) name() string { return sessionName(s.Happenings[0].Session) }

func (s Sitting) after(moment time.Time) []index.Happening {
	return slices.DeleteFunc(slices.Clone(s.Happenings), func(h index.Happening) bool { return !h.At.After(moment) })
}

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
