package verify

import (
	"time"

	"hone/internal/model/verdict"
)

// Period is the sessions that began in a stretch of time.
type Period struct {
	From time.Time
	verdict.Window
}

// Course is a report's two windows, each cut into periods.
type Course struct {
	Before, After []Period
	// Days is the length of each period.
	Days int
}

// Course cuts the sessions that the report counts into about so many periods.
func (r Report) Course(periods int) Course {
	if len(r.before)+len(r.after) == 0 {
		return Course{}
	}
	committed := r.state.Applied.Committed
	var baseline time.Duration
	if len(r.before) > 0 {
		baseline = committed.Sub(r.before[0].Start)
	}
	course := Course{Days: int((baseline+r.Until.Sub(r.Since))/day)/periods + 1}
	length := time.Duration(course.Days) * day
	// The earlier periods are laid out from the commit, so that none straddles it.
	if len(r.before) > 0 {
		course.Before = cut(r.before, committed.Add(-(baseline/length+1)*length), committed, length)
	}
	course.After = cut(r.after, r.Since, r.Until, length)
	return course
}

// cut counts, in at least one period, the sessions that began after from and no later than until.
func cut(sessions verdict.Sessions, from, until time.Time, length time.Duration) (periods []Period) {
	for ; from.Before(until) || len(periods) == 0; from = from.Add(length) {
		size := 0
		for size < len(sessions) && !sessions[size].Start.After(from.Add(length)) {
			size++
		}
		periods = append(periods, Period{from, sessions[:size].Window()})
		sessions = sessions[size:]
	}
	return periods
}
