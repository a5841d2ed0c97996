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
	// unread means that only a model could tell whether the user had to repeat the rule, and none has read the session.
	unread bool
}

// counts holds the sessions of one period.
type counts struct {
	captured verdict.Sessions // opportunities that capture saw
	read     verdict.Sessions // the same, less those that are unread
	others   verdict.Sessions // the same as captured, with the command's other failures
	// uncaptured is the sessions in which entries were logged by hand and capture was off.
	uncaptured verdict.Sessions
}

func (t counts) failures() int { return t.captured.Window().Failures + t.uncaptured.Window().Failures }

// count takes the sessions that began after from and no later than until.
func count(samples []sample, from, until time.Time) (t counts) {
	for _, v := range samples {
		outcome := verdict.Session{Start: v.start, Failed: v.failed}
		switch {
		case !v.start.After(from) || v.start.After(until):
		case !v.captured:
			t.uncaptured = append(t.uncaptured, outcome)
		case v.opportunity || v.failed:
			t.captured = append(t.captured, outcome)
			t.others = append(t.others, verdict.Session{Start: v.start, Failed: v.otherwiseFailed})
			if !v.unread {
				t.read = append(t.read, outcome)
			}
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
	// aboutBehaviour means that the failure is the user having to say something, and remedy that the rule
	// only says what to do once a run has failed.
	aboutBehaviour, remedy bool
	before                 counts
	// until is now, or when the change was taken out.
	until time.Time
	// days is the length of the baseline.
	days int
}

func newEvidence(samples []sample, committed, until time.Time, days int) evidence {
	before := count(samples, baselineStart(samples, committed, days), committed)
	return evidence{samples: samples, before: before, until: until, days: days}
}

func (e evidence) since(moment time.Time) counts { return count(e.samples, moment, e.until) }
