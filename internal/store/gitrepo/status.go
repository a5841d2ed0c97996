package gitrepo

import (
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Unsaved is a path whose state on disk or in the index is not that of HEAD.
type Unsaved struct {
	Path              string // from the top of the repository; a folder's ends in a slash
	Committed, Staged File
	// Diverged means that the index holds a version which is neither in HEAD nor on disk.
	Diverged, Conflicted, Ignored bool
}

// Unsaved lists what `git status` shows at or below some paths, ignored files included.
func (r *Repo) Unsaved(paths []string) (found []Unsaved, err error) {
	args := []string{
		"status", "--porcelain=v2", "-z", "--untracked-files=all", "--ignored=matching",
		"--no-renames", "--ignore-submodules=all", "--",
	}
	for _, path := range paths {
		args = append(args, literal(path))
	}
	out, err := r.run(call{args: args})
	for record := range strings.SplitSeq(out, "\x00") {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "?", "!":
			found = append(found, Unsaved{Path: rest, Ignored: kind == "!"})
		case "u":
			fields := strings.SplitN(rest, " ", 10)
			found = append(found, Unsaved{Path: fields[len(fields)-1], Conflicted: true})
		case "1":
			// The fields are the state, the submodule state, three modes, two hashes and the path.
			if f := strings.SplitN(rest, " ", 8); len(f) == 8 {
				found = append(found, Unsaved{
					Path: f[7], Committed: listedFile(f[2], f[5]), Staged: listedFile(f[3], f[6]),
					Diverged: !strings.Contains(f[0], "."),
				})
			}
		}
	}
	return found, err
}

func listedFile(mode, hash string) File {
	parsed, err := filemode.New(mode)
	if err != nil || parsed == filemode.Empty {
		return File{}
	}
	return File{Hash(hash), parsed}
}

// TransformedAmong is Transformed for many paths, by path.
func (r *Repo) TransformedAmong(paths []string) (map[string]string, error) {
	attributes := map[string]string{}
	out, err := r.run(call{
		args:  []string{"check-attr", "--stdin", "-z", "filter", "working-tree-encoding"},
		stdin: []byte(strings.Join(paths, "\x00")),
	})
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // path, attribute, value
		if value := fields[2]; value != "unspecified" && value != "unset" {
			attributes[fields[0]] = fields[1] + "=" + value
		}
	}
	return attributes, err
}

// Pending lists the absolute paths of the files that a commit could take in. Deletions are left out.
func (r *Repo) Pending() (staged, modified, untracked []string, err error) {
	out, err := r.run(call{args: []string{"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"}})
	for record := range strings.SplitSeq(out, "\x00") {
		if len(record) < len("XY p") {
			continue
		}
		path := filepath.ToSlash(filepath.Join(r.Root, record[3:]))
		inIndex, onDisk := record[0], record[1]
		if inIndex == 'A' || inIndex == 'M' {
			staged = append(staged, path)
		}
		switch onDisk {
		case 'A', 'M':
			modified = append(modified, path)
		case '?':
			untracked = append(untracked, path)
		}
	}
	return staged, modified, untracked, err
}
