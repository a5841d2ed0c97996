package instructions

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/text/markdown"
	"hone/internal/text/textfile"
)

// Nested returns the files in the folders below a project's top, which a host loads when the agent works there.
// Git says which folders have any, so that ignored ones such as node_modules are not searched.
func (f *Finder) Nested(dir string) (files []File) {
	repo, err := gitrepo.Discover(dir)
	if err != nil {
		return nil
	}
	defer repo.Close()
	top, _ := filepath.Rel(repo.Root, dir)
	names, err := repo.FilesNamed(filepath.ToSlash(top), []string{change.Claude, change.Agents, "AGENTS.override.md"})
	if err != nil {
		f.w.Warn("cannot list the instruction files below " + dir + ": " + err.Error())
	}
	slices.Sort(names)
	for _, name := range names {
		folder, _ := filepath.Rel(dir, filepath.Join(repo.Root, path.Dir(name)))
		if filepath.Base(folder) == ".claude" {
			folder = filepath.Dir(folder)
		}
		if folder == "." {
			continue
		}
		for _, file := range f.InProject(filepath.Join(dir, folder)) {
			file.Folder = filepath.ToSlash(folder)
			file.Name = path.Join(file.Folder, file.Name)
			files = append(files, file)
		}
	}
	return files
}

// Named reads a file that the user names, whatever its extension, and those that it imports.
func (f *Finder) Named(name string) ([]File, error) {
	const next = "name an instruction file, such as AGENTS.md"
	absolute, err := filepath.Abs(name)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(absolute)
	}
	if err != nil {
		return nil, problem.Failed("cannot read %s: %w", name, err).Next(next)
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, problem.Failed("%s is not a file of at most %d MB", name, maxFileBytes>>20).Next(next)
	}
	if f.seen[absolute] {
		return nil, nil
	}
	content, err := os.ReadFile(absolute)
	if err != nil {
		return nil, problem.Failed("cannot read %s: %w", name, err).Next(next)
	}
	f.seen[absolute] = true
	files := []File{{Path: absolute, Name: filepath.ToSlash(name), Text: textfile.Decode(content)}}
	for _, imported := range markdown.Imports(files[0].Text) {
		if !filepath.IsLocal(imported) {
			continue
		}
		for _, file := range f.read(filepath.Dir(absolute), imported, 1) {
			file.Name = path.Join(path.Dir(files[0].Name), file.Name)
			files = append(files, file)
		}
	}
	return files, nil
}
