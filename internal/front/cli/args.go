package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"hone/internal/problem"
)

// flagsFirst rewrites a command line as: command, flags, "--", arguments.
// urfave/cli stops reading flags at the first argument; hone's may come anywhere.
func flagsFirst(commands []command, args []string) ([]string, error) {
	var path, flags, names, rest []string
	var named command
	known := commonFlags()
	help := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, isFlag := flagName(arg)
		switch {
		case arg == "--":
			rest = append(rest, args[i+1:]...)
			i = len(args)
		case isFlag && (name == "help" || name == "h"), arg == "help" && len(path) == 0:
			help = true
		case isFlag && name == "version" && len(path) == 0:
			return flagsFirst(commands, slices.Concat(args[:i], []string{"version"}, args[i+1:]))
		case isFlag:
			flag := findFlag(known, commands, name)
			if flag == nil {
				return nil, unknownFlag(known, name, path)
			}
			flags = append(flags, arg)
			names = append(names, name)
			if _, isToggle := flag.(*cli.BoolFlag); !isToggle && !strings.Contains(arg, "=") {
				i++
				if i == len(args) {
					return nil, problem.Usage("%s needs a value", arg).Next("%s", seeHelp(path))
				}
				flags = append(flags, args[i])
			}
		default:
			at := slices.IndexFunc(commands, func(c command) bool { return c.isCalled(arg) })
			switch {
			case at >= 0 && len(rest) == 0:
				named = commands[at]
				path = append(path, arg)
				known = slices.Concat(named.flags, commonFlags())
				commands = named.subcommands
			case len(commands) > 0 && named.args == "":
				return nil, unknownCommand(commands, arg, path)
			case named.raw:
				rest = args[i:]
				i = len(args)
			default:
				rest = append(rest, arg)
			}
		}
	}
	if help {
		return append(path, "--help"), nil
	}
	if len(path) == 0 {
		return nil, problem.Usage("no command was given").Next("%s", seeHelp(nil))
	}
	for _, name := range names {
		if findFlag(known, nil, name) == nil {
			return nil, unknownFlag(known, name, path)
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

func (c command) isCalled(name string) bool {
	return c.name == name || slices.Contains(c.aliases, name)
}

func dashed(flag string) string { return "--"[:min(len(flag), 2)] + flag }

func unknownFlag(known []cli.Flag, name string, path []string) error {
	var names []string
	for _, flag := range known {
		names = append(names, dashed(flag.Names()[0]))
	}
	return problem.Usage("unknown flag --%.40s", name).Next("%s%s; text that starts with a dash goes after --", suggest("--"+name, names), seeHelp(path))
}

func unknownCommand(commands []command, name string, path []string) error {
	var names []string
	for _, c := range commands {
		names = append(append(names, c.name), c.aliases...)
	}
	return problem.Usage("unknown command %.40q", name).Next("%s%s", suggest(name, names), seeHelp(path))
}

// suggest names what a word may be a slip or a shortening of, as the start of a sentence; or is "".
func suggest(typed string, names []string) string {
	typed = strings.ToLower(typed[:min(len(typed), 40)])
	distance := func(name string) int {
		if len(strings.TrimLeft(typed, "-")) > 2 && strings.HasPrefix(name, typed) {
			return 1
		}
		return smetrics.WagnerFischer(typed, name, 1, 1, 2)
	}
	if len(names) == 0 {
		return ""
	}
	closest := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	if distance(closest) > min(2+len(typed)/8, len(strings.TrimLeft(typed, "-"))-1) {
		return ""
	}
	return "did you mean " + strconv.Quote(closest) + "? If not, "
}

func seeHelp(path []string) string {
	return "see `" + strings.Join(slices.Concat([]string{"hone"}, path, []string{"--help"}), " ") + "`"
}
