package pattern

import (
	"cmp"
	"slices"
	"time"

	"hone/internal/model/entry"
)

// Ageing says after how many unreinforced days a pending entry is demoted, goes stale and closes,
// and at how many occurrences its priority rises.
type Ageing struct {
	StepDays    [3]int
	Occurrences int
}

// Fade is a step of ageing or reinforcement.
type Fade string

// The steps.
const (
	Demoted  Fade = "demoted"
	Stale    Fade = "stale"
	Closed   Fade = "closed"
	Reopened Fade = "reopened"
	Raised   Fade = "raised"
)

// Aged is one entry's step, and the amendment that makes it.
type Aged struct {
	Record    *entry.Record
	Fade      Fade
	Amendment entry.Amendment
}

// Age returns what the passing of time, or a recurrence, does to a pattern's entries.
// Only a new occurrence reinforces them: reading and reviewing leave no trace here.
func (p Pattern) Age(rules Ageing, now time.Time) (steps []Aged) {
	var reinforced time.Time
	for _, record := range p.Entries {
		if record.FreshAt().After(reinforced) {
			reinforced = record.FreshAt()
		}
	}
	step := 0
	for i, days := range rules.StepDays {
		if !now.Before(reinforced.UTC().AddDate(0, 0, days)) {
			step = i + 1
		}
	}
	recurs := p.Count() >= rules.Occurrences && p.SessionCount() > 1
	for _, record := range p.Entries {
		if aged, changes := ageOne(record, step, recurs); changes {
			steps = append(steps, aged)
		}
	}
	return steps
}

func ageOne(record *entry.Record, step int, recurs bool) (Aged, bool) {
	closedByAge := record.Status == entry.WontFix && record.Age.Step > 0
	verified := slices.ContainsFunc(record.Claims, func(c entry.Claim) bool { return c.Validation == entry.Verified })
	if verified || record.Priority == entry.Critical {
		step = 0
	}
	age := entry.Age{Step: step, Priority: record.Priority, Raised: record.Age.Raised}
	if record.Age.Step > 0 {
		age.Priority = cmp.Or(record.Age.Priority, record.Priority)
	}
	// Recurrence alone never makes an entry critical.
	raise := step == 0 && recurs && !age.Raised && age.Priority.Rank() < entry.High.Rank()
	if (record.Status != entry.Pending && !closedByAge) || (step == record.Age.Step && !raise) {
		return Aged{}, false
	}
	if raise {
		age.Priority = entry.Priorities[age.Priority.Rank()+1]
		age.Raised = true
	}
	fade := []Fade{Reopened, Demoted, Stale, Closed}[step]
	priority := age.Priority
	status := entry.Pending
	switch fade {
	case Demoted:
		priority = entry.Priorities[max(priority.Rank()-1, 0)]
	case Stale:
		priority = entry.Low
	case Closed:
		priority = entry.Low
		status = entry.WontFix
	}
	if record.Age.Step == 0 && raise {
		fade = Raised
	}
	return Aged{record, fade, entry.Amendment{Priority: &priority, Status: &status, Age: &age}}, true
}
