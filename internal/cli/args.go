package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/problem"
)

// flagsFirst rewrites a command line as: command, flags, "--", arguments.
// urfave/cli stops reading flags at the first argument; hone's may come anywhere.
func flagsFirst(commands []*cli.Command, args []string) ([]string, error) {
	var path, flags, rest []string
	known, help := commonFlags(), false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, isFlag := flagName(arg)
		switch {
		case arg == "--":
			rest, i = append(rest, args[i+1:]...), len(args)
		case isFlag && (name == "help" || name == "h"), arg == "help" && len(path) == 0:
			help = true
		case isFlag && name == "version" && len(path) == 0:
			return flagsFirst(commands, slices.Concat(args[:i], []string{"version"}, args[i+1:]))
		case isFlag:
			takesValue, err := lookUpFlag(known, name, path)
			if flags = append(flags, arg); err != nil {
				return nil, err
			} else if takesValue && !strings.Contains(arg, "=") {
				if i++; i == len(args) {
					return nil, problem.Usage("%s needs a value", arg).Next("%s", seeHelp(path))
				}
				flags = append(flags, args[i])
			}
		default:
			at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
			if at >= 0 && len(rest) == 0 {
				path, known, commands = append(path, arg), commands[at].Flags, commands[at].Subcommands
			} else if rest = append(rest, arg); len(path) == 0 {
				return nil, unknownCommand(commands, arg)
			}
		}
	}
	if help || len(args) == 0 {
		return append(path, "--help"), nil
	}
	if len(path) == 0 {
		return nil, problem.Usage("no command was given").Next("%s", seeHelp(nil))
	}
	return slices.Concat(path, flags, []string{"--"}, rest), nil
}

// flagName tells a flag from text that merely starts with a dash, such as "- a bullet" or -1.
func flagName(arg string) (name string, isFlag bool) {
	name, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-"), "=")
	_, notNumber := strconv.ParseFloat(arg, 64)
	return name, strings.HasPrefix(arg, "-") && name != "" && !strings.ContainsAny(name, " \t\n") && notNumber != nil
}

func lookUpFlag(known []cli.Flag, name string, path []string) (takesValue bool, err error) {
	for _, flag := range known {
		if slices.Contains(flag.Names(), name) {
			_, isToggle := flag.(*cli.BoolFlag)
			return !isToggle, nil
		}
	}
	return false, problem.Usage("unknown flag --%.40s", name).Next("%s; text that starts with a dash goes after --", seeHelp(path))
}

func unknownCommand(commands []*cli.Command, name string) error {
	return problem.Usage("unknown command %.40q", name).Next("%s", strings.TrimSpace(cli.SuggestCommand(commands, name)+" See `hone --help`."))
}

func seeHelp(path []string) string {
	return "see `" + strings.Join(slices.Concat([]string{"hone"}, path, []string{"--help"}), " ") + "`"
}
