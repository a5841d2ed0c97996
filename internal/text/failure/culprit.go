package failure

import (
	"slices"
	"strings"

	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// culprit returns the call that the cause points at most strongly. Among equals
// it takes the last, which set the exit status.
func (r report) culprit(name, label string) shell.Call {
	var best shell.Call
	bestScore := -1
	for _, c := range r.calls {
		if score := r.blame(c, name, label); score >= bestScore {
			best = c
			bestScore = score
		}
	}
	return best
}

func (r report) blame(c shell.Call, name, label string) int {
	score := 0
	if !among(c.Program, readers) && !c.Routine() {
		score++
	}
	if c.Program == r.cause.reporter || (label == labelMissingCommand && c.Program == shell.ProgramName(name)) {
		score += 8
	}
	if (strings.Contains(c.Program, ".") && strings.Contains(r.cause.shown, c.Program)) || r.isVoiceOf(c.Program, label) {
		score += 4
	}
	givenName := name != "" && slices.Contains(c.Args, name)
	subcommandNamed := c.Sub != "" && strings.Contains(r.cause.folded, c.Sub)
	if givenName || subcommandNamed {
		score += 2
	}
	if slices.ContainsFunc(c.Operands(), r.causeNames) {
		score += 2
	}
	return score
}

// causeNames reports whether the cause has an operand as a word of its own, as in "pathspec 'a.go' did not match".
func (r report) causeNames(operand string) bool {
	const shortest = 4
	isSeparator := func(c rune) bool { return strings.ContainsRune(quotes+" []():,", c) }
	return len(operand) >= shortest && slices.Contains(strings.FieldsFunc(r.cause.shown, isSeparator), operand)
}

// isVoiceOf reports whether the cause is worded as program words its errors.
func (r report) isVoiceOf(program, label string) bool {
	switch {
	case program == "git":
		return strings.HasPrefix(label, "vcs.") || strings.HasPrefix(r.cause.shown, "fatal: ")
	case among(program, "python pytest node java"):
		return r.cause.thrown
	}
	return strings.HasPrefix(r.cause.shown, program+" ")
}

// invocation names a call closely enough to tell unrelated ones apart: programs
// that run something else are named with what they run.
func invocation(c shell.Call) string {
	if !c.IsRunner() {
		return c.Name()
	}
	for i, arg := range c.Args {
		if (i > 0 && among(c.Args[i-1], "-C -f")) || strings.HasPrefix(arg, "-") || consistsOf(arg, digits) {
			continue
		}
		if strings.ContainsAny(arg, " \n") {
			return c.Name() + " " + strutil.ClipRunes(strings.Join(strings.Fields(arg), " "), maxHeadlineRunes)
		}
		if !strings.Contains(arg, "=") {
			return c.Name() + " " + strutil.ClipRunes(baseName(arg), maxHeadlineRunes)
		}
	}
	return c.Name()
}
