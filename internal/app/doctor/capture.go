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
	local, err := w.Local()
	for _, seen := range []struct {
		what, remedy string
		at           time.Time
	}{
		{"capture", "have the agent call `hone log`, or feed `hone ingest`", last},
		{"cycle", "run `hone cycle` daily, from cron", local.LastCycle[w.Config.Ledger]},
	} {
		switch {
		case seen.at.IsZero():
			findings = append(findings, found(OK, "", "no %s yet", seen.what))
		case seen.at.Before(w.Now.AddDate(0, 0, -quietDays)):
			findings = append(findings,
				found(Warning, seen.remedy, "the last %s was on %s", seen.what, seen.at.Format(time.DateOnly)))
		default:
			findings = append(findings, found(OK, "", "the last %s was on %s", seen.what, seen.at.Format(time.DateOnly)))
		}
	}
	return findings, err
}
