package verify

import (
	"slices"
	"time"

	"hone/internal/model/verdict"
	"hone/internal/store/history"
)

// Period is the sessions that began in a stretch of time.
type Period struct {
	From time.Time
	verdict.Window
}

// Course is how often a change's failure occurred, period by period, on each side of its commit.
type Course struct {
	Before, After []Period
	// Days is the length of each period.
	Days int
	// LogOnly and Opportunity are as in a Report.
	LogOnly     bool
	Opportunity string
}

// Course follows a change from the start of its baseline until now, or until it was taken out, in about so many periods.
// It is empty for a change that is tied to no pattern.
func (v *Verifier) Course(s history.ChangeState, periods int) (course Course, err error) {
	seen, err := v.sessionsOf(s)
	if err != nil || seen.Opportunity == "" {
		return course, err
	}
	committed := s.Applied.Committed
	end := v.inForceUntil(s)
	samples := slices.DeleteFunc(seen.samples(), func(v sample) bool { return v.start.After(end) })
	start := baselineStart(samples, committed, v.view.W.Config.WindowDays)
	course.Opportunity = seen.Opportunity
	course.LogOnly = count(samples, start, end).captured.Opportunities == 0
	window := func(from, until time.Time) verdict.Window {
		if from.Before(start) {
			from = start
		}
		if course.LogOnly {
			return count(samples, from, until).uncaptured
		}
		return count(samples, from, until).captured
	}
	for start.Add(day).Before(committed) && window(start, start.Add(day)).Opportunities == 0 {
		start = start.Add(day)
	}
	course.Days = max(int(end.Sub(start)/day)/periods+1, 1)
	length := time.Duration(course.Days) * day
	// The periods are laid out from the commit, so that none straddles it.
	periodsBefore := (committed.Sub(start) + length - 1) / length
	for from := committed.Add(-periodsBefore * length); from.Before(committed); from = from.Add(length) {
		if w := window(from, from.Add(length)); w.Opportunities > 0 || len(course.Before) > 0 {
			course.Before = append(course.Before, Period{from, w})
		}
	}
	for from := committed; from.Before(end) || len(course.After) == 0; from = from.Add(length) {
		course.After = append(course.After, Period{from, window(from, from.Add(length))})
	}
	return course, nil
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

// Total adds periods up.
func Total(periods []Period) (total verdict.Window) {
	for _, period := range periods {
		total.Opportunities += period.Opportunities
		total.Failures += period.Failures
	}
	return total
}
