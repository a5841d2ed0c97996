package hook

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/loop/guards"
	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/guard"
	"hone/internal/model/session"
	"hone/internal/store/spool"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

const (
	mostReasons = 3
	reasonChars = 600
)

// stoppingGuard is a guard that stops the call, and the workspace that it is from.
type stoppingGuard struct {
	guards.Breach
	from *place
}

// enforceGuards stops a call that breaks a guard. It needs no index, and its reason does not count against the budget.
func (r *run) enforceGuards() (stopped bool, err error) {
	var found []stoppingGuard
	for _, p := range r.places {
		set := p.guards()
		if len(set.Guards) == 0 {
			continue
		}
		for _, breach := range set.Breaches(p.Workspace, p.project, r.callAt(p)) {
			found = append(found, stoppingGuard{breach, p})
		}
	}
	if len(found) == 0 {
		return false, nil
	}
	if found, err = r.withoutRepeats(found); len(found) == 0 {
		return false, err
	}
	reason := r.defuse(r.reasonFor(found))
	r.locked(func() {
		r.said = append(r.said, reason)
		r.stop = true
	})
	for _, g := range found {
		r.fail(r.queueAttempt(g))
	}
	return true, err
}

// callAt describes the event's call, with paths from the top of the project as a workspace sees it.
func (r *run) callAt(p *place) guard.Call {
	dir, _ := filepath.Abs(cmp.Or(r.event.Step.Dir, p.Dir))
	below := filepath.FromSlash("/" + p.folder)
	if p.folder != "" && !strings.HasSuffix(dir, below) { // A link leads into the folder.
		dir, _ = workspace.RealPath(dir)
	}
	home, _ := os.UserHomeDir()
	return guard.Call{
		Command: r.untrimmed.POSIXCommand(), Writes: r.untrimmed.Files(), Dir: dir, Root: strings.TrimSuffix(dir, below), Home: home,
		SinceEdit: r.readWork,
	}
}

// withoutRepeats leaves out the guards that stop a call once and have stopped this one.
// If it cannot note that they do so now, it leaves them out too, or no repeat would ever go through.
func (r *run) withoutRepeats(found []stoppingGuard) ([]stoppingGuard, error) {
	keyOf := func(g stoppingGuard) string { return "guard " + event.SourceID(g.ID, g.Part) }
	found = slices.DeleteFunc(found, func(g stoppingGuard) bool { return g.Once() && r.wasTold(keyOf(g)) })
	// A call that another guard blocks cannot be repeated, so it does not use up the one stop.
	if len(found) == 0 || slices.ContainsFunc(found, func(g stoppingGuard) bool { return !g.Once() }) {
		return found, nil
	}
	err := r.remember(func(c *conversation) {
		for _, g := range found {
			c.Told = append(c.Told, keyOf(g))
		}
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (r *run) reasonFor(found []stoppingGuard) string {
	lines := []string{"hone stopped this call, and nothing of it ran. It breaks a rule that the user has put a guard on."}
	ending := "If the rule allows it in this case, or the user asked for it, the same call will go through a second time."
	for i, g := range found {
		if i < mostReasons {
			lines = append(lines, r.explain(g)...)
		}
		if !g.Once() {
			ending = "The rule also covers other ways of doing the same. If the task cannot be done within it, only the user can lift it."
		}
	}
	return strings.Join(append(lines, ending), "\n")
}

// explain gives the rule and the alternative. Where others may read it, it quotes only the agent's own call.
func (r *run) explain(g stoppingGuard) []string {
	lines := []string{fmt.Sprintf("- Stopped: %s [%s]", sanitize.Clip(g.Part, reasonChars), g.ID)}
	if !r.private() {
		// The agent has this file in every conversation, so it can look the rule up.
		if path.Clean(g.Rule.File) == change.Agents {
			lines = append(lines, fmt.Sprintf("  The rule is in %s, on line %d.", change.Agents, g.Standing.Line))
		}
		return lines
	}
	lines = append(lines, "  The rule: "+sanitize.Clip(g.Standing.Text, reasonChars), "  The guard: "+sanitize.Clip(g.Check.String(), reasonChars))
	if len(g.Lacks) > 0 {
		lines = append(lines, "  Still to succeed since the last edit: "+sanitize.Clip("`"+strings.Join(g.Lacks, "`, `")+"`", reasonChars))
	}
	if g.Check.Instead != "" {
		lines = append(lines, "  Instead: "+sanitize.Clip(g.Check.Instead, reasonChars))
	}
	return lines
}

// queueAttempt records a stopped call in the workspace that has the guard, where its rule is measured.
func (r *run) queueAttempt(g stoppingGuard) error {
	s := r.event.Step
	s.At = r.Options.Now
	call := session.Activity{At: s.At, Session: s.Session, Project: g.from.project, Command: s.Command, Tool: s.Tool, Input: s.Input}
	if err := g.from.Clean(&call); err != nil {
		return err
	}
	stopped := spool.Stopped{Event: event.SourceID(s.EventID(), g.ID), Attempt: change.Attempt{Activity: call, Guard: g.ID, Rule: g.Rule.ID}}
	if g.from != r.home() { // The end of the turn flushes only the first workspace.
		g.from.behind.Store(true)
	}
	return r.queueIn(g.from, spool.Item{Stopped: &stopped})
}
