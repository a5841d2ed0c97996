package doctor

import (
	"fmt"

	"hone/internal/loop/capture"
	"hone/internal/store/turns"
	"hone/internal/text/textfile"
)

func (e *checkRun) secrets() ([]Finding, error) {
	findings, err := e.eachFile(func(name string, content []byte) (findings []Finding) {
		for _, secret := range e.w.Secrets.Find(textfile.Decode(content)) {
			findings = append(findings, found(Problem, "move it out of the file and change it; if it is none, add it to secrets.exceptions",
				"%s:%d looks like a secret (%s)", name, secret.Line, secret.Kind))
		}
		return findings
	})
	if err != nil {
		return findings, err
	}
	inLedger, err := e.secretsInEntries()
	findings = append(findings, inLedger...)
	if err != nil {
		return findings, err
	}
	inTurns, err := e.secretsInTurns()
	return append(findings, inTurns...), err
}

// secretsInTurns finds what was typed before a pattern was added. A turn that became an entry is reported as that entry.
func (e *checkRun) secretsInTurns() (findings []Finding, err error) {
	stored, err := e.w.Turns.Stored()
	if err != nil {
		return nil, err
	}
	for _, turn := range stored {
		if holds, _ := capture.RedactAgain(e.w, &turn); !holds {
			continue
		}
		record, err := e.w.Index.EntryAddedBy(capture.EntryOfStep(turn.ID))
		if err != nil {
			return findings, err
		}
		if record == nil {
			id := turns.EvidenceID(turn.ID)
			remedy := "hone forget --purge " + id + "; if it is none, add it to secrets.exceptions"
			findings = append(findings, found(Problem, remedy, "the typed turn %s holds what looks like a secret", id))
		}
	}
	return findings, nil
}

// secretsInEntries finds what got in before a pattern was added, and what a fetch brought back after a purge.
func (e *checkRun) secretsInEntries() (findings []Finding, err error) {
	for _, forgotten := range []bool{false, true} {
		records, err := e.w.Index.Entries(forgotten)
		if err != nil {
			return findings, err
		}
		for _, record := range records {
			purge := "hone forget --purge " + record.ID
			if back, err := capture.WasPurged(e.w, record); err != nil {
				return findings, err
			} else if back {
				remedy := fmt.Sprintf("%s, then git push --force REMOTE %s", purge, e.w.Config.Ledger)
				findings = append(findings, found(Problem, remedy, "%s was purged, but a copy of the old ledger holds it", record.ID))
			} else if holds, _ := capture.RedactAgain(e.w, &record.Entry); holds {
				findings = append(findings, found(Problem, purge+"; if it is none, add it to secrets.exceptions", "%s holds what looks like a secret", record.ID))
			}
		}
	}
	return findings, nil
}
