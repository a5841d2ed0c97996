package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"hone/internal/model/config"
	"hone/internal/store/gitrepo"
)

// ProjectAt names the project that dir is in: its repository, or else the folder itself.
// Inside the workspace there is none, unless dir is in a repository of its own there.
func (w *Workspace) ProjectAt(dir string) string {
	dir, err := RealPath(dir)
	if err != nil {
		return ""
	}
	repo, err := gitrepo.Discover(dir)
	if err != nil {
		return filepath.Base(dir)
	}
	defer repo.Close()
	if below, _ := filepath.Rel(w.Dir, dir); repo.Root == w.Repo.Root && filepath.IsLocal(below) {
		return ""
	}
	// Every worktree of a repository is the same project.
	if main, isUsual := strings.CutSuffix(repo.CommonDir, string(filepath.Separator)+".git"); isUsual {
		return filepath.Base(main)
	}
	return filepath.Base(repo.Root)
}

// CurrentProject is the project under which a personal workspace files what is logged from the
// current folder. The home and root folders, where schedulers and desktop programs start, are none.
func (w *Workspace) CurrentProject() string {
	dir, _ := RealPath(".")
	home, _ := os.UserHomeDir()
	if home, _ = RealPath(home); w.Config.Kind == config.Project || dir == home || dir == filepath.Dir(dir) {
		return ""
	}
	return w.ProjectAt(dir)
}
