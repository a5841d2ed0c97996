package guards

import (
	"path/filepath"
	"slices"

	"hone/internal/model/guard"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
)

// Breach is a guard that a call runs into.
type Breach struct {
	Guard
	Standing Standing
	// Part is the command or the path at fault.
	Part string
	// Lacks lists the commands that should have succeeded first.
	Lacks []string
}

// Once reports whether a repeat of the call may go through. A reworded rule may no longer mean what its guard does.
func (b Breach) Once() bool { return b.Check.Once || b.Standing.State == Reworded }

// Breaches returns the guards in force that a call breaks, for an agent that works in a project.
func (s Set) Breaches(w *workspace.Workspace, project string, call guard.Call) (breaches []Breach) {
	if len(s.Guards) == 0 {
		return nil
	}
	call.Repository = s.repositoryAt
	parsed := guard.Parse(call)
	for i := range s.Guards {
		g := &s.Guards[i]
		if !g.Check.Stops(parsed) || !g.Rule.holdsIn(w, project) {
			continue
		}
		if standing := g.Rule.Standing(w); standing.inForce() {
			result := g.Check.Judge(parsed)
			breaches = append(breaches, Breach{*g, standing, result.Part, result.Lacks})
		}
	}
	return breaches
}

// WatchesWork reports whether any guard needs to know what has succeeded since the last edit.
func (s Set) WatchesWork() bool {
	return slices.ContainsFunc(s.Guards, func(g Guard) bool { return len(g.Check.After) > 0 })
}

func (r Rule) holdsIn(w *workspace.Workspace, project string) bool {
	return r.Project == "" || w.Projects.Same(r.Project, project)
}

// repositoryAt leaves unknown whatever it cannot read. It asks git for the files only if some guard is about commits.
func (s Set) repositoryAt(dir string) (state guard.Repository) {
	repo, err := gitrepo.Discover(filepath.FromSlash(dir))
	if err != nil {
		return state
	}
	defer repo.Close()
	if head, err := repo.Head(); err == nil {
		state.Branch = head.Branch()
	}
	if slices.ContainsFunc(s.Guards, func(g Guard) bool { return len(g.Check.Commit) > 0 }) {
		state.Staged, state.Modified, state.Untracked, _ = repo.Pending()
	}
	return state
}
