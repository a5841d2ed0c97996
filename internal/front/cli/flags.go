package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/capture"
	"hone/internal/problem"
	"hone/internal/text/textfile"
)

func text(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }

func texts(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage + " (may be repeated)"}
}

func toggle(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func dryRun() cli.Flag { return toggle("dry-run", "show what would happen, and write nothing") }

func commonFlags() []cli.Flag {
	return []cli.Flag{text("C", "use the workspace in `DIR`"), toggle("json", "print one JSON value")}
}

func choiceFlag[T ~string](name string, choices []T) cli.Flag {
	return text(name, "one of: "+join(choices))
}

// optional returns a flag's value only if it was given, so that "" can clear a field.
func (c *call) optional(name string) *string {
	if c.IsSet(name) {
		return new(c.String(name))
	}
	return nil
}

// list returns a repeated flag's values, each of which may itself be a list with commas.
func (c *call) list(name string) (values []string) {
	for value := range strings.SplitSeq(strings.Join(c.StringSlice(name), ","), ",") {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// choice reads a flag that takes one of a set of words. A wrong one stops the command before it opens the workspace.
func choice[T ~string](c *call, name string, choices []T) T {
	value, err := problem.Choose(name, c.String(name), choices)
	c.badFlag = cmp.Or(c.badFlag, err)
	return value
}

func optionalChoice[T ~string](c *call, name string, choices []T) *T {
	if value := choice(c, name, choices); value != "" {
		return &value
	}
	return nil
}

// choices is choice for a flag that may be repeated.
func choices[T ~string](c *call, name, what string, among []T) []T {
	values, err := problem.ChooseEach(what, c.list(name), among)
	c.badFlag = cmp.Or(c.badFlag, err)
	return values
}

func (c *call) moment(name string) time.Time {
	at, err := capture.ParseTime(c.String(name), time.Time{})
	c.badFlag = cmp.Or(c.badFlag, err)
	return at
}

// atLeast refuses a number that was given and is too small.
func (c *call) atLeast(flag string, least int) error {
	if c.IsSet(flag) && c.Int(flag) < least {
		return problem.Usage("--%s cannot be %d", flag, c.Int(flag)).Next("give %d or more", least)
	}
	return nil
}

// timeFlag reads a flag that holds a date or a time.
func (c *call) timeFlag(flag string, otherwise time.Time) (time.Time, error) {
	if c.String(flag) == "" {
		return otherwise, nil
	}
	at, ok := textfile.ParseTime(c.String(flag))
	if !ok {
		return at, problem.Usage("cannot read --%s %.40q", flag, c.String(flag)).Next("write it as 2026-03-02 or 2026-03-02T09:00")
	}
	return at, nil
}
