package check

import (
	"cmp"
	"slices"

	"hone/internal/external/host/openclaw"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Ask returns the lessons about a line, best first, and whether the limit cut any off.
// In a project workspace they come from the user's personal one too.
func Ask(w *workspace.Workspace, q Query) (found []Advice, more bool, err error) {
	if found, more, err = askOne(w, q); err != nil || w.Config.Kind != config.Project {
		return found, more, err
	}
	personal, cut, err := askPersonal(w, q)
	if err != nil {
		w.Warn("the personal workspace gave no advice: " + problem.Explain(err))
	}
	own := slices.Clone(found)
	for _, next := range personal {
		if !slices.ContainsFunc(own, func(a Advice) bool { return a.overrules(next) }) {
			found = append(found, next)
		}
	}
	slices.SortStableFunc(found, func(a, b Advice) int { return cmp.Compare(b.Score, a.Score) })
	return found[:min(len(found), q.Limit)], more || cut || len(found) > q.Limit, nil
}

// overrules reports whether a project's own lesson leaves no place for a personal one.
func (a Advice) overrules(other Advice) bool {
	return a.opposes(other) || (a.Fix == other.Fix && (a.Fix != "" || a.Failure == other.Failure))
}

func askOne(w *workspace.Workspace, q Query) ([]Advice, bool, error) {
	checker, err := Open(w)
	if err != nil {
		return nil, false, err
	}
	return checker.Run(q)
}

func askPersonal(project *workspace.Workspace, q Query) (found []Advice, more bool, err error) {
	for _, dir := range []string{workspace.PersonalDir(), openclaw.WorkspaceDir()} {
		if dir == "" {
			continue
		}
		w, err := workspace.Peek(dir, project.Options)
		if err != nil {
			return nil, false, err
		}
		if w == nil || w.Config.Kind == config.Project {
			continue
		}
		q.Project = cmp.Or(q.Project, w.ProjectAt(project.Dir))
		found, more, err = askOne(w, q)
		w.Close()
		for i := range found {
			found[i].Workspace = w.Dir
		}
		return found, more, err
	}
	return nil, false, nil
}
