package capture

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/learnings"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
)

// How many folders down to look: when asked to import, and in every cycle.
const (
	DeepSearch    = 8
	ShallowSearch = 3
)

// findLogs lists the logs at or below source, and reports the other files that it passes over.
func findLogs(source string, depth int, intake *Intake) (logs []string, err error) {
	source, err = workspace.RealPath(source)
	if err != nil {
		return nil, problem.Failed("cannot import: %w", err).Next("give a .learnings folder, a folder that holds one, or one log file")
	}
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		return []string{source}, err
	}
	folders := findFolders(source, depth)
	if items, _ := os.ReadDir(source); len(folders) == 0 && depth == DeepSearch &&
		slices.ContainsFunc(items, func(item fs.DirEntry) bool { return learnings.IsLog(item.Name()) }) {
		folders = []string{source} // the logs were copied out of their folder
	}
	for _, folder := range folders {
		logs = append(logs, logsIn(folder, intake)...)
	}
	return logs, nil
}

// logsIn lists a folder's logs and then its archives, so that an entry which is in both goes by its log.
func logsIn(folder string, intake *Intake) (logs []string) {
	var archives []string
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, item fs.DirEntry, err error) error {
		switch path := filepath.Join(folder, filepath.FromSlash(name)); {
		case err != nil:
			intake.Reject(path, err)
		case item.IsDir() && BeyondSearch(folder, path, ShallowSearch):
			return fs.SkipDir
		case item.IsDir(), item.Name() == ".gitkeep":
		case name == item.Name() && learnings.IsLog(name):
			logs = append(logs, path)
		case learnings.IsArchive(name):
			archives = append(archives, path)
		default:
			intake.Pass(path, "not one of the three logs, nor an archive of one; to read it, import it by name")
		}
		return nil
	})
	return append(logs, archives...)
}

func findFolders(root string, depth int) (folders []string) {
	_ = filepath.WalkDir(root, func(path string, item fs.DirEntry, _ error) error {
		switch {
		case item == nil:
			return nil
		case item.Name() == learnings.Folder:
			folders = append(folders, path)
			if !item.IsDir() {
				return nil // a link to the folder
			}
			return fs.SkipDir
		case !item.IsDir() || path == root:
			return nil
		case BeyondSearch(root, path, depth):
			return fs.SkipDir
		case depth == ShallowSearch && (fsutil.Exists(filepath.Join(path, config.Path)) || fsutil.Exists(filepath.Join(path, ".git"))):
			return fs.SkipDir // another workspace's or project's lessons come in only on request
		}
		return nil
	})
	return folders
}

// BeyondSearch reports whether a search from root stays out of a folder below it.
func BeyondSearch(root, folder string, depth int) bool {
	name := filepath.Base(folder)
	return name == ".git" || name == "node_modules" || strings.Count(folder[len(root):], string(filepath.Separator)) > depth
}

// Describe names a log for the ledger, and the project whose lessons it holds if that is not the workspace.
func Describe(w *workspace.Workspace, path string) (name, project string) {
	if inside, err := filepath.Rel(w.Dir, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside), ""
	}
	separator := string(filepath.Separator)
	owner, _, inFolder := strings.Cut(path, separator+learnings.Folder+separator)
	if inFolder && !fsutil.Exists(filepath.Join(owner, change.Soul)) {
		project = filepath.Base(owner)
	}
	return filepath.ToSlash(fsutil.WithTilde(path)), project
}

// HasLogs reports whether a cycle in this folder would find a log to import.
func HasLogs(dir string) bool {
	logs, _ := findLogs(dir, ShallowSearch, &Intake{})
	return len(logs) > 0
}
