package check

import (
	"cmp"
	"slices"

	"hone/internal/model/cmdmatch"
	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/store/index"
	"hone/internal/text/sanitize"
)

// sampled is how many of a pattern's entries are read to word its advice.
const sampled = 24

// reading is what a pattern's entries say about one command.
type reading struct {
	Disproved, OddFix, OddFailure bool
	// Latest is the id of the newest entry, and FixFrom of the one that Fix came from.
	Latest, Failure, Fix, FixFrom string
	// Obstacle is the call that the advice steers round, if any.
	Obstacle lesson.Obstacle
}

// read is the slow part of a check, so its answer is kept until the pattern changes.
func (c candidate) read(x *index.Index) (reading, error) {
	revision, err := x.RevisionOf([]string{c.pattern})
	if err != nil {
		return reading{}, err
	}
	key := index.NewKey("advice "+c.pattern+" "+c.Command, revision, c.DeclinedAt, len(c.Declined))
	return index.Cached(x, key, func() (r reading, err error) {
		records, err := x.Sample(c.pattern, c.Command, sampled)
		if r.Disproved = slices.ContainsFunc(records, disproved); err != nil || r.Disproved {
			return r, err
		}
		if records = about(c.Command, slices.DeleteFunc(records, (*entry.Record).Dismissed)); len(records) > 0 {
			r.Latest = records[len(records)-1].ID
			r.Failure = failureOf(records)
		}
		if wordings := c.undeclined(records); len(wordings) > 0 {
			r.Fix = wordings[0].Text
			r.FixFrom = wordings[0].Entry.ID
		}
		r.Obstacle = lesson.ObstacleOf(pattern.Pattern{Entries: records}.Plain())
		r.OddFix = len(sanitize.Flags(r.Fix)) > 0
		r.OddFailure = len(sanitize.Flags(r.Failure)) > 0
		return r, nil
	})
}

// about keeps the entries that concern a command, unless only the pattern's other entries say what to do.
func about(command string, records []*entry.Record) []*entry.Record {
	own := slices.DeleteFunc(slices.Clone(records), func(r *entry.Record) bool {
		return !slices.ContainsFunc(cmdmatch.Cues(&r.Entry), func(cue cmdmatch.Cue) bool { return cue.Command == command })
	})
	if slices.ContainsFunc(own, func(r *entry.Record) bool { return cmdmatch.Remedy(&r.Entry) != "" }) {
		return own
	}
	return records
}

func disproved(record *entry.Record) bool { return record.Disproof() != "" }

func failureOf(records []*entry.Record) string {
	for _, record := range slices.Backward(records) {
		if record.Kind == entry.Error && record.Output != "" {
			return cmdmatch.Brief(cmp.Or(pattern.Diagnose(&record.Entry).Headline, record.Text))
		} else if record.Kind == entry.Error {
			return cmdmatch.Brief(record.Text)
		}
	}
	return ""
}
