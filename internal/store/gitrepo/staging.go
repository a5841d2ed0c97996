package gitrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"hone/internal/store/fsutil"
)

// Staged is a path's entry in the user's index.
type Staged struct {
	File
	Conflicted      bool
	SkipWorktree    bool
	AssumeUnchanged bool
}

// Staged reads a path's index entry; its Hash is none if it has no entry.
func (r *Repo) Staged(path string) (Staged, error) {
	entries, err := r.staged(literal(path))
	return entries[path], err
}

// AllStaged reads every entry of the index, by path.
func (r *Repo) AllStaged() (map[string]Staged, error) { return r.staged() }

func (r *Repo) staged(paths ...string) (map[string]Staged, error) {
	entries := map[string]Staged{}
	out, err := r.git(append([]string{"ls-files", "--stage", "-v", "-z", "--"}, paths...)...)
	for record := range strings.SplitSeq(out, "\x00") {
		details, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(details) // tag, mode, hash, stage
		if len(fields) != 4 {
			continue
		}
		mode, err := filemode.New(fields[1])
		if err != nil {
			return nil, err
		}
		entries[name] = Staged{
			File:            File{Hash(fields[2]), mode},
			Conflicted:      fields[3] != "0",
			SkipWorktree:    strings.EqualFold(fields[0], "S"),
			AssumeUnchanged: fields[0] != strings.ToUpper(fields[0]),
		}
	}
	return entries, err
}

// Ignored reports whether git ignores an untracked path.
func (r *Repo) Ignored(path string) (bool, error) {
	return r.check("check-ignore", "--quiet", "--", "./"+path)
}

// Transformed names the attribute, if any, under which git stores a path as
// something other than its text, as git-crypt and LFS do.
func (r *Repo) Transformed(path string) (string, error) {
	attributes, err := r.TransformedAmong([]string{path})
	return attributes[path], err
}

// HashOnDisk returns the blob that git would store for a file as it is on disk, or none.
func (r *Repo) HashOnDisk(path string) Hash {
	hash, _ := r.git("hash-object", "--", path)
	return Hash(hash)
}

// StoredAs returns the blob that git would store for content at path, after its end-of-line conversion.
func (r *Repo) StoredAs(path string, content []byte) (Hash, error) {
	out, err := r.run(call{args: []string{"hash-object", "--stdin", "--path", path}, stdin: content})
	return Hash(strings.TrimSpace(out)), err
}

// Staging is git's lock on the user's index, and a draft of the index that
// replaces it on Install. While it is held no git command can start a commit.
type Staging struct {
	repo  *Repo
	lock  *fileLock
	draft string
}

// LockStaging takes index.lock.
func (r *Repo) LockStaging() (*Staging, error) {
	lock, err := r.lockFile(filepath.Join(r.GitDir, "index"), nil)
	if err != nil {
		return nil, err
	}
	return &Staging{repo: r, lock: lock}, nil
}

// Draft has git write a copy of the index with these entries set; one with no Hash is removed.
func (s *Staging) Draft(entries map[string]Staged) error {
	// The process id keeps the git child of a killed hone from touching a later draft.
	s.draft = filepath.Join(s.repo.scratchDir(), "index-"+strconv.Itoa(os.Getpid()))
	if err := copyIndex(s.lock.target, s.draft); err != nil {
		return err
	}
	return s.Amend(entries)
}

// Amend sets more entries in the draft.
func (s *Staging) Amend(entries map[string]Staged) error {
	var info strings.Builder
	var flagged [][]string
	for path, entry := range entries {
		fmt.Fprintf(&info, "%o %s\t%s\x00", uint32(entry.Mode), entry.Hash.binary(), path)
		if entry.Hash != "" && entry.SkipWorktree {
			flagged = append(flagged, []string{"--skip-worktree", "--", path})
		}
		if entry.Hash != "" && entry.AssumeUnchanged {
			flagged = append(flagged, []string{"--assume-unchanged", "--", path})
		}
	}
	err := s.git([]byte(info.String()), "update-index", "-z", "--index-info")
	for _, args := range flagged {
		err = errors.Join(err, s.git(nil, append([]string{"update-index"}, args...)...))
	}
	return err
}

// CheckOut has git write paths to disk as the draft has them, through its filters.
func (s *Staging) CheckOut(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return s.git([]byte(strings.Join(paths, "\x00")), "checkout-index", "--force", "--index", "-z", "--stdin")
}

func (s *Staging) git(stdin []byte, args ...string) error {
	_, err := s.repo.run(call{args: args, stdin: stdin, env: []string{"GIT_INDEX_FILE=" + s.draft}})
	return err
}

// copyIndex keeps the index's time, which git needs to spot files edited just after they were staged.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return fsutil.Remove(to)
	}
	content, readErr := os.ReadFile(from)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	if err := fsutil.Create(to, content, 0o666); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// Install makes the draft the index. Call it once the paths have their new content on disk.
func (s *Staging) Install(paths []string) error {
	refresh := []string{"add", "--refresh", "--"}
	for _, path := range paths {
		refresh = append(refresh, literal(path))
	}
	// Only plumbing such as diff-files needs fresh file times, so failure does no harm.
	_ = s.git(nil, refresh...)
	if draft, err := os.OpenFile(s.draft, os.O_RDWR, 0); err == nil {
		if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
			return err
		}
	}
	return fsutil.Rename(s.draft, s.lock.target)
}

// Release drops the lock and any draft that was not installed.
func (s *Staging) Release() {
	if s.draft != "" {
		_ = fsutil.Remove(s.draft)
	}
	s.lock.release()
}
