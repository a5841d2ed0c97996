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
	// last is the time of the latest moment.
	last time.Time

	// byUses and byPattern hold the places in moments of the runs with a list of commands, and of a pattern's entries.
	byUses, byPattern [][]int32
	// overviews holds, by project, what each session shows whatever the subject.
	overviews map[string][]overview
}

// overview is what was seen of a session, imports aside.
type overview struct{ seen, ran, attended bool }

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

// readOn adds what happened after the last moment, until a time.
func (t *timeline) readOn(x *index.Index, until time.Time) error {
	sessions := names{}
	for _, s := range t.sessions {
		sessions.number(s.Key)
	}
	uses := names{}
	for _, list := range t.uses {
		uses.number(strings.Join(list, "\n"))
	}
	return x.EachMoment(t.last, until, func(m session.Moment) {
		t.last = m.At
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
}

// arrange prepares for questions, once all the moments are there.
func (t *timeline) arrange() {
	t.byUses = make([][]int32, len(t.uses))
	t.byPattern = make([][]int32, len(t.names))
	t.overviews = map[string][]overview{}
	for i, m := range t.moments {
		if m.ran {
			t.byUses[m.uses] = append(t.byUses[m.uses], int32(i))
		} else {
			t.byPattern[m.pattern] = append(t.byPattern[m.pattern], int32(i))
		}
	}
}

// inProject returns the test of whether a moment counts for a project. All count for "".
func (t *timeline) inProject(name string) func(moment) bool {
	project := t.names.lookup(name)
	return func(m moment) bool { return name == "" || m.project == 0 || m.project == project }
}

func (t *timeline) overviewsOf(project string) []overview {
	if known, found := t.overviews[project]; found {
		return known
	}
	counts := t.inProject(project)
	all := make([]overview, len(t.sessions))
	for _, m := range t.moments {
		if o := &all[m.session]; counts(m) && !m.imported {
			*o = overview{true, o.ran || m.ran, o.attended || m.attended}
		}
	}
	t.overviews[project] = all
	return all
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
	all := make([]sample, len(t.sessions))
	seen := make([]bool, len(t.sessions))
	for i, o := range t.overviewsOf(s.project) {
		seen[i] = o.seen
		all[i].opportunity = !s.AboutRuns && o.attended
		all[i].captured = all[i].opportunity || (s.AboutRuns && o.ran)
	}
	counts := t.inProject(s.project)
	ours := make([]bool, len(t.names)) // by pattern
	for _, id := range s.patterns {
		number := t.names.lookup(id)
		if number < 0 {
			continue
		}
		ours[number] = true
		for _, at := range t.byPattern[number] {
			if m := t.moments[at]; counts(m) {
				seen[m.session] = true
				all[m.session].failed = true
			}
		}
	}
	for number, uses := range t.uses {
		if !s.AboutRuns || !s.concerns(uses) {
			continue
		}
		for _, at := range t.byUses[number] {
			if m := t.moments[at]; counts(m) && !m.imported {
				v := &all[m.session]
				v.opportunity = true
				v.otherwiseFailed = v.otherwiseFailed || (m.failed && !ours[m.pattern])
			}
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
	samples = make(sampleList, 0, len(all))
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
