package check

import (
	"hone/internal/advice"
	"hone/internal/entry"
	"hone/internal/pattern"
	"hone/internal/review"
)

// Failure returns the lesson about a failure that has just happened, whichever command met it before.
func Failure(d *review.Desk, failed entry.Entry) (a Advice, found bool, err error) {
	id, err := d.W.Index.PatternLike(pattern.TraitsOf(&entry.Record{Entry: failed}))
	if id == "" {
		return a, false, err
	}
	decided, err := decisionsByPattern(d)
	if err != nil {
		return a, false, err
	}
	c := candidate{decisions: decided[id], pattern: id, score: 1}
	for _, cue := range advice.Cues(&failed) {
		c.Command = cue.Command
	}
	return c.advise(d, failed.Project)
}
