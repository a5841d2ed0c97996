package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// everyday names the commands that the help lists first.
var everyday = []string{"install", "status", "review", "reflect", "audit", "guard", "verify", "revert"}

// printHelp lists every command, the everyday ones first.
func printHelp(out io.Writer, grouped []group) {
	line := func(c command) {
		summary, _, _ := strings.Cut(c.summary, "; ")
		fmt.Fprintf(out, "  %-14s %s\n", strings.Join(append([]string{c.name}, c.aliases...), ", "), summary)
	}
	fmt.Fprint(out, "hone makes your AI agent learn from its mistakes, under your control.\n\n"+
		"Usage: hone COMMAND [--json] [-C WORKSPACE]\n\nEveryday\n")
	all := allCommands(grouped)
	for _, name := range everyday {
		line(all[slices.IndexFunc(all, func(c command) bool { return c.name == name })])
	}
	for _, g := range grouped {
		fmt.Fprintf(out, "\n%s\n", g.title)
		for _, c := range g.commands {
			if !slices.Contains(everyday, c.name) {
				line(c)
			}
		}
	}
	fmt.Fprint(out, "\n`hone COMMAND --help` gives a command's flags and an example.\n")
}
