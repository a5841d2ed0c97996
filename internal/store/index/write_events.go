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

// preparedEvent is an event, with what its rows need worked out.
type preparedEvent struct {
	event.Event
	subject  string
	packed   []byte
	activity *session.Activity
	uses     string
}

type segment struct {
	arrivals []preparedEvent
	damage   []ledger.Damage
}

func prepareEvent(e event.Event) preparedEvent {
	a := preparedEvent{Event: e, subject: e.Subject, packed: packed.Encode(e)}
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

// readAndIndex reads the ledger on one core while it writes on another.
func (u *update) readAndIndex(read func(ledger.Reader) error) error {
	segments := make(chan segment, 4)
	var failure atomic.Pointer[error]
	wait := future.Start(func() error {
		defer close(segments)
		return read(func(events []event.Event, damage []ledger.Damage) error {
			if stop := failure.Load(); stop != nil {
				return *stop
			}
			next := segment{make([]preparedEvent, len(events)), damage}
			for i, e := range events {
				next.arrivals[i] = prepareEvent(e)
			}
			segments <- next
			return nil
		})
	})
	taken := 0
	for next := range segments {
		// Enlarge SQLite's page cache only for a large update: allocating it would slow a small one.
		taken++
		if taken == 4 {
			u.exec(`PRAGMA cache_size = -16000`)
			u.ifBuilding(`PRAGMA cache_size = -64000`)
		}
		for _, d := range next.damage {
			u.exec(`INSERT OR REPLACE INTO damage VALUES (?, ?, ?)`, d.Path, d.Line, d.Reason)
		}
		for _, a := range next.arrivals {
			u.indexEvent(a)
		}
		if u.err != nil {
			failure.Store(new(u.err))
		}
	}
	return wait()
}

// store saves an event, and reports false if it is a repeat. Of events that share an id, the first in ledger order is kept.
func (u *update) store(a preparedEvent) bool {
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
	if earlier := prepareEvent(known[0]).activity; earlier != nil {
		u.dropActivity(a.ID, *earlier)
	}
	if known[0].IsDecision() {
		u.proposals[known[0].Subject] = true
	}
	return true
}

func (u *update) indexEvent(a preparedEvent) {
	u.progress.Counter = max(u.progress.Counter, a.Counter)
	if !u.store(a) {
		return
	}
	switch {
	case a.Type.Family() == event.Entries:
		here := ledgerPosition{a.Counter, a.At.UnixMicro(), a.subject}
		if first, known := u.entries[a.subject]; !known || here.compare(first) < 0 {
			u.entries[a.subject] = here
		}
	case a.IsDecision():
		u.progress.Decisions++
		u.proposals[a.subject] = true
	case a.activity != nil:
		u.noteActivity(a.ID, a.Type, *a.activity, a.uses)
	}
}
