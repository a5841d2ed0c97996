package search

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/host/known"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
)

// file is a file to search.
type file struct {
	name string // from the workspace, with slashes
	real string // on disk, with links resolved
	kind Kind
	info fs.FileInfo
}

// walker lists each file once, however many links lead to it.
type walker struct {
	dir     string
	seen    map[string]bool
	links   []file
	files   []file
	skipped []problem.Skip
}

// listFiles takes the workspace's folder, and the files that its rules are in.
func listFiles(dir string, targets []string) *walker {
	w := &walker{dir: dir, seen: map[string]bool{}}
	for _, name := range slices.Concat(change.GuidanceFiles, []string{"IDENTITY.md"}) {
		w.visitRoot(name, Guidance)
	}
	w.visitRoot("memory", Memory)
	for _, name := range known.SkillFolders() {
		w.visitRoot(name, Skill)
	}
	for _, name := range targets {
		if guidance.IsProse(name) {
			w.visitRoot(name, Guidance)
		}
	}
	items, _ := os.ReadDir(dir) // If it cannot be read, the files above have said so.
	for _, item := range items {
		extension := strings.ToLower(path.Ext(item.Name()))
		if !item.IsDir() && (extension == ".md" || extension == ".markdown") {
			w.visitRoot(item.Name(), Note)
		}
	}
	// Links come last, so that a file goes by its own name if it can.
	for i := 0; i < len(w.links); i++ {
		w.follow(w.links[i])
	}
	return w
}

func (w *walker) skip(name, reason string) {
	if skip := (problem.Skip{Source: name, Reason: reason}); !slices.Contains(w.skipped, skip) {
		w.skipped = append(w.skipped, skip)
	}
}

func (w *walker) visitRoot(name string, kind Kind) {
	if path.Base(name) == change.User {
		kind = Preference
	}
	f := file{name: name, real: filepath.Join(w.dir, name), kind: kind}
	switch resolved, err := filepath.EvalSymlinks(f.real); {
	case err == nil && resolved != f.real:
		w.links = append(w.links, f)
	default:
		w.visit(f)
	}
}

func (w *walker) follow(link file) {
	resolved, err := filepath.EvalSymlinks(link.real)
	if err != nil {
		w.skip(link.name, "it is a broken link")
		return
	}
	within, err := filepath.Rel(w.dir, resolved)
	if err != nil || !filepath.IsLocal(within) || slices.Contains(strings.Split(filepath.ToSlash(within), "/"), ".git") {
		w.skip(link.name, "it links outside the workspace")
		return
	}
	if strings.HasPrefix(link.real, resolved+string(filepath.Separator)) {
		w.skip(link.name, "it links to a folder that holds it")
		return
	}
	link.real = resolved
	w.visit(link)
}

func (w *walker) visit(f file) {
	if w.seen[f.real] || f.name == workspace.HookContext {
		return
	}
	var err error
	f.info, err = os.Lstat(f.real)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		w.skip(f.name, unreadable(err))
	case f.info.Mode()&fs.ModeSymlink != 0:
		w.links = append(w.links, f)
	case f.info.IsDir():
		w.seen[f.real] = true
		w.visitFolder(f)
	case f.kind == Skill && !guidance.IsProse(f.name): // a skill's scripts and assets
	case !f.info.Mode().IsRegular():
		w.skip(f.name, "it is not an ordinary file")
	default:
		w.seen[f.real] = true
		w.files = append(w.files, f)
	}
}

func (w *walker) visitFolder(folder file) {
	items, err := os.ReadDir(folder.real)
	if err != nil {
		w.skip(folder.name, unreadable(err))
	}
	for _, item := range items {
		if name := item.Name(); name != ".git" && name != "node_modules" {
			w.visit(file{name: folder.name + "/" + name, real: folder.real + string(filepath.Separator) + name, kind: folder.kind})
		}
	}
}

func unreadable(err error) string {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return "it cannot be read: " + err.Error()
}
