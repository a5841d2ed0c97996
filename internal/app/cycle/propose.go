package cycle

import (
	"cmp"

	"hone/internal/loop/claim"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

// mostWaiting keeps a first cycle over years of history from opening more than anyone could review.
const mostWaiting = 200

// Propose opens the proposals that a cycle would, and does none of its other work.
func Propose(w *workspace.Workspace) ([]review.ProposalView, error) {
	report := newReport(w.Dir)
	err := w.Editor.Settled()
	if err == nil {
		err = review.Update(w, func(d *review.Desk) error { return propose(d, report) })
	}
	return report.Proposed, err
}

// propose goes on past a pattern that cannot be proposed, so that one damaged file does not hold up the rest.
func propose(d *review.Desk, report *Report) error {
	withdrawn, err := claim.WithdrawDoubted(d)
	if err != nil {
		return err
	}
	for _, record := range withdrawn {
		report.Withdrawn = append(report.Withdrawn, PassedOver{d.Name(record), change.Summary(record.Text), blocked(record.Withdrawn.Reason)})
	}
	candidates, err := ranked(d, candidate)
	if err != nil {
		return err
	}
	waiting := len(d.Waiting())
	for _, o := range candidates {
		opened, held, failure := offer(d, o, waiting)
		if failure != nil {
			err, held = cmp.Or(err, failure), blocked(problem.Explain(failure))
		}
		if held.Hold != "" {
			report.Skipped = append(report.Skipped, PassedOver{o.Pattern, o.Text, held})
			continue
		}
		report.Proposed, waiting = append(report.Proposed, d.ViewProposal(opened)), waiting+1
	}
	return err
}

func offer(d *review.Desk, o outlook, waiting int) (*change.Record, review.SkipReason, error) {
	if o.Hold != "" {
		return nil, o.SkipReason, nil
	}
	if waiting >= mostWaiting && !o.Critical {
		return nil, blocked("it is ready, but " + strutil.Plural(waiting, "proposal") + " are waiting; review those first"), nil
	}
	p, _, err := d.W.Pattern(o.Pattern)
	if err != nil {
		return nil, review.SkipReason{}, err
	}
	wish, held := d.Consider(p, false)
	if held.Hold != "" {
		return nil, held, nil
	}
	if revised, found := claim.Revised(p); found {
		wish.Lesson = revised
	}
	return d.ProposeOrSwap(wish)
}
