// Package verify measures each change against its commit, and reverts those that failed.
package verify

import (
	"cmp"
	"time"

	"hone/internal/model/verdict"
)

// visit is what one session shows.
type visit struct {
	start time.Time
	// watched means that capture was on: runs, or the user's turns, were recorded whether or not anything failed.
	watched bool
	// chance means that the failure could have occurred.
	chance bool
	// otherwiseFailed means that the same command failed in another way.
	failed, otherwiseFailed bool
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
func count(visits []visit, from, until time.Time) (t tally) {
	add := func(window *verdict.Window, failed bool) {
		window.Opportunities++
		if failed {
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
func baselineStart(visits []visit, committed time.Time, days int) time.Time {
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
	visits []visit
	// tied means that the change has a pattern, and that some session was in its scope.
	tied   bool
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
