// Package session cuts a stream of activity into the sessions that hone counts.
package session

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"hone/internal/model/event"
)

// Silence ends a session, since one chat can keep its id for months.
const Silence = 6 * time.Hour

// Activity is the payload of a run, a user's turn or a reset.
type Activity struct {
	At      time.Time `json:"at"`
	Session string    `json:"session,omitempty"`
	Project string    `json:"project,omitempty"`
	Command string    `json:"command,omitempty"`
	Tool    string    `json:"tool,omitempty"`
	Exit    int       `json:"exit,omitempty"`
	// Input is the file, address or query that a tool was given.
	Input string `json:"input,omitempty"`
	// Purpose is the agent's own words on a run. Earlier releases also put the start of a turn here.
	Purpose string `json:"purpose,omitempty"`
	// Failure is the event id of the error entry that a failed run became.
	Failure string `json:"failure,omitempty"`
}

// EntryEvent is the id of the event that adds the entry, if any, that a run or a turn became.
func EntryEvent(activityEvent string) string { return event.SourceID(activityEvent, "entry") }

const dayPrefix = "\tday " // no session id holds a tab

// Stream names the activity that shares a session id or, without one, a calendar day.
func Stream(id string, at time.Time) string {
	if id == "" {
		return dayPrefix + at.Format(time.DateOnly)
	}
	return id
}

// Mark is one moment of a stream.
type Mark struct {
	At    time.Time
	Reset bool
}

// Session is one stretch of a stream.
type Session struct {
	Key   string
	Start time.Time
}

// Of is the session of a stream that starts at a time.
func Of(stream string, start time.Time) Session {
	return Session{stream + "\x00" + strconv.FormatInt(start.UnixMicro(), 36), start}
}

// In reports whether the session is a stretch of a stream.
func (s Session) In(stream string) bool {
	rest, found := strings.CutPrefix(s.Key, stream)
	return found && strings.HasPrefix(rest, "\x00")
}

// Timeline holds the times at which a stream's sessions start.
type Timeline struct {
	stream string
	Starts []time.Time
}

// Split finds the sessions of one stream.
func Split(stream string, marks []Mark) Timeline {
	var starts []time.Time
	marks = slices.SortedFunc(slices.Values(marks), func(a, b Mark) int { return a.At.Compare(b.At) })
	wholeDay := strings.HasPrefix(stream, dayPrefix)
	for i, mark := range marks {
		if i == 0 || mark.Reset || (!wholeDay && mark.At.Sub(marks[i-1].At) >= Silence) {
			starts = append(starts, mark.At)
		}
	}
	return Timeline{stream, slices.CompactFunc(starts, time.Time.Equal)}
}

// At returns the session that holds a moment of the stream.
func (t Timeline) At(moment time.Time) Session {
	if begun := sort.Search(len(t.Starts), func(i int) bool { return t.Starts[i].After(moment) }); begun > 0 {
		moment = t.Starts[begun-1]
	}
	return Of(t.stream, moment)
}

// Moment is a run, a user's turn, a reset or the logging of an entry.
type Moment struct {
	Mark
	Session       Session
	Project       string
	Ran, Attended bool
	Uses          []string // the commands or the tool of a run
	// Failed marks a run that became an entry. Pattern is that of the entry.
	Failed  bool
	Pattern string
	// Imported marks an entry from another system's files, which says nothing of when hone was watching.
	Imported bool
}
