package doctor

import (
	"hone/internal/app/nightly"
	"hone/internal/store/workspace"
)

// missedNights is how long a first cycle, or a nightly one, may stay away before that is worth a warning.
const missedNights = 2

// lastCycle warns when no cycle runs, since no rule is then verified or reverted.
func (e *checkRun) lastCycle() (Finding, error) {
	local, err := e.w.Local()
	if err != nil {
		return Finding{}, err
	}
	last := local.LastCycle[e.w.Config.Ledger]
	since := last
	if last.IsZero() {
		if since, err = e.w.Index.FirstRecorded(); err != nil {
			return Finding{}, err
		}
	}
	days := quietDays
	if last.IsZero() {
		days = missedNights
	}
	remedy := "run `hone cycle`; `hone install HOST --nightly cron`, or `--nightly session`, has it run each day"
	if installs := workspace.ReadInstalls(); installs.Nightly != "" {
		days = missedNights
		remedy = "run `hone cycle --all`; if a session has begun since, look in " + nightly.LogFile()
		if since.IsZero() && e.w.IsPersonalDir() {
			since = installs.NightlySince
		}
	}
	finding := lastSeen("cycle", last)
	if since.IsZero() || !since.Before(e.w.Now.AddDate(0, 0, -days)) {
		return finding, nil
	}
	if last.IsZero() {
		finding.Detail = "no cycle has run, so no rule has been verified"
	}
	return found(Warning, remedy, "%s", finding.Detail), nil
}
