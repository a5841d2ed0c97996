package cycle

import (
	"slices"

	"hone/internal/loop/capture"
	"hone/internal/loop/claim"
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/model/pattern"
	"hone/internal/problem"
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
	// CaughtUp counts the steps that hooks had missed, and that transcripts had.
	CaughtUp  int       `json:"caught_up,omitempty"`
	Reflected Reflected `json:"reflect"`
	Dreamt    Dreamt    `json:"dream"`
	Journal   Journal   `json:"journal"`
	Synced    Synced    `json:"sync"`
	// Waiting counts the open proposals.
	Waiting  int       `json:"waiting"`
	Failures []Failure `json:"failures"`
}

// PassedOver is a recurring pattern, a proposal or a step that the cycle left, and why.
type PassedOver struct {
	Source string `json:"source"`
	Text   string `json:"text,omitempty"`
	review.SkipReason
	// SaidBefore means that the last cycle reported the same.
	SaidBefore bool `json:"-"`
}

func (p PassedOver) rank() int {
	return slices.Index([]review.Hold{review.NotReady, review.Declined, review.Covered}, p.Hold)
}

// Failure is a step that went wrong. The others still ran.
type Failure struct {
	Step  string `json:"step"`
	Error string `json:"error"`
}

func newReport(dir string) *Report {
	return &Report{
		Workspace: dir, Proposed: []review.ProposalView{}, Applied: []review.Outcome{}, Skipped: []PassedOver{}, Withdrawn: []PassedOver{},
		Verified: []verify.Action{}, Aged: map[pattern.Fade]int{}, BlindSpots: []BlindSpot{}, ClaimsDue: []claim.Due{}, Failures: []Failure{},
		Reflected: Reflected{Ignored: []reflection.Ignored{}, Skipped: []reflection.Skip{}},
	}
}

// Unopened is the report for a workspace on which no step could run.
func Unopened(dir string, err error) *Report {
	report := newReport(dir)
	report.Failures = []Failure{{"open", problem.Explain(err)}}
	return report
}

func blocked(reason string) review.SkipReason {
	return review.SkipReason{Hold: review.Blocked, Reason: reason}
}

func (r *Report) holdStep(name, reason string) {
	r.Skipped = append(r.Skipped, PassedOver{Source: name, SkipReason: blocked(reason)})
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
