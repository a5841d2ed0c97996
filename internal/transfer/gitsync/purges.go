package gitsync

import (
	"cmp"
	"maps"
	"slices"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/event"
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
	if len(p.stale) > 0 {
		s.takeTheirPatterns()
	}
	reopened, err := s.openInPurgedCopies(news.tips)
	if err != nil {
		return err
	}
	for name, purge := range p.all {
		purge = s.withProposalsToDrop(purge, news.records, reopened)
		p.all[name] = purge
		p.dropped = append(p.dropped, purge.Proposals...)
	}
	return nil
}

// openInPurgedCopies returns the ids of the proposals in the copies that have had every purge, if some other copy has not.
// A lesson that is proposed again after a purge gets the id that it had before.
func (s *session) openInPurgedCopies(tips ledger.Tips) (map[string]bool, error) {
	ids := map[string]bool{}
	for _, tip := range s.copies(tips) {
		if len(s.purging.stale) == 0 || s.purging.stale[tip] {
			continue
		}
		err := s.w.Ledger.Between("", tip, func(events []event.Event, _ []ledger.Damage) error {
			for _, e := range events {
				if e.Type == event.ProposalOpened {
					ids[e.Subject] = true
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// takeTheirPatterns adds the secret patterns of the remote's settings, since the one that describes a purged secret is there first.
// Settings that cannot be used are reported by the merge.
func (s *session) takeTheirPatterns() {
	_, content, _ := s.w.Repo.ReadFile(s.theirBranch(), s.w.Editor.RepoPath(config.Path))
	if settings, err := config.Parse(content); content != nil && err == nil {
		_ = s.addPatterns(settings.SecretPatterns)
	}
}

// withProposalsToDrop adds to a purge the proposals that a stale clone made of its entry, and leaves out those that may stay.
func (s *session) withProposalsToDrop(purge ledger.Purge, records change.Records, reopened map[string]bool) ledger.Purge {
	anyStale := len(s.purging.stale) > 0
	for _, record := range records {
		quotes := slices.Contains(purge.Proposals, record.ID) || s.restsOn(record, purge)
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
		return record != nil && (record.Applied != nil || !anyStale || (reopened[id] && !s.restsOn(record, purge)))
	})
	return purge
}

// restsOn reports whether a proposal cites a purged entry, or waits with a secret that today's patterns find.
func (s *session) restsOn(record *change.Record, purge ledger.Purge) bool {
	cites := func(item change.Item) bool { return slices.Contains(item.Sources, purge.Entry) }
	if slices.Contains(record.Evidence, purge.Entry) || slices.ContainsFunc(record.Items, cites) {
		return true
	}
	return len(s.purging.stale) > 0 && record.Applied == nil && review.HoldsSecret(s.w, record)
}

// graft adds the lines of the stale copies to a clean one, less what was purged.
func (s *session) graft(clean gitrepo.Hash, stale []gitrepo.Hash, merged *branchMerge) (gitrepo.Hash, error) {
	// The pattern that describes the secret may come with this very sync.
	if merged != nil {
		if err := s.addPatterns(merged.settings.SecretPatterns); err != nil {
			return "", err
		}
	}
	sent := map[string]bool{}
	err := s.w.Ledger.Between("", s.givenUp, func(events []event.Event, _ []ledger.Damage) error {
		for _, e := range events {
			sent[e.ID] = true
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	scrub := review.Scrubber(s.w, slices.Collect(maps.Values(s.purging.all))...)
	return s.w.Ledger.Graft(clean, stale, func(e event.Event, line []byte) []byte {
		if sent[e.ID] {
			return nil
		}
		return scrub(e, line)
	}, s.w.Now)
}

func (s *session) addPatterns(patterns []string) error {
	scanner, err := secret.New(slices.Concat(s.w.Config.SecretPatterns, patterns), s.w.Config.SecretExceptions)
	if err == nil {
		s.w.Secrets = scanner
		s.w.Editor.Secrets = scanner
	}
	return err
}

// forgetStale lets go of every ref and reflog that leads to history from before a purge.
func (s *session) forgetStale(tips ledger.Tips) error {
	if s.givenUp != "" {
		s.report.note("the ledger now follows the rewritten one on %s", s.remote)
	} else if s.purging.stale[tips[s.w.Ledger.Ref()]] {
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
