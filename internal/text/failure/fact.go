package failure

import (
	"slices"
	"strings"

	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// FactKind is a sort of failure that is sure to happen again until the machine or the project changes.
type FactKind string

// The kinds of fact.
const (
	NoProgram     FactKind = missingCommand
	NoSubcommand  FactKind = "missing-subcommand"
	NoFlag        FactKind = "missing-flag"
	NoField       FactKind = "missing-field"
	NoSkill       FactKind = "missing-skill"
	IgnoredPath   FactKind = "ignored-path"
	UnmatchedGlob FactKind = "unmatched-glob"
)

// Fact is what a failure proves about the machine. The zero Fact is none.
type Fact struct {
	Kind FactKind
	// Name is what is missing or ignored. The command line holds it too, so output alone cannot supply it.
	// The exception is a skill, whose name is one plain word.
	Name string
	// Statement is the part of the line that ran into it.
	Statement shell.Statement

	// line is the report of it, if that is not the cause.
	line string
}

// factForms lists how programs report each kind. In a form, % stands for the name.
var factForms = [...]struct {
	kind  FactKind
	forms string
}{
	{NoProgram, "command not found: %|%: command not found|% is not recognized as|%: 未找到命令"},
	{NoSubcommand, "unrecognized subcommand %|unknown subcommand %|no such subcommand: %|no such command%|unknown command%|% is not a git command|% is not a docker command"},
	{NoFlag, "unknown flag%|unknown shorthand flag%|illegal option --%|invalid option --%|unknown option --%|unknown option%|unknown switch %|" +
		"unrecognized option%|unrecognized argument:%|unrecognized arguments:%|unexpected argument %|found argument %|no such option%|" +
		"flag provided but not defined%|bad option%"},
	{NoField, "unknown json field%"},
	{NoSkill, "unknown skill%"},
	{UnmatchedGlob, "no matches found: %"},
}

// findFact prefers the line of the cause. In a list of commands, the one that complained need not be the one that set the status.
func (r report) findFact() Fact {
	if len(r.lines) == 0 {
		return Fact{}
	}
	if fact := r.factAt(r.at); fact.Kind != "" {
		return fact
	}
	return r.factInComplaints()
}

func (r report) factInComplaints() Fact {
	for i, l := range r.lines {
		if !r.isComplaint(l) {
			continue
		}
		if fact := r.factAt(i); fact.Kind != "" {
			fact.line = l.shown
			return fact
		}
	}
	return Fact{}
}

// isComplaint reports whether a line is the shell's or a called program's own word, and not data that it printed.
func (r report) isComplaint(l line) bool {
	speaker, _, found := strings.Cut(l.text, ":")
	if !found || l.indented {
		return false
	}
	isCalled := slices.ContainsFunc(r.calls, func(c shell.Call) bool { return c.Typed == speaker })
	return isCalled || isShell(speaker) || among(lower(speaker), "error fatal") || strings.HasPrefix(lower(speaker), "unknown ")
}

// factAt reads a line of output together with the command, which must bear it out.
func (r report) factAt(at int) Fact {
	text := r.lines[at].text
	folded := lower(text)
	if strings.Contains(folded, "paths are ignored by") && at+1 < len(r.lines) {
		return r.confirm(IgnoredPath, r.lines[at+1].text)
	}
	if !containsAny(folded, "not |no |unknown|unrecogni|option|argument|未找到") {
		return Fact{}
	}
	// This is how dash says it. From any other speaker it is about a file or an address.
	if rest, isDash := strings.CutSuffix(text, ": not found"); isDash && parseDiagnostic(r.lines[at]).reporter == shellReporter {
		return r.confirm(NoProgram, lastWord(rest))
	}
	for _, row := range factForms {
		for form := range strings.SplitSeq(row.forms, "|") {
			name, matches := matchForm(text, folded, form)
			if !matches {
				continue
			}
			if fact := r.confirm(row.kind, name); fact.Kind != "" {
				return fact
			}
		}
	}
	return Fact{}
}

// confirm finds the statement that used a name, and returns no fact if there is none.
func (r report) confirm(kind FactKind, name string) Fact {
	if kind == NoSkill {
		if r.command == "" && shell.IsPlainWord(name) {
			return Fact{Kind: kind, Name: name}
		}
		return Fact{}
	}
	for _, statement := range shell.Statements(r.command) {
		if used := nameIn(statement, kind, name); used != "" {
			return Fact{Kind: kind, Name: used, Statement: statement}
		}
	}
	return Fact{}
}

// nameIn returns a name as a statement spells it, or "" if the statement does not use it as that kind of thing.
func nameIn(statement shell.Statement, kind FactKind, name string) string {
	call := statement.Call()
	hasArg := func(test func(arg string) bool) bool { return slices.ContainsFunc(call.Args, test) }
	// A program that is run by its path is mostly the one being written, which changes from run to run.
	installed := !strings.ContainsAny(statement.First(), `/\$`)
	used := false
	switch kind {
	case NoProgram:
		used = installed && (statement.First() == name || call.Typed == name)
	case NoSubcommand:
		used = installed && shell.IsPlainWord(name) && slices.Contains(statement[1:], name)
	case NoFlag:
		if installed {
			return flagIn(call, name)
		}
	case NoField:
		used = hasArg(func(arg string) bool { return slices.Contains(strings.Split(arg, ","), name) })
	case IgnoredPath:
		used = call.Name() == "git add" && hasArg(func(arg string) bool { return strings.Contains("/"+arg+"/", "/"+name+"/") })
	case UnmatchedGlob:
		// The shell has expanded any ~ or variable, so only the last part is compared.
		last := baseName(strings.TrimRight(name, "/"))
		used = slices.ContainsFunc(statement, func(word string) bool { return strings.ContainsAny(word, "*?[") && strings.Contains(word, last) })
	}
	if used {
		return name
	}
	return ""
}

// flagIn returns the flag of a call that an error names, with or without its dashes.
func flagIn(call shell.Call, name string) string {
	name, _, _ = strings.Cut(strings.TrimLeft(name, "-"), "=")
	for _, arg := range call.Args {
		flag, _, _ := strings.Cut(arg, "=")
		isCluster := len(flag) > 1 && flag[0] == '-' && flag[1] != '-'
		switch {
		case name == "":
		case flag == "--"+name, flag == "-"+name:
			return flag
		case isCluster && len(name) == 1 && strings.Contains(flag, name):
			return "-" + name
		}
	}
	return ""
}

// provesFact reports whether a run that ended well met a fact all the same, behind a pipe or earlier in a list.
func provesFact(command, output string) bool {
	if command == "" || !containsAny(output, "not found|nknown |nrecogni|option|argument|no such command|no matches found") {
		return false
	}
	r := report{command: command, lines: readLines(output), calls: shell.Significant(command)}
	return r.factInComplaints().Kind != ""
}

// apply makes a fact the diagnosis. Each name is a lesson of its own, except for paths and globs, which vary.
func (f Fact) apply(d *Diagnosis) {
	d.Fact = f
	d.Recognised = true
	if f.line != "" {
		d.Headline = strutil.ClipRunes(f.line, maxHeadlineRunes)
	}
	if f.Statement != nil {
		d.Culprit = f.Statement.Call()
	}
	switch f.Kind {
	case NoProgram:
		d.Label = labelMissingCommand
		d.Signature = string(f.Kind) + " " + f.Name
	case NoSubcommand:
		d.Signature = string(f.Kind) + " " + d.Culprit.Program + " " + f.Name
	case NoFlag, NoField:
		d.Signature = string(f.Kind) + " " + d.Culprit.Name() + " " + f.Name
	case UnmatchedGlob:
		d.Signature = string(f.Kind)
	}
}
