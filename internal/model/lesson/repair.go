package lesson

import (
	"reflect"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/text/failure"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// occasion is one captured failure, and what was seen to work after it.
type occasion struct {
	entry     *entry.Entry
	diagnosis failure.Diagnosis
	// failed is the part of the line that failed.
	failed shell.Statement
	// instead did its job in another way.
	instead shell.Statement
	// before were run first.
	before []shell.Statement
	// folder is the name of the folder that the agent moved to.
	folder string
}

// occasionOf reads an entry's fix only if it was observed.
func occasionOf(e *entry.Entry) occasion {
	o := failureOf(e)
	if e.Recovered() {
		return o.mendedBy(o.fixAsCommands())
	}
	return o
}

func failureOf(e *entry.Entry) occasion {
	o := occasion{entry: e, diagnosis: failure.Diagnose(e.Command, e.Output)}
	for _, s := range shell.Statements(e.Command) {
		if reflect.DeepEqual(s.Call(), o.diagnosis.Culprit) {
			o.failed = s
		}
	}
	return o
}

// mendedBy sorts the commands that worked by what they did for the failed one.
func (o occasion) mendedBy(commands string) occasion {
	if o.failed == nil {
		return o
	}
	original := shell.Statements(o.entry.Command)
	for _, s := range shell.Statements(commands) {
		call := s.Call()
		switch {
		case slices.Equal(s, o.failed):
			return o // What comes after it did not mend it.
		case slices.ContainsFunc(original, func(old shell.Statement) bool { return slices.Equal(old, s) }):
		case call.Program == "cd" && len(call.Args) == 1:
			o.folder = shell.BaseName(strings.TrimRight(call.Args[0], "/"))
		case doesJob(call, o.diagnosis) && !o.isCorrectedBy(s):
			o.instead = s
			return o
		case !call.Routine() || strutil.HasWord("source . export", call.Program):
			o.before = append(o.before, s)
		}
	}
	return o
}

// fixAsCommands undoes the sentences in which package recovery words a fix that is long or does not look like a command.
func (o occasion) fixAsCommands() string {
	fix := o.entry.Fix
	parts := strings.Split(fix, "`")
	var spans []string
	for i := 1; i < len(parts); i += 2 {
		spans = append(spans, parts[i])
	}
	switch {
	case len(spans) == 0:
		return fix
	case len(spans) == 2 && parts[2] == " in place of ":
		return strings.Replace(o.failed.String(), spans[1], spans[0], 1)
	case parts[0] == "Run it with " && strings.HasPrefix(spans[0], "-"):
		return o.failed.String() + " " + spans[0]
	case parts[0] == "Run it with ":
		return spans[0] + " " + o.failed.String()
	}
	return strings.Join(spans, "\n")
}

// isCorrectedBy reports whether a statement is the form of a failed check that corrects what it finds, as `lint:fix` is of `lint`.
func (o occasion) isCorrectedBy(s shell.Statement) bool {
	mends := func(word string) bool { return strings.HasSuffix(word, "fix") || word == "--write" }
	return slices.ContainsFunc(without(s, o.failed), mends) || slices.Contains(without(o.failed, s), "--check")
}

// doesJob reports whether a call stands in for the one that failed, as opposed to repairing something for it.
func doesJob(call shell.Call, d failure.Diagnosis) bool {
	old := d.Culprit
	if call.Program == old.Program {
		return doesJobWithSameProgram(call, d)
	}
	words := append([]string{call.Program, call.Sub}, call.Args...)
	runsOld := false
	if at := slices.Index(words, old.Typed); at >= 0 {
		isRepair := func(word string) bool { return strutil.HasWord("install add use chmod chown", word) }
		runsOld = !slices.ContainsFunc(words[:at], isRepair)
	}
	sameSubcommand := old.Sub != "" && slices.Contains(words, old.Sub)
	sameOperands := len(old.Operands()) > 0 && slices.Equal(old.Operands(), call.Operands())
	dropsWrapper := slices.Contains(old.Args, call.Typed)
	renamed := strings.ReplaceAll(old.Program, "-", " ") == call.Name()
	return runsOld || sameSubcommand || sameOperands || dropsWrapper || renamed
}

func doesJobWithSameProgram(call shell.Call, d failure.Diagnosis) bool {
	old := d.Culprit
	nameIsWrong := d.Fact.Kind == failure.NoProgram || d.Fact.Kind == failure.NoSubcommand ||
		strutil.HasWord("config.missing-script build.missing-target vcs.unknown-ref", d.Label)
	if nameIsWrong && call.Sub != "fetch" && call.Sub != "pull" {
		return true
	}
	if call.Sub != old.Sub {
		return false
	}
	// `npm run build` is no way to do `npm run test`.
	if len(old.Operands()) == 0 || !shell.IsPlainWord(old.Operands()[0]) {
		return true
	}
	return slices.ContainsFunc(call.Args, func(arg string) bool { return strings.Contains(arg, old.Operands()[0]) })
}

// without returns the words that are not among some others.
func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' && word != "--" }
