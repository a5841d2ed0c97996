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
	return slices.DeleteFunc(slices.Clone(s.Activities), func(activity index.Activity) bool { return !activity.At.After(moment) })
}

// Sessions returns the sessions of a stream from a time on, oldest first.
func Sessions(w *workspace.Workspace, stream string, from time.Time) (sessions []Session, err error) {
	activities, err := w.Index.Activities(stream, from)
	marks := make([]session.Mark, len(activities))
	for i, activity := range activities {
		marks[i] = session.Mark{At: activity.At, Reset: activity.Type == event.Reset}
	}
	timeline := session.Split(stream, marks)
	current := ""
	for _, activity := range activities {
		if activity.Type == event.Reset {
			if last := len(sessions) - 1; last >= 0 && activity.At.Before(sessions[last].Over) {
				sessions[last].Over = activity.At
			}
			continue
		}
		if key := timeline.At(activity.At).Key; key != current {
			sessions = append(sessions, Session{Stream: stream})
			current = key
		}
		last := &sessions[len(sessions)-1]
		last.Activities = append(last.Activities, activity)
		last.Over = activity.At.Add(session.Silence)
		if activity.Session == "" {
			last.Over = time.Date(activity.At.Year(), activity.At.Month(), activity.At.Day()+1, 0, 0, 0, 0, activity.At.Location())
		}
	}
	return sessions, err
}
