package cmdmatch

import (
	"cmp"
	"slices"

	"hone/internal/text/shell"
)

// How closely a lesson fits, from the most specific down.
const (
	fitLine      = 0.9
	fitArguments = 0.8
	fitMissing   = 0.75
	fitTarget    = 0.65
	fitCommand   = 0.5
	fitProgram   = 0.4
	// overlapGain is added in proportion to the arguments in common.
	overlapGain = 0.1
)

// Line is a command line that is about to run.
type Line struct {
	calls  []planned
	digest string
}

type planned struct {
	Cue
	program, typed string
	routine        bool
}

// Parse reads a command line. Any text is accepted.
func Parse(text string) Line {
	calls := shell.Calls(text)
	line := Line{digest: lineDigest(text, calls)}
	for _, call := range calls {
		call = call.Direct()
		line.calls = append(line.calls, planned{cueOf(call, ""), call.Program, call.Typed, call.Routine()})
	}
	return line
}

// Commands lists the values of Cue.Command that can fit the line.
func (l Line) Commands() (names []string) {
	for _, call := range l.calls {
		names = append(names, call.Command, call.program)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Words lists the values of Cue.Words that the line has.
func (l Line) Words() []string {
	words := []string{l.digest}
	for _, call := range l.calls {
		words = append(append(words, call.typed), call.Words()...)
	}
	return words
}

// Sighting is a cue, with how many failures it stands for.
type Sighting struct {
	Cue
	Failures int
}

// Match is how a lesson fits a line. The zero Match is no fit.
type Match struct {
	Fit     float64
	Command string
	// Failures counts those of Command alone, whatever else the lesson covers.
	Failures int
}

// Exact reports whether the lesson came from the same call, and not only from the same command.
func (m Match) Exact() bool { return m.Fit >= fitMissing }

// Match weighs all the sightings of one lesson against the line.
func (l Line) Match(sightings []Sighting) (best Match) {
	for _, call := range l.calls {
		// A lesson that was met with two scripts is about the interpreter, not about either script.
		general := false
		target := ""
		for _, s := range sightings {
			if s.Command == call.Command && s.Target != "" {
				target = cmp.Or(target, s.Target)
				general = general || s.Target != target
			}
		}
		match := Match{}
		for _, s := range sightings {
			if s.Command != call.Command && s.Command != call.program {
				continue
			}
			match.Failures += s.Failures
			if fit := l.fit(call, s.Cue, general); fit > match.Fit {
				match.Fit = fit
				match.Command = s.Command
			}
		}
		if match.Fit > best.Fit {
			best = match
		}
	}
	return best
}

func (l Line) fit(call planned, cue Cue, general bool) float64 {
	shared := slices.DeleteFunc(slices.Clone(cue.Args), func(arg string) bool { return !slices.Contains(call.Args, arg) })
	overlap := overlapGain * float64(2*len(shared)) / float64(max(len(cue.Args)+len(call.Args), 1))
	switch {
	case cue.Reach == Missing && cue.Target == call.typed:
		return fitMissing
	case cue.Reach == Missing:
		return 0
	case cue.Command != call.Command && call.routine:
		return 0
	case cue.Command != call.Command:
		return fitProgram + overlap
	case cue.Line != "" && cue.Line == l.digest:
		return fitLine
	case call.routine && !singlesOut(cue, shared):
		return 0
	case slices.Equal(cue.Args, call.Args) && cue.Reach == Failed && cue.Line == l.digest:
		return fitLine
	case slices.Equal(cue.Args, call.Args):
		return fitArguments
	case cue.Target != "" && cue.Target == call.Target:
		return fitTarget + overlap
	case cue.Target != "" && call.Target != "" && !general:
		return 0
	}
	return fitCommand + overlap
}

// singlesOut reports whether a lesson is about this use of a routine command. Such a command is run all
// day and mostly fails because of its surroundings, so that it once failed says nothing about the next run.
func singlesOut(cue Cue, shared []string) bool {
	if slices.ContainsFunc(shared, func(arg string) bool { return !isFlag(arg) }) {
		return true
	}
	switch cue.Reach {
	case Named, Rejected:
		return len(shared) == len(cue.Args)
	case Failed:
		flags := slices.DeleteFunc(slices.Clone(cue.Args), func(arg string) bool { return !isFlag(arg) })
		return len(flags) > 0 && len(shared) == len(flags)
	}
	return false
}
