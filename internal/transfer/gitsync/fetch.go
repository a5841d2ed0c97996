package gitsync

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
)

// isHoneBranch reports whether a branch is a ledger or shows a proposal.
func isHoneBranch(branch string) bool {
	return strings.HasPrefix(branch, guidance.ProposalBranches) || strings.HasPrefix(branch, config.Default().Ledger)
}

// mainBranch is the branch that a clone of a remote should check out, or "".
func mainBranch(listing gitrepo.Listing) string {
	if listing.Branches[listing.Head] != "" && !isHoneBranch(listing.Head) {
		return listing.Head
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(listing.Branches)), isHoneBranch)
	for _, usual := range []string{"main", "master", "trunk"} {
		if slices.Contains(others, usual) {
			return usual
		}
	}
	if len(others) == 1 {
		return others[0]
	}
	return ""
}

// fetch lists the remote's branches and downloads their objects. It moves no local ref.
func (s *session) fetch() (err error) {
	if s.listing, err = s.w.Repo.List(s.remote); err != nil {
		return err
	}
	if err := s.pairBranches(); err != nil {
		return err
	}
	var refs []string
	for branch, tip := range s.listing.Branches {
		local, _ := s.w.Repo.Ref(gitrepo.Heads + branch)
		tracked, _ := s.w.Repo.Ref(s.remote.Tracking(branch))
		isProposal := strings.HasPrefix(branch, guidance.ProposalBranches)
		wanted := isProposal || branch == s.w.Config.Ledger || branch == s.target || branch == mainBranch(s.listing)
		if wanted && tip != local && tip != tracked {
			refs = append(refs, gitrepo.Heads+branch)
		}
	}
	if err := s.w.Repo.Fetch(s.remote, refs); err != nil {
		// A proposal's branch may have been deleted since it was listed.
		if now, unreachable := s.w.Repo.List(s.remote); unreachable == nil && !maps.Equal(now.Branches, s.listing.Branches) {
			return errRaced
		}
		return err
	}
	for _, ref := range refs {
		if !s.w.Repo.Has(s.listing.Branches[strings.TrimPrefix(ref, gitrepo.Heads)]) {
			return errRaced
		}
	}
	return s.checkTheirLedger()
}

func (s *session) checkTheirLedger() error {
	if s.theirLedger() == "" {
		return nil
	}
	theirs, err := s.w.Ledger.Check(s.theirLedger(), s.remote.String())
	if err != nil {
		return err
	}
	ours, exists, err := s.w.Ledger.Manifest()
	if exists && ours.Workspace != theirs.Workspace {
		return problem.Refused("on %s, %s is the ledger of the folder %q, and here of %q",
			s.remote, s.w.Config.Ledger, theirs.Workspace, ours.Workspace).
			Next("nothing was changed; use another remote, or take its lessons as proposals with `hone import`")
	}
	return err
}

// pairBranches decides whether hone syncs the checked-out branch, and with which branch of the remote.
func (s *session) pairBranches() (err error) {
	repo := s.w.Repo
	if s.head, err = repo.Head(); err != nil {
		return err
	}
	branch := s.head.Branch()
	s.target = branch
	s.ownsBranch = false
	s.report.Branch = ""
	if s.remote.Name != "" && repo.Setting("branch."+branch+".remote") == s.remote.Name && branch == repo.DefaultBranch() {
		s.target = cmp.Or(strings.TrimPrefix(repo.Setting("branch."+branch+".merge"), gitrepo.Heads), branch)
	}
	// Two machines may call their one branch main and master.
	if theirs := mainBranch(s.listing); s.theirBranch() == "" && theirs != "" && s.onMainBranch() {
		s.target = theirs
	}
	switch unsettled := s.w.Editor.Settled(); {
	case s.w.Config.Kind == config.Project:
	case s.w.Dir != repo.Root:
		s.report.skip(branch, "the workspace is only a folder of this repository, so pull and push the branch with git")
	case unsettled != nil:
		s.report.skip("the workspace's branch", problem.Explain(unsettled))
	default:
		s.ownsBranch = true
		s.report.Branch = branch
	}
	return nil
}

func (s *session) onMainBranch() bool {
	refs, _ := s.w.Repo.Refs(gitrepo.Heads) // With none, no branch is the main one.
	local := gitrepo.Listing{Branches: map[string]gitrepo.Hash{}, Head: s.w.Repo.DefaultBranch()}
	for ref, tip := range refs {
		local.Branches[strings.TrimPrefix(ref, gitrepo.Heads)] = tip
	}
	return mainBranch(local) == s.head.Branch()
}
