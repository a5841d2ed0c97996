package review

import (
	"maps"
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/model/session"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
)

// ReadSessions returns the keys of the sessions whose typed turns a model has read in a brief.
// A brief lists the rules in force, so for these sessions it is known whether the user had to repeat one.
func ReadSessions(w *workspace.Workspace) (map[string]bool, error) {
	events, err := w.Index.Events(event.Briefs)
	read := map[string]bool{}
	for _, e := range events {
		reading, _ := event.Payload[payload.Reading](e) // doctor reports a damaged event.
		for _, key := range reading.Sessions {
			read[key] = true
		}
	}
	return read, err
}

// RecordReading notes that a model has read some sessions. Only those that began under a rule in force matter.
func (tx *Tx) RecordReading(sessions []session.Session) error {
	known, err := ReadSessions(tx.W)
	if err != nil {
		return err
	}
	rules := slices.DeleteFunc(tx.Active(), func(s history.ChangeState) bool { return !s.Measured() })
	fresh := map[string]bool{}
	for _, read := range sessions {
		underRule := slices.ContainsFunc(rules, func(s history.ChangeState) bool { return !s.Applied.Committed.After(read.Start) })
		if underRule && !known[read.Key] {
			fresh[read.Key] = true
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	reading := payload.Reading{Sessions: slices.Sorted(maps.Keys(fresh))}
	return tx.Record("Note what a model has read", event.New(event.BriefRead, "", entry.FromAgent, reading))
}

// RecordRepeat adds entries to a rule's evidence, so that verification counts them against it.
// The events add those of the entries that the ledger lacks.
func (tx *Tx) RecordRepeat(rule *change.Record, entryIDs []string, newEntries []event.Event) error {
	entryIDs = slices.DeleteFunc(slices.Clone(entryIDs), func(id string) bool { return slices.Contains(rule.Evidence, id) })
	if len(entryIDs) == 0 {
		return nil
	}
	repeated := Observation(event.ChangeRepeated, rule.ID, change.Repeat{Entries: entryIDs})
	return tx.Record("Note a repeat of "+rule.ID, append(newEntries, repeated)...)
}
