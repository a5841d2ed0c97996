package gitsync

import (
	"maps"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/model/change"
	"hone/internal/store/gitrepo"
)

func (s *session) canCommit() bool { return s.w.Editor.Settled() == nil }

func (s *session) snapshot() error {
	if !s.canCommit() || !journal.SnapshotsByItself(&s.w.Config) {
		return nil
	}
	taken, err := journal.SnapshotUnasked(s.w)
	s.report.Snapshot.Held = taken.Held
	if len(taken.Files) > 0 {
		files := slices.Concat(s.report.Snapshot.Files, taken.Files)
		slices.Sort(files)
		taken.Files = slices.Compact(files)
		s.report.Snapshot = taken
	}
	return err
}

// receive merges what fetch downloaded. Every check that can refuse runs before the ledger or the branch moves.
func (s *session) receive() error {
	news, err := s.readLedger()
	if err != nil {
		return err
	}
	if err := s.refuseRewrites(news.tips); err != nil {
		return err
	}
	if err := s.strikePurged(news.tips); err != nil {
		return err
	}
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
	merged, err := s.planMerge(news.records)
	if err != nil {
		return err
	}
	if s.w.IsDryRun() {
		return s.reportDryRun(news, merged)
	}
	if err := s.mergeLedger(news, merged); err != nil {
		return err
	}
	if err := s.advance(merged); err != nil {
		return err
	}
	if err := s.rememberShared(); err != nil {
		return err
	}
	if err := review.Update(s.w, s.reconcile); err != nil {
		return err
	}
	if !s.ownsBranch {
		return nil
	}
	// Resolving conflicts may have changed memory/preferences.json. Commit it, and rebase the proposals' branches on that
	// commit.
	before := s.report.Snapshot.Commit
	if err := s.snapshot(); err != nil || s.report.Snapshot.Commit == before {
		return err
	}
	return s.rebaseProposals()
}

// rebaseProposals puts each open proposal's branch on top of HEAD. review.Update does that when it ends.
func (s *session) rebaseProposals() error {
	return review.Update(s.w, func(*review.Tx) error { return nil })
}

func (s *session) reportDryRun(news ledgerNews, merged *branchMerge) error {
	news.list(s.report)
	merged.list(s.report)
	if err := s.w.Ledger.Between(news.since, s.theirLedger(), dryRunReader(s.w)); err != nil {
		return err
	}
	tips := []gitrepo.Hash{s.head.Commit}
	if merged != nil {
		tips = append(tips, s.theirBranch())
	}
	resolutions := review.MergeState{W: s.w, Records: news.records, Tips: tips, Body: s.slotReader(s.head.Commit, merged)}.Resolutions()
	if merged != nil || s.ownsBranch {
		s.report.Settled = append(s.report.Settled, resolutions...)
	}
	return nil
}

// reconcile resolves conflicting decisions that two clones made about the same proposal.
func (s *session) reconcile(tx *review.Tx) error {
	if !s.canCommit() {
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
	state := review.MergeState{W: s.w, Records: tx.Records, Tips: []gitrepo.Hash{head.Commit}, Body: s.slotReader(head.Commit, nil)}
	settled, err := tx.ApplyResolutions(state.Resolutions(), !s.ownsBranch)
	s.report.Settled = append(s.report.Settled, settled...)
	if err != nil {
		return err
	}
	s.noteProblems(tx.View)
	withdrawn, err := tx.WithdrawOvertaken()
	for _, id := range slices.Sorted(maps.Keys(withdrawn)) {
		s.report.note("proposal %s was withdrawn: %s", id, withdrawn[id])
	}
	return err
}

// noteProblems reports what the merge caused and only a person can mend: a block over its budget, or two rules that
// contradict.
func (s *session) noteProblems(view *review.View) {
	for _, file := range s.report.Incoming {
		if !slices.Contains(change.GuidanceFiles, file.Path) && !s.w.Editor.IsProjectFile(file.Path) {
			continue
		}
		budget, _ := s.w.Editor.BlockBudget(file.Path)
		if size := s.blockSize(file.Path); size > budget {
			s.report.note("the rules in %s now take %d characters, over their budget of %d; revert some to make room",
				file.Path, size, budget)
		}
	}
	for _, pair := range view.Contradictions() {
		arrived := func(c Commit) bool { return c.Hash == pair[0].Commit || c.Hash == pair[1].Commit }
		if slices.ContainsFunc(s.report.Commits, arrived) {
			s.report.note("rule %s (%q) seems to contradict rule %s (%q); revert one of them",
				pair[0].ID, pair[0].Text, pair[1].ID, pair[1].Text)
		}
	}
}
