package gitsync

import (
	"fmt"
	"maps"

	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/ledger"
)

func (s *session) sharedKey(branch string) string { return s.remote.URL + " " + branch }

// rememberShared notes the remote's tips, once this clone has them too. Unlike a remote-tracking branch,
// the note outlasts a `git fetch`, and exists for a remote that has no name.
func (s *session) rememberShared() error {
	all := readPushHistory(s.w)
	known := all[s.w.Config.Ledger]
	shared := map[string]gitrepo.Hash{}
	maps.Copy(shared, known.Shared)
	if tip := s.theirLedger(); tip != "" && !s.purging.stale[tip] {
		shared[s.sharedKey(s.w.Config.Ledger)] = tip
	}
	if tip := s.theirBranch(); tip != "" && s.ownsBranch {
		shared[s.sharedKey(s.target)] = tip
	}
	if s.w.IsDryRun() || maps.Equal(shared, known.Shared) {
		return nil
	}
	known.Shared = shared
	all[s.w.Config.Ledger] = known
	return writePushHistory(s.w, all)
}

func (s *session) lastShared(branch string) gitrepo.Hash {
	return readPushHistory(s.w)[s.w.Config.Ledger].Shared[s.sharedKey(branch)]
}

// takenFromRemote returns the newest commit of ours that the remote's branch once had and has lost, or none.
func (s *session) takenFromRemote(branch string, ours gitrepo.Hash) gitrepo.Hash {
	theirs := s.listing.Branches[branch]
	if theirs == "" || ours == "" || s.contains(theirs, ours) {
		return ""
	}
	former := []gitrepo.Hash{s.lastShared(branch)}
	if s.remote.Name != "" {
		tracked, _ := s.w.Repo.Ref(s.remote.Tracking(branch)) // Without it, the other two decide.
		former = append(former, tracked, s.w.Repo.ForkPoint(s.remote.Tracking(branch), ours))
	}
	var newest gitrepo.Hash
	for _, tip := range former {
		if tip == "" || !s.w.Repo.Has(tip) || s.contains(theirs, tip) {
			continue
		}
		base, _ := s.w.Repo.MergeBase(ours, tip) // Without a common commit, ours has none of it.
		if base != "" && !s.contains(theirs, base) && !s.contains(newest, base) {
			newest = base
		}
	}
	return newest
}

// refuseRewrites stops a sync that would undo a rewrite of history, which is how people get rid of a secret.
func (s *session) refuseRewrites(tips ledger.Tips) error {
	if err := s.refuseRewrittenBranch(); err != nil {
		return err
	}
	ours := tips[s.w.Ledger.Ref()]
	// A purge says what it took out, so it is followed without asking.
	if s.purging.stale[ours] || s.purging.stale[s.theirLedger()] {
		return nil
	}
	taken := s.takenFromRemote(s.w.Config.Ledger, ours)
	if taken == "" {
		return nil
	}
	if !s.Follow {
		return problem.Refused("%s on %s was rewritten, and this clone has commits that it lost", s.w.Config.Ledger, s.remote).
			Next("nothing was merged or sent. To follow it and keep what this clone has not sent: hone sync --follow %[1]s. "+
				"If that was an accident, put them back: git push --force %[1]s %[2]s", s.remote, s.w.Config.Ledger)
	}
	s.givenUp = taken
	s.purging.oldObjects = true
	for _, tip := range tips {
		s.purging.stale[tip] = !s.contains(s.theirLedger(), tip)
	}
	return nil
}

func (s *session) refuseRewrittenBranch() error {
	if !s.ownsBranch {
		return nil
	}
	ours, err := s.w.Repo.Ref(s.head.Ref)
	if err != nil {
		return err
	}
	theirs := s.theirBranch()
	fetch := fmt.Sprintf("git fetch %s %s", s.remote, s.target)
	if taken := s.takenFromRemote(s.target, ours); taken != "" {
		return problem.Refused("%s on %s was rewritten, and this clone has commits that it lost", s.target, s.remote).
			Next("nothing was merged or sent. To follow it and keep your own commits: %[1]s && git rebase --autostash --onto FETCH_HEAD %[2]s. "+
				"If that was an accident, put them back: %[1]s && git merge FETCH_HEAD && git push %[3]s HEAD:%[4]s",
				fetch, taken.Short(), s.remote, s.target)
	}
	// A branch that is only behind may have been reset or checked out anew, and catches up as it would with git.
	shared := s.lastShared(s.target)
	if s.contains(theirs, shared) && !s.contains(ours, shared) && !s.contains(theirs, ours) && ours != "" {
		return problem.Refused("%s was rewritten here, and %s still has the old commits", s.head.Branch(), s.remote).
			Next("nothing was merged or sent. To replace them there: git push --force-with-lease=%[1]s:%[2]s %[3]s HEAD:%[1]s. "+
				"To take them back in: %[4]s && git merge FETCH_HEAD", s.target, shared, s.remote, fetch)
	}
	return nil
}
