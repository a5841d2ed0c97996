package compat

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

type arity struct{ least, most int }

// many stands for any number of values.
const many = 1 << 20

// commandLine is a command line, read as Python's argparse would.
type commandLine struct {
	values   map[string][]string
	operands []string
	now      time.Time
}

func (l *commandLine) has(flag string) bool {
	_, given := l.values[flag]
	return given
}

func (l *commandLine) value(flag string) string { return strings.Join(l.values[flag], " ") }

func (l *commandLine) require(flags ...string) error {
	for _, flag := range flags {
		if strings.TrimSpace(l.value(flag)) == "" {
			return fmt.Errorf("%s is required", flag)
		}
	}
	return nil
}

func looksLikeFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	_, notNumber := strconv.ParseFloat(arg, 64)
	return len(name) > 1 && name[0] == '-' && !strings.Contains(name, " ") && notNumber != nil
}

// completeFlag completes a flag that is given by a short name or any unambiguous start.
func (s script) completeFlag(given string, options map[string]arity) (string, error) {
	given = cmp.Or(map[string]string{
		"-h": "--help",
		"-v": "--verbose",
		"-q": "--query",
		"-t": "--type",
		"-n": "--limit",
	}[given], given)
	if _, exact := options[given]; exact {
		return given, nil
	}
	// hone's additions must not make ambiguous what the old script accepted.
	for _, among := range []map[string]arity{s.options, options} {
		matches := slices.DeleteFunc(slices.Sorted(maps.Keys(among)), func(name string) bool {
			return !strings.HasPrefix(name, given)
		})
		if len(matches) == 1 {
			return matches[0], nil
		} else if len(matches) > 1 {
			return "", fmt.Errorf("%.40s could be any of %s", given, strings.Join(matches, ", "))
		}
	}
	return "", fmt.Errorf("unknown flag %.40s", given)
}

// takeValues adds to a flag's values those that open args, and returns the arguments after them.
func takeValues(values, args []string, want arity, options map[string]arity) (taken, rest []string) {
	for len(args) > 0 && len(values) < want.most {
		// A value that must be there may start with a dash, as an error message can.
		if _, isOption := options[args[0]]; isOption || (len(values) >= want.least && looksLikeFlag(args[0])) {
			break
		}
		values = append(values, args[0])
		args = args[1:]
	}
	return values, args
}

func (s script) parse(args []string) (*commandLine, error) {
	options := map[string]arity{"--help": {}, "--json": {}, "-C": {1, 1}}
	maps.Copy(options, s.options)
	l := &commandLine{values: map[string][]string{}}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			l.operands = append(l.operands, args...)
			break
		}
		if !looksLikeFlag(arg) {
			l.operands = append(l.operands, arg)
			continue
		}
		given, attached, hasValue := strings.Cut(arg, "=")
		flag, err := s.completeFlag(given, options)
		if err != nil {
			return nil, err
		}
		values := []string{}
		want := options[flag]
		if hasValue {
			values = append(values, attached)
		}
		values, args = takeValues(values, args, want, options)
		if len(values) < want.least || len(values) > want.most {
			return nil, fmt.Errorf("%s takes %d value(s), not %d", flag, want.least, len(values))
		}
		if want.most == many {
			values = append(l.values[flag], values...)
		}
		l.values[flag] = values
	}
	if len(l.operands) > s.operands {
		return nil, fmt.Errorf("unexpected argument %.40q", l.operands[s.operands])
	}
	return l, nil
}
