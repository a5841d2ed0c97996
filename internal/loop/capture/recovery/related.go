package recovery

import (
	"slices"
	"strings"

	"hone/internal/model/step"
	"hone/internal/text/failure"
	"hone/internal/text/shell"
)

// siblings are programs, or words given to them, that do one job.
var siblings = [...]string{
	"npm pnpm yarn bun", "npx pnpx bunx pnpm yarn", "pip pipx uv poetry conda", "docker podman docker-compose", "apt apt-get dnf yum apk brew",
	"curl wget", "mvn mvnw", "gradle gradlew", "sed gsed", "rg grep", "node tsx ts-node bun deno", "sh bash zsh",
	"main master trunk", "start dev serve", "test check", "build compile all", "fmt format",
}

func areSiblings(a, b string) bool {
	return slices.ContainsFunc(siblings[:], func(family string) bool { return among(a, family) && among(b, family) })
}

// isRepeatedBy reports whether a step is the same call again.
func (a attempt) isRepeatedBy(next step.Step) bool {
	if a.Command == "" {
		return next.Command == "" && next.Tool == a.Tool && (next.Input == a.Input || a.isRemote())
	}
	return slices.Equal(essence(next.Command), essence(a.Command))
}

// essence is the words of a command, less the flags that only say how much it prints.
func essence(command string) []string {
	return slices.DeleteFunc(strings.Fields(bare(command)), func(word string) bool {
		return among(word, "-q -qq --quiet --silent -v -vv -vvv --verbose --no-progress --no-color")
	})
}

// addressesNetwork reports whether a command differs from the failed one in how it reaches the other end.
func (a attempt) addressesNetwork(command string) bool {
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return !strings.Contains(a.Command, word) &&
			mentions(strings.ToLower(word), "://", "git@", "proxy", "mirror", "registry", "index-url", "timeout", "max-time", "retr", "offline", "depth", "ipv4", "http1")
	})
}

// isReplacedBy reports whether a step does the failed command's job in another way.
func (a attempt) isReplacedBy(next step.Step) bool {
	if a.Culprit.Program == "" || next.Command == "" || (a.isInCode() && reportsTests(a.Output) && !a.isRunDifferentlyBy(next)) {
		return false
	}
	// Looking for a file in the wrong place, and then in another, is exploring.
	if a.isLooking() {
		return false
	}
	return !isUnsafe(next.Command) && slices.ContainsFunc(shell.Significant(next.Command), a.isDoneBy)
}

// isLooking reports whether the failed command only looked for something, and could have been run.
func (a attempt) isLooking() bool {
	// A file that may not be read is no reason to teach `sudo cat`.
	unreachable := a.Culprit.Sub != "" && among(a.Label, "fs.permission-denied net.connection-refused")
	return a.Culprit.Routine() && !unreachable && a.Fact.Kind != failure.NoFlag && !among(a.Label, "shell.command-not-found shell.invalid-option")
}

// isRunDifferentlyBy tells a new environment for the same tests from a choice of fewer tests.
func (a attempt) isRunDifferentlyBy(next step.Step) bool {
	return strings.HasSuffix(bare(next.Command), bare(a.Command))
}

func (a attempt) isDoneBy(c shell.Call) bool {
	old := a.Culprit
	changesNothing := c.HasArg("--help --version --dry-run --collect-only --list") || (c.Program == "make" && c.HasArg("-n"))
	if changesNothing || (c.Routine() && !old.Routine()) {
		return false
	}
	if a.isFoundElsewhereBy(c) {
		return true
	}
	wanted := jobOf(old)
	given := jobOf(c)
	lost := without(wanted, given)
	switch {
	case old.Program == c.Program && len(lost) == 0:
		if a.asksLessBy(c) || hasOtherSubject(old, c) {
			return false
		}
		// Going on to a part of the job is no way to do all of it.
		mayRunFewerChecks := len(given) != len(wanted) && slices.ContainsFunc(a.calls, isCheck) && a.mayBeInCode()
		setsOptions := !a.isInCode() && !reportsTests(a.Output) && !isLinter(c) && a.addsOnlyOptions(c)
		return !mayRunFewerChecks || a.asksFor(c) || setsOptions
	case old.Program == c.Program:
		return len(lost) == 1 && len(given) == len(wanted) && a.isCorrected(lost[0], given[slices.Index(wanted, lost[0])])
	case len(lost) > 0:
		return false
	case c.Sub == old.Program || (c.Target() != "" && shell.ProgramName(c.Target()) == old.Program): // `python -m pytest`, `uv pip install`
		return true
	case areSiblings(old.Program, c.Program) || strings.ReplaceAll(old.Program, "-", " ") == c.Name():
		return len(wanted) > 0 || old.Program == "rg" || len(given) <= 1
	}
	return a.Label == "shell.command-not-found" && len(wanted) > 0 && len(given) == len(wanted) && !c.Routine() && !isCheck(c) &&
		(c.Target() == "" || isMisspelt(old.Program, c.Program)) // Running a file does not format or lint it.
}

// isFoundElsewhereBy reports whether a call runs a missing program or subcommand in another way:
// without its wrapper, through a runner, or under a versioned name.
func (a attempt) isFoundElsewhereBy(c shell.Call) bool {
	name := a.Fact.Name
	at := slices.Index(c.Args, name)
	throughRunner := at >= 0 && (c.Target() == name || slices.Contains(c.Args[at:], "--") || slices.Contains(c.Args[:at], "--") ||
		(at > 0 && among(c.Args[at-1], "run exec x")))
	switch a.Fact.Kind {
	case failure.NoSubcommand:
		return c.Typed == name || throughRunner
	case failure.NoProgram:
		return (c.Program == shell.ProgramName(name) && c.Typed != name) || throughRunner
	}
	return false
}

// hasOtherSubject reports whether a call is about another issue, run or job than the failed one.
func hasOtherSubject(old, c shell.Call) bool {
	isNumber := func(word string) bool { return len(word) > 1 && strings.Trim(word, "0123456789") == "" }
	return len(old.Args) > 1 && isNumber(old.Args[1]) && !strings.HasPrefix(old.Args[0], "-") && !slices.Contains(c.Args, old.Args[1])
}

// asksLessBy reports whether a call of the same program passes only because it does less, or minds less.
func (a attempt) asksLessBy(c shell.Call) bool {
	added := without(c.Args, a.Culprit.Args)
	dropped := without(a.Culprit.Args, c.Args)
	if len(added) == 0 && len(dropped) > 0 {
		return a.Label != "shell.invalid-option" && a.Fact.Kind == "" && !mentions(a.Output, dropped...) && !a.speaksOf(dropped[0])
	}
	return slices.ContainsFunc(added, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		narrows := among(flag, "--limit --deselect --ignore --exclude --skip --only --no-deps --audit-level --max-warnings --exit-zero") ||
			(isCheck(c) && among(flag, "-p --package -k -t -run --grep"))
		return narrows && !strings.Contains(a.Output, " "+flag)
	})
}

// speaksOf reports whether the error is about what a long flag asks for, though it does not spell the flag.
func (a attempt) speaksOf(flag string) bool {
	name, isLong := strings.CutPrefix(flag, "--")
	return isLong && name != "" && !a.isInCode() && !reportsTests(a.Output) && strings.Contains(a.Headline, " "+name)
}

// addsOnlyOptions reports whether each new word of a call is a flag or its value, as in `--target web`.
func (a attempt) addsOnlyOptions(c shell.Call) bool {
	return !slices.ContainsFunc(without(c.Operands(), a.Culprit.Args), func(word string) bool {
		at := slices.Index(c.Args, word)
		return at == 0 || !strings.HasPrefix(c.Args[at-1], "-") || len(c.Args[at-1]) < 3
	})
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

// asksFor reports whether the error names a flag that a call adds, or only says how the command is used.
func (a attempt) asksFor(c shell.Call) bool {
	return strings.Contains(strings.ToLower(a.Output), "usage:") || slices.ContainsFunc(c.Args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return strings.HasPrefix(flag, "--") && !slices.Contains(a.Culprit.Args, arg) && strings.Contains(a.Output, flag)
	})
}

// jobOf lists what a call is asked to do and to what, in words that sibling programs share.
func jobOf(c shell.Call) (words []string) {
	for _, word := range append([]string{c.Sub}, c.Operands()...) {
		switch word {
		case "":
		case "run", "exec":
			if c.Program == "gh" { // `gh run` is about a workflow's run.
				words = append(words, word)
			}
		case "add", "ci", "sync":
			if c.Program != "git" {
				word = "install"
			}
			fallthrough
		default:
			words = append(words, strings.TrimPrefix(word, "./"))
		}
	}
	if c.Program == "yarn" && len(words) == 0 {
		return []string{"install"}
	}
	return words
}

// isCorrected reports whether one word was put right: the error names it, and the other can stand in for it.
func (a attempt) isCorrected(wrong, right string) bool {
	if !strings.Contains(a.Output, wrong) || a.isInCode() {
		return false
	}
	if strings.Contains(wrong, "/") || a.Label == "fs.no-such-file" {
		return wrong == a.Culprit.Direct().Target() && shell.BaseName(wrong) == shell.BaseName(right)
	}
	return strings.Contains(right, wrong) || strings.Contains(wrong, right) || isMisspelt(wrong, right) || areSiblings(wrong, right)
}

// isMisspelt reports whether two words differ only within two letters in a row.
func isMisspelt(a, b string) bool {
	x, y := trimAlike([]rune(a), []rune(b))
	return len(a) > 3 && max(len(x), len(y)) <= 2
}

// trimAlike drops what two lists share at either end.
func trimAlike[T comparable](a, b []T) (restOfA, restOfB []T) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	return a, b
}

// mayBeRepairedBy reports whether a step changes something that the failed command could depend on.
func (a attempt) mayBeRepairedBy(next step.Step) bool {
	// What was looked for and then made, as in `ls out`, `mkdir out`, was never broken.
	if a.Command == "" || a.isLooking() {
		return false
	}
	return slices.ContainsFunc(shell.Calls(next.Command), func(c shell.Call) bool {
		looks := c.Routine() || isTest(c) || among(c.Program, "sed awk jq curl ping lsof ss netstat pgrep dig nslookup man") ||
			(among(c.Program, "python node") && (len(c.Args) == 0 || among(c.Args[0], "- -c -e")))
		return among(c.Program, "export source . unset") || (!looks && ((a.Culprit.Program == "git" && c.Sub != "add") || !isSaving(c)))
	})
}

func isSaving(c shell.Call) bool { return c.Program == "git" && among(c.Sub, "add commit push") }

// plausible drops the chores that are done in passing, and cannot have mended this failure.
func (a attempt) plausible(commands []string) []string {
	return slices.DeleteFunc(slices.Clone(commands), func(command string) bool {
		return !slices.ContainsFunc(shell.Significant(command), func(c shell.Call) bool {
			return !among(c.Program, "mkdir touch mv open code") || strings.HasPrefix(a.Label, "fs.")
		})
	})
}

// aimed keeps the commands that are plainly meant for this failure.
func (a attempt) aimed(commands []string) []string {
	return slices.DeleteFunc(slices.Clone(commands), func(command string) bool {
		return !slices.ContainsFunc(shell.Significant(command), func(c shell.Call) bool {
			missing := among(a.Label, "deps.module-not-found deps.library-not-found shell.command-not-found build.missing-header")
			return (missing && slices.Contains(jobOf(c), "install")) || (a.Label == "fs.permission-denied" && among(c.Program, "chmod chown")) ||
				(!a.isRemote() && slices.ContainsFunc(c.Operands(), func(word string) bool { return len(word) > 3 && strings.Contains(a.Headline, word) }))
		})
	})
}
