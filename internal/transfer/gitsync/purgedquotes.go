package gitsync

import (
	"strings"

	"hone/internal/memory/journal"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/ledger"
)

// strikePurged takes the quotes of purged entries out of the summaries on disk and the commits that the remote lacks.
// It runs before the ledger is merged, while a clone that is new to a purge still knows the entry.
func (s *session) strikePurged(tips ledger.Tips) error {
	if len(s.purging.all) == 0 || s.w.IsDryRun() {
		return nil
	}
	isNew := s.purging.stale[tips[s.w.Ledger.Ref()]]
	quotes, err := journal.QuotesOfPurged(s.w, s.purging.all, isNew)
	if err != nil {
		return err
	}
	if err := s.rewriteUnsent(quotes); err != nil || !isNew {
		return err
	}
	edited, err := quotes.StrikeOnDisk()
	if len(edited) > 0 {
		s.report.note("what was purged is now struck from %s", strings.Join(edited, ", "))
	}
	return err
}

// rewriteUnsent makes hone's unsent commits again without the quotes. If it cannot, it refuses to be the one that publishes them.
func (s *session) rewriteUnsent(quotes *journal.Quotes) error {
	if !s.ownsBranch {
		return nil
	}
	planned, err := s.w.Editor.PlanRewrite(guidance.Erasure{Folder: journal.Folder, Since: s.theirBranch(), Edit: quotes.Strike})
	if err != nil || planned.First == "" {
		return err
	}
	if s.remoteHasQuotes(quotes, planned) {
		return nil
	}
	obstacle := problem.Refused("%s may have that commit too", SentUntracked(s.w))
	if address := SentUntracked(s.w); address == "" || address == gitrepo.WithoutCredentials(s.remote.PushURL) {
		_, err := s.w.Editor.Rewrite(planned)
		if err == nil {
			s.purging.oldObjects = true
			s.report.note("unsent commits quoted what was purged, and were made again without it")
			return s.rebaseProposals()
		}
		if problem.ClassOf(err) != problem.Refusal {
			return err
		}
		obstacle = problem.Refused("%w", err)
	}
	return problem.Refused("commit %s quotes what was purged, in %s, and %s does not have it. hone did not rewrite it, since %v",
		planned.First.Short(), strings.Join(planned.Files, " and "), s.remote, obstacle).
		Next("nothing was merged or sent; take the quote out with `git rebase -i %s^`, then sync again", planned.First.Short())
}

// remoteHasQuotes reports whether the quotes are in the remote's history already, so that sending them again tells it nothing.
func (s *session) remoteHasQuotes(quotes *journal.Quotes, planned *guidance.Rewrite) bool {
	base, _ := s.w.Repo.MergeBase(planned.First, s.theirBranch()) // Without one, nothing counts as sent.
	for _, name := range planned.Files {
		sent := false
		for _, commit := range []gitrepo.Hash{base, s.theirBranch()} {
			_, content, _ := s.w.Repo.ReadFile(commit, s.w.Editor.RepoPath(name))
			_, quoted := quotes.Strike(name, content)
			sent = sent || quoted
		}
		if !sent {
			return false
		}
	}
	return true
}
