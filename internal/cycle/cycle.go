// Package cycle runs hone's maintenance: import, propose, verify, revert and age.
// Every step can be run again to no further effect, so it is safe under cron.
package cycle

import (
	"hone/internal/capture"
	"hone/internal/claim"
	"hone/internal/pattern"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/verify"
	"hone/internal/workspace"
)

// Report is what one cycle did, and what it passed over.
type Report struct {
	Workspace  string                `json:"workspace"`
	DryRun     bool                  `json:"dry_run"`
	Imported   capture.Imported      `json:"imported"`
	Proposed   []review.ProposalView `json:"proposed"`
	Applied    []review.Outcome      `json:"applied"`
	Skipped    []PassedOver          `json:"skipped"`
	Verified   []verify.Action       `json:"verification"`
	Aged       map[pattern.Fade]int  `json:"aged"`
	BlindSpots []BlindSpot           `json:"blind_spots"`
	ClaimsDue  []claim.Due           `json:"claims_due"`
	// Waiting counts the open proposals.
	Waiting  int       `json:"waiting"`
	Failures []Failure `json:"failures"`
}

// PassedOver is a recurring pattern, a proposal or a step that the cycle left, and why.
type PassedOver struct {
	Source string `json:"source"`
	Text   string `json:"text,omitempty"`
	review.Pass
}

// Failure is a step that went wrong. The others still ran.
type Failure struct {
	Step  string `json:"step"`
	Error string `json:"error"`
}

type step struct {
	name string
	run  func(*review.Desk, *Report) error
	// onBranch steps read or change guidance, so they wait while git is in the middle of something.
	onBranch bool
}

func newReport(dir string) *Report {
	return &Report{
		Workspace: dir, Proposed: []review.ProposalView{}, Applied: []review.Outcome{}, Skipped: []PassedOver{},
		Verified: []verify.Action{}, Aged: map[pattern.Fade]int{}, BlindSpots: []BlindSpot{}, ClaimsDue: []claim.Due{}, Failures: []Failure{},
	}
}

// Unopened is the report for a workspace on which no step could run.
func Unopened(dir string, err error) *Report {
	report := newReport(dir)
	report.Failures = []Failure{{"open", problem.Explain(err)}}
	return report
}

// Run runs every step. Each takes the lock for itself, so that capture never waits for a whole cycle.
func Run(w *workspace.Workspace) (*Report, error) {
	report := newReport(w.Dir)
	report.DryRun = w.Rehearsing()
	if err := w.Read(); err != nil {
		return nil, err
	}
	for _, next := range []step{
		{"import", importLearnings, false},
		{"propose", propose, true},
		{"apply", autoApply, true},
		{"verify", verifyChanges, true},
		{"revert", revertDue, true},
		{"age", age, false},
		{"report", survey, false},
	} {
		if err := w.Editor.Settled(); err != nil && next.onBranch {
			report.Skipped = append(report.Skipped, PassedOver{Source: next.name, Pass: review.Pass{Hold: review.Blocked, Reason: problem.Explain(err)}})
			continue
		}
		if err := review.Work(w, func(d *review.Desk) error { return next.run(d, report) }); err != nil {
			report.Failures = append(report.Failures, Failure{next.name, problem.Explain(err)})
		}
	}
	return report, nil
}

func importLearnings(d *review.Desk, report *Report) (err error) {
	report.Imported, err = capture.Import{Source: d.W.Dir, Depth: capture.ShallowSearch}.Run(d.W)
	if err == nil && report.Imported.Unreadable > 0 {
		unread := report.Imported.FirstFailure()
		return problem.Failed("%s: %s", unread.Source, unread.Reason)
	}
	return err
}

func verifyChanges(d *review.Desk, report *Report) error {
	return verifying(d, report, (*verify.Verifier).Run)
}

func revertDue(d *review.Desk, report *Report) error {
	return verifying(d, report, (*verify.Verifier).RevertDue)
}

func verifying(d *review.Desk, report *Report, act func(*verify.Verifier) ([]verify.Action, error)) error {
	verifier, err := verify.New(d)
	if err != nil {
		return err
	}
	actions, err := act(verifier)
	report.Verified = append(report.Verified, actions...)
	return err
}

func survey(d *review.Desk, report *Report) (err error) {
	report.Waiting = len(d.Open())
	if report.BlindSpots, err = blindSpots(d); err != nil {
		return err
	}
	if report.ClaimsDue, err = claim.ListDue(d.W); err != nil {
		return err
	}
	local, err := d.W.Local()
	if err != nil {
		return err
	}
	local.LastCycle[d.W.Config.Ledger] = d.W.Now
	return d.W.SaveLocal(local)
}
