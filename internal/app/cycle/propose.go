package cycle

import (
	"cmp"

	"hone/internal/loop/claim"
	"hone/internal/loop/guards"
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
		err = review.Update(w, func(tx *review.Tx) error { return propose(tx, report) })
	}
	return report.Proposed, err
}

// propose goes on past a pattern that cannot be proposed, so that one damaged file does not hold up the rest.
func propose(tx *review.Tx, report *Report) error {
	withdrawn, err := claim.WithdrawDoubted(tx)
	if err != nil {
		return err
	}
	retired, reverts, err := tx.RetireWorkarounds()
	if err != nil {
		return err
	}
	for _, revert := range reverts {
		report.Proposed = append(report.Proposed, tx.ViewProposal(revert))
	}
	for _, record := range append(withdrawn, retired...) {
		report.Withdrawn = append(report.Withdrawn, PassedOver{
			Source: tx.Name(record), Text: change.Summary(record.Text), SkipReason: blocked(record.Withdrawn.Reason),
		})
	}
	followed, err := guards.FollowEdits(tx)
	if err != nil {
		return err
	}
	for _, record := range followed {
		report.Proposed = append(report.Proposed, tx.ViewProposal(record))
	}
	candidates, err := ranked(tx.View, candidate)
	if err != nil {
		return err
	}
	waiting := len(tx.Waiting())
	for _, o := range candidates {
		opened, held, failure := offer(tx, o, waiting)
		if failure != nil {
			err = cmp.Or(err, failure)
			held = blocked(problem.Explain(failure))
		}
		if held.Hold != "" {
			report.Skipped = append(report.Skipped, PassedOver{Source: o.Pattern, Text: o.Text, SkipReason: held})
			continue
		}
		report.Proposed = append(report.Proposed, tx.ViewProposal(opened))
		waiting++
	}
	return err
}

func offer(tx *review.Tx, o outlook, waiting int) (*change.Record, review.SkipReason, error) {
	if o.Hold != "" {
		return nil, o.SkipReason, nil
	}
	if waiting >= mostWaiting && !o.Critical {
		return nil, blocked("it is ready, but " + strutil.Plural(waiting, "proposal") + " are waiting; review those first"), nil
	}
	p, _, err := tx.W.Pattern(o.Pattern)
	if err != nil {
		return nil, review.SkipReason{}, err
	}
	request, held := tx.Consider(p, false)
	if held.Hold != "" {
		return nil, held, nil
	}
	if revised, found := claim.Revised(p); found {
		request.Lesson = revised
	}
	return tx.ProposeOrSwap(request)
}
