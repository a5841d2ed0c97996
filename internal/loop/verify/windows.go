package verify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
	"hone/internal/text/strutil"
)

const afterTheCommit = "after the commit"

// start is where the later of the two compared periods begins.
type start struct {
	at    time.Time
	words string
}

func (s start) since() string { return strings.Replace(s.words, afterTheCommit, "since the commit", 1) }

// measuredFrom is the commit, unless a guard has since started the measurement afresh.
// A pending finding records that.
func measuredFrom(s history.ChangeState) start {
	for _, finding := range slices.Backward(s.Findings) {
		if finding.Verdict == verdict.Pending {
			return start{finding.At, "since it was guarded on " + finding.At.Format(time.DateOnly)}
		}
	}
	return start{s.Applied.Committed, afterTheCommit}
}

// lastConfirmed is when the change was last found effective, unless someone has since judged otherwise
// or the measurement has started afresh.
func lastConfirmed(findings []change.Finding) (confirmed start, found bool) {
	for _, finding := range slices.Backward(findings) {
		if finding.Verdict == verdict.Effective {
			return start{finding.At, "since it was found effective on " + finding.At.Format(time.DateOnly)}, true
		}
		if finding.Evidence != "" || finding.Verdict == verdict.Pending {
			break
		}
	}
	return start{}, false
}

// standingWindow is the period that the recorded verdict is shown with. After a relapse it leaves out the good past.
func standingWindow(s history.ChangeState) start {
	if confirmed, found := lastConfirmed(s.Findings); found && failed(s.Finding().Verdict) {
		return confirmed
	}
	return measuredFrom(s)
}

// inForceUntil is when a change was replaced or reverted, or else now.
func (v *Verifier) inForceUntil(s history.ChangeState) time.Time {
	if later, replaced := v.view.ChangeState(s.SupersededBy); replaced {
		return later.Applied.Committed
	}
	if s.Status == history.Reverted && s.RemovedAt.Before(v.view.W.Now) {
		return s.RemovedAt
	}
	return v.view.W.Now
}

// setWindows picks the sessions to compare. The verdict, the sentence and the chart are all made from these.
// They are those that capture saw or, if it saw none, those with only logged entries. The two kinds are never mixed.
func (r *Report) setWindows(e evidence, from start) {
	after := e.since(from.at)
	r.LogOnly = e.hasPattern && len(e.before.captured)+len(after.captured) == 0
	r.UncapturedBefore = 0
	r.UncapturedAfter = 0
	r.Unread = 0
	if r.LogOnly {
		// People log little but failures, so three in a year would otherwise look as bad as three in a week.
		if recent := e.until.AddDate(0, 0, -e.days); recent.After(from.at) {
			from = start{recent, "since " + recent.Format(time.DateOnly)}
		}
		r.before = e.before.uncaptured
		r.after = e.since(from.at).uncaptured
	} else {
		r.before = e.before.captured
		r.after = after.captured
		r.UncapturedBefore = e.before.uncaptured.Window().Failures
		r.UncapturedAfter = after.uncaptured.Window().Failures
		// An unread session is no success, unless the rule fails even when every such session is taken for one.
		if len(after.read) < len(after.captured) && !failed(verdict.Judge(r.before, after.captured).Verdict) {
			r.after = after.read
			r.Unread = len(after.captured) - len(after.read)
		}
	}
	r.Before = r.before.Window()
	r.After = r.after.Window()
	r.Since = from.at
	r.Until = e.until
	r.Window = from.words
}

// withUncaptured adds the failures logged while capture was off to the later window. That can withhold an effective
// verdict, but never causes a bad one.
func (r *Report) withUncaptured(e evidence) verdict.Sessions {
	logged := slices.DeleteFunc(e.since(r.Since).uncaptured, func(s verdict.Session) bool { return !s.Failed })
	all := slices.Concat(r.after, logged)
	slices.SortStableFunc(all, func(a, b verdict.Session) int { return a.Start.Compare(b.Start) })
	return all
}

// counted says how often the failure occurred in the two windows, without a full stop.
func (r *Report) counted() string {
	return fmt.Sprintf("It failed in %d of %s before the commit and in %d of %d %s",
		r.Before.Failures, strutil.Plural(r.Before.Opportunities, "session"),
		r.After.Failures, r.After.Opportunities, strings.Replace(r.Window, afterTheCommit, "after", 1))
}
