package cycle

import (
	"slices"

	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/pattern"
	"hone/internal/review"
	"hone/internal/survey"
)

// outlook is what the cycle needs to know of a pattern without reading its entries.
type outlook struct {
	Pattern  string
	Text     string
	Worth    pattern.Worth
	Critical bool
	review.Pass
	Spot *blindness
}

const (
	recurring survey.Tags = 1 << iota
	// candidate is a pattern that the cycle proposes, or says why it does not.
	candidate
	ready
	fading
	blind
)

func outlooks() survey.Topic[outlook] {
	return survey.Topic[outlook]{Name: "outlook", Examine: examine}
}

func examine(e *survey.Examiner, p pattern.Pattern) (o outlook, tags survey.Tags) {
	o.Pattern, o.Worth = p.ID, p.Worth()
	o.Critical = slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Priority == entry.Critical && r.Status.Open() })
	// A pattern that was closed long ago needs no word in each night's report.
	alive := slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Status.Open() || !r.FreshAt().Before(e.Threshold.FreshSince) })
	if o.Critical || alive && p.Count() >= min(e.Config.Occurrences, 2) {
		o.Text, o.Pass, tags = change.Summary(p.Latest().Text), e.Consider(p, false), candidate
		if o.Hold == "" {
			tags |= ready
		}
	}
	if p.Count() > 1 {
		tags |= recurring
	}
	if len(p.Age(ageing(e.Config), e.Now)) > 0 {
		tags |= fading
	}
	if o.Spot = blindnessOf(e, p); o.Spot != nil {
		tags |= blind
	}
	return o, tags
}

// ranked returns the outlooks that have a tag, highest score first.
func ranked(d *review.Desk, tag survey.Tags) ([]outlook, error) {
	all, err := outlooks().Answers(d, tag)
	slices.SortStableFunc(all, func(a, b outlook) int { return b.Worth.At(d.W.Now) - a.Worth.At(d.W.Now) })
	return all, err
}
