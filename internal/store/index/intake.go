package index

import (
	"slices"
	"strings"
	"sync/atomic"

	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
	"hone/internal/store/future"
	"hone/internal/store/index/packed"
	"hone/internal/store/ledger"
)

// arrival is an event, with what its rows need worked out.
type arrival struct {
	event.Event
	subject  string
	packed   []byte
	activity *session.Activity
	uses     string
}

type segment struct {
	arrivals []arrival
	damage   []ledger.Damage
}

func arrivalOf(e event.Event) arrival {
	a := arrival{Event: e, subject: e.Subject, packed: packed.Encode(e)}
	if e.Type == event.EntryAdded {
		a.subject = e.ID
	}
	if slices.Contains([]event.Type{event.Run, event.Turn, event.Reset}, e.Type) {
		if activity, err := event.Payload[session.Activity](e); err == nil {
			a.activity = &activity
			a.uses = strings.Join(pattern.Uses(activity.Command, activity.Tool), "\n")
		}
	}
	return a
}

// takeAll reads the ledger on one core while it writes on another.
func (u *update) takeAll(read func(ledger.Reader) error) error {
	segments := make(chan segment, 4)
	var failure atomic.Pointer[error]
	wait := future.Start(func() error {
		defer close(segments)
		return read(func(events []event.Event, damage []ledger.Damage) error {
			if stop := failure.Load(); stop != nil {
				return *stop
			}
			next := segment{make([]arrival, len(events)), damage}
			for i, e := range events {
				next.arrivals[i] = arrivalOf(e)
			}
			segments <- next
			return nil
		})
	})
	taken := 0
	for next := range segments {
		// A small cache is quicker for a small change, since fresh memory is slow to touch.
		taken++
		if taken == 4 {
			u.exec(`PRAGMA cache_size = -16000`)
			u.ifBuilding(`PRAGMA cache_size = -64000`)
		}
		for _, d := range next.damage {
			u.exec(`INSERT OR REPLACE INTO damage VALUES (?, ?, ?)`, d.Path, d.Line, d.Reason)
		}
		for _, a := range next.arrivals {
			u.take(a)
		}
		if u.err != nil {
			failure.Store(new(u.err))
		}
	}
	return wait()
}

// store reports whether an event is new, or comes before one with the same id and so has taken its place.
func (u *update) store(a arrival) bool {
	row := []any{a.ID, a.Counter, string(a.Type.Family()), a.subject, a.packed}
	if u.seen != nil {
		if _, repeated := u.seen[a.ID]; !repeated {
			u.seen[a.ID] = struct{}{}
			u.insert("events", row...)
			return true
		}
		u.seen = nil
		u.ifBuilding(eventsByID)
	}
	if u.exec(`INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?)`, row...) {
		return true
	}
	known := rowsOf(u, scanEvent, eventColumn+` WHERE id = ?`, a.ID)
	if len(known) == 0 || event.Compare(known[0], a.Event) <= 0 {
		return false
	}
	u.exec(`INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?)`, row...)
	if earlier := arrivalOf(known[0]).activity; earlier != nil {
		u.dropActivity(a.ID, *earlier)
	}
	if known[0].IsDecision() {
		u.proposals[known[0].Subject] = true
	}
	return true
}

func (u *update) take(a arrival) {
	u.reached.Counter = max(u.reached.Counter, a.Counter)
	if !u.store(a) {
		return
	}
	switch {
	case a.Type.Family() == event.Entries:
		here := place{a.Counter, a.At.UnixMicro(), a.subject}
		if first, known := u.entries[a.subject]; !known || here.compare(first) < 0 {
			u.entries[a.subject] = here
		}
	case a.IsDecision():
		u.reached.Decisions++
		u.proposals[a.subject] = true
	case a.activity != nil:
		u.noteActivity(a.ID, a.Type, *a.activity, a.uses)
	}
}
