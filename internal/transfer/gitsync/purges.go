package gitsync

import (
	"cmp"
	"maps"
	"slices"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/ledger"
	"hone/internal/text/secret"
)

// purging is where the copies of the ledger stand on purges. A copy that lacks one
// may hold a secret in its history, so its lines are taken and its commits never.
type purging struct {
	all   map[string]ledger.Purge
	stale map[gitrepo.Hash]bool
	// dropped names the proposals that went with the purged entries.
	dropped []string
	// oldObjects says that objects from before a purge are in this repository.
	oldObjects bool
}

func (s *session) comparePurges(news ledgerNews) error {
	p := &s.purging
	p.all = map[string]ledger.Purge{}
	p.stale = map[gitrepo.Hash]bool{}
	counts := map[gitrepo.Hash]int{}
	for _, tip := range s.copies(news.tips) {
		purges, err := s.w.Ledger.Purges(tip)
		if err != nil {
			return err
		}
		maps.Copy(p.all, purges)
		counts[tip] = len(purges)
	}
	for tip, count := range counts {
		if count < len(p.all) {
			p.stale[tip] = true
			p.oldObjects = true
		}
	}
	for name, purge := range p.all {
		purge = s.withProposalsToDrop(purge, news.records)
		p.all[name] = purge
		p.dropped = append(p.dropped, purge.Proposals...)
	}
	return nil
}

// withProposalsToDrop adds to a purge the proposals that a stale clone made of its entry, and leaves out those that may stay.
func (s *session) withProposalsToDrop(purge ledger.Purge, records change.Records) ledger.Purge {
	anyStale := len(s.purging.stale) > 0
	for _, record := range records {
		quotes := slices.Contains(purge.Proposals, record.ID) || slices.Contains(record.Evidence, purge.Entry)
		switch {
		case !anyStale || !quotes:
		case record.Applied == nil:
			purge.Take(record.ID, record.Rejected != nil)
		case record.Kind != change.Revert:
			s.report.note("%s was purged, but change %s rests on it; if its wording holds the secret, so does the branch's history", purge.Entry, record.ID)
		}
	}
	purge.Proposals = slices.DeleteFunc(purge.Proposals, func(id string) bool {
		record := records.Find(id)
		return record != nil && (record.Applied != nil || !anyStale || !slices.Contains(record.Evidence, purge.Entry))
	})
	return purge
}

// graft adds the lines of the stale copies to a clean one, less what was purged.
func (s *session) graft(clean gitrepo.Hash, stale []gitrepo.Hash, merged *branchMerge) (gitrepo.Hash, error) {
	// The pattern that describes the secret may come with this very sync.
	if merged != nil {
		scanner, err := secret.New(slices.Concat(s.w.Config.SecretPatterns, merged.settings.SecretPatterns), s.w.Config.SecretExceptions)
		if err != nil {
			return "", err
		}
		s.w.Secrets = scanner
	}
	return s.w.Ledger.Graft(clean, stale, review.Scrubber(s.w, slices.Collect(maps.Values(s.purging.all))...), s.w.Now)
}

// forgetStale lets go of every ref and reflog that leads to history from before a purge.
func (s *session) forgetStale(tips ledger.Tips) error {
	if s.purging.stale[tips[s.w.Ledger.Ref()]] {
		s.report.note("an entry was purged on another clone, so it is now purged here too")
	}
	for ref, tip := range tips {
		err := s.w.Repo.DropReflog(ref)
		if s.purging.stale[tip] && ref != s.w.Ledger.Ref() {
			err = cmp.Or(err, s.w.Repo.DeleteRef(ref, tip))
		}
		if err != nil {
			return err
		}
	}
	if err := review.DropBranches(s.w, s.purging.dropped); err != nil {
		return err
	}
	return s.w.Index.Rebuild()
}

// purgeTurns applies other clones' purges to this machine's store of turns. That of a turn which never entered git
// rewrites no ledger, and arrives as a tombstone alone.
func (s *session) purgeTurns(ledgerWasRewritten bool) error {
	if err := s.w.Index.Refresh(); err != nil {
		return err
	}
	holds, err := capture.HoldsPurgedTurn(s.w)
	if err != nil || (!holds && !ledgerWasRewritten) {
		return err
	}
	if err := capture.ScrubTurns(s.w, nil); err != nil || !holds {
		return err
	}
	s.report.note("a turn was purged on another clone, so it is now purged here too")
	return s.w.Index.Rebuild()
}

// dropPurged deletes the objects from before a purge. It comes last, since it also deletes what was fetched and has no ref.
func (s *session) dropPurged() error {
	if !s.purging.oldObjects || s.w.IsDryRun() {
		return nil
	}
	return s.w.Lock(s.w.Repo.DropUnreachable)
}

// purgedBranches deletes the remote's branches that quote a purged entry. Fetching them left their objects here.
func (s *session) purgedBranches() (deletions []gitrepo.Update) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(s.purging.dropped))) {
		if tip := s.listing.Branches[review.Branch(id)]; tip != "" {
			deletions = append(deletions, gitrepo.Update{Branch: review.Branch(id), Replaces: tip})
			s.purging.oldObjects = true
		}
	}
	return deletions
}

// refuseStaleRemote leaves the forced push to the user. Its lease fails if anyone has pushed since this clone took their events in.
func (s *session) refuseStaleRemote() error {
	if _, err := s.push(s.purgedBranches()); err != nil {
		return err
	}
	refusal := problem.Refused("the ledger on %s is from before a purge, so it still holds what was purged, and hone never forces a ledger", s.remote)
	if s.w.IsDryRun() {
		return refusal.Next("run `hone sync` to keep what is new there; it then says how to replace it")
	}
	return refusal.Next("what was new there is now here, so replace it and sync again: git push --force-with-lease=%[1]s:%[2]s %[3]s %[1]s",
		s.w.Config.Ledger, s.theirLedger(), s.remote)
}
