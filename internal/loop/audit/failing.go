package audit

import (
	"maps"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/pastcalls"
	"hone/internal/model/guard"
	"hone/internal/model/step"
	"hone/internal/store/workspace"
	"hone/internal/text/failure"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// leastFailures is in how many conversations a command must fail before it is said to keep failing.
const leastFailures = 3

// Failure is a command that an instruction names and that cannot work as it is written: its program, subcommand,
// flag or script does not exist. A test or a linter that finds faults is doing its job, and is not one.
type Failure struct {
	// Command is what the instruction names.
	Command  string    `json:"command"`
	Error    string    `json:"error"`
	Sessions int       `json:"sessions"`
	Examples []Example `json:"examples"`
}

// failureLog collects the calls that failed, and when each command last worked.
type failureLog struct {
	w *workspace.Workspace
	// programs are those that the instructions name. Other calls are not kept.
	programs map[string]bool
	failed   []pastcalls.Call
	worked   map[projectCommand]time.Time
}

type projectCommand struct{ project, command string }

// refusal is a call that failed because something that it names does not exist.
type refusal struct {
	Example
	project, conversation string
	missing, headline     string
	// isSubcommand means that the program ran, and did not know the word after it.
	isSubcommand bool
}

func newFailureLog(w *workspace.Workspace, instructions []*Instruction) *failureLog {
	l := &failureLog{w: w, programs: map[string]bool{}, worked: map[projectCommand]time.Time{}}
	for _, instruction := range instructions {
		for _, command := range instruction.commands {
			l.programs[shell.ProgramName(shell.Statement(strings.Fields(command)).First())] = true
		}
	}
	return l
}

func (l *failureLog) add(call pastcalls.Call) {
	key := projectCommand{call.Project, call.Command}
	line := strings.TrimSuffix(call.Command, " 2>&1")
	switch {
	case !slices.ContainsFunc(call.Parsed.Programs(), func(program string) bool { return l.programs[program] }):
	case call.Failure != "":
		call.Parsed = nil
		l.failed = append(l.failed, call)
	case call.Exit == 0 && !(step.Action{Command: line}).Masked() && call.At.After(l.worked[key]):
		l.worked[key] = call.At
	}
}

// refusals groups the failed calls by what was missing.
func (l *failureLog) refusals() (map[string][]refusal, error) {
	groups := map[string][]refusal{}
	for _, call := range l.failed {
		record, err := l.w.Index.EntryAddedBy(call.Failure)
		if err != nil {
			return nil, err
		}
		if record == nil || record.Forgotten {
			continue
		}
		diagnosis := failure.Diagnose(record.Command, record.Output)
		missing, statement := whatIsMissing(diagnosis)
		if missing == "" {
			continue
		}
		groups[missing] = append(groups[missing], refusal{
			Example: newExample(call, statement, nil),
			project: call.Project, conversation: call.Conversation.Key,
			missing: missing, headline: diagnosis.Headline, isSubcommand: diagnosis.Fact.Kind == failure.NoSubcommand,
		})
	}
	return groups, nil
}

func whatIsMissing(d failure.Diagnosis) (missing, statement string) {
	switch d.Fact.Kind {
	case failure.NoProgram, failure.NoSubcommand, failure.NoFlag:
		return d.Fact.Name, d.Fact.Statement.String()
	}
	if script := d.Culprit.Target(); d.Label == "config.missing-script" && script != "" {
		return script, d.Culprit.Name() + " " + script
	}
	return "", ""
}

// attribute gives each recurring refusal to the first instruction that asks for the command.
func (l *failureLog) attribute(instructions []*Instruction) error {
	groups, err := l.refusals()
	if err != nil {
		return err
	}
	for _, missing := range slices.Sorted(maps.Keys(groups)) {
		if len(groups[missing]) < leastFailures {
			continue
		}
		for _, instruction := range instructions {
			if found, ok := l.failureOf(instruction, groups[missing]); ok {
				instruction.Failing = append(instruction.Failing, found)
				break
			}
		}
	}
	return nil
}

func (l *failureLog) failureOf(instruction *Instruction, group []refusal) (Failure, bool) {
	for _, command := range instruction.commands {
		conversations := map[string]Example{}
		var last refusal
		for _, r := range group {
			if !instruction.source.appliesTo(l.w, r.project) || !r.follows(command, instruction.Text) {
				continue
			}
			conversations[r.conversation] = r.Example
			if !r.At.Before(last.At) {
				last = r
			}
		}
		if len(conversations) >= leastFailures && !l.workedAfter(last, command) {
			return Failure{command, last.headline, len(conversations), latest(conversations)}, true
		}
	}
	return Failure{}, false
}

// follows reports whether the call is the instruction's command, and failed on a word that the instruction gave it.
// A program's bare name is a command only where the text orders its use, as for a wrapper to put before every other.
func (r refusal) follows(command, text string) bool {
	words := strings.Fields(command)
	isMissing := func(word string) bool { return strings.TrimLeft(word, "-") == strings.TrimLeft(r.missing, "-") }
	atFault := slices.ContainsFunc(words, isMissing)
	if len(words) == 1 {
		wrapsProgram := r.isSubcommand && shell.IsKnownProgram(r.missing)
		atFault = (atFault || wrapsProgram) && ordersProgram(text, command)
	}
	return atFault && runs(r.Call, command)
}

func ordersProgram(text, program string) bool {
	before, _, found := strings.Cut(text, "`"+program+"`")
	words := strings.Fields(strings.ToLower(before))
	return found && len(words) > 0 && strutil.HasWord("use run with via through", strings.Trim(words[len(words)-1], "*_:"))
}

// workedAfter reports whether a command has been mended since it last failed, as by installing its program.
func (l *failureLog) workedAfter(last refusal, command string) bool {
	if !strings.Contains(command, last.missing) {
		command += " " + last.missing
	}
	for key, at := range l.worked {
		if key.project == last.project && at.After(last.At) && startsAnyStatement(key.command, command) {
			return true
		}
	}
	return false
}

func runs(line, pattern string) bool {
	return guard.Check{Run: guard.List{pattern}}.Stops(guard.Parse(guard.Call{Command: line}))
}

// startsAnyStatement is stricter than runs: a wrapper or a path may be just what made the command work.
func startsAnyStatement(line, command string) bool {
	return strings.Contains(line, command) && slices.ContainsFunc(shell.Statements(line), func(s shell.Statement) bool {
		return strings.HasPrefix(s.String()+" ", command+" ")
	})
}
