package index

import (
	"time"

	"hone/internal/model/event"
)

// Steps returns the runs, turns and resets of one stream between two times, in the order they happened.
// Their payload is a session.Activity.
func (x *Index) Steps(stream string, from, until time.Time) ([]event.Event, error) {
	return ask(x, scanEvent, `SELECT CAST(packed AS TEXT) FROM activity JOIN events ON id = event
		WHERE stream = ? AND at BETWEEN ? AND ? AND family = ?
		ORDER BY at, counter`, stream, from.UnixMicro(), until.UnixMicro(), string(event.Sessions))
}

// TimesAlike returns when the turns or resets that share a likeness happened.
func (x *Index) TimesAlike(likeness string) ([]time.Time, error) {
	stored, err := ask(x, scanValue[int64], `SELECT at FROM events JOIN activity ON event = id WHERE family = ? AND subject = ?`,
		string(event.Sessions), likeness)
	times := make([]time.Time, len(stored))
	for i, at := range stored {
		times[i] = time.UnixMicro(at)
	}
	return times, err
}
