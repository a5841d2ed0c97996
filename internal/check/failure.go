package check

import (
	"hone/internal/advice"
	"hone/internal/entry"
	"hone/internal/pattern"
)

// Failure returns the lesson about a failure that has just happened, whichever command met it before.
func (k Checker) Failure(failed entry.Entry) (a Advice, found bool, err error) {
	id, err := k.index.PatternLike(pattern.TraitsOf(&entry.Record{Entry: failed}))
	if id == "" {
		return a, false, err
	}
	c := candidate{decisions: k.docket.on(id), pattern: id, score: 1}
	for _, cue := range advice.Cues(&failed) {
		c.Command = cue.Command
	}
	return k.advise(c, failed.Project)
}
