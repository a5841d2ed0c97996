package journal

import (
	"slices"
	"time"

	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// Session is one session of a stream, with all that happened in it.
type Session struct {
	Stream     string
	Activities []index.Activity
	// Over is when it ended or, if nothing more happens, will end.
	Over time.Time
}

// Start is when the first thing happened.
func (s Session) Start() time.Time { return s.Activities[0].At }

// End is when the last thing happened.
func (s Session) End() time.Time { return s.Activities[len(s.Activities)-1].At }

// name is the session's id as a summary gives it.
func (s Session) name() string { return sessionName(s.Activities[0].Session) }

func (s Session) after(moment time.Time) []index.Activity {
	return slices.DeleteFunc(slices.Clone(s.Activities), func(h index.Activity) bool { return !h.At.After(moment) })
}

// Sessions returns the sessions of a stream from a time on, oldest first.
func Sessions(w *workspace.Workspace, stream string, from time.Time) (sittings []Session, err error) {
	happenings, err := w.Index.Activities(stream, from)
	marks := make([]session.Mark, len(happenings))
	for i, h := range happenings {
		marks[i] = session.Mark{At: h.At, Reset: h.Type == event.Reset}
	}
	timeline := session.Split(stream, marks)
	current := ""
	for _, h := range happenings {
		if h.Type == event.Reset {
			if last := len(sittings) - 1; last >= 0 && h.At.Before(sittings[last].Over) {
				sittings[last].Over = h.At
			}
			continue
		}
		if key := timeline.At(h.At).Key; key != current {
			sittings = append(sittings, Session{Stream: stream})
			current = key
		}
		last := &sittings[len(sittings)-1]
		last.Activities = append(last.Activities, h)
		last.Over = h.At.Add(session.Silence)
		if h.Session == "" {
			last.Over = time.Date(h.At.Year(), h.At.Month(), h.At.Day()+1, 0, 0, 0, 0, h.At.Location())
		}
	}
	return sittings, err
}
