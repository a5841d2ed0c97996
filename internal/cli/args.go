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
func flagsFirst(commands []command, args []string) ([]string, error) {
	var path, flags, names, rest []string
	var named command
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
			at := slices.IndexFunc(commands, func(c command) bool { return c.name == arg || slices.Contains(c.aliases, arg) })
			switch {
			case at >= 0 && len(rest) == 0:
				named = commands[at]
				path, known, commands = append(path, arg), slices.Concat(named.flags, commonFlags()), named.subcommands
			case len(commands) > 0 && named.args == "":
				return nil, unknownCommand(commands, arg, path)
			case named.raw:
				rest, i = args[i:], len(args)
			default:
				rest = append(rest, arg)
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
func findFlag(known []cli.Flag, commands []command, name string) cli.Flag {
	for _, flag := range known {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	for _, c := range commands {
		if flag := findFlag(c.flags, c.subcommands, name); flag != nil {
			return flag
		}
	}
	return nil
}

func unknownFlag(name string, path []string) error {
	return problem.Usage("unknown flag --%.40s", name).Next("%s; text that starts with a dash goes after --", seeHelp(path))
}

func unknownCommand(commands []command, name string, path []string) error {
	next := seeHelp(path)
	var candidates []*cli.Command
	for _, c := range commands {
		candidates = append(candidates, c.build(""))
	}
	if suggestion := cli.SuggestCommand(candidates, name); suggestion != "" {
		next = suggestion + " If not, " + next
	}
	return problem.Usage("unknown command %.40q", name).Next("%s", next)
}

func seeHelp(path []string) string {
	return "see `" + strings.Join(slices.Concat([]string{"hone"}, path, []string{"--help"}), " ") + "`"
}
