package hook

import (
	"cmp"
	"path"
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/cmdmatch"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/step"
	"hone/internal/recall/check"
	"hone/internal/text/failure"
	"hone/internal/text/shell"
)

const mostFixes = 3

var (
	aboutCommand = message{heading: "From earlier sessions, about this command:", most: mostFixes}
	aboutFailure = message{heading: "This failure has happened before. What is known:", most: mostFixes}
	stopped      = message{
		heading: "hone stopped this command once, because of what is known about it. The same command will not be stopped again.",
		most:    mostFixes, stops: true,
	}
)

func (r *run) beforeCall() error {
	blocksOnce := slices.ContainsFunc(r.places, func(p *place) bool { return p.Config.Guard == config.BlockOnce })
	command := r.event.Step.Command
	if command == "" || (!blocksOnce && !r.event.Answerable) {
		return nil
	}
	fixes := r.fixesFor(command)
	if blocksOnce {
		if told, err := r.stopKnownFailure(command, fixes); told || err != nil {
			return err
		}
	}
	if !r.event.Answerable {
		return nil
	}
	_, err := r.tell(aboutCommand, hintsOf(fixes))
	return err
}

// stopKnownFailure stops a known bad command, even if the agent has been told its fix already.
func (r *run) stopKnownFailure(command string, fixes []fix) (told bool, err error) {
	var reasons []hint
	var keys []string
	for _, f := range fixes {
		if speaksAgainst(f.Advice, command) {
			reasons = append(reasons, hint{"stop " + f.key, f.text})
			keys = append(keys, f.key, "stop "+f.key)
		}
	}
	if told, err = r.tell(stopped, reasons); !told {
		return false, err
	}
	// A reason that did not fit must not stop the command a second time.
	return true, r.remember(func(c *conversation) { c.Told = append(c.Told, keys...) })
}

func (r *run) afterCall() error {
	s := r.event.Step
	// Only OpenClaw could not be told before the call.
	if !r.event.Answerable || s.Declined || r.event.Rollout != "" || (s.Exit == 0 && !r.event.Chat) {
		return nil
	}
	if failure.IsReal(s.Command, s.Exit, s.Output) {
		if told, err := r.tell(aboutFailure, hintsOf(r.fixesForFailure(s))); told || err != nil {
			return err
		}
	}
	if s.Command == "" {
		return nil
	}
	_, err := r.tell(aboutCommand, hintsOf(r.fixesFor(s.Command)))
	return err
}

// fix is a lesson that says what to do, as this conversation may hear it.
type fix struct {
	check.Advice
	hint
}

func hintsOf(fixes []fix) (hints []hint) {
	for _, f := range fixes {
		hints = append(hints, f.hint)
	}
	return hints
}

func (r *run) fixesFor(command string) (fixes []fix) {
	r.consult(func(p *place) error {
		checker, err := p.checker()
		if err != nil {
			return err
		}
		found, _, err := checker.Run(check.Query{Command: command, Project: p.project, Limit: mostFixes, Remedied: true})
		fixes = append(fixes, r.tellable(p, found...)...)
		return err
	})
	return fixes
}

func (r *run) fixesForFailure(s step.Step) (fixes []fix) {
	r.consult(func(p *place) error {
		checker, err := p.checker()
		if err != nil {
			return err
		}
		lesson, found, err := checker.Failure(entry.Entry{
			Kind: entry.Error, Origin: entry.FromTool, Project: p.project, Command: s.Command, Tool: s.Tool, Output: s.Output,
		})
		if found {
			fixes = append(fixes, r.tellable(p, lesson)...)
		}
		return err
	})
	return fixes
}

func (r *run) tellable(p *place, lessons ...check.Advice) (fixes []fix) {
	for _, a := range lessons {
		if a.Fix == "" || a.OddFix {
			continue
		}
		text := a.Text
		if a.OddFailure || !r.private() {
			text = a.Fix
		}
		if r.private() || isImpersonal(p, a) {
			fixes = append(fixes, fix{a, hint{cmp.Or(a.Pattern, a.ID), text + " [" + a.ID + "]"}})
		}
	}
	return fixes
}

// isImpersonal reports whether others may hear a lesson: it is not from MEMORY.md or USER.md, nor in the user's words.
func isImpersonal(p *place, a check.Advice) bool {
	if slices.Contains([]string{change.Memory, change.User}, path.Base(a.File)) || a.Origin == entry.FromUser {
		return false
	}
	// In any entry that is not about a failure, an agent often writes down what the user said.
	records, err := p.Index.EntriesCalled([]string{a.WordedBy})
	return err == nil && !slices.ContainsFunc(records, func(e *entry.Record) bool {
		return (e.Kind != entry.Error && e.Kind != entry.Recovery) || e.Origin == entry.FromUser || e.Source == "user_feedback"
	})
}

// speaksAgainst reports whether this very call failed before, or the lesson says not to make it.
func speaksAgainst(a check.Advice, command string) bool {
	if a.Failures > 0 && (cmdmatch.Match{Fit: a.Score}).Exact() {
		return true
	}
	calls := shell.Calls(command)
	return slices.ContainsFunc(shell.Mentions(a.Fix), func(m shell.Mention) bool {
		return m.Rejected && slices.ContainsFunc(calls, func(c shell.Call) bool {
			return c.Program == m.Program && !slices.ContainsFunc(m.Args, func(arg string) bool { return !slices.Contains(c.Args, arg) })
		})
	})
}
