package workspace

import (
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
)

// InRepositoryOf returns the workspace with a project's own repository in place of its folder, for the rules
// that were shared there. It is for files, commits and the lock; events still go through w, which also closes it.
func (w *Workspace) InRepositoryOf(project string) (*Workspace, error) {
	if opened := w.repositories[project]; opened != nil {
		return opened, nil
	}
	dir, found := w.Projects.Dir(project)
	if !found {
		return nil, problem.Refused("the folder of %s is not known on this machine", project).
			Next("run hone once inside its repository, such as `hone check ls`, and try again")
	}
	repo, err := gitrepo.Discover(dir)
	if err != nil || repo.Root != dir {
		return nil, problem.Refused("%s, at %s, is not a git repository", project, dir).Next("keep the rule in this workspace")
	}
	if err := repo.CheckFormat(); err != nil {
		return nil, err
	}
	repo.Wait = w.Repo.Wait
	there := &Workspace{
		Options: w.Options, Dir: dir, Config: w.Config, Host: w.Host, Secrets: w.Secrets, Repo: repo,
		Index: w.Index, Projects: w.Projects, CachePrefix: project + ": ", dryRun: w.dryRun,
	}
	there.Config.Kind = config.Project
	there.Editor = &guidance.Editor{Repo: repo, Dir: dir, Config: &there.Config, Host: w.Host, Secrets: w.Secrets, FindAgents: there.codingAgents}
	if w.repositories == nil {
		w.repositories = map[string]*Workspace{}
	}
	w.repositories[project] = there
	return there, nil
}
