package failure

import (
	"slices"
	"strings"

	"hone/internal/text/shell"
)

const (
	exitXargsChild  = 123
	exitInterrupted = 128 + 2
	exitBrokenPipe  = 128 + 13
	// Some hosts report a signal as its negated number, and Windows has its own code.
	exitSIGINT, exitSIGPIPE = -2, -13
	exitWindowsInterrupt    = 0xC000013A
)

// readers print data, which may look like errors without being any.
const readers = "cat ls find grep egrep fgrep rg sed awk jq head tail sort uniq wc cut tr tee echo printf cd ps env printenv"

// IsReal reports whether a run failed, as opposed to answering "no" through its
// exit status or being stopped by the user. command is empty for a tool that is
// not a shell. A status of 0 is believed, unless the output proves a Fact.
func IsReal(command string, exit int, output string) bool {
	if exit == 0 {
		return provesFact(command, output)
	}
	interrupted := exit == exitInterrupted || exit == exitSIGINT || uint32(exit) == exitWindowsInterrupt
	if interrupted || exit == exitBrokenPipe || exit == exitSIGPIPE {
		return false
	}
	lines := readLines(output)
	if stoppedByUser(lines) {
		return false
	}
	calls := shell.Calls(command)
	lastProbe := -1
	for i, c := range calls {
		if answersNo(c, exit) {
			lastProbe = i
		}
	}
	if lastProbe < 0 || complains(calls, lines) {
		return true
	}
	works := func(c shell.Call) bool { return !answersNo(c, exit) && !onlyReads(c) }
	if !slices.ContainsFunc(calls, works) {
		return false
	}
	// Either the probe or another program set the status. A program that fails says so.
	cause, _ := rootCause(lines)
	if slices.ContainsFunc(calls[lastProbe:], works) {
		return cause.rank > rankNone
	}
	return cause.rank >= rankReported || cause.rank == rankSummary
}

func stoppedByUser(lines []line) bool {
	if len(lines) == 0 {
		return false
	}
	last := lines[len(lines)-1].text
	if among(last, "KeyboardInterrupt ^C ^CKeyboardInterrupt") || last == "signal: interrupt" || strings.HasSuffix(last, "] Interrupt") {
		return true
	}
	const refusals = "user doesn't want to|user rejected|user denied|user declined|user cancel|user aborted|rejected by user|" +
		"rejected by the user|denied by user|denied by the user|interrupted by user|cancelled by user|canceled by user|aborted by user"
	isRefusal := func(l line) bool { return !parseDiagnostic(l).thrown && containsAny(lower(l.text), refusals) }
	return isRefusal(lines[0]) || isRefusal(lines[len(lines)-1]) || among(lower(last), "aborted. interrupted") ||
		lower(last) == "command aborted" || lower(last) == "operation aborted"
}

// answersNo reports whether exit is how c gives a negative answer.
func answersNo(c shell.Call, exit int) bool {
	switch {
	case among(c.Program, "grep egrep fgrep zgrep rg ag ack"):
		return exit == 1 || exit == exitXargsChild
	case among(c.Program, "which whereis"): // counts the names it missed
		return exit >= 1 && exit <= max(len(c.Args), 1)
	case c.Program == "command": // dash answers 127
		return exit == 1 || exit == 127
	case c.Program == "systemctl":
		return among(c.Sub, "is-active is-enabled is-failed status") && exit >= 1 && exit <= 3
	case exit != 1:
		return false
	case c.Program == "git":
		return among(c.Sub, "diff diff-index diff-files diff-tree grep check-ignore merge-base show-ref") ||
			(c.Sub == "config" && (c.HasArg("--get --get-all --get-regexp get") || len(c.Args) <= 2)) ||
			(among(c.Sub, "rev-parse symbolic-ref") && c.HasArg("-q --quiet")) || (c.Sub == "cat-file" && c.HasArg("-e"))
	case c.Program == "jq":
		return c.HasArg("-e --exit-status -er -re")
	case c.Program == "nc":
		return c.HasArg("-z")
	}
	return c.Sub == "outdated" || among(c.Program, "diff colordiff cmp expr test [ [[ type hash pgrep pkill pidof lsof fuser printenv")
}

func onlyReads(c shell.Call) bool {
	return among(c.Program, readers) || among(c.Program, "pwd date set export true sleep") ||
		(c.Program == "git" && among(c.Sub, "log show status ls-files"))
}

// complains reports whether the shell or one of the calls printed an error in its own name.
func complains(calls []shell.Call, lines []line) bool {
	programs := map[string]bool{}
	for _, c := range calls {
		programs[c.Program] = true
	}
	return slices.ContainsFunc(lines, func(l line) bool {
		speaker, message, found := strings.Cut(l.shown, ": ")
		switch {
		case !found, speaker == "which", startsAny(message, "EOF on |warning:"), strings.HasSuffix(message, "binary file matches"),
			containsAny(message, "type: |hash: ") && strings.HasSuffix(message, "not found"):
			return false
		case speaker == "fatal", speaker == "error":
			return programs["git"]
		}
		return programs[baseName(speaker)] || (isShell(speaker) && !strings.Contains(speaker, " "))
	})
}
