package gitrepo

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Mode is a git file mode.
type Mode = filemode.FileMode

// The modes of ordinary files.
const (
	Regular    = filemode.Regular
	Executable = filemode.Executable
)

// File is an entry of a tree. The zero File stands for none.
type File struct {
	Hash Hash
	Mode Mode
}

// Ordinary reports whether the entry is a file, as opposed to a folder, link or submodule.
func (f File) Ordinary() bool { return f.Mode.IsRegular() || f.Mode == Executable }

// FileChange is a path whose entry differs between two commits.
type FileChange struct {
	Path     string
	From, To File
}

// objectSource reads objects, from the repository alone or from a batch too.
type objectSource func(Hash) (rawObject, error)

func (read objectSource) entries(tree Hash) ([]object.TreeEntry, error) {
	if tree == "" {
		return nil, nil
	}
	raw, err := read(tree)
	if err != nil {
		return nil, err
	}
	var decoded object.Tree
	if err := decoded.Decode(raw.encoded()); err != nil {
		return nil, fmt.Errorf("read tree %s: %w", tree, err)
	}
	return decoded.Entries, nil
}

func fileOf(entry object.TreeEntry) File { return File{Hash(entry.Hash.String()), entry.Mode} }

func (f File) subtree() Hash {
	if f.Mode == filemode.Dir {
		return f.Hash
	}
	return ""
}

func (r *Repo) find(commit Hash, name string) (File, error) {
	tree, err := objectSource(r.read).treeOf(commit)
	file := File{tree, filemode.Dir}
	if name == "" || err != nil {
		return file, err
	}
	for part := range strings.SplitSeq(name, "/") {
		entries, err := objectSource(r.read).entries(file.subtree())
		at := slices.IndexFunc(entries, func(entry object.TreeEntry) bool { return entry.Name == part })
		if at < 0 {
			return File{}, err
		}
		file = fileOf(entries[at])
	}
	return file, nil
}

// ReadFile returns a path's entry in a commit and, for an ordinary file, its content.
func (r *Repo) ReadFile(commit Hash, name string) (File, []byte, error) {
	file, err := r.find(commit, name)
	if err != nil || !file.Ordinary() {
		return file, nil, err
	}
	content, err := r.Blob(file.Hash)
	return file, content, err
}

// Names lists a folder of a commit in git's order; "" is its top.
func (r *Repo) Names(commit Hash, folder string) ([]string, error) {
	file, err := r.find(commit, folder)
	if err != nil {
		return nil, err
	}
	entries, err := objectSource(r.read).entries(file.subtree())
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	return names, err
}

// Compare lists the files that differ between two commits, either of which may be none.
func (r *Repo) Compare(from, to Hash) ([]FileChange, error) {
	before, err := r.find(from, "")
	if err != nil {
		return nil, err
	}
	after, err := r.find(to, "")
	if err != nil {
		return nil, err
	}
	changes, err := objectSource(r.read).compare("", before, after)
	slices.SortFunc(changes, func(a, b FileChange) int { return strings.Compare(a.Path, b.Path) })
	return changes, err
}

func (read objectSource) compare(name string, from, to File) (changes []FileChange, err error) {
	if from == to {
		return nil, nil
	}
	children := map[string]*[2]File{}
	leaves := [2]File{from, to}
	for side, file := range leaves {
		if file.Mode == filemode.Dir {
			leaves[side] = File{}
		}
		entries, err := read.entries(file.subtree())
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if children[entry.Name] == nil {
				children[entry.Name] = &[2]File{}
			}
			children[entry.Name][side] = fileOf(entry)
		}
	}
	if leaves[0] != leaves[1] {
		changes = append(changes, FileChange{name, leaves[0], leaves[1]})
	}
	for child, pair := range children {
		below, err := read.compare(path.Join(name, child), pair[0], pair[1])
		if err != nil {
			return nil, err
		}
		changes = append(changes, below...)
	}
	return changes, nil
}

// withFiles returns a tree with the given paths set; the zero File removes one.
func (b *Batch) withFiles(tree Hash, files map[string]File) (Hash, error) {
	entries, err := objectSource(b.read).entries(tree)
	if err != nil {
		return "", err
	}
	here := map[string]File{}
	below := map[string]map[string]File{}
	for name, file := range files {
		folder, rest, nested := strings.Cut(name, "/")
		if !nested {
			here[name] = file
			continue
		}
		if below[folder] == nil {
			below[folder] = map[string]File{}
		}
		below[folder][rest] = file
	}
	for folder, inside := range below {
		var old File
		if at := slices.IndexFunc(entries, func(e object.TreeEntry) bool { return e.Name == folder }); at >= 0 {
			if old = fileOf(entries[at]); old.Mode != filemode.Dir {
				return "", fmt.Errorf("%s is committed as a file, link or submodule, not as a folder", folder)
			}
		}
		subtree, err := b.withFiles(old.Hash, inside)
		if err != nil {
			return "", err
		}
		here[folder] = File{subtree, filemode.Dir}
	}
	entries = slices.DeleteFunc(entries, func(e object.TreeEntry) bool {
		_, set := here[e.Name]
		return set
	})
	for name, file := range here {
		if file.Hash != "" {
			entries = append(entries, object.TreeEntry{Name: name, Mode: file.Mode, Hash: file.Hash.binary()})
		}
	}
	if len(entries) == 0 {
		return "", nil
	}
	slices.SortFunc(entries, func(a, b object.TreeEntry) int { return strings.Compare(sortName(a), sortName(b)) })
	return b.encode(&object.Tree{Entries: entries})
}

func sortName(entry object.TreeEntry) string {
	if entry.Mode == filemode.Dir {
		return entry.Name + "/"
	}
	return entry.Name
}

func (b *Batch) encode(value object.Object) (Hash, error) {
	encoded := &plumbing.MemoryObject{}
	if err := value.Encode(encoded); err != nil {
		return "", err
	}
	reader, err := encoded.Reader()
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(reader)
	return b.add(rawObject{encoded.Type(), content}), err
}
