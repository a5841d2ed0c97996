package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/review"
	"hone/internal/memory/skills"
	"hone/internal/model/change"
	"hone/internal/problem"
)

func skillCommands() []command {
	list := command{
		name: "list", summary: "list the skills, and how they have fared", example: "skill list --unused", run: runSkillList,
		flags: []cli.Flag{
			toggle("unused", "only those that have not been used lately"),
			&cli.IntFlag{Name: "days", Value: 30, Usage: "with --unused: not used for `N` days"},
		},
	}
	group := list
	group.name = "skill"
	group.summary = "draft skills from what worked, and track their use"
	group.subcommands = []command{
		{
			name: "suggest", summary: "propose skills for the procedures that worked", example: "skill suggest --days 7", run: runSkillSuggest,
			flags: []cli.Flag{
				&cli.IntFlag{Name: "days", Usage: "look back `N` days", DefaultText: "the window for patterns"},
				&cli.IntFlag{Name: "repeats", Usage: "take a procedure that was seen `N` times", DefaultText: "skill.repeats"},
				text("session", "look only at the session with this `ID`"), dryRun(),
			},
		},
		{
			name: "new", args: "[NAME]", summary: "propose a skill, or an update to the one of that name or a similar one", run: runSkillNew,
			example: `skill new renew-certs --description "Renew the TLS certificates. Use when one is about to expire." --step "certbot renew" --step "systemctl reload nginx"`,
			flags: []cli.Flag{
				text("description", "what it does, and when to use it"),
				texts("trigger", "a request that calls for it"),
				texts("step", "a command or a sentence; steps replace those of an existing skill"),
				texts("pitfall", "what goes wrong, and the way round it"),
				texts("check", "a command or a sentence that verifies the result"),
				texts("file", "a file that it uses"), texts("note", "anything else to know"),
				text("session", "draft it from the last task of the session with this `ID`"),
				text("from", "draft it from the entry or pattern with this `ID`"),
				text("document", "take a whole SKILL.md from `FILE`, or - for standard input"),
				choiceFlag("auto-trigger", []string{"on", "off"}),
				text("dir", "put it in `FOLDER`, not where the host loads skills"),
				toggle("keep-both", "add it even though a similar skill exists"), dryRun(),
			},
		},
		list,
		{name: "show", args: "NAME", summary: "print a skill, with its use and its sources", example: "skill show deploy-shop", run: runSkillShow},
		{
			name: "used", args: "NAME", summary: "record that a skill was followed", example: "skill used deploy-shop", run: runSkillUsed,
			flags: []cli.Flag{toggle("failed", "it did not work"), text("session", "the session's `ID` (default: $HONE_SESSION or the host's own)"), dryRun()},
		},
	}
	return []command{group}
}

func runSkillSuggest(c *call) error {
	if err := cmp.Or(c.atLeast("days", 1), c.atLeast("repeats", 2)); err != nil {
		return err
	}
	return c.decide(func(tx *review.Tx) error {
		suggested, err := skills.Suggest(tx, skills.Search{Days: c.Int("days"), Session: c.String("session"), Repeats: c.Int("repeats")})
		if err != nil {
			return err
		}
		return c.result(suggested, func() {
			for _, view := range suggested.Proposals {
				c.printProposal(view)
				c.say("")
			}
			printSome(c, suggested.Skipped, func(skip problem.Skip) { c.say("Passed over %s: %s", skip.Source, skip.Reason) })
			switch {
			case len(suggested.Proposals) == 0:
				c.say("There is no skill to suggest. --days looks further back, and `hone skill new` makes one to order.")
			case suggested.DryRun:
				c.sayDryRun()
			default:
				c.sayHowToDecide(suggested.Proposals[0])
			}
		})
	})
}

func runSkillNew(c *call) (err error) {
	request := skills.Request{
		Name: c.arg(0), Description: c.String("description"), Triggers: c.StringSlice("trigger"), Steps: c.StringSlice("step"),
		Pitfalls: c.StringSlice("pitfall"), Checks: c.StringSlice("check"), Files: c.StringSlice("file"), Notes: c.StringSlice("note"),
		From: c.String("from"), Session: c.String("session"), Folder: c.String("dir"), KeepBoth: c.Bool("keep-both"),
	}
	if auto := choice(c, "auto-trigger", []string{"on", "off"}); auto != "" {
		request.AutoTrigger = new(auto == "on")
	}
	if c.IsSet("document") {
		if request.Document, err = c.readDocument(c.String("document")); err != nil {
			return err
		}
	}
	return c.decide(func(tx *review.Tx) error {
		record, err := skills.New(tx, request)
		if err != nil {
			return err
		}
		view := tx.ViewProposal(record)
		return c.result(view, func() {
			c.printProposal(view)
			if tx.W.IsDryRun() {
				c.sayDryRun()
			} else {
				c.sayHowToDecide(view)
			}
		})
	})
}

func lastUse(skill *skills.Skill) string {
	if skill.LastUsed == nil {
		return "never"
	}
	return date(*skill.LastUsed)
}

func runSkillList(c *call) error {
	if err := c.atLeast("days", 1); err != nil {
		return err
	}
	return c.look(func(view *review.View) error {
		all, err := skills.List(view)
		if err != nil {
			return err
		}
		none := "There is no skill yet. `hone skill suggest` drafts them from what worked."
		if c.Bool("unused") && len(all) > 0 {
			all = skills.Unused(all, view.W.Now.AddDate(0, 0, -c.Int("days")))
			none = "Every skill has been used lately."
		}
		return c.result(all, func() {
			rows := [][]string{{"SKILL", "USES", "WORKED", "LAST USED", "DESCRIPTION"}}
			for _, skill := range all {
				rows = append(rows, []string{skill.Name, strconv.Itoa(skill.Uses), strconv.Itoa(skill.Successes), lastUse(skill), shortLine(skill.Description)})
			}
			if len(all) == 0 {
				c.say("%s", none)
			} else {
				c.table(rows)
			}
			for _, skill := range all {
				if len(skill.Problems) > 0 {
					c.sayIn(yellow, "%s: %s", skill.Path, strings.Join(skill.Problems, "; "))
				}
			}
			for _, r := range view.Waiting().Where(func(r *change.Record) bool { return r.Kind == change.Skill }) {
				c.say("Proposal %s is waiting for %s: hone diff %s", view.Name(r), skills.NameOf(r), r.ID)
			}
		})
	})
}

func runSkillShow(c *call) error {
	return c.look(func(view *review.View) error {
		skill, err := skills.Show(view, c.arg(0))
		if err != nil {
			return err
		}
		return c.result(skill, func() {
			c.sayIn(bold, "%s", skill.Path)
			c.field("Record", skill.Record())
			if skill.LastUsed != nil {
				c.field("Last used", lastUse(skill))
			}
			c.field("Changes", strings.Join(skill.Changes, ", "))
			c.field("Evidence", firstFew(skill.Evidence))
			c.field("Problems", strings.Join(skill.Problems, "\n"))
			c.say("\n%s", strings.TrimRight(skill.Text, "\n"))
		})
	})
}

func runSkillUsed(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		skill, err := skills.Used(tx, c.arg(0), c.session(), c.Bool("failed"))
		if err != nil {
			return err
		}
		return c.result(skill, func() {
			c.say("%s has %s.", skill.Name, skill.Record())
			if tx.W.IsDryRun() {
				c.sayDryRun()
			}
		})
	})
}
