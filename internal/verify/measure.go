// Package verify measures each change against its commit, and reverts those that failed.
package verify

import (
	"cmp"
	"slices"
	"time"

	"hone/internal/session"
	"hone/internal/verdict"
)

// visit is what one session shows.
type visit struct {
	start time.Time
	// watched means that capture was on: runs, or the user's turns, were recorded whether or not anything failed.
	watched             bool
	chance, failed      bool
	otherwiseFailed     bool
	inScope, outOfScope bool
}

func (s subject) visits(moments []session.Moment, now time.Time) []*visit {
	var visits []*visit
	byKey := map[string]*visit{}
	for _, m := range moments {
		if m.At.After(now) || m.Reset || (m.Imported && !s.failures[m.Event]) {
			continue
		}
		v := byKey[m.Session.Key]
		if v == nil {
			v = &visit{start: m.Session.Start}
			byKey[m.Session.Key], visits = v, append(visits, v)
		}
		if s.project != "" && m.Project != "" && m.Project != s.project {
			v.outOfScope = true
			continue
		}
		v.inScope, v.failed = true, v.failed || s.failures[m.Event]
		switch {
		case s.aboutRuns && m.Ran:
			v.watched = true
			if s.concerns(m) {
				v.chance, v.otherwiseFailed = true, v.otherwiseFailed || (m.Failure != "" && !s.failures[m.Failure])
			}
		case !s.aboutRuns && m.Attended:
			v.watched, v.chance = true, true
		}
	}
	return slices.DeleteFunc(visits, func(v *visit) bool { return v.outOfScope && !v.inScope })
}

// tally counts the sessions of one period.
type tally struct {
	watched verdict.Window // opportunities that capture saw
	others  verdict.Window // the same, with the command's other failures
	// unwatched is the sessions in which entries were logged by hand and capture was off.
	unwatched verdict.Window
}

func (t tally) failures() int { return t.watched.Failures + t.unwatched.Failures }

// count takes the sessions that began after from and no later than until.
func count(visits []*visit, from, until time.Time) (t tally) {
	add := func(window *verdict.Window, failed bool) {
		if window.Opportunities++; failed {
			window.Failures++
		}
	}
	for _, v := range visits {
		switch {
		case !v.start.After(from) || v.start.After(until):
		case !v.watched:
			add(&t.unwatched, v.failed)
		case v.chance || v.failed:
			add(&t.watched, v.failed)
			add(&t.others, v.otherwiseFailed)
		}
	}
	return t
}

// baselineStart is one window before the last failure that preceded the commit, however long the approval took.
func baselineStart(visits []*visit, committed time.Time, days int) time.Time {
	var last time.Time
	for _, v := range visits {
		if v.failed && !v.start.After(committed) && v.start.After(last) {
			last = v.start
		}
	}
	return cmp.Or(last, committed).AddDate(0, 0, -days).Add(-time.Second)
}

// evidence is the sessions that bear on one change.
type evidence struct {
	visits []*visit
	before tally
	now    time.Time
	// days is the length of the baseline.
	days int
}

func (e evidence) since(moment time.Time) tally { return count(e.visits, moment, e.now) }

// logged is what was logged by hand since a moment, over no longer than the baseline.
// Hands log little but failures, so three in a year would otherwise look as bad as three in a week.
func (e evidence) logged(since time.Time) verdict.Window {
	if recent := e.now.AddDate(0, 0, -e.days); recent.After(since) {
		since = recent
	}
	return e.since(since).unwatched
}
