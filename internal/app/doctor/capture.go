package doctor

import (
	"time"

	"hone/internal/loop/capture"
	"hone/internal/text/strutil"
)

// quietDays is how long a capture, a cycle or a hook may stay away before that is worth a warning.
const quietDays = 14

func (e *checkRun) capture() (findings []Finding, err error) {
	w := e.w
	importing := capture.Import{Source: w.Dir, Depth: capture.ShallowSearch, CountOnly: true}
	backlog, err := importing.Run(w)
	if err != nil {
		return nil, err
	}
	if waiting := backlog.Added + backlog.Updated; waiting > 0 {
		importing.CountOnly = false
		findings = append(findings, found(Warning, "hone cycle, or hone doctor --fix", "the backlog in .learnings is %s",
			strutil.Plural(waiting, "entry")).
			fixedBy(func() error {
				_, err := importing.Run(w)
				return err
			}))
	}
	if backlog.Unreadable > 0 {
		first := backlog.FirstFailure()
		findings = append(findings, found(Warning, "mend it; `hone import --dry-run` lists all that is skipped",
			"%s cannot be imported: %s", first.Source, first.Reason))
	}
	last, err := w.Index.LastCapture()
	if err != nil {
		return findings, err
	}
	captured := lastSeen("capture", last)
	if !last.IsZero() && last.Before(w.Now.AddDate(0, 0, -quietDays)) {
		captured.Status = Warning
		captured.Remedy = "have the agent call `hone log`, or feed `hone ingest`"
	}
	findings = append(findings, captured)
	cycled, err := e.lastCycle()
	if err != nil {
		return findings, err
	}
	return append(findings, cycled), nil
}

func lastSeen(what string, at time.Time) Finding {
	if at.IsZero() {
		return found(OK, "", "no %s yet", what)
	}
	return found(OK, "", "the last %s was on %s", what, at.Format(time.DateOnly))
}
