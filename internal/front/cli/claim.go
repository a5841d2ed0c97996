package cli

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/claim"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

func claimCommand() command {
	return command{
		name: "claim", args: "ID", summary: "show or maintain the reusable claim behind an entry", run: runClaim,
		example: `claim LRN-20261225-7K3Q9F --claim "We install with pnpm" --decay dependency --rate slow --watch pnpm-lock.yaml`,
		flags: []cli.Flag{
			&cli.StringFlag{Name: "claim", Aliases: []string{"text"}, Usage: "the inference or instruction"},
			text("name", "which claim, if the entry has several"),
			text("scope", "where it applies, and its limits"),
			text("authority", "the source, decision or environment that it rests on"),
			&cli.StringSliceFlag{Name: "decay", Aliases: []string{"cause"}, Usage: "what could make it false: " + join(entry.DecayCauses)},
			choiceFlag("rate", entry.DecayRates),
			text("trigger", "the event that calls for a check"),
			texts("watch", "a `FILE` whose change makes it due"),
			choiceFlag("validation", entry.Validations),
			text("evidence", "what a check showed today"),
			choiceFlag("disposition", entry.Dispositions),
			text("reason", "why that disposition"),
			dryRun(),
		},
		subcommands: []command{{name: "due", summary: "list the claims that need checking, and how", example: "claim due", run: runClaimsDue}},
	}
}

func runClaim(c *call) error {
	const unknown = "unknown"
	update := claim.Update{Found: c.String("evidence"), WatchFiles: c.StringSlice("watch"), Claim: entry.Claim{
		Text: c.String("claim"), Name: c.String("name"), Scope: c.String("scope"), Authority: c.String("authority"), Trigger: c.String("trigger"),
		Validation: choice(c, "validation", entry.Validations), Disposition: choice(c, "disposition", entry.Dispositions), Reason: c.String("reason"),
	}}
	update.Unknown = entry.ClaimUnknowns{Causes: slices.Contains(c.list("decay"), unknown), Rate: c.String("rate") == unknown}
	if !update.Unknown.Rate {
		update.Rate = choice(c, "rate", entry.DecayRates)
	}
	for _, word := range slices.DeleteFunc(c.list("decay"), func(word string) bool { return word == unknown }) {
		cause, err := problem.Choose("decay", word, entry.DecayCauses)
		update.Causes = append(update.Causes, cause)
		c.badFlag = cmp.Or(c.badFlag, err)
	}
	if reflect.ValueOf(update).IsZero() {
		return c.read(func(w *workspace.Workspace) error {
			shown, err := claim.Show(w, c.arg(0))
			if err != nil {
				return err
			}
			return c.printUpdated(shown)
		})
	}
	return c.decide(func(tx *review.Tx) error {
		for i, name := range update.WatchFiles {
			update.WatchFiles[i] = watchedPath(tx.View, name)
		}
		updated, err := claim.Apply(tx, c.arg(0), update)
		if err != nil {
			return err
		}
		return c.printUpdated(updated)
	})
}

func (c *call) printUpdated(updated claim.Updated) error {
	return c.result(updated, func() {
		c.sayIn(bold, "%s has %s", updated.ID, strutil.Plural(len(updated.Claims), "claim"))
		c.printClaims(updated.Claims)
		for _, note := range updated.Notes {
			c.field("Note", note)
		}
		if updated.Proposal != nil {
			c.printProposal(*updated.Proposal)
			c.sayHowToDecide(*updated.Proposal)
		} else if c.Bool("dry-run") {
			c.sayDryRun()
		}
	})
}

func (c *call) printClaims(claims []entry.Claim) {
	for _, one := range claims {
		c.field("Claim", cmp.Or(one.Text, "unknown"))
		c.field(" name", one.Name)
		c.field(" scope", one.Scope)
		c.field(" authority", one.Authority)
		c.field(" decay", cmp.Or(join(one.Causes), "unknown")+" / "+string(cmp.Or(one.Rate, "unknown")))
		c.field(" trigger", one.Trigger)
		for _, file := range one.Watch {
			c.field(" watches", file.Path)
		}
		c.field(" validation", one.Validation)
		for _, evidence := range one.Evidence {
			if evidence.Result != "" && evidence.Result != entry.Unchecked {
				evidence.Text = string(evidence.Result) + ": " + evidence.Text
			}
			c.field(" evidence", date(evidence.At)+" "+evidence.Text)
		}
		c.field(" outcome", one.Disposition)
		c.field(" because", one.Reason)
		c.field(" guidance", one.Guidance)
	}
}

func runClaimsDue(c *call) error {
	return c.read(func(w *workspace.Workspace) error {
		due, err := claim.ListDue(w)
		if err != nil {
			return err
		}
		return c.result(due, func() {
			for _, one := range due {
				c.sayIn(bold, "%s  %s", one.ID, shortLine(one.Claim))
				c.field("Name", one.Name)
				c.field("Due because", one.Reason)
				c.field("Trigger", one.Trigger)
				c.field("To check", one.Check)
			}
			if len(due) == 0 {
				c.say("No claim is due.")
				return
			}
			c.say("Next: hone claim ID --validation verified|unresolved|contradicted --evidence TEXT")
		})
	})
}
