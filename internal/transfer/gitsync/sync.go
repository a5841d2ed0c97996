// Package gitsync moves a workspace between repositories with plain git: sync, export, clone and import.
package gitsync

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"hone/internal/model/config"
	"hone/internal/model/merge"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
)

// Request says how to sync.
type Request struct {
	// Remote is a remote's name, an address or a path; "" for the usual one.
	Remote string
	Keep   merge.Keep
	// Follow gives up the history of the ledger that a forced push took from the remote.
	Follow bool
	// Attended lets git prompt for a password.
	Attended bool
	// Scheduled marks a sync that the cycle started.
	Scheduled bool
	// Announce, which may be nil, is told what a first push holds before it leaves.
	Announce func(remote string, counts TransferCounts)
}

// session is one exchange with one remote.
type session struct {
	Request
	w      *workspace.Workspace
	remote gitrepo.Remote
	report *Report
	// listing is what the remote had when it was last asked.
	listing gitrepo.Listing
	// head is the checked-out branch, and target the remote's branch that it goes with.
	head   gitrepo.Head
	target string
	// ownsBranch says that the branch is hone's to merge and push.
	ownsBranch bool
	// receiveOnly, if set, says why nothing is sent.
	receiveOnly string
	purging     purging
	// givenUp is the commit up to which the local ledger's history goes, when following a rewritten one.
	givenUp gitrepo.Hash
}

func newSession(w *workspace.Workspace, remote gitrepo.Remote, request Request) (*session, error) {
	if isOwnRepository(w, localPath(w.Repo.Root, remote)) {
		return nil, problem.Usage("%s is this workspace's own repository", remote).Next("name another one")
	}
	remote.Attended = request.Attended
	return &session{Request: request, w: w, remote: remote, report: newReport(remote, w.IsDryRun())}, nil
}

// Sync fetches, merges and pushes. The report is nil only if it failed before trying the remote.
func Sync(w *workspace.Workspace, request Request) (*Report, error) {
	remote, err := chooseRemote(w, request.Remote)
	if err != nil {
		return nil, err
	}
	s, err := newSession(w, remote, request)
	if err != nil {
		return nil, err
	}
	switch {
	case gitrepo.IsBundle(localPath(w.Repo.Root, remote)):
		s.receiveOnly = "a bundle cannot be pushed to; `hone export` writes a new one"
	case request.Scheduled && w.Config.Kind == config.Project && !hasSentTo(w, remote):
		s.receiveOnly = "your entries would be shared with the project's other people; run `hone sync` once to agree"
	}
	return s.report, s.run()
}

// errRaced means that someone else moved a branch between the fetch and the push.
var errRaced = errors.New("raced")

func (s *session) run() (err error) {
	const attempts = 8
	const backoff = 100 * time.Millisecond
	defer func() { err = cmp.Or(err, s.dropPurged()) }()
	for attempt := 1; ; attempt++ {
		if err = s.attemptOnce(attempt == 1); !errors.Is(err, errRaced) && !errors.Is(err, gitrepo.ErrRefMoved) {
			return err
		}
		if attempt == attempts {
			return problem.Failed("%s kept changing during %d attempts", s.remote, attempts).Next("nothing was lost; try again")
		}
		time.Sleep(rand.N(time.Duration(attempt) * backoff))
	}
}

func (s *session) attemptOnce(first bool) error {
	if err := s.fetch(); err != nil {
		return err
	}
	if first && s.receiveOnly == "" {
		if err := s.checkConsent(); err != nil {
			return err
		}
	}
	if err := s.w.Lock(s.receive); err != nil {
		return err
	}
	if s.receiveOnly != "" {
		s.report.skip("sending", s.receiveOnly)
		return nil
	}
	if err := s.send(); err != nil || s.w.IsDryRun() {
		return err
	}
	return recordPush(s.w, s.remote, true)
}

func (s *session) theirLedger() gitrepo.Hash { return s.listing.Branches[s.w.Config.Ledger] }
func (s *session) theirBranch() gitrepo.Hash { return s.listing.Branches[s.target] }
