package doctor

import (
	"hone/internal/loop/guards"
	"hone/internal/text/strutil"
)

func (e *checkRun) guards() (findings []Finding, err error) {
	rows, err := guards.List(e.w)
	active := 0
	for _, row := range rows {
		switch row.State {
		case guards.Active:
			active++
		case guards.Damaged:
			findings = append(findings, found(Problem, "mend it, or restore it: git checkout HEAD -- "+row.Path,
				"%s cannot be used, so the calls that it guards go ahead: %s", row.Path, row.Reason))
		case guards.Reworded:
			findings = append(findings, found(Warning, "if it still fits: hone guard "+row.ID+"; if not: hone revert "+row.ID,
				"guard %s now stops a call only once, because %s", row.ID, row.Reason))
		case guards.Absent:
			findings = append(findings, found(OK, "", "guard %s is not used here, because %s", row.ID, row.Reason))
		case guards.Lapsed:
			findings = append(findings, found(Warning, "if the rule is gone on every branch and machine, clear it away: hone revert "+row.ID,
				"guard %s has lapsed and stops nothing, because %s", row.ID, row.Reason))
		}
	}
	if active > 0 {
		findings = append(findings, found(OK, "", "%s in force", strutil.Plural(active, "guard")))
	}
	return findings, err
}
