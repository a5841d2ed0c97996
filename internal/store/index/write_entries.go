package index

import (
	"bytes"
	"cmp"
	"database/sql"
	"maps"
	"math"
	"slices"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
	"hone/internal/store/future"
	"hone/internal/store/index/packed"
)

// ledgerPosition is where an entry comes in ledger order.
type ledgerPosition struct {
	counter, recorded int64
	event             string
}

func (p ledgerPosition) compare(other ledgerPosition) int {
	return cmp.Or(cmp.Compare(p.counter, other.counter), cmp.Compare(p.recorded, other.recorded), cmp.Compare(p.event, other.event))
}

// row is what the index has of an entry, apart from its record.
type row struct {
	ledgerPosition
	pattern      string
	traits, cues []byte // nil for a forgotten entry
	tally        Tally
	activity     session.Activity
}

const rowColumns = `SELECT counter, recorded, event, pattern, traits, cues,
	kind, status, priority, NOT forgotten, session, at, project FROM entries`

func scanRow(rows *sql.Rows) (r row, err error) {
	err = rows.Scan(&r.counter, &r.recorded, &r.event, &r.pattern, &r.traits, &r.cues,
		&r.tally.Kind, &r.tally.Status, &r.tally.Priority, &r.tally.Count,
		&r.activity.Session, micros{&r.activity.At}, &r.activity.Project)
	return r, err
}

// folded is an entry, with what its rows need worked out.
type folded struct {
	row
	record   *entry.Record
	encoded  []byte
	grouping pattern.Traits
	cueRows  []cueRow
	// amended means that it has events beside the one that added it.
	amended bool
}

func foldEvents(events []event.Event) (all []folded) {
	amended := map[string]bool{}
	for _, e := range events {
		amended[e.Subject] = true
	}
	for _, record := range fold.Entries(events) {
		f := folded{record: record, encoded: packed.Encode(record), amended: amended[record.Event]}
		f.ledgerPosition = ledgerPosition{record.Counter, record.Recorded.UnixMicro(), record.Event}
		f.tally = Tally{Kind: record.Kind, Status: record.Status, Priority: record.Priority}
		// Store the stream's name, not the session's: without a session it is the date in the entry's time zone, which `at` loses.
		f.activity = session.Activity{At: record.At, Session: session.Stream(record.Session, record.At), Project: record.Project}
		if !record.Forgotten {
			f.grouping = pattern.TraitsOf(record)
			f.cueRows = cueRows(record)
			f.tally.Count = 1
			f.traits = encode(f.grouping)
			f.cues = encode(f.cueRows)
		}
		all = append(all, f)
	}
	return all
}

// entryWriter saves entries and groups them into patterns. An entry that comes last in ledger order is grouped at once.
// An earlier one, or an edit that affects grouping, regroups all entries from there, so the order of arrival never matters.
type entryWriter struct {
	*update
	grouper *pattern.Grouper
	last    ledgerPosition
	// regroupFrom is the counter from which to group again, or never.
	regroupFrom int64
	tallies     map[Tally]int
	cues        cueChanges
	// live counts the saved entries that neither are nor were forgotten.
	live int
}

const never = math.MaxInt64

func (u *update) foldEntries() {
	const batchSize = 500
	f := &entryWriter{
		update:      u,
		grouper:     pattern.NewGrouper(nil),
		last:        ledgerPosition{counter: math.MinInt64},
		regroupFrom: never,
		tallies:     map[Tally]int{},
		cues:        newCueChanges(),
	}
	if !u.building && len(u.entries) > 0 {
		f.grouper = pattern.NewGrouper(u.memos)
		for _, last := range rowsOf(u, scanRow, rowColumns+` ORDER BY counter DESC, recorded DESC, event DESC LIMIT 1`) {
			f.last = last.ledgerPosition
		}
	}
	// Two batches are folded ahead of the one that is being saved.
	var waiting []func() []folded
	for batch := range slices.Chunk(slices.SortedFunc(maps.Values(u.entries), ledgerPosition.compare), batchSize) {
		ids := make([]string, len(batch))
		for i, p := range batch {
			ids[i] = p.event
		}
		events := rowsOf(u, scanEvent, eventColumn+` WHERE family = ? AND subject IN (SELECT value FROM json_each(?))`,
			string(event.Entries), string(encode(ids)))
		waiting = append(waiting, future.Start(func() []folded { return foldEvents(events) }))
		if len(waiting) > 2 {
			f.saveAll(waiting[0]())
			waiting = waiting[1:]
		}
	}
	for _, wait := range waiting {
		f.saveAll(wait())
	}
	if f.live != len(u.entries) {
		u.progress.Removals++
	}
	f.saveTallies()
	f.saveCues(f.cues.added)
	u.ifBuilding(entryIndexes)
	f.regroup()
	f.resumStaleCues()
}

func (f *entryWriter) saveAll(entries []folded) {
	for _, next := range entries {
		var old []row
		if !f.building {
			old = rowsOf(f.update, scanRow, rowColumns+` WHERE event = ?`, next.event)
		}
		if len(old) == 0 {
			f.add(&next)
		} else {
			f.amend(old[0], &next)
			f.exec(`DELETE FROM entries WHERE event = ?`, next.event)
		}
		wasForgotten := len(old) > 0 && old[0].tally.Count == 0
		// An amendment that came before its entry looked like what is left of a purged one.
		seemedPurged := len(old) == 0 && next.amended && !f.building
		if !wasForgotten && !seemedPurged && !next.record.Forgotten {
			f.live++
		}
		f.count(next.tally, +1)
		f.patterns[next.pattern] = true
		r := next.record
		f.insert("entries",
			r.Event, r.ID, next.counter, next.recorded, r.At.UnixMicro(),
			string(r.Kind), string(r.Status), string(r.Priority), r.Occurrences(),
			r.Forgotten, r.Imported != nil, len(r.SeeAlso) > 0,
			r.Project, adviceRank(r), next.activity.Session, next.pattern, next.cues, next.traits, next.encoded)
	}
	f.saveMemos()
}

func (f *entryWriter) add(next *folded) {
	f.noteActivity(next.event, event.EntryAdded, next.activity, "")
	switch {
	case next.record.Forgotten:
	case f.regroupFrom != never || next.compare(f.last) < 0:
		f.regroupFrom = min(f.regroupFrom, next.counter)
	default:
		f.last = next.ledgerPosition
		next.pattern = f.grouper.Assign(next.event, next.counter, next.grouping)
		f.cues.add(next.pattern, next.cueRows)
	}
}

func (f *entryWriter) amend(old row, next *folded) {
	f.count(old.tally, -1)
	f.patterns[old.pattern] = true
	if !next.record.Forgotten {
		next.pattern = old.pattern
	}
	if old.ledgerPosition != next.ledgerPosition || !bytes.Equal(old.traits, next.traits) {
		f.regroupFrom = min(f.regroupFrom, old.counter, next.counter)
	}
	if !bytes.Equal(old.cues, next.cues) {
		f.cues.stale[old.pattern] = true
	}
	was := old.activity
	is := next.activity
	if was.Session != is.Session || was.Project != is.Project || was.At.UnixMicro() != is.At.UnixMicro() {
		f.dropActivity(next.event, was)
		f.noteActivity(next.event, event.EntryAdded, is, "")
	}
}

func (f *entryWriter) count(tally Tally, sign int) {
	change := sign * tally.Count
	tally.Count = 0
	f.tallies[tally] += change
}

func (f *entryWriter) saveTallies() {
	for t, change := range f.tallies {
		f.exec(`INSERT INTO tallies VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count`,
			string(t.Kind), string(t.Status), string(t.Priority), change)
	}
}

// adviceRank ranks an entry by how much it says of what to do: 2 for a claim, and 1 for a fix.
func adviceRank(record *entry.Record) (rank int) {
	if len(record.Claims) > 0 {
		rank = 2
	}
	if record.Fix != "" {
		rank++
	}
	return rank
}

// revisePatterns marks the patterns that changed, so that what was found about them is worked out again.
func (u *update) revisePatterns() {
	if len(u.entries)+len(u.streams) > 0 {
		u.progress.Revision++
	}
	delete(u.patterns, "")
	for _, id := range slices.Sorted(maps.Keys(u.patterns)) {
		u.exec(`INSERT OR REPLACE INTO patterns VALUES (?, ?)`, id, u.progress.Revision)
	}
}
