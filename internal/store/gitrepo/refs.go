package gitrepo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
)

// Heads is the prefix of a local branch's ref.
const Heads = "refs/heads/"

// ErrRefMoved means that a ref no longer had the value that an update expected.
var ErrRefMoved = errors.New("the branch moved meanwhile")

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
	commit, err := r.Ref(ref)
	return Head{Ref: ref, Commit: commit}, err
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

// Ref returns where a full ref name points, or none.
func (r *Repo) Ref(name string) (Hash, error) {
	// Loose first: git writes packed-refs before it removes a loose ref.
	text, err := os.ReadFile(r.refPath(name))
	if err == nil {
		return parseRef(name, strings.TrimSpace(string(text)))
	}
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.EISDIR) {
		return "", err
	}
	packed, err := r.packedRefs(name)
	return packed[name], err
}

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

// Move is a compare-and-swap of one ref.
type Move struct {
	Ref      string
	From, To Hash
	// Reason goes to the reflog. hone's own branches give none and keep no reflog.
	Reason string
}

// MoveRef applies a move under git's lock on the ref, or returns ErrRefMoved. The caller holds Lock.
func (r *Repo) MoveRef(move Move) error {
	lock, err := r.lockFile(r.refPath(move.Ref), []byte(move.To+"\n"))
	if err != nil {
		return err
	}
	defer lock.release()
	if current, err := r.Ref(move.Ref); err != nil || current != move.From {
		return cmp.Or(err, ErrRefMoved)
	}
	if err := lock.commit(); err != nil {
		return err
	}
	if move.Reason != "" {
		r.writeReflog(move)
	}
	return nil
}

// writeReflog is best effort: the move has happened whether or not it is noted.
func (r *Repo) writeReflog(move Move) {
	now := time.Now()
	line := fmt.Sprintf("%s %s %s %d %s\t%s\n",
		move.From.binary(), move.To, Hone, now.Unix(), now.Format("-0700"), move.Reason)
	for _, path := range []string{r.refPath("logs/" + move.Ref), filepath.Join(r.GitDir, "logs", "HEAD")} {
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		if log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
			_, _ = log.WriteString(line)
			_ = log.Close()
		}
	}
}

// DropReflog forgets where a ref used to point.
func (r *Repo) DropReflog(name string) error { return fsutil.Remove(r.refPath("logs/" + name)) }

// DeleteRef removes a ref that still points at from. The caller holds Lock.
func (r *Repo) DeleteRef(name string, from Hash) error {
	lock, err := r.lockFile(r.refPath(name), nil)
	if err != nil {
		return err
	}
	defer lock.release()
	if current, err := r.Ref(name); err != nil || current != from {
		return cmp.Or(err, ErrRefMoved)
	}
	packedPath := filepath.Join(r.CommonDir, "packed-refs")
	packedLock, err := r.lockFile(packedPath, nil)
	if err != nil {
		return err
	}
	defer packedLock.release()
	packed, err := os.ReadFile(packedPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A branch has no peeled line after it, so one line is all there is to remove.
	if end := bytes.Index(packed, []byte(" "+name+"\n")); end >= 0 {
		start := bytes.LastIndexByte(packed[:end], '\n') + 1
		if err := r.Replace(packedPath, append(packed[:start:start], packed[end+len(name)+2:]...), 0o666); err != nil {
			return err
		}
	}
	return errors.Join(fsutil.Remove(r.refPath(name)), r.DropReflog(name))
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
			return name
		}
	}
	return ""
}
