package cli

import (
	"cmp"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/text/strutil"
)

func runRestore(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		files, err := tx.Restore(c.Args().Slice())
		if err != nil && len(files) == 0 {
			return err
		}
		// What was restored before a refusal is still reported.
		return cmp.Or(c.result(files, func() {
			for _, file := range files {
				c.printRestored(file)
			}
			if len(files) == 0 {
				c.say("Every rule in force is in its place. To bring back one that `hone changes` shows as reverted by hand, give its id.")
			}
		}), err)
	})
}

func (c *call) printRestored(file review.Restored) {
	c.diff(file.Diff)
	rules := strutil.Plural(len(file.IDs), "rule") + " in " + file.Path
	switch {
	case file.DryRun:
		c.say("Would restore %s.", rules)
	case file.Commit == "":
		c.say("Restored %s. The loss was never committed, so there is nothing to commit.", rules)
	default:
		c.say("Restored %s as %s.", rules, file.Commit.Short())
	}
}

// printLosses says which rules a snapshot loses, and how to put them back.
func (c *call) printLosses(losses []review.Loss) {
	var ids []string
	for _, loss := range losses {
		ids = append(ids, loss.ID)
		if loss.Unmarked {
			c.sayIn(yellow, "Rule %s lost its markers in %s, and is still in force: %s", loss.ID, loss.Path, shortLine(loss.Text))
		} else {
			c.sayIn(yellow, "Rule %s has vanished from %s: %s", loss.ID, loss.Path, shortLine(loss.Text))
		}
	}
	if len(ids) > 0 {
		c.say("If that was not meant, put it back: hone restore %s", strings.Join(ids, " "))
	}
}
