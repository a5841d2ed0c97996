package index

import (
	"slices"

	"hone/internal/change"
	"hone/internal/event"
	"hone/internal/fold"
)

// keptBook is the fold of the decisions up to a row of the events.
type keptBook struct {
	Decisions, Row int64
	Book           change.Book
}

const decisionEvents = ` FROM events INDEXED BY events_by_subject WHERE family IN ('proposal', 'change')`

// Book returns every proposal with the decisions made about it. The records are the caller's own.
func (x *Index) Book() (change.Book, error) {
	const key = "book"
	kept, found := Unpack[keptBook](x, key)
	if found && kept.Decisions == x.progress.Decisions {
		return kept.Book, nil
	}
	rows, err := ask(x, scanValue[int64], `SELECT coalesce(max(rowid), 0)`+decisionEvents)
	if err != nil {
		return nil, err
	}
	if found {
		found, err = x.refold(&kept)
	}
	if !found && err == nil {
		var events []event.Event
		events, err = x.Events(event.Proposals, event.Changes)
		kept.Book = fold.Changes(events)
	}
	if err != nil {
		return nil, err
	}
	Pack(x, key, keptBook{x.progress.Decisions, rows[0], kept.Book})
	return kept.Book, nil
}

// refold folds only the proposals that new events are about, and reports whether that was enough.
// It is not for a dream, whose items have events of their own, or for a proposal that arrives out of order.
func (x *Index) refold(kept *keptBook) (bool, error) {
	subjects, err := ask(x, scanValue[string], `SELECT DISTINCT subject`+decisionEvents+` AND rowid > ?`, kept.Row)
	if err != nil {
		return false, err
	}
	events, err := ask(x, scanEvent, `SELECT line`+decisionEvents+` AND subject IN (SELECT value FROM json_each(?))`, string(encode(subjects)))
	records := fold.Changes(events)
	if err != nil || len(records) != len(subjects) {
		return false, err
	}
	for _, record := range records {
		switch at := slices.IndexFunc(kept.Book, func(r *change.Record) bool { return r.ID == record.ID }); {
		case len(record.Items) > 0:
			return false, nil
		case at >= 0 && kept.Book[at].Opened.Counter == record.Opened.Counter && kept.Book[at].Opened.At.Equal(record.Opened.At):
			kept.Book[at] = record
		case at < 0 && (len(kept.Book) == 0 || kept.Book[len(kept.Book)-1].Opened.Counter < record.Opened.Counter):
			kept.Book = append(kept.Book, record)
		default:
			return false, nil
		}
	}
	return true, nil
}
