package gitrepo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"hone/internal/problem"
)

// Remote is another repository, reached through the user's git with its ssh settings and credential helpers.
type Remote struct {
	// Name is the remote's name in git's configuration, or "" for a bare address.
	Name string
	// URL and PushURL are where git fetches from and pushes to.
	URL, PushURL string
	// Attended lets git ask for a password and take as long as it needs.
	Attended bool
}

// The time limits for listing a remote and for a transfer, when nobody is there to interrupt git.
const (
	listLimit     = time.Minute
	transferLimit = 15 * time.Minute
)

var credentials = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(https?://)[^/\s]*@`) })

// WithoutCredentials takes the user and password out of each web address in text.
func WithoutCredentials(text string) string { return credentials().ReplaceAllString(text, "$1") }

func (m Remote) String() string { return WithoutCredentials(m.address()) }

func (m Remote) address() string { return cmp.Or(m.Name, m.URL) }

// Tracking is the ref that holds a named remote's copy of a branch.
func (m Remote) Tracking(branch string) string { return "refs/remotes/" + m.Name + "/" + branch }

// Remotes lists the configured remotes.
func (r *Repo) Remotes() (remotes []Remote, err error) {
	names, err := r.git("remote")
	for name := range strings.FieldsSeq(names) {
		url, _ := r.git("remote", "get-url", "--", name) // A remote may have no address.
		pushURL, _ := r.git("remote", "get-url", "--push", "--", name)
		remotes = append(remotes, Remote{Name: name, URL: url, PushURL: pushURL})
	}
	return remotes, err
}

// runRemote runs a git command that talks to a remote, and returns its output even if it fails.
func (r *Repo) runRemote(m Remote, limit time.Duration, c call) (stdout, stderr string, err error) {
	if m.Attended {
		c.env = append(c.env, "GIT_TERMINAL_PROMPT=1")
	}
	var out, errOut bytes.Buffer
	cmd := r.command(c)
	cmd.Stdin = bytes.NewReader(c.stdin)
	cmd.Stdout = &out
	cmd.Stderr = &errOut
	// An ssh that outlives git must not keep hone waiting.
	cmd.WaitDelay = 2 * time.Second
	if err := cmd.Start(); err != nil {
		return "", "", gitFailure(c.args[0], err, "")
	}
	timer := time.AfterFunc(limit, func() {
		if !m.Attended {
			_ = cmd.Process.Kill()
		}
	})
	if err = cmd.Wait(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	timedOut := !timer.Stop() && !m.Attended
	if err != nil && timedOut {
		fmt.Fprintf(&errOut, "\nno answer within %s", limit)
	}
	stderr = WithoutCredentials(summariseStderr(errOut.String()))
	if err != nil {
		err = problem.Failed("cannot reach %s: %s", m, cmp.Or(stderr, err.Error())).
			Next("nothing was lost; check the address and your access with `git ls-remote %s`, then try again", m)
	}
	return out.String(), stderr, err
}

// summariseStderr puts what git said on one line, without its advice.
func summariseStderr(stderr string) string {
	var lines []string
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "Please make sure") {
			break
		}
		if line != "" && !strings.HasPrefix(line, "hint:") && !strings.HasPrefix(line, "error: failed to push some refs") {
			lines = append(lines, strings.TrimPrefix(line, "fatal: "))
		}
	}
	return strings.Join(lines, "; ")
}

// Listing is what a remote has.
type Listing struct {
	// Branches maps each branch's short name to its commit.
	Branches map[string]Hash
	// Head is the branch that a clone checks out, or "".
	Head string
	// Copies holds, by full name, the remote's own remote-tracking copies of hone's ledgers.
	Copies map[string]Hash
}

// List asks a remote for its branches.
func (r *Repo) List(m Remote) (Listing, error) {
	listing := Listing{Branches: map[string]Hash{}, Copies: map[string]Hash{}}
	args := []string{"ls-remote", "--symref", "--", m.address(), "HEAD", Heads + "*", "refs/remotes/*/hone/ledger*"}
	out, _, err := r.runRemote(m, listLimit, call{args: args})
	for line := range strings.Lines(out) {
		value, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		head, symbolic := strings.CutPrefix(value, "ref: "+Heads)
		branch, isBranch := strings.CutPrefix(ref, Heads)
		switch {
		case symbolic && ref == "HEAD":
			listing.Head = head
		case isBranch && !symbolic && ValidBranch(branch):
			listing.Branches[branch] = Hash(value)
		case strings.HasPrefix(ref, "refs/remotes/") && !strings.HasSuffix(ref, "/HEAD"):
			listing.Copies[ref] = Hash(value)
		}
	}
	return listing, err
}

// Fetch brings the objects of some of a remote's refs, given by full name. It moves no ref, so nothing is taken in yet.
func (r *Repo) Fetch(m Remote, refs []string) error {
	if len(refs) == 0 {
		return nil
	}
	_, _, err := r.runRemote(m, transferLimit, call{
		args: []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc",
			"--no-recurse-submodules", "--refmap=", "--stdin", "--", m.address()},
		stdin: []byte(strings.Join(refs, "\n") + "\n"),
	})
	return err
}

// Update moves one of a remote's branches, or deletes it if To is none.
type Update struct {
	Branch string
	To     Hash
	// Replaces, if set, is the one commit that may be overwritten.
	Replaces Hash
}

// Push sends updates, and returns the reason for each branch that the remote refused. The user's pre-push hook runs.
func (r *Repo) Push(m Remote, updates []Update) (refused map[string]string, err error) {
	if len(updates) == 0 {
		return nil, nil
	}
	args := []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}
	if m.Name != "" {
		args = append([]string{"-c", "remote." + m.Name + ".mirror=false"}, args...)
	}
	var specs []string
	for _, update := range updates {
		if update.Replaces != "" {
			args = append(args, "--force-with-lease="+Heads+update.Branch+":"+string(update.Replaces))
		}
		specs = append(specs, string(update.To)+":"+Heads+update.Branch)
	}
	out, stderr, err := r.runRemote(m, transferLimit, call{args: append(append(args, "--", m.address()), specs...), hooks: true})
	refused = map[string]string{}
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(strings.TrimSpace(line), "\t", 3); len(fields) == 3 && fields[0] == "!" {
			_, branch, _ := strings.Cut(fields[1], ":"+Heads)
			refused[branch] = strings.TrimSuffix(fields[2]+": "+stderr, ": ")
			err = nil
		}
	}
	if err != nil {
		err = problem.Failed("the push to %s failed: %s", m, cmp.Or(stderr, "a pre-push hook declined it")).
			Next("nothing was lost; mend what git reports, then try again")
	}
	return refused, err
}

// HasRemote reports whether any remote is configured.
func (r *Repo) HasRemote() bool {
	names, err := r.git("remote")
	return names != "" || err != nil
}

// ForkPoint returns the newest commit that a remote-tracking branch ever had and that tip contains, or none.
func (r *Repo) ForkPoint(tracking string, tip Hash) Hash {
	hash, _ := r.git("merge-base", "--fork-point", tracking, string(tip)) // git fails if there is none.
	return Hash(hash)
}
