package gitrepo

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"

	"hone/internal/problem"
)

// Heads is the prefix of a local branch's ref.
const Heads = "refs/heads/"

// ValidBranch reports whether git allows name for a branch.
func ValidBranch(name string) bool { return plumbing.ReferenceName(Heads+name).Validate() == nil }

// Head is what the work tree has checked out.
type Head struct {
	Ref    string // "" when detached
	Commit Hash   // none on a branch with no commits
}

// Branch is the branch's short name.
func (h Head) Branch() string { return strings.TrimPrefix(h.Ref, Heads) }

// Head reads HEAD.
func (r *Repo) Head() (Head, error) {
	text, err := os.ReadFile(filepath.Join(r.GitDir, "HEAD"))
	if err != nil {
		return Head{}, err
	}
	value := strings.TrimSpace(string(text))
	ref, symbolic := strings.CutPrefix(value, "ref: ")
	if !symbolic {
		commit, err := parseRef("HEAD", value)
		return Head{Commit: commit}, err
	}
	ref = r.followSymbolic(ref)
	commit, err := r.Ref(ref)
	return Head{Ref: ref, Commit: commit}, err
}

// followSymbolic returns the branch that a symbolic branch stands for. Like git, it gives up after five steps.
func (r *Repo) followSymbolic(ref string) string {
	for range 5 {
		text, _ := os.ReadFile(r.refPath(ref))
		target, symbolic := strings.CutPrefix(strings.TrimSpace(string(text)), "ref: ")
		if !symbolic {
			break
		}
		ref = target
	}
	return ref
}

func (r *Repo) refPath(name string) string {
	return filepath.Join(r.CommonDir, filepath.FromSlash(name))
}

func parseRef(name, value string) (Hash, error) {
	if !plumbing.IsHash(value) {
		return "", problem.Failed("the git ref %s is damaged: it holds %.60q", name, value).
			Next("find its last commit with `git reflog` or `git fsck --lost-found`, and write that hash to the ref")
	}
	return Hash(value), nil
}

func isSymbolic(refContent string) bool { return strings.HasPrefix(refContent, "ref: ") }

// Ref returns where a full ref name points, or none. It starts git only for a symbolic ref.
func (r *Repo) Ref(name string) (Hash, error) {
	// Loose first: git writes packed-refs before it removes a loose ref.
	text, err := os.ReadFile(r.refPath(name))
	if isSymbolic(string(text)) {
		return r.Resolve(name), nil
	}
	if err == nil {
		return parseRef(name, strings.TrimSpace(string(text)))
	}
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.EISDIR) {
		return "", err
	}
	packed, err := r.packedRefs(name)
	return packed[name], err
}

// packedRefs reads git's packed-refs file, where `git gc` moves the ledger's ref. Only git writes that file.
func (r *Repo) packedRefs(prefix string) (map[string]Hash, error) {
	refs := map[string]Hash{}
	text, err := os.ReadFile(filepath.Join(r.CommonDir, "packed-refs"))
	if errors.Is(err, fs.ErrNotExist) {
		return refs, nil
	}
	for line := range bytes.Lines(text) {
		if hash, name, ok := bytes.Cut(line, []byte(" ")); ok && bytes.HasPrefix(name, []byte(prefix)) {
			refs[string(bytes.TrimSpace(name))] = Hash(hash)
		}
	}
	return refs, err
}

// Refs returns the refs below a prefix that ends in a slash. Symbolic and damaged ones are left out.
func (r *Repo) Refs(prefix string) (map[string]Hash, error) {
	loose := map[string]Hash{}
	_ = filepath.WalkDir(r.refPath(prefix), func(path string, _ fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		if value := strings.TrimSpace(string(text)); plumbing.IsHash(value) && !strings.HasSuffix(path, ".lock") {
			loose[filepath.ToSlash(path[len(r.CommonDir)+1:])] = Hash(value)
		}
		return nil
	})
	refs, err := r.packedRefs(prefix)
	for name, hash := range loose {
		refs[name] = hash
	}
	return refs, err
}

// TrackingRefs returns each remote's copy of a branch, by full ref name.
func (r *Repo) TrackingRefs(branch string) (map[string]Hash, error) {
	const remotes = "refs/remotes/"
	loose := map[string]Hash{}
	folders, _ := os.ReadDir(r.refPath(remotes))
	for _, remote := range folders {
		name := remotes + remote.Name() + "/" + branch
		if hash, _ := r.Ref(name); hash != "" {
			loose[name] = hash
		}
	}
	packed, err := r.packedRefs(remotes)
	for name, hash := range packed {
		if _, rest, _ := strings.Cut(name[len(remotes):], "/"); rest == branch && loose[name] == "" {
			loose[name] = hash
		}
	}
	return loose, err
}

// CheckedOut reports whether any work tree has the ref checked out.
func (r *Repo) CheckedOut(name string) bool {
	for _, dir := range r.gitDirs() {
		if text, _ := os.ReadFile(filepath.Join(dir, "HEAD")); strings.TrimSpace(string(text)) == "ref: "+name {
			return true
		}
	}
	return false
}

// DefaultBranch is the branch that work is merged into, or "" if nothing tells.
func (r *Repo) DefaultBranch() string {
	text, _ := os.ReadFile(r.refPath("refs/remotes/origin/HEAD"))
	if name, ok := strings.CutPrefix(strings.TrimSpace(string(text)), "ref: refs/remotes/origin/"); ok {
		return name
	}
	for _, name := range []string{"main", "master", "trunk"} {
		if hash, _ := r.Ref(Heads + name); hash != "" {
			return strings.TrimPrefix(r.followSymbolic(Heads+name), Heads)
		}
	}
	return ""
}
