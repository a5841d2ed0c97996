package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/internal/app/cycle"
	"hone/internal/loop/review"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

func runStatus(c *call) error {
	err := c.printStatus()
	if c.App.Metadata[calledAlone] == nil {
		return err
	}
	if errors.Is(err, workspace.ErrNotFound) {
		c.say("hone makes your AI agent learn from its mistakes, under your control. It is not set up here yet.")
		c.say("Next: hone install (or `hone demo`, which shows it at work in a scratch folder)")
		err = nil
	}
	c.say("`hone help` lists the commands.")
	return err
}

func (c *call) printStatus() error {
	return c.look(func(view *review.View) error {
		s, err := cycle.StatusOf(view)
		if err != nil {
			return err
		}
		return c.result(s, func() {
			c.sayIn(bold, "%s, on %s (apply: %s)", s.Workspace, cmp.Or(s.Branch, "a detached HEAD"), s.Apply)
			c.field("Entries", cmp.Or(tally(s.Kinds), "none"))
			c.field("Open", fmt.Sprintf("%d, of which %d critical", s.Pending, s.Urgent))
			c.field("Patterns", fmt.Sprintf("%d recurring, %d ready to propose", s.Recurring, s.Ready))
			if s.Unread.Total() > 0 {
				c.field("Unread", s.Unread.String()+", waiting for the brief of `hone reflect`")
			}
			if s.Dream.Blocked != "" {
				c.field("Dream", "blocked: "+s.Dream.Blocked)
			} else if s.Dream.Due {
				c.field("Dream", "due: no model has read "+strutil.Plural(s.Dream.Unread, "section")+" of the daily logs; tell your agent to dream")
			}
			c.field("Proposals", fmt.Sprint(s.Proposals, " waiting"))
			c.field("Changes", cmp.Or(tally(s.Changes), "none"))
			c.field("Verdicts", tally(s.Verdicts))
			if s.ClaimsDue > 0 {
				c.field("Claims", fmt.Sprint(s.ClaimsDue, " due"))
			}
			if s.Spooled > 0 {
				c.field("Hooks", strutil.Plural(s.Spooled, "item")+" not yet in the ledger")
			}
			if s.UnsyncedSince != nil {
				c.field("Unsynced", "since "+date(*s.UnsyncedSince))
			}
			if len(s.HeldBack) > 0 {
				c.field("Held back", awaitingConsent(s.HeldBack))
			}
			if s.LastCycle != nil {
				c.field("Last cycle", date(*s.LastCycle))
			}
			if strings.HasPrefix(s.Next, "hone reflect") {
				s.Next = c.reflectAdvice(view.W, "")
			}
			c.say("Next: %s", s.Next)
		})
	})
}

// tally writes counts as "2 active, 1 reverted".
func tally[K ~string](counts map[K]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[name], " ", name))
	}
	return strings.Join(parts, ", ")
}
