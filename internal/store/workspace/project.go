package workspace

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"hone/internal/model/config"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
	"hone/internal/store/projects"
)

// PlaceOf returns the project and the folder in it where a conversation took place.
// Inside the workspace there is no project, and the folder is from the workspace.
func (w *Workspace) PlaceOf(trace projects.Trace) projects.Place {
	if folder, inside := w.ownFolder(trace.Dir); inside {
		return projects.Place{Folder: folder}
	}
	if w.Config.Kind != config.Project {
		if strings.HasPrefix(trace.Dir, w.Dir+string(filepath.Separator)) && !fsutil.Exists(trace.Dir) {
			return projects.Place{} // A command may have just deleted the folder that it ran in.
		}
		return w.Projects.Locate(trace)
	}
	// Another clone of the project, or a work tree that is gone, is the workspace's own too.
	own := w.Projects.Locate(projects.Trace{Dir: w.Dir})
	place := w.Projects.Locate(trace)
	if folder, inside := folderWithin(own.Folder, place.Folder); inside && place.Project == own.Project {
		return projects.Place{Folder: folder}
	}
	return place
}

// ownFolder returns the path from the workspace to dir, and false if dir is
// outside it or in another repository. It may be in any of the workspace's work trees.
func (w *Workspace) ownFolder(dir string) (folder string, inside bool) {
	if !filepath.IsAbs(dir) {
		return "", false
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", false
	}
	repo, err := gitrepo.Discover(dir)
	if err != nil {
		return "", false
	}
	defer repo.Close()
	if repo.CommonDir != w.Repo.CommonDir && !fsutil.SameFile(repo.CommonDir, w.Repo.CommonDir) {
		return "", false
	}
	fromTop, _ := filepath.Rel(repo.Root, dir)
	return folderWithin(w.Editor.RepoPath("."), filepath.ToSlash(fromTop))
}

// folderWithin returns the path from one folder of a work tree to another, and false if that leads out of the first.
func folderWithin(outer, inner string) (folder string, inside bool) {
	outer = path.Clean(outer)
	inner = path.Clean(inner)
	switch outer {
	case inner:
		return "", true
	case ".":
		return inner, true
	}
	return strings.CutPrefix(inner, outer+"/")
}

// PlaceAt is PlaceOf for a folder of this machine.
func (w *Workspace) PlaceAt(dir string) projects.Place {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return projects.Place{}
	}
	return w.PlaceOf(projects.Trace{Dir: dir})
}

// ProjectAt names the project that dir is in: its repository, or else the folder itself.
// Inside the workspace there is none, unless dir is in a repository of its own there.
func (w *Workspace) ProjectAt(dir string) string { return w.PlaceAt(dir).Project }

// CurrentProject is the project under which a personal workspace files what is logged from the
// current folder. The home and root folders, where schedulers and desktop programs start, are none.
func (w *Workspace) CurrentProject() string {
	dir, _ := RealPath(".")
	home, _ := os.UserHomeDir()
	if w.Config.Kind == config.Project || fsutil.SameFile(dir, home) || dir == filepath.Dir(dir) {
		return ""
	}
	return w.ProjectAt(dir)
}

// ProjectDir returns the folder on this machine of a project that entries and turns name.
// In a project workspace they name none, and the folder is the workspace's own.
func (w *Workspace) ProjectDir(project string) (dir string, found bool) {
	if project == "" && w.Config.Kind == config.Project {
		return w.Dir, true
	}
	return w.Projects.Dir(project)
}
