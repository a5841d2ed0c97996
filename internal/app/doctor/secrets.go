package doctor

import (
	"fmt"

	"hone/internal/loop/capture"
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
	return append(findings, inLedger...), err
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
