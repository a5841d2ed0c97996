// Package verify measures each change against its commit, and reverts those that failed.
package verify

import (
	"cmp"
	"time"

	"hone/internal/model/verdict"
)

// sample is what one session shows about a change's failure.
type sample struct {
	start time.Time
	// captured means that capture was on: runs, or the user's turns, were recorded whether or not anything failed.
	captured bool
	// opportunity means that the failure could have occurred.
	opportunity bool
	// otherwiseFailed means that the same command failed in another way.
	failed, otherwiseFailed bool
}

// counts holds the sessions of one period.
type counts struct {
	captured verdict.Window // opportunities that capture saw
	others   verdict.Window // the same, with the command's other failures
	// uncaptured is the sessions in which entries were logged by hand and capture was off.
	uncaptured verdict.Window
}

func (t counts) failures() int { return t.captured.Failures + t.uncaptured.Failures }

// count takes the sessions that began after from and no later than until.
func count(samples []sample, from, until time.Time) (t counts) {
	add := func(window *verdict.Window, failed bool) {
		window.Opportunities++
		if failed {
			window.Failures++
		}
	}
	for _, v := range samples {
		switch {
		case !v.start.After(from) || v.start.After(until):
		case !v.captured:
			add(&t.uncaptured, v.failed)
		case v.opportunity || v.failed:
			add(&t.captured, v.failed)
			add(&t.others, v.otherwiseFailed)
		}
	}
	return t
}

// baselineStart is one window before the last failure that preceded the commit, however long the approval took.
func baselineStart(samples []sample, committed time.Time, days int) time.Time {
	var last time.Time
	for _, v := range samples {
		if v.failed && !v.start.After(committed) && v.start.After(last) {
			last = v.start
		}
	}
	return cmp.Or(last, committed).AddDate(0, 0, -days).Add(-time.Second)
}

// evidence is the sessions that bear on one change.
type evidence struct {
	samples []sample
	// hasPattern means that the change has a pattern, and that some session was in its scope.
	hasPattern bool
	before     counts
	now        time.Time
	// days is the length of the baseline.
	days int
}

func (e evidence) since(moment time.Time) counts { return count(e.samples, moment, e.now) }

// logged counts the sessions with entries logged by hand since a moment, over no longer than the baseline. People log
// little but failures, so three in a year would otherwise look as bad as three in a week.
func (e evidence) logged(since time.Time) verdict.Window {
	if recent := e.now.AddDate(0, 0, -e.days); recent.After(since) {
		since = recent
	}
	return e.since(since).uncaptured
}
