package doctor

import (
	"fmt"
	"maps"
	"slices"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/model/event"
	"hone/internal/store/turns"
	"hone/internal/text/strutil"
	"hone/internal/text/textfile"
)

const orExcept = "; if it is none, add it to secrets.exceptions"

func (e *checkRun) secrets() ([]Finding, error) {
	findings := e.eachFile(func(name string, content []byte) (findings []Finding) {
		for _, secret := range e.w.Secrets.Find(textfile.Decode(content)) {
			findings = append(findings, found(Problem, "move it out of the file and change it"+orExcept,
				"%s:%d looks like a secret (%s)", name, secret.Line, secret.Kind))
		}
		return findings
	})
	for _, check := range []func() ([]Finding, error){e.purgedEntries, e.secretsInLedger, e.secretsInTurns, e.secretsInSummaries} {
		more, err := check()
		findings = append(findings, more...)
		if err != nil {
			return findings, err
		}
	}
	return findings, nil
}

// secretsInTurns finds what was typed before a pattern was added. A turn that became an entry is reported as that entry.
func (e *checkRun) secretsInTurns() (findings []Finding, err error) {
	stored, err := e.w.Turns.Stored()
	if err != nil {
		return nil, err
	}
	for _, turn := range stored {
		if !capture.RedactAgain(e.w, &turn) {
			continue
		}
		record, err := e.w.Index.EntryAddedBy(capture.EntryOfStep(turn.ID))
		if err != nil {
			return findings, err
		}
		if record == nil {
			id := turns.EvidenceID(turn.ID)
			remedy := "hone forget --purge " + id + orExcept
			findings = append(findings, found(Problem, remedy, "the typed turn %s holds what looks like a secret", id))
		}
	}
	return findings, nil
}

// purgedEntries finds what a fetch brought back after a purge.
func (e *checkRun) purgedEntries() (findings []Finding, err error) {
	records, err := e.w.Index.Entries(true)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		if back, err := capture.WasPurged(e.w, record); err != nil {
			return findings, err
		} else if back {
			remedy := fmt.Sprintf("hone forget --purge %s, then git push --force REMOTE %s", record.ID, e.w.Config.Ledger)
			findings = append(findings, found(Problem, remedy, "%s was purged, but a copy of the old ledger holds it", record.ID))
		}
	}
	return findings, nil
}

// secretsInLedger finds what got in before a pattern was added, in events of any type.
func (e *checkRun) secretsInLedger() (findings []Finding, err error) {
	const remedy = "hone forget --secrets" + orExcept
	events, err := review.EventsWithSecrets(e.w)
	if err != nil {
		return nil, err
	}
	others := map[event.Type]int{}
	for _, holder := range events {
		record, err := e.w.Index.EntryAddedBy(holder.ID)
		if err != nil {
			return findings, err
		}
		switch {
		case record != nil:
			findings = append(findings, found(Problem, "hone forget --purge "+record.ID+orExcept, "%s holds what looks like a secret", record.ID))
		case holder.Type == event.ProposalOpened:
			findings = append(findings, found(Problem, remedy, "the proposal %s holds what looks like a secret", holder.Subject))
		default:
			others[holder.Type]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(others)) {
		findings = append(findings, found(Problem, remedy, "what looks like a secret is in %s of the ledger", strutil.Plural(others[kind], string(kind)+" event")))
	}
	return findings, nil
}

func (e *checkRun) secretsInSummaries() (findings []Finding, err error) {
	for _, name := range journal.SecretsIn(e.w).OnDisk() {
		findings = append(findings, found(Problem, "hone forget --secrets"+orExcept, "what hone wrote in %s holds what looks like a secret", name))
	}
	return findings, nil
}
