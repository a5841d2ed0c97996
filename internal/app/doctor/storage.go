package doctor

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"hone/internal/model/config"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
)

func (e *checkRun) repository() (findings []Finding, err error) {
	if _, err := e.w.Repo.Version(); err != nil {
		return []Finding{failed(Problem, err)}, nil
	}
	if err := e.w.Repo.Verify(); err != nil {
		findings = append(findings,
			found(Problem, "run `git fsck` for the details, and fetch what is missing from another clone", "%v", err))
	}
	if err := e.w.Editor.Settled(); err != nil {
		findings = append(findings, failed(Warning, err))
	}
	if guidance.Unfinished(e.w.Repo) {
		findings = append(findings, found(Problem, "mend what the warning above names; the next command then finishes it",
			"a change was interrupted"))
	}
	if e.w.Repo.Shallow() {
		findings = append(findings, found(Warning, "git fetch --unshallow",
			"the clone is shallow, so hone cannot see older reverts made with git"))
	}
	return findings, nil
}

func (e *checkRun) settings() (findings []Finding, err error) {
	for _, unknown := range e.w.Config.Unknown {
		findings = append(findings, found(Warning, "check its spelling against `hone config list`", "%s", unknown))
	}
	registered, err := workspace.Registered()
	if err == nil && !slices.ContainsFunc(registered, func(r workspace.Registration) bool { return r.Dir == e.w.Dir }) {
		findings = append(findings, found(Warning, "hone doctor --fix", "`hone cycle --all` does not cover this workspace").
			fixedBy(e.w.Register))
	}
	if content, _ := workspace.ReadConfig(e.w.Dir); content == nil {
		findings = append(findings, found(Warning, "merge the branch that has it",
			"this branch has no %s, so another branch's is in use", config.Path))
	}
	return findings, nil
}

// locks reports git lock files that hone did not make. It never removes one, since it cannot prove that its owner has
// exited.
func (e *checkRun) locks() (findings []Finding, err error) {
	const suspicious = 2 * time.Second
	err = e.w.Lock(func() error {
		locks := e.w.Repo.ForeignLocks()
		for _, path := range slices.Sorted(maps.Keys(locks)) {
			level := Warning
			if locks[path] > suspicious {
				level = Problem
			}
			findings = append(findings, found(level,
				"if no git command is running, delete that file; it is not hone's, so hone leaves it",
				"%s has been there for %s and may be stale", path, locks[path].Round(time.Second)))
		}
		return nil
	})
	return findings, err
}

func (e *checkRun) ledger() (findings []Finding, err error) {
	if err := e.w.Index.Refresh(); err != nil {
		return []Finding{failed(Problem, err)}, nil
	}
	damage, accepted, err := e.w.Damage()
	for _, d := range damage {
		remedy := fmt.Sprintf("the line is skipped and kept; see it with `git show %s:%s`, log again what it held, and "+
			"accept the loss with `hone doctor --fix`",
			e.w.Config.Ledger, d.Path)
		findings = append(findings, found(Problem, remedy, "damaged line %s", d).fixedBy(func() error { return e.w.Accept(d) }))
	}
	for _, d := range accepted {
		findings = append(findings, found(Warning, "", "damaged line %s; its loss was accepted", d))
	}
	return findings, err
}

func (e *checkRun) index() ([]Finding, error) {
	if e.w.Index.Intact() {
		return nil, nil
	}
	return []Finding{found(Problem, "hone doctor --fix", "the index is damaged").fixedBy(e.w.Index.Rebuild)}, nil
}
