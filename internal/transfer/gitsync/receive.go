package gitsync

import (
	"maps"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/model/change"
	"hone/internal/store/gitrepo"
)

func (s *session) settled() bool { return s.w.Editor.Settled() == nil }

func (s *session) snapshot() error {
	if !s.settled() || !journal.SnapshotsByItself(&s.w.Config) {
		return nil
	}
	taken, err := journal.Snapshot(s.w)
	s.report.Snapshot.Held = taken.Held
	if len(taken.Files) > 0 {
		files := slices.Concat(s.report.Snapshot.Files, taken.Files)
		slices.Sort(files)
		taken.Files = slices.Compact(files)
		s.report.Snapshot = taken
	}
	return err
}

// receive takes in what survey fetched. Whatever can refuse is tried before the ledger or the branch moves.
func (s *session) receive() error {
	if err := s.snapshot(); err != nil {
		return err
	}
	head, err := s.w.Repo.Head()
	if err != nil {
		return err
	} else if head.Ref != s.head.Ref {
		return errRaced
	}
	s.head = head
	news, err := s.readLedger()
	if err != nil {
		return err
	}
	merged, err := s.planMerge(news.book)
	if err != nil {
		return err
	}
	if s.w.IsDryRun() {
		return s.rehearse(news, merged)
	}
	if err := s.mergeLedger(news, merged); err != nil {
		return err
	}
	if err := s.advance(merged); err != nil {
		return err
	}
	if err := review.Update(s.w, s.reconcile); err != nil {
		return err
	}
	if !s.ownsBranch {
		return nil
	}
	// The rulings may have changed the preferences' mirror, and with it what the proposals' branches sit on.
	before := s.report.Snapshot.Commit
	if err := s.snapshot(); err != nil || s.report.Snapshot.Commit == before {
		return err
	}
	return s.rebaseProposals()
}

// rebaseProposals puts each open proposal's branch on top of HEAD, as review.Work does after any work.
func (s *session) rebaseProposals() error {
	return review.Update(s.w, func(*review.Tx) error { return nil })
}

func (s *session) rehearse(news ledgerNews, merged *branchMerge) error {
	news.list(s.report)
	merged.list(s.report)
	if err := s.w.Ledger.Between(news.since, s.theirLedger(), pretend(s.w)); err != nil {
		return err
	}
	tips := []gitrepo.Hash{s.head.Commit}
	if merged != nil {
		tips = append(tips, s.theirBranch())
	}
	rulings := review.MergeState{W: s.w, Records: news.book, Tips: tips, Body: s.slotReader(s.head.Commit, merged)}.Rulings()
	if merged != nil || s.ownsBranch {
		s.report.Settled = append(s.report.Settled, rulings...)
	}
	return nil
}

// reconcile settles what the clones decided apart.
func (s *session) reconcile(tx *review.Tx) error {
	if !s.settled() {
		return nil
	}
	if tip := s.listing.Branches[mainBranch(s.listing)]; !s.ownsBranch && tip != "" {
		merged, err := tx.NoticeMergedInto(tip)
		if err != nil {
			return err
		}
		for _, id := range merged {
			s.report.note("proposal %s was merged on %s, so it counts as approved; `git pull` brings it here", id, s.remote)
		}
	}
	head, err := s.w.Repo.Head()
	if err != nil {
		return err
	}
	meeting := review.MergeState{W: s.w, Records: tx.Records, Tips: []gitrepo.Hash{head.Commit}, Body: s.slotReader(head.Commit, nil)}
	settled, err := tx.ApplyResolutions(meeting.Rulings(), !s.ownsBranch)
	s.report.Settled = append(s.report.Settled, settled...)
	if err != nil {
		return err
	}
	s.noteClashes(tx.View)
	withdrawn, err := tx.WithdrawOvertaken()
	for _, id := range slices.Sorted(maps.Keys(withdrawn)) {
		s.report.note("proposal %s was withdrawn: %s", id, withdrawn[id])
	}
	return err
}

// noteClashes points out what a merge brought together and only a person can decide.
func (s *session) noteClashes(view *review.View) {
	for _, file := range s.report.Incoming {
		if !slices.Contains(change.GuidanceFiles, file.Path) {
			continue
		}
		if size := s.blockSize(file.Path); size > s.w.Config.BlockBudget {
			s.report.note("the rules in %s now take %d characters, over their budget of %d; revert some to make room", file.Path, size, s.w.Config.BlockBudget)
		}
	}
	for _, pair := range view.Contradictions() {
		arrived := func(c Commit) bool { return c.Hash == pair[0].Commit || c.Hash == pair[1].Commit }
		if slices.ContainsFunc(s.report.Commits, arrived) {
			s.report.note("rule %s (%q) seems to contradict rule %s (%q); revert one of them", pair[0].ID, pair[0].Text, pair[1].ID, pair[1].Text)
		}
	}
}
