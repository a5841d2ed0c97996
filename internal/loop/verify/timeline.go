package verify

import (
	"slices"
	"strings"
	"time"

	"hone/internal/model/session"
	"hone/internal/store/index"
)

// timeline is all that was seen to happen, in a form that is small and quick to go through once for each rule.
type timeline struct {
	moments       []moment
	sessions      []session.Session
	uses          [][]string // each distinct list of commands
	names         names
	activePeriods []activePeriod
}

// moment is a session.Moment with its strings numbered.
type moment struct {
	session, project, uses, pattern int32
	ran, attended, failed, imported bool
}

// names numbers strings. The empty string is 0.
type names map[string]int32

func (n names) number(name string) (number int32, isNew bool) {
	number, known := n[name]
	if !known {
		number = int32(len(n))
		n[name] = number
	}
	return number, !known
}

// lookup is the number of a name, or one that no moment has.
func (n names) lookup(name string) int32 {
	if number, known := n[name]; known {
		return number
	}
	return -1
}

func readTimeline(x *index.Index, until time.Time) (*timeline, error) {
	t := &timeline{names: names{"": 0}}
	sessions := names{}
	uses := names{}
	err := x.EachMoment(until, func(m session.Moment) {
		if !m.Imported {
			t.activePeriods = extend(t.activePeriods, m.At)
		}
		if m.Reset {
			return
		}
		numbered := moment{ran: m.Ran, attended: m.Attended, failed: m.Failed, imported: m.Imported}
		var isNew bool
		if numbered.session, isNew = sessions.number(m.Session.Key); isNew {
			t.sessions = append(t.sessions, m.Session)
		}
		if numbered.uses, isNew = uses.number(strings.Join(m.Uses, "\n")); isNew {
			t.uses = append(t.uses, m.Uses)
		}
		numbered.project, _ = t.names.number(m.Project)
		numbered.pattern, _ = t.names.number(m.Pattern)
		t.moments = append(t.moments, numbered)
	})
	return t, err
}

// sessionAt finds the session of something that is not on the timeline, and may have come before all else in it.
func (t *timeline) sessionAt(a session.Activity) (number int, found bool) {
	stream := session.Stream(a.Session, a.At)
	for i, s := range t.sessions {
		if s.In(stream) && (!found || !s.Start.After(a.At)) {
			number = i
			found = true
		}
	}
	return number, found
}

// samples returns what each session shows of a subject, leaving out the sessions that never count.
// read holds the keys of the sessions that a model has read.
func (t *timeline) samples(s subject, read map[string]bool) (samples sampleList, anySession bool) {
	project := t.names.lookup(s.project)
	ours := make([]bool, len(t.names)) // by pattern
	for _, id := range s.patterns {
		if number := t.names.lookup(id); number >= 0 {
			ours[number] = true
		}
	}
	concerned := make([]bool, len(t.uses))
	for i, uses := range t.uses {
		concerned[i] = s.concerns(uses)
	}
	all := make([]sample, len(t.sessions))
	seen := make([]bool, len(t.sessions))
	for _, m := range t.moments {
		isFailure := !m.ran && ours[m.pattern]
		elsewhere := s.project != "" && m.project != 0 && m.project != project
		if elsewhere || (m.imported && !isFailure) {
			continue
		}
		v := &all[m.session]
		seen[m.session] = true
		v.failed = v.failed || isFailure
		switch {
		case s.AboutRuns && m.ran:
			v.captured = true
			if concerned[m.uses] {
				v.opportunity = true
				v.otherwiseFailed = v.otherwiseFailed || (m.failed && !ours[m.pattern])
			}
		case !s.AboutRuns && m.attended:
			v.captured = true
			v.opportunity = true
		}
	}
	// A stopped call would have been an opportunity had it run.
	for _, attempt := range s.attempts {
		if i, found := t.sessionAt(attempt.Activity); found && s.AboutRuns {
			seen[i] = true
			all[i].captured = true
			all[i].opportunity = true
		}
	}
	for i, v := range all {
		anySession = anySession || seen[i]
		if seen[i] && (!v.captured || v.opportunity || v.failed) {
			v.start = t.sessions[i].Start
			v.unread = !s.AboutRuns && !v.failed && !read[t.sessions[i].Key]
			samples = append(samples, v)
		}
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return a.start.Compare(b.start) })
	return samples, anySession
}
