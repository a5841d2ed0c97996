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
	var path, flags, names, rest []string
	known, help, takesArgs := commonFlags(), false, false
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
			flag := findFlag(known, commands, name)
			if flag == nil {
				return nil, unknownFlag(name, path)
			}
			flags, names = append(flags, arg), append(names, name)
			if _, isToggle := flag.(*cli.BoolFlag); !isToggle && !strings.Contains(arg, "=") {
				if i++; i == len(args) {
					return nil, problem.Usage("%s needs a value", arg).Next("%s", seeHelp(path))
				}
				flags = append(flags, args[i])
			}
		default:
			at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
			if at >= 0 && len(rest) == 0 {
				takesArgs = commands[at].ArgsUsage != "" || len(commands[at].Subcommands) == 0
				path, known, commands = append(path, arg), commands[at].Flags, commands[at].Subcommands
			} else if rest = append(rest, arg); !takesArgs {
				return nil, unknownCommand(commands, arg, path)
			}
		}
	}
	if help || len(args) == 0 {
		return append(path, "--help"), nil
	}
	if len(path) == 0 {
		return nil, problem.Usage("no command was given").Next("%s", seeHelp(nil))
	}
	for _, name := range names {
		if findFlag(known, nil, name) == nil {
			return nil, unknownFlag(name, path)
		}
	}
	return slices.Concat(path, flags, []string{"--"}, rest), nil
}

// flagName tells a flag from text that merely starts with a dash, such as "- a bullet" or -1.
func flagName(arg string) (name string, isFlag bool) {
	name, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-"), "=")
	_, notNumber := strconv.ParseFloat(arg, 64)
	return name, strings.HasPrefix(arg, "-") && name != "" && !strings.ContainsAny(name, " \t\n") && notNumber != nil
}

// findFlag also looks in the commands that may yet be named, since a flag may come before its command.
func findFlag(known []cli.Flag, commands []*cli.Command, name string) cli.Flag {
	for _, flag := range known {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	for _, command := range commands {
		if flag := findFlag(command.Flags, command.Subcommands, name); flag != nil {
			return flag
		}
	}
	return nil
}

func unknownFlag(name string, path []string) error {
	return problem.Usage("unknown flag --%.40s", name).Next("%s; text that starts with a dash goes after --", seeHelp(path))
}

func unknownCommand(commands []*cli.Command, name string, path []string) error {
	next := seeHelp(path)
	if suggestion := cli.SuggestCommand(commands, name); suggestion != "" {
		next = suggestion + " If not, " + next
	}
	return problem.Usage("unknown command %.40q", name).Next("%s", next)
}

func seeHelp(path []string) string {
	return "see `" + strings.Join(slices.Concat([]string{"hone"}, path, []string{"--help"}), " ") + "`"
}
