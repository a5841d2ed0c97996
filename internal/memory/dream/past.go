package dream

import (
	"slices"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/store/gitrepo"
)

// PastDream is an earlier dream, and what became of it.
type PastDream struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Status is open, rejected or withdrawn; or, once it is committed, that of the change.
	Status  string            `json:"status"`
	Commit  gitrepo.Hash      `json:"commit"`
	Items   []review.ItemView `json:"items"`
	Dropped []string          `json:"dropped"`
}

// Past returns the dreams of so many days, or with 0 all, oldest first. One that was updated appears once, as it last was.
func Past(view *review.View, days int) []PastDream {
	dreams := []PastDream{}
	dropped := map[string][]string{}
	for _, record := range view.Records.Where(func(r *change.Record) bool { return r.Kind == change.Dream }) {
		dreams = slices.DeleteFunc(dreams, func(earlier PastDream) bool {
			return earlier.ID == record.Revises && earlier.Status == "withdrawn"
		})
		past := PastDream{
			ID:      record.ID,
			At:      record.Opened.At,
			Status:  "open",
			Items:   view.ViewItems(record),
			Dropped: append([]string{}, dropped[record.Revises]...),
		}
		for _, item := range view.DroppedBy(record) {
			past.Dropped = append(past.Dropped, item.Text)
		}
		dropped[record.ID] = past.Dropped
		switch s, committed := view.ChangeState(record.ID); {
		case committed:
			past.Status = string(s.Status)
			past.Commit = s.Commit
		case record.Rejected != nil:
			past.Status = "rejected"
		case record.Withdrawn != nil:
			past.Status = "withdrawn"
		}
		dreams = append(dreams, past)
	}
	return slices.DeleteFunc(dreams, func(past PastDream) bool {
		return days > 0 && view.W.Now.Sub(past.At).Hours()/24 > float64(days)
	})
}
