package doctor

import (
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/store/guidance"
)

// conflicts reports the files that git could not merge and hone can, and names them.
func (e *checkRun) conflicts() (findings []Finding, names []string, err error) {
	resolutions, others, err := e.w.Editor.Resolutions()
	if len(resolutions) == 0 {
		return nil, nil, err
	}
	for _, resolution := range resolutions {
		names = append(names, resolution.Name)
	}
	slices.Sort(names)
	operation, ending := e.w.Repo.Operation()
	detail := "git left conflict markers in " + strings.Join(names, ", ")
	remedy := "`hone doctor --fix` keeps the rules of both sides"
	switch {
	case others > 0 && ending != "":
		detail += "; other files are in conflict too, so resolve those and run " + ending
	case canContinue(operation):
		detail += " during a " + operation
		remedy += ", and finishes the " + operation
	}
	return []Finding{found(Problem, remedy, "%s", detail).fixedBy(e.finishOperation)}, names, nil
}

func canContinue(operation string) bool {
	return slices.Contains([]string{"merge", "rebase", "cherry-pick", "revert"}, operation)
}

// finishOperation resolves hone's conflicts and lets git go on. A rebase may stop at each of its commits.
func (e *checkRun) finishOperation() error {
	defer func() { e.view, e.viewErr = review.Open(e.w) }()
	var stopped error
	for {
		resolutions, others, err := e.w.Editor.Resolutions()
		if err != nil {
			return err
		}
		operation, ending := e.w.Repo.Operation()
		switch {
		case len(resolutions) == 0 && others > 0:
			return problem.Failed("the %s stopped again, at a conflict that needs a person", operation).
				Next("resolve it, then %s", ending)
		case len(resolutions) == 0:
			return stopped
		}
		if err := e.w.Lock(func() error { return e.stage(resolutions) }); err != nil {
			return err
		}
		if others > 0 || !canContinue(operation) {
			return nil
		}
		// The lock is free here, since the user's git hooks may run hone.
		stopped = e.w.Repo.Continue(operation)
	}
}

func (e *checkRun) stage(resolutions []guidance.Resolution) error {
	for _, resolution := range resolutions {
		if err := e.w.Editor.ReplaceOnDisk(resolution.Name, resolution.OnDisk, resolution.Merged); err != nil {
			return err
		}
		if err := e.w.Repo.MarkResolved(e.w.Editor.RepoPath(resolution.Name)); err != nil {
			return err
		}
	}
	return nil
}
