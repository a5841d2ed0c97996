package cli

import (
	"cmp"
	"fmt"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/loop/verify"
	"hone/internal/model/verdict"
	"hone/internal/problem"
	"hone/internal/text/strutil"
)

func runVerify(c *call) error {
	outcome := choice(c, "outcome", verify.Outcomes)
	if c.IsSet("outcome") || c.IsSet("evidence") {
		if c.NArg() == 0 {
			return problem.Usage("ID is missing").Next("usage: hone verify ID --outcome O --evidence T")
		}
		return c.decide(func(tx *review.Tx) error {
			recorder, err := verify.NewRecorder(tx)
			if err != nil {
				return err
			}
			report, actions, err := recorder.Judge(c.arg(0), outcome, c.String("evidence"))
			if err != nil {
				return err
			}
			return c.result(report, func() {
				c.printActions(actions)
				c.printReport(report)
			})
		})
	}
	return c.look(verifying(func(view *review.View, v *verify.Verifier) error {
		if c.NArg() == 0 {
			reports, err := v.Reports()
			return cmp.Or(err, c.result(reports, func() { c.printReports(reports...) }))
		}
		s, err := view.FindChange(c.arg(0))
		if err != nil {
			return err
		}
		report, err := v.Report(s)
		return cmp.Or(err, c.result(report, func() { c.printReports(report) }))
	}))
}

func verifying(work func(*review.View, *verify.Verifier) error) func(*review.View) error {
	return func(view *review.View) error {
		verifier, err := verify.New(view)
		if err != nil {
			return err
		}
		return work(view, verifier)
	}
}

func (c *call) printReports(reports ...verify.Report) {
	for _, report := range reports {
		c.printReport(report)
		c.say("")
	}
	if len(reports) == 0 {
		c.say("Nothing has been committed yet.")
		return
	}
	c.say("%s", verify.Caveat)
}

func (c *call) printReport(r verify.Report) {
	c.sayIn(bold, "%s  %s  %s (%s)  %s", r.ID, r.Commit.Short(), verdictWords(r.ChangeView), stateWords(r.ChangeView), shortLine(r.Text))
	c.field("Hypothesis", r.Hypothesis)
	c.field("Opportunity", r.Opportunity)
	if r.Opportunity != "" || r.After.Opportunities > 0 {
		c.field("Before", failuresIn(r.Before, r.UncapturedBefore, r.LogOnly))
		after := failuresIn(r.After, r.UncapturedAfter, r.LogOnly)
		if r.Unread > 0 && r.After.Opportunities == 0 {
			after = "nothing has been read yet"
		}
		c.field("After", after)
		c.field("Window", windowOf(r))
	}
	c.field("Finding", r.Explanation)
	if r.Regression {
		c.sayIn(yellow, "  %-11s Possible regression. %s", "Warning", verify.RegressionWarning)
	}
	c.field("Next", r.Next)
}

func windowOf(r verify.Report) string {
	if r.Unread > 0 {
		return "the sessions " + r.Window + ", less " + strutil.Plural(r.Unread, "session") + " that no model has read"
	}
	return "the sessions " + r.Window
}

func failuresIn(window verdict.Window, uncaptured int, logOnly bool) string {
	seen := fmt.Sprintf("failed in %d of %s", window.Failures, strutil.Plural(window.Opportunities, "opportunity"))
	logged := "logged in " + strutil.Plural(uncaptured, "session") + " that capture did not see"
	switch {
	case logOnly && window.Opportunities == 0:
		return "nothing was logged"
	case logOnly:
		return fmt.Sprintf("logged by hand in %d of the %s in which anything was", window.Failures, strutil.Plural(window.Opportunities, "session"))
	case window.Opportunities+uncaptured == 0:
		return "no opportunity"
	case window.Opportunities == 0:
		return logged
	case uncaptured == 0:
		return seen
	}
	return seen + "; also " + logged
}

func (c *call) printActions(actions []verify.Action) {
	for _, action := range actions {
		c.diff(action.Diff)
		colour := map[string]style{verify.Reverted: red, verify.Regression: yellow, verify.Proposed: yellow, verify.GuardProposed: yellow}[action.What]
		c.sayIn(colour, "%s %s: %s", action.Change, cmp.Or(string(action.Verdict), strings.ReplaceAll(action.What, "_", " ")), action.Detail)
	}
}
