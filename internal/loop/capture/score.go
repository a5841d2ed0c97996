package capture

import (
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/model/score"
	"hone/internal/store/workspace"
)

// Rate dates a score and commits it to the ledger.
func Rate(w *workspace.Workspace, rated *score.Score) error {
	rated.At = w.Now
	if err := w.Clean(rated); err != nil {
		return err
	}
	return w.Write(func() error {
		_, err := w.Append("Score a conversation", event.New(event.Scored, "", entry.FromAgent, rated))
		return err
	})
}

// Trend sums up the scores of the last so many days.
func Trend(w *workspace.Workspace, days int) (score.Trend, error) {
	events, err := w.Index.Events(event.Scores)
	return score.Over(fold.Scores(events), w.Now, days), err
}
