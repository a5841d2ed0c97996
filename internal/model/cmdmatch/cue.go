// Package cmdmatch decides which commands a lesson is about, and how closely it fits a line that is about to run.
package cmdmatch

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// These bound what one entry adds to the index.
const (
	scannedBytes = 1000
	mostCues     = 24
	mostArgs     = 12
	longestArg   = 60
)

// Reach says how a lesson is tied to its command.
type Reach string

// The reaches.
const (
	Failed       Reach = "failed"       // the command failed
	Circumstance Reach = "circumstance" // it failed because of where it ran, or a file that it was given
	Missing      Reach = "missing"      // the program is not installed
	Named        Reach = "named"        // the lesson's words name it
	Rejected     Reach = "rejected"     // they advise against it
)

// Cue is one command that should bring a lesson to mind.
type Cue struct {
	// Command is a program, with its subcommand if the lesson is about that one alone.
	Command string `json:"-"`
	Reach   Reach  `json:"reach"`
	// Args are the call's arguments, sorted, with paths cut to their last part.
	Args []string `json:"args,omitempty"`
	// Target is what an interpreter or a task runner ran. For a missing program it is the name as typed.
	Target string `json:"target,omitempty"`
	// Line is a digest of the whole line, if that had more in it than the command and its flags.
	Line string `json:"line,omitempty"`
}

// Cues returns the commands that an entry is about.
func Cues(e *entry.Entry) []Cue {
	hasCommand := strings.TrimSpace(e.Command) != ""
	switch {
	case e.Kind == entry.Feature:
		return nil
	case e.Kind == entry.Error && hasCommand:
		return failureCues(e)
	case e.Kind == entry.Error && e.Tool != "":
		return []Cue{{Command: e.Tool, Reach: Failed}}
	case e.Kind == entry.Error:
		cues := CuesIn(e.Title + "\n" + e.Text)
		if len(cues) == 0 {
			cues = CuesIn(e.Context)
		}
		for i := range cues {
			cues[i].Reach = reachOf(e.Label)
		}
		return cues
	}
	var cues []Cue
	for _, call := range shell.Significant(e.Command) {
		cues = append(cues, cueOf(call, Named))
	}
	cues = append(cues, CuesIn(e.Title+"\n"+e.Text)...)
	if len(cues) == 0 {
		// A fix that says to look at something is no lesson about looking.
		cues = cuesOf(slices.DeleteFunc(mentions(e.Fix), func(m shell.Mention) bool { return m.Routine() && !m.Rejected }))
	}
	return cues[:min(len(cues), mostCues)]
}

// CuesIn returns the commands that a text names.
func CuesIn(text string) []Cue { return cuesOf(mentions(text)) }

func mentions(text string) []shell.Mention {
	return shell.Mentions(strutil.ClipBytes(text, scannedBytes))
}

func cuesOf(mentions []shell.Mention) (cues []Cue) {
	for _, m := range mentions[:min(len(mentions), mostCues)] {
		reach := Named
		if m.Rejected {
			reach = Rejected
		}
		cues = append(cues, cueOf(m.Call, reach))
	}
	return cues
}

func failureCues(e *entry.Entry) []Cue {
	const labelMissing = "shell.command-not-found"
	calls := shell.Significant(e.Command)
	if len(calls) == 0 {
		return nil
	}
	culprit := calls[0]
	if len(calls) > 1 || e.Label == labelMissing { // Otherwise there is nothing to find out, and diagnosis is slow.
		diagnosis := pattern.Diagnose(e)
		culprit = diagnosis.Culprit
		// A script that lacks some other program is not itself missing.
		if diagnosis.Label == labelMissing && strings.HasSuffix(shell.ProgramName(lastWord(diagnosis.Signature)), culprit.Program) {
			return []Cue{{Command: culprit.Program, Reach: Missing, Target: culprit.Typed}}
		}
	}
	cue := cueOf(culprit, reachOf(e.Label))
	cue.Line = lineDigest(e.Command, shell.Calls(e.Command))
	if culprit.Routine() && cue.Reach == Failed && addsFlag(e.Fix, culprit) {
		cue.Reach = Named
	}
	return []Cue{cue}
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

func reachOf(label string) Reach {
	if strings.HasPrefix(label, "fs.") || label == "vcs.not-a-repository" || label == "config.missing-manifest" {
		return Circumstance
	}
	return Failed
}

// addsFlag reports whether a fix is the same command with another flag, which makes it a lesson on how to call it.
func addsFlag(fix string, failed shell.Call) bool {
	return slices.ContainsFunc(mentions(fix), func(m shell.Mention) bool {
		return m.Name() == failed.Name() && slices.ContainsFunc(m.Args, func(arg string) bool { return isFlag(arg) && !slices.Contains(failed.Args, arg) })
	})
}

func cueOf(call shell.Call, reach Reach) Cue {
	call = call.Direct()
	cue := Cue{Command: call.Name(), Reach: reach, Target: essence(call.Target())}
	operands := call.Operands()
	for _, arg := range call.Args[:min(len(call.Args), mostArgs)] {
		if isFlag(arg) || slices.Contains(operands, arg) {
			cue.Args = append(cue.Args, essence(arg))
		}
	}
	slices.Sort(cue.Args)
	cue.Args = slices.Compact(cue.Args)
	return cue
}

// essence is what stays the same in an argument from one folder and one run to the next.
func essence(arg string) string {
	switch {
	case isFlag(arg):
		arg, _, _ = strings.Cut(arg, "=")
	case !strings.ContainsAny(arg, " \n"):
		arg = shell.BaseName(cmp.Or(strings.TrimRight(arg, "/"), arg))
	}
	if len(arg) > longestArg {
		return entry.Code(arg, 12)
	}
	return arg
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

func lineDigest(line string, calls []shell.Call) string {
	words := strings.Fields(line)
	if len(calls) == 0 || (len(calls) == 1 && len(calls[0].Operands()) == 0 && len(words) > 0 && words[0] == calls[0].Typed) {
		return ""
	}
	return entry.Code(strings.Join(words, " "), 12)
}

// Words are what sets a cue apart among those of its command.
func (c Cue) Words() []string {
	return slices.DeleteFunc(append([]string{c.Target, c.Line, strings.Join(c.Args, " ")}, c.Args...), func(word string) bool { return word == "" })
}
