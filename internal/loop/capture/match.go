package capture

import (
	"cmp"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/event"
)

func writtenDate(e *entry.Entry) string {
	if e.Imported.Undated {
		return ""
	}
	return e.At.UTC().Format(time.RFC3339)
}

// contentID is the same wherever the entry's file lies, so two machines that import it count it once.
func contentID(e *entry.Entry) string {
	return event.SourceID("import", writtenDate(e), e.Imported.Raw)
}

const identityLevels = 4

// identities are the ways to recognise an entry whose text has changed, surest first.
// Old ids repeat, so an id alone is trusted only within one file, and last.
func identities(e *entry.Entry) [identityLevels]string {
	alias := strings.Join(e.Aliases, " ")
	file := e.Imported.File
	keys := [identityLevels]string{event.SourceID(alias, writtenDate(e), e.Title, e.Text)}
	if alias != "" || e.Title != "" {
		keys[1] = event.SourceID(file, alias, e.Title, writtenDate(e))
	}
	if alias != "" {
		keys[2], keys[3] = event.SourceID(file, alias, e.Text), event.SourceID(file, alias, writtenDate(e))
	}
	return keys
}

// addImported matches each entry of the source with at most one that is known, and adds what is new or changed.
func (b *batch) addImported(entries []*entry.Entry, known []*entry.Record, result *Imported) error {
	entries, known, err := b.addKeyed(entries, known, result)
	if err != nil {
		return err
	}
	byContent := map[string]*entry.Record{}
	matched := map[*entry.Record]bool{}
	for _, record := range known {
		byContent[contentID(&record.Entry)] = record
	}
	seen := map[string]bool{}
	var unmatched []*entry.Entry
	for _, e := range entries {
		id := contentID(e)
		switch {
		case seen[id]:
			result.PassBoilerplate(placeOf(e), "an exact copy of an earlier entry")
		case byContent[id] != nil:
			matched[byContent[id]] = true
			result.Known++
		default:
			unmatched = append(unmatched, e)
		}
		seen[id] = true
	}
	entries, err = b.reviseImported(unmatched, known, matched, result)
	if err != nil {
		return err
	}
	for _, e := range entries {
		// With no record, it may still have been purged, or be an earlier wording of one that has since changed.
		if err := b.addUnlessKnown(contentID(e), e, importMarks(e), result); err != nil {
			return err
		}
	}
	return nil
}

// addUnlessKnown adds an entry under an id, unless the ledger has one of its marks.
func (b *batch) addUnlessKnown(id string, e *entry.Entry, marks []string, result *Imported) error {
	known, err := knowsAny(b.w, marks...)
	if known || err != nil {
		result.Known++
		return err
	}
	result.Added++
	return b.addEntry(id, e)
}

// reviseImported records the entries that changed in their source, and returns the rest.
func (b *batch) reviseImported(entries []*entry.Entry, known []*entry.Record, matched map[*entry.Record]bool, result *Imported) ([]*entry.Entry, error) {
	for level := range identityLevels {
		candidates := map[string]*entry.Record{}
		for _, record := range known {
			if key := identities(&record.Entry)[level]; key != "" && !matched[record] {
				candidates[key] = record
			}
		}
		var unmatched []*entry.Entry
		for _, e := range entries {
			record := candidates[identities(e)[level]]
			if record == nil || matched[record] {
				unmatched = append(unmatched, e)
				continue
			}
			matched[record] = true
			if err := b.revise(record, e, result); err != nil {
				return nil, err
			}
		}
		entries = unmatched
	}
	return entries, nil
}

func (b *batch) revise(record *entry.Record, e *entry.Entry, result *Imported) error {
	// A second copy of the folder that still has an earlier wording must not undo a later one.
	id := event.SourceID("revision", record.Event, contentID(e))
	known, err := b.w.Index.Knows(id)
	if isOldCopy := (known || contentID(e) == record.Event) && e.Imported.File != record.Imported.File; isOldCopy || record.Forgotten {
		result.Known++
		return err
	}
	if known {
		id = ""
	}
	b.addRevision(record, e, id)
	result.Updated++
	return err
}

// addRevision puts e in the place of a record. With no id, the event gets a random one.
func (b *batch) addRevision(record *entry.Record, e *entry.Entry, id string) {
	e.ID = record.ID
	e.Project = cmp.Or(record.Project, e.Project)
	if e.Imported.Undated {
		e.At = record.At
	}
	revision := event.New(event.EntryRevised, record.Event, entry.FromImport, e)
	revision.ID = cmp.Or(id, revision.ID)
	b.events = append(b.events, revision)
}
