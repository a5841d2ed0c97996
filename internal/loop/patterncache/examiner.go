package patterncache

import (
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/config"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
)

// Examiner answers a topic's questions about one pattern, and notes what they depended on.
type Examiner struct {
	Config    *config.Config
	Threshold pattern.Threshold
	Now       time.Time

	view             *review.View
	guided, fleeting bool
	// obstacle is a call whose success would change the answer.
	obstacle lesson.Obstacle
}

// Consider says why hone would not propose a pattern, as review.View.Consider does.
func (e *Examiner) Consider(p pattern.Pattern, anyCount bool) review.SkipReason {
	request, held := e.view.Consider(p, anyCount)
	e.guided = e.guided || request.Lesson.Text != ""
	e.fleeting = e.fleeting || request.Fleeting
	if len(request.Obstacle.Words) > 0 {
		e.obstacle = request.Obstacle
	}
	return held
}

// span is the time around now in which no entry crosses one of the settings' numbers of days.
func (e *Examiner) span(p pattern.Pattern) (since, until time.Time) {
	const day = 24 * time.Hour
	since = time.Time{}
	until = e.Now.AddDate(1000, 0, 0)
	cross := func(date time.Time, days int) {
		crossing := date.Truncate(time.Microsecond).Add(time.Duration(min(days, 36500)) * day)
		// A comparison may turn at the crossing, or just after it.
		for _, turn := range []time.Time{crossing, crossing.Add(time.Microsecond)} {
			if turn.After(e.Now) && turn.Before(until) {
				until = turn
			} else if !turn.After(e.Now) && turn.After(since) {
				since = turn
			}
		}
	}
	var reinforced time.Time
	for _, record := range p.Entries {
		for _, date := range []time.Time{record.LastOccurred(), record.FreshAt()} {
			cross(date, e.Config.WindowDays)
			cross(date, e.Config.StaleDays)
		}
		if record.FreshAt().After(reinforced) {
			reinforced = record.FreshAt()
		}
	}
	cross(reinforced, e.Config.DemoteDays)
	cross(reinforced, e.Config.CloseDays)
	return since, until
}
