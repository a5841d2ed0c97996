package cli

import (
	"os"
	"slices"

	"hone/internal/loop/audit"
	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/store/workspace"
)

// reviewAudit ends a review that has left nothing waiting. It shows the first findings of the audit,
// and offers a guard for each rule that the agent broke, unless one was turned down.
func (c *call) reviewAudit(w *workspace.Workspace) error {
	view, err := review.Open(w)
	if err != nil || len(view.Waiting()) > 0 {
		return err
	}
	dir, _ := os.Getwd() // Without one, the workspace's own files are read.
	report, err := audit.Run(w, audit.Request{Dir: dir})
	if err != nil {
		return err
	}
	findings := slices.DeleteFunc(report.Findings(), func(f audit.Finding) bool {
		return f.Kind == audit.Broken && guards.ProposedFor(view, f.Place()) != nil
	})
	if len(findings) > 0 {
		c.say("\nFrom the audit of your instructions (`hone audit --all` has more):")
	}
	for _, finding := range findings[:min(len(findings), firstFindings)] {
		c.printFinding(finding)
		if finding.Kind == audit.Broken && c.askYes("Look at a guard for it?") {
			if err := c.reviewNewGuard(w, finding.Place()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *call) reviewNewGuard(w *workspace.Workspace, place string) error {
	var guard *change.Record
	err := review.Update(w, func(tx *review.Tx) (err error) {
		guard, err = guards.Ask(tx, guards.Order{Rule: place})
		return err
	})
	if err != nil {
		return err
	}
	return c.walkThrough(w, change.Records{guard})
}
