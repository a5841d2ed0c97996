// Package cycle runs hone's maintenance: import, verify, revert, propose and age.
// Every step can be run again to no further effect, so it is safe under cron.
package cycle

import (
	"slices"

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
	Withdrawn  []PassedOver          `json:"withdrawn"`
	Applied    []review.Outcome      `json:"applied"`
	Skipped    []PassedOver          `json:"skipped"`
	Verified   []verify.Action       `json:"verification"`
	Aged       map[pattern.Fade]int  `json:"aged"`
	BlindSpots []BlindSpot           `json:"blind_spots"`
	ClaimsDue  []claim.Due           `json:"claims_due"`
	Drained    Drained               `json:"captured"`
	Dreamt     Dreamt                `json:"dream"`
	Journal    Journal               `json:"journal"`
	Synced     Synced                `json:"sync"`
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

func (p PassedOver) rank() int {
	return slices.Index([]review.Hold{review.NotReady, review.Declined, review.Covered}, p.Hold)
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
		Workspace: dir, Proposed: []review.ProposalView{}, Applied: []review.Outcome{}, Skipped: []PassedOver{}, Withdrawn: []PassedOver{},
		Verified: []verify.Action{}, Aged: map[pattern.Fade]int{}, BlindSpots: []BlindSpot{}, ClaimsDue: []claim.Due{}, Failures: []Failure{},
	}
}

// Unopened is the report for a workspace on which no step could run.
func Unopened(dir string, err error) *Report {
	report := newReport(dir)
	report.Failures = []Failure{{"open", problem.Explain(err)}}
	return report
}

// Run runs every step, or only those named. Each takes the lock for itself, so that capture never waits for a whole cycle.
func Run(w *workspace.Workspace, only ...string) (*Report, error) {
	report := newReport(w.Dir)
	report.DryRun = w.Rehearsing()
	if err := w.Read(); err != nil {
		return nil, err
	}
	report.Synced.Before = report.share(w)
	for _, next := range []step{
		{"drain", drain, false},
		{"import", importLearnings, false},
		// Hand edits are committed before anything judges them; else a second run would do more.
		{"snapshot", snapshot, true},
		{"verify", verifying((*verify.Verifier).Run), true},
		// A revert frees room and a pattern, so it comes before proposing; else a second run would do more.
		{"revert", unlessOutOfTouch("revert", verifying((*verify.Verifier).RevertDue)), true},
		{"propose", propose, true},
		{"age", age, false},
		{"skills", suggestSkills, true},
		{"summarise", summarise, false},
		{"dream", distil, true},
		{"apply", autoApply, true},
		{"snapshot", snapshot, true},
		{"report", takeStock, false},
	} {
		if len(only) > 0 && !slices.Contains(only, next.name) {
			continue
		}
		if err := w.Editor.Settled(); err != nil && next.onBranch {
			report.Skipped = append(report.Skipped, PassedOver{Source: next.name, Pass: review.Pass{Hold: review.Blocked, Reason: problem.Explain(err)}})
			continue
		}
		if next.name == "dream" {
			consultDreamer(w, report)
		}
		if err := review.Work(w, func(d *review.Desk) error { return next.run(d, report) }); err != nil {
			report.Failures = append(report.Failures, Failure{next.name, problem.Explain(err)})
		}
	}
	if report.Synced.Before != nil && report.Synced.Error == "" && !report.DryRun {
		report.Synced.After = report.share(w)
	}
	report.dropRepeats()
	// What guidance covers already needs nobody's attention, so it goes last.
	slices.SortStableFunc(report.Skipped, func(a, b PassedOver) int { return a.rank() - b.rank() })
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

func verifying(act func(*verify.Verifier) ([]verify.Action, error)) func(*review.Desk, *Report) error {
	return func(d *review.Desk, report *Report) error {
		verifier, err := verify.New(d)
		if err != nil {
			return err
		}
		actions, err := act(verifier)
		report.Verified = append(report.Verified, actions...)
		return err
	}
}

// rehearsedCommits counts the proposals that a dry run left open, and a real one would have applied.
func (r *Report) rehearsedCommits() (count int) {
	if !r.DryRun {
		return 0
	}
	for _, action := range r.Verified {
		if action.What == verify.Reverted {
			count++
		}
	}
	return count + len(r.Applied)
}

func takeStock(d *review.Desk, report *Report) (err error) {
	report.Waiting = len(d.Open()) - report.rehearsedCommits()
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
