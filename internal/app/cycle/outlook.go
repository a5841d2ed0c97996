package cycle

import (
	"slices"

	"hone/internal/loop/patterncache"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
)

// outlook is what the cycle needs to know of a pattern without reading its entries.
type outlook struct {
	Pattern  string
	Text     string
	Worth    pattern.Worth
	Critical bool
	review.SkipReason
	Spot *spotShare
}

const (
	recurring patterncache.Tags = 1 << iota
	// candidate is a pattern that the cycle proposes, or says why it does not.
	candidate
	ready
	fading
	blind
)

func outlooks() patterncache.Topic[outlook] {
	return patterncache.Topic[outlook]{Name: "outlook", Examine: examine}
}

func examine(e *patterncache.Examiner, p pattern.Pattern) (o outlook, tags patterncache.Tags) {
	o.Pattern = p.ID
	o.Worth = p.Worth()
	o.Critical = slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Priority == entry.Critical && r.Status.Open() })
	// A pattern that was closed long ago needs no word in each night's report.
	alive := slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Status.Open() || !r.FreshAt().Before(e.Threshold.FreshSince) })
	reported := o.Critical || (alive && p.Count() >= min(e.Config.Occurrences, 2))
	// What is certain is proposed whatever its age, and a standing instruction the first time.
	mayBeCertain := slices.ContainsFunc(p.Entries, review.IsCaptured) && (p.Count() > 1 || p.Latest().Typed())
	if reported || mayBeCertain {
		o.Text = change.Summary(p.Latest().Text)
		o.SkipReason = e.Consider(p, false)
		if o.Hold == "" {
			tags = candidate | ready
		} else if reported || o.Hold == review.Blocked {
			tags = candidate
		}
	}
	if p.Count() > 1 {
		tags |= recurring
	}
	if len(p.Age(ageing(e.Config), e.Now)) > 0 {
		tags |= fading
	}
	if o.Spot = spotShareOf(e, p); o.Spot != nil {
		tags |= blind
	}
	return o, tags
}

// ranked returns the outlooks that have a tag, highest score first.
func ranked(view *review.View, tag patterncache.Tags) ([]outlook, error) {
	all, err := outlooks().Answers(view, tag)
	slices.SortStableFunc(all, func(a, b outlook) int { return b.Worth.At(view.W.Now) - a.Worth.At(view.W.Now) })
	return all, err
}
