package gitsync

import (
	"maps"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
)

// send pushes the ledger and the branch first, and then the proposals' branches, which are based on them.
func (s *session) send() error {
	if s.purging.stale[s.theirLedger()] {
		return s.refuseStaleRemote()
	}
	updates, counts, err := s.outgoing()
	if err != nil {
		return err
	}
	if s.report.FirstPush && s.Announce != nil && !s.w.IsDryRun() {
		s.Announce(s.remote.String(), total(counts))
		s.Announce = nil
	}
	refused, err := s.push(updates)
	if err != nil {
		return err
	}
	for _, update := range updates {
		if refused[update.Branch] == "" {
			s.report.Sent.add(*counts[update.Branch])
			s.listing.Branches[update.Branch] = update.To
		}
	}
	if len(refused) > 0 {
		return s.explainRefusal(refused)
	}
	if err := s.w.Lock(s.rememberShared); err != nil {
		return err
	}
	return s.sendProposals()
}

func total(counts map[string]*TransferCounts) (sum TransferCounts) {
	for _, part := range counts {
		sum.add(*part)
	}
	return sum
}

// outgoing lists the branches to push, and counts what each would send.
func (s *session) outgoing() (updates []gitrepo.Update, counts map[string]*TransferCounts, err error) {
	counts = map[string]*TransferCounts{}
	tips, err := s.w.Ledger.Tips()
	if err != nil {
		return nil, nil, err
	}
	if tip := s.w.Ledger.Base(tips); tip != "" && tip != s.theirLedger() {
		branch := s.w.Ledger.Branch
		updates = append(updates, gitrepo.Update{Branch: branch, To: tip})
		counts[branch] = &TransferCounts{}
		if err := s.w.Ledger.Between(s.theirLedger(), tip, counts[branch].count); err != nil {
			return nil, nil, err
		}
	}
	if !s.ownsBranch {
		return updates, counts, nil
	}
	tip, err := s.w.Repo.Ref(s.head.Ref)
	if err != nil {
		return nil, nil, err
	}
	commits, err := s.w.Repo.Log(tip, s.theirBranch(), gitrepo.Query{})
	if len(commits) > 0 {
		updates = append(updates, gitrepo.Update{Branch: s.target, To: tip})
		counts[s.target] = &TransferCounts{Commits: len(commits)}
	}
	return updates, counts, err
}

func (s *session) push(updates []gitrepo.Update) (refused map[string]string, err error) {
	if s.w.IsDryRun() {
		return nil, nil
	}
	return s.w.Repo.Push(s.remote, updates)
}

// explainRefusal returns errRaced if someone else pushed first, so that the sync is tried again. Otherwise it reports
// the remote's reasons.
func (s *session) explainRefusal(refused map[string]string) error {
	now, err := s.w.Repo.List(s.remote)
	var reasons []string
	hint := "mend what the remote reports, then try again"
	for _, branch := range slices.Sorted(maps.Keys(refused)) {
		reason := refused[branch]
		movedMeanwhile := err == nil && now.Branches[branch] != s.listing.Branches[branch]
		if movedMeanwhile || strings.Contains(reason, "cannot lock ref") {
			return errRaced
		}
		if strings.Contains(reason, "currently checked out") {
			reason = "because it is checked out there"
			hint = "run `hone sync` from that work tree instead, or share through a bare repository, which `hone export PATH` creates"
		}
		reasons = append(reasons, branch+" "+reason)
	}
	return problem.Failed("%s refused %s", s.remote, strings.Join(reasons, "; ")).Next("nothing was lost; %s", hint)
}

// sendProposals pushes the branches of open proposals and deletes those of closed ones. A failure is only reported,
// since other clones learn of proposals from the ledger.
func (s *session) sendProposals() error {
	view, err := review.Open(s.w)
	if err != nil {
		return err
	}
	var updates []gitrepo.Update
	for _, record := range view.Records {
		if update, due := s.proposalUpdate(view, record); due {
			updates = append(updates, update)
		}
	}
	updates = append(updates, s.purgedBranches()...)
	refused, err := s.push(updates)
	for _, update := range updates {
		switch {
		case err != nil:
			s.report.skip(update.Branch, err.Error())
		case refused[update.Branch] != "":
			s.report.skip(update.Branch, refused[update.Branch])
		case update.To != "":
			s.report.Sent.Proposals = append(s.report.Sent.Proposals, update.Branch)
		}
	}
	return nil
}

func (s *session) proposalUpdate(view *review.View, record *change.Record) (update gitrepo.Update, due bool) {
	update.Branch = review.Branch(record.ID)
	update.Replaces = s.listing.Branches[update.Branch]
	theirBase, _, theirsIsHones := view.BranchBase(record, update.Replaces)
	if !record.Open() {
		// One that was approved on another branch may still be waiting in a pull request.
		return update, update.Replaces != "" && theirsIsHones && (record.Applied == nil || s.isOnRemoteMain(view, record))
	}
	if update.To, _ = s.w.Repo.Ref(gitrepo.Heads + update.Branch); update.To == "" || update.To == update.Replaces {
		return update, false
	}
	base, tracks, isHones := view.BranchBase(record, update.To)
	switch {
	case update.Replaces != "" && (!theirsIsHones || base == theirBase || !s.contains(base, theirBase)):
		// Leave the remote's branch alone: someone committed to it, or its base is at least as new as ours.
	case !isHones:
		s.report.skip(update.Branch, "it has commits of yours, so push it with git")
	case tracks:
		s.report.skip(update.Branch, "it would publish "+record.Target+", which is untracked")
	case !slices.ContainsFunc(s.published(), func(tip gitrepo.Hash) bool { return s.contains(tip, base) }):
		if update.Replaces == "" {
			s.report.skip(update.Branch, "it sits on commits that "+s.remote.String()+" does not have; push your branch first")
		}
	default:
		return update, true
	}
	return update, false
}

// published lists the tips of the remote's branches that were fetched, hone's own aside.
func (s *session) published() []gitrepo.Hash {
	return []gitrepo.Hash{s.theirBranch(), s.listing.Branches[mainBranch(s.listing)]}
}

func (s *session) contains(tip, commit gitrepo.Hash) bool {
	has, _ := s.w.Repo.Contains(tip, commit) // If git cannot tell, nothing is pushed on the strength of it.
	return has
}

func (s *session) isOnRemoteMain(view *review.View, record *change.Record) bool {
	commit, _ := view.CommitIn(s.listing.Branches[mainBranch(s.listing)], record)
	return commit != ""
}
