package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/review"
	"hone/internal/memory/preference"
)

func prefCommands() []command {
	person := func(usage string) cli.Flag { return text("person", usage) }
	return []command{{name: "pref", summary: "keep the user's preferences in USER.md, one commit each", example: "pref set language Chinese", subcommands: []command{
		{name: "set", args: "KEY VALUE", summary: "commit a value in place of the old one", example: "pref set package_manager pnpm", run: runPrefSet,
			flags: []cli.Flag{person("set it for `NAME` instead of yourself"), dryRun()}},
		{name: "get", args: "KEY", summary: "print one value", example: "pref get package_manager", run: runPrefGet,
			flags: []cli.Flag{person("the value that `NAME` has")}},
		{name: "list", summary: "print the preferences in force", example: "pref list", run: runPrefList,
			flags: []cli.Flag{person("only those of `NAME`")}},
		{name: "unset", args: "KEY", summary: "commit the removal of a preference", example: "pref unset package_manager", run: runPrefUnset,
			flags: []cli.Flag{person("unset it for `NAME` instead of yourself"), dryRun()}},
		{name: "history", args: "[KEY]", summary: "print every update, oldest first", example: "pref history package_manager", run: runPrefHistory,
			flags: []cli.Flag{person("only those of `NAME`")}},
	}}}
}

func (c *call) preferenceWish() preference.Request {
	return preference.Request{Key: c.arg(0), Value: c.arg(1), Person: c.String("person"), Via: c.via()}
}

func runPrefSet(c *call) error {
	return c.decide(func(tx *review.Tx) error {
		return c.showUpdate(preference.Set(tx, c.preferenceWish()))
	})
}

func runPrefUnset(c *call) error {
	return c.decide(func(tx *review.Tx) error { return c.showUpdate(preference.Unset(tx, c.preferenceWish())) })
}

func (c *call) showUpdate(update preference.Update, err error) error {
	if err != nil {
		return err
	}
	return c.result(update, func() {
		if update.Unchanged {
			c.say("%s is %s already, since commit %s.", update.Key, update.Value, update.Commit.Short())
			return
		}
		c.printOutcome(update.Outcome)
	})
}

func runPrefGet(c *call) error {
	return c.look(func(view *review.View) error {
		found, err := preference.Get(view, c.arg(0), c.String("person"))
		if err != nil {
			return err
		}
		return c.result(found, func() { c.say("%s", found.Value) })
	})
}

func runPrefList(c *call) error {
	return c.look(func(view *review.View) error {
		list := preference.List(view, c.String("person"))
		return c.result(list, func() {
			c.printPreferences(list)
			if rules := preference.Rules(view); len(rules) > 0 && c.String("person") == "" {
				c.say("")
				c.say("Rules in USER.md, which have no key (to remove one: hone revert ID):")
				for _, rule := range rules {
					c.say("  %s  %s", rule.ID, shortLine(rule.Text))
				}
			}
		})
	})
}

func (c *call) printPreferences(list []preference.Preference) {
	if len(list) == 0 {
		c.say("No preference is set. Set one: hone pref set KEY VALUE")
		return
	}
	rows := [][]string{{"KEY", "VALUE", "COMMIT", "SINCE", "PERSON"}}
	for _, p := range list {
		rows = append(rows, []string{p.Key, p.Value, p.Commit.Short(), date(p.At), p.Person})
	}
	c.table(rows)
}

func runPrefHistory(c *call) error {
	return c.look(func(view *review.View) error {
		updates := preference.History(view, c.arg(0), c.String("person"))
		return c.result(updates, func() {
			if len(updates) == 0 {
				c.say("No such preference was ever set. See `hone pref list`.")
				return
			}
			rows := [][]string{{"DATE", "COMMIT", "STATUS", "KEY", "VALUE", "PERSON"}}
			for _, p := range updates {
				rows = append(rows, []string{date(p.At), p.Commit.Short(), string(p.Status), p.Key, cmp.Or(p.Value, "(unset)"), p.Person})
			}
			c.table(rows)
		})
	})
}
