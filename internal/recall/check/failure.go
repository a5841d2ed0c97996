package check

import (
	"hone/internal/model/cmdmatch"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
)

// Failure returns the lesson about a failure that has just happened, whichever command met it before.
func (k Checker) Failure(failed entry.Entry) (a Advice, found bool, err error) {
	id, err := k.index.PatternLike(pattern.TraitsOf(&entry.Record{Entry: failed}))
	if id == "" {
		return a, false, err
	}
	c := candidate{decisions: k.decided.on(id), pattern: id, score: 1}
	for _, cue := range cmdmatch.Cues(&failed) {
		c.Command = cue.Command
	}
	return k.advise(c, failed.Project)
}
