// Package instructions finds the instruction files that a host loads, whoever wrote them.
package instructions

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
	"hone/internal/text/markdown"
	"hone/internal/text/textfile"
)

// maxFileBytes keeps out a file that cannot be meant as instructions.
const maxFileBytes = 4 << 20

// File is an instruction file as it is on disk.
type File struct {
	// Path is absolute, with links resolved. Name is how the user would call the file.
	Path, Name string
	Text       string
	// Folder is set for a file that is loaded only in one folder of its project.
	Folder string
}

// Finder collects files, each once.
type Finder struct {
	w     *workspace.Workspace
	hosts []*host.Profile
	seen  map[string]bool
}

// NewFinder looks for the files of the workspace's host. If that is no coding agent, it allows for any of them.
func NewFinder(w *workspace.Workspace) *Finder {
	f := &Finder{w: w, seen: map[string]bool{}}
	for _, profile := range known.Hosts() {
		// One personal workspace serves every coding agent that is installed.
		serves := w.Host.Setup == nil || w.Host == profile || workspace.PersonalDir() == w.Dir
		if profile.Setup != nil && serves {
			f.hosts = append(f.hosts, profile)
		}
	}
	return f
}

// Everywhere returns the files that apply to every project: the workspace's own, and the user-level ones.
func (f *Finder) Everywhere() []File {
	var files []File
	for _, name := range f.w.Host.Loads {
		files = append(files, f.read(f.w.Dir, name, 0)...)
	}
	files = append(files, f.InProject(f.w.Dir)...)
	if f.w.Host.IsChat() {
		return files
	}
	for _, profile := range f.hosts {
		for _, name := range profile.Setup.Instructions {
			found := f.read(profile.Home(), name, 0)
			if len(found) > 0 && profile.Setup.Imports {
				found = append(found, f.importedFromAnywhere(profile.Home(), found[0])...)
			}
			for i := range found {
				found[i].Name = fsutil.WithTilde(found[i].Path)
			}
			files = append(files, found...)
			if len(found) > 0 {
				break
			}
		}
	}
	return files
}

// importedFromAnywhere follows the imports of the user's own file that lead out of its folder.
// The files that it finds may lie in anyone's repository, so their own imports stay in their folders.
func (f *Finder) importedFromAnywhere(dir string, own File) (files []File) {
	home, _ := os.UserHomeDir()
	for _, path := range markdown.Imports(own.Text) {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			path = filepath.Join(home, rest)
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		files = append(files, f.read(filepath.Dir(path), filepath.Base(path), 1)...)
	}
	return files
}

// InProject returns the files of a project's folder that were not returned before.
func (f *Finder) InProject(dir string) (files []File) {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	for _, profile := range f.hosts {
		for _, glob := range profile.ProjectFiles(exists) {
			names, _ := fs.Glob(os.DirFS(dir), glob) // It fails only on a malformed pattern.
			for _, name := range names {
				files = append(files, f.read(dir, name, 0)...)
			}
		}
	}
	return files
}

// read returns a file and those that it imports. A repository may be anyone's and the text may go to a model,
// so a link or an import is followed only to a Markdown file.
func (f *Finder) read(root, name string, depth int) []File {
	path, err := filepath.EvalSymlinks(filepath.Join(root, name))
	if err != nil || f.seen[path] || !strings.EqualFold(filepath.Ext(path), ".md") {
		return nil
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		f.w.Warn("cannot read " + path + ", so hone does not know what it says")
		return nil
	}
	text := textfile.Decode(content)
	if strings.TrimSpace(text) == "" {
		return nil
	}
	f.seen[path] = true
	files := []File{{Path: path, Name: filepath.ToSlash(name), Text: text}}
	if depth == markdown.MaxImportDepth {
		return files
	}
	for _, imported := range markdown.Imports(text) {
		next := filepath.Join(filepath.Dir(name), imported)
		if filepath.IsLocal(next) && !filepath.IsAbs(imported) {
			files = append(files, f.read(root, next, depth+1)...)
		}
	}
	return files
}
