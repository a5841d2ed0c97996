package gitrepo

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"hone/internal/store/fsutil"
)

// Query selects commits from a history.
type Query struct {
	Message string // an extended regular expression that a line of the message matches
	Text    string // text whose number of occurrences the commit changed
	Path    string
	Limit   int
}

// Log returns the matching commits that tip has and since lacks, newest first.
func (r *Repo) Log(tip, since Hash, query Query) ([]Commit, error) {
	if tip == "" {
		return nil, nil
	}
	args := []string{"log", "-z", "--topo-order", "--no-show-signature", "--no-follow", "--no-textconv", "--no-patch",
		"--encoding=UTF-8", "--format=%H%n%P%n%an%n%ae%n%ct%n%B", string(tip)}
	if since != "" {
		args = append(args, "^"+string(since))
	}
	if query.Message != "" {
		args = append(args, "--extended-regexp", "--grep="+query.Message)
	}
	if query.Text != "" {
		args = append(args, "-S"+query.Text)
	}
	if query.Limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(query.Limit))
	}
	args = append(args, "--")
	if query.Path != "" {
		args = append(args, literal(query.Path))
	}
	out, err := r.git(args...)
	var commits []Commit
	for record := range strings.SplitSeq(out, "\x00") {
		fields := strings.SplitN(record, "\n", 6)
		if len(fields) < 6 {
			continue
		}
		seconds, _ := strconv.ParseInt(fields[4], 10, 64)
		commit := Commit{
			Hash: Hash(fields[0]), Author: Person{fields[2], fields[3]}, When: time.Unix(seconds, 0).UTC(), Message: fields[5],
		}
		for parent := range strings.FieldsSeq(fields[1]) {
			commit.Parents = append(commit.Parents, Hash(parent))
		}
		commits = append(commits, commit)
	}
	return commits, err
}

// RecentCommits returns the commits from tip back to base, newest first, without starting git. It finds
// them only if they are a few loose objects with one parent each, as hone's own last commits are.
func (r *Repo) RecentCommits(base, tip Hash) (commits []Commit, found bool) {
	const most = 4
	if base == "" {
		return nil, false
	}
	for tip != base {
		if tip == "" || len(commits) == most || !fsutil.Exists(r.loosePath(tip)) {
			return nil, false
		}
		commit, err := r.ReadCommit(tip)
		if err != nil || len(commit.Parents) != 1 {
			return nil, false
		}
		commits = append(commits, commit)
		tip = commit.Parent()
	}
	return commits, true
}

// Contains reports whether commit is tip or one of its ancestors.
func (r *Repo) Contains(tip, commit Hash) (bool, error) {
	if tip == "" || commit == "" {
		return false, nil
	}
	if tip == commit {
		return true, nil
	}
	if _, found := r.RecentCommits(commit, tip); found && !r.Shallow() {
		return true, nil
	}
	if _, err := r.read(commit); errors.Is(err, ErrMissingObject) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return r.check("merge-base", "--is-ancestor", string(commit), string(tip))
}

// RefsWith lists the refs below prefix whose history has the commit.
func (r *Repo) RefsWith(prefix string, commit Hash) ([]string, error) {
	if commit == "" || !r.Has(commit) {
		return nil, nil
	}
	out, err := r.git("for-each-ref", "--format=%(refname)", "--contains", string(commit), prefix)
	return strings.Fields(out), err
}

// Resolve returns the commit that a revision such as HEAD~2 or a short hash names, or none.
func (r *Repo) Resolve(revision string) Hash {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	hash, _ := r.git("rev-parse", "--verify", "--quiet", revision+"^{commit}")
	return Hash(hash)
}

// Blame returns the commit that wrote a line of a file as it is on disk, or none if it is not committed.
func (r *Repo) Blame(path string, line int) (Hash, error) {
	out, err := r.git("blame", "--porcelain", fmt.Sprintf("-L%d,%d", line, line), "--", path)
	hash, _, _ := strings.Cut(out, " ")
	if strings.Trim(hash, "0") == "" {
		return "", err
	}
	return Hash(hash), err
}

// MergeBase returns the best common ancestor of two commits, or none.
func (r *Repo) MergeBase(a, b Hash) (Hash, error) {
	if a == "" || b == "" {
		return "", nil
	}
	base, err := r.git("merge-base", string(a), string(b))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return Hash(base), err
}
