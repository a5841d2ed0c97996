package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"hone/internal/app/hook"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/text/strutil"
)

const dayAndTime = "2006-01-02 at 15:04"

func (e *checkRun) hooks() (findings []Finding, err error) {
	const (
		recentDays = 7
		// A turn seldom lasts longer, and its end starts a flush.
		longWait = time.Hour
	)
	w := e.w
	queue := hook.Spool(w)
	for _, finding := range hookFaults(w.Dir, w.Now.AddDate(0, 0, -recentDays)) {
		findings = append(findings, finding.fixedBy(func() error { return hook.ClearFaults(w.Dir) }))
	}
	if damaged, _ := queue.Damaged().Waiting(); len(damaged) > 0 {
		findings = append(findings, found(Warning,
			"look at them, then delete that folder; `hone ingest --host HOST` reads the same steps from transcripts",
			"%s from the spool could not be read: %s", strutil.Plural(len(damaged), "item"), queue.Damaged()))
	}
	waiting, err := queue.Waiting()
	if len(waiting) > 0 {
		backlog := found(OK, "", "the backlog in the spool is %s", strutil.Plural(len(waiting), "item"))
		if age := queue.Age(waiting[0]); age > longWait {
			backlog = found(Warning, "hone cycle, or hone doctor --fix", "%s, and the oldest has waited %s",
				backlog.Detail, age.Round(time.Minute)).
				fixedBy(func() error {
					return review.Update(w, func(tx *review.Tx) error { return hook.Drain(tx, &capture.Intake{}) })
				})
		}
		findings = append(findings, backlog)
	}
	if last := hook.LastRun(w); !last.IsZero() {
		lastRun := found(OK, "", "the last hook ran on %s", last.In(w.Now.Location()).Format(dayAndTime))
		if last.Before(w.Now.AddDate(0, 0, -quietDays)) {
			lastRun.Status = Warning
			lastRun.Remedy = "if the agent has been in use since, run `hone install HOST` again"
		}
		findings = append(findings, lastRun)
	}
	return append(findings, tallyFindings(hook.RecentTally(w))...), err
}

// tallyFindings explain why what hooks saw is not among the entries.
func tallyFindings(tally hook.Tally) (findings []Finding) {
	report := func(format string, args ...any) {
		findings = append(findings, found(OK, "", "in the last %d days, %s", hook.TallyDays, fmt.Sprintf(format, args...)))
	}
	for _, reason := range slices.Sorted(maps.Keys(tally.LeftOut)) {
		report("hooks left out %s: %d", reason, tally.LeftOut[reason])
	}
	if tally.PlainTurns > 0 {
		report("%s made no entry, as the wording showed no correction, request or new fact; `hone reflect` reads every turn",
			strutil.Plural(tally.PlainTurns, "typed turn"))
	}
	if tally.HarmlessFailures > 0 {
		report("%s made no entry, being no real failure, like a search with no match or an edit that missed",
			strutil.Plural(tally.HarmlessFailures, "failed call"))
	}
	if tally.CaughtUp > 0 {
		report("transcripts gave %s that hooks had missed", strutil.Plural(tally.CaughtUp, "step"))
	}
	return findings
}

// hookFaults gives the latest few causes, each once.
func hookFaults(dir string, since time.Time) (findings []Finding) {
	const most = 5
	faults := slices.DeleteFunc(hook.Faults(dir), func(f hook.Fault) bool { return f.At.Before(since) })
	for len(faults) > 0 && len(findings) < most {
		last := faults[len(faults)-1]
		before := len(faults)
		faults = slices.DeleteFunc(faults, func(f hook.Fault) bool { return f.Error == last.Error })
		finding := found(Warning, cmp.Or(last.Next, "mend that")+"; `hone doctor --fix` then clears this report",
			"%s of %s failed, last on %s (%s): %s", strutil.Plural(before-len(faults), "hook"), last.Host,
			last.At.Format(dayAndTime), cmp.Or(last.Event, "unknown event"), last.Error)
		finding.Check = "hooks"
		findings = append(findings, finding)
	}
	return findings
}
