package exchange

import (
	"cmp"
	"maps"
	"slices"

	"hone/internal/change"
	"hone/internal/event"
	"hone/internal/fold"
	"hone/internal/gitrepo"
	"hone/internal/ledger"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/secret"
	"hone/internal/workspace"
)

// ledgerNews is what the remote's ledger would add to this clone's.
type ledgerNews struct {
	tips ledger.Tips
	// since is the local copy that the cargo was counted from.
	since gitrepo.Hash
	cargo Cargo
	// book holds the proposals and changes of both.
	book change.Book
	// decided holds the remote's events about proposals that are new here.
	decided []event.Event
	// purged names the proposals that a purge took, whose text must not be shown.
	purged []string
}

func (n ledgerNews) list(report *Report) {
	report.Received.add(n.cargo)
	actions := map[event.Type]string{event.ProposalOpened: "proposed", event.ProposalApplied: "approved", event.ProposalRejected: "rejected"}
	for _, e := range fold.InOrder(n.decided) {
		record := n.book.Find(e.Subject)
		if record == nil || actions[e.Type] == "" || (e.Type == event.ProposalOpened && !record.Open()) || slices.Contains(n.purged, record.ID) {
			continue
		}
		report.Decisions = append(report.Decisions, Decision{record.ID, record.Kind, actions[e.Type], e.By, record.Target, record.Text})
	}
}

// purging is where the copies of the ledger stand on purges. A copy that lacks one
// may hold a secret in its history, so its lines are taken and its commits never.
type purging struct {
	all   map[string]ledger.Purge
	stale map[gitrepo.Hash]bool
	// dropped names the proposals that went with the purged entries.
	dropped []string
	// litter says that objects from before a purge are in this repository.
	litter bool
}

func pretend(w *workspace.Workspace) ledger.Reader {
	return func(events []event.Event, _ []ledger.Damage) error { return w.Index.Pretend(events) }
}

func (s *session) readLedger() (news ledgerNews, err error) {
	if news.tips, err = s.w.Ledger.Tips(); err != nil {
		return news, err
	}
	var decisions []event.Event
	if len(news.tips) > 0 {
		news.since = s.w.Ledger.Base(news.tips)
		if err := s.w.Index.Refresh(); err != nil {
			return news, err
		}
		if decisions, err = s.w.Index.Events(event.Proposals, event.Changes); err != nil {
			return news, err
		}
	} else if s.theirLedger() == "" {
		return news, s.w.Ledger.Missing()
	}
	err = s.w.Ledger.Between(news.since, s.theirLedger(), func(events []event.Event, _ []ledger.Damage) error {
		for _, e := range events {
			if isDecision(e) {
				news.decided = append(news.decided, e)
			}
		}
		return news.cargo.count(s.unknown(events, news.since), nil)
	})
	news.book = fold.Changes(append(decisions, news.decided...))
	err = cmp.Or(err, s.comparePurges(news))
	news.purged = s.purging.dropped
	return news, err
}

// unknown leaves out the entries that this clone has too, as when both imported one file.
func (s *session) unknown(events []event.Event, since gitrepo.Hash) []event.Event {
	return slices.DeleteFunc(events, func(e event.Event) bool {
		if since == "" || e.Type != event.EntryAdded {
			return false
		}
		known, _ := s.w.Index.Knows(e.ID) // Only a count depends on it.
		return known
	})
}

// copies lists the distinct commits of the ledger, the local one first.
func (s *session) copies(tips ledger.Tips) (copies []gitrepo.Hash) {
	all := append([]gitrepo.Hash{tips[s.w.Ledger.Ref()], s.theirLedger()}, slices.Sorted(maps.Values(tips))...)
	for _, tip := range all {
		if tip != "" && !slices.Contains(copies, tip) {
			copies = append(copies, tip)
		}
	}
	return copies
}

func (s *session) comparePurges(news ledgerNews) error {
	p := &s.purging
	p.all, p.stale = map[string]ledger.Purge{}, map[gitrepo.Hash]bool{}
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
			p.stale[tip], p.litter = true, true
		}
	}
	for name, purge := range p.all {
		// A stale clone may have proposed the entry too, or made a rule of it.
		for _, record := range news.book {
			quotes := slices.Contains(purge.Proposals, record.ID) || slices.Contains(record.Evidence, purge.Entry)
			switch {
			case len(p.stale) == 0 || !quotes:
			case record.Applied == nil:
				purge.Take(record.ID, record.Rejected != nil)
			case record.Kind != change.Revert:
				s.report.note("%s was purged, but change %s rests on it; if its wording holds the secret, so does the branch's history", purge.Entry, record.ID)
			}
		}
		purge.Proposals = slices.DeleteFunc(purge.Proposals, func(id string) bool {
			record := news.book.Find(id)
			return record != nil && (record.Applied != nil || (len(p.stale) == 0 || !slices.Contains(record.Evidence, purge.Entry)))
		})
		p.all[name], p.dropped = purge, append(p.dropped, purge.Proposals...)
	}
	return nil
}

// mergeLedger makes the local branch the union of every copy. The caller holds the lock.
func (s *session) mergeLedger(news ledgerNews, merged *branchMerge) (err error) {
	book := s.w.Ledger
	var union gitrepo.Hash
	var stale []gitrepo.Hash
	for _, tip := range s.copies(news.tips) {
		if s.purging.stale[tip] {
			stale = append(stale, tip)
		} else if union, err = book.Union(union, tip, s.w.Now); err != nil {
			return err
		}
	}
	if len(stale) > 0 {
		if union, err = s.graft(union, stale, merged); err != nil {
			return err
		}
	}
	if local := news.tips[book.Ref()]; union != local {
		if s.w.Repo.CheckedOut(book.Ref()) {
			return problem.Refused("the ledger branch %s is checked out", book.Branch).Next("switch that work tree to another branch")
		}
		if err := s.w.Repo.MoveRef(gitrepo.Move{Ref: book.Ref(), From: local, To: union}); err != nil {
			return err
		}
	}
	news.list(s.report)
	if len(stale) > 0 {
		if err := s.forgetStale(news.tips); err != nil {
			return err
		}
	}
	if s.theirLedger() != "" && !s.purging.stale[s.theirLedger()] {
		return s.track(book.Branch, s.theirLedger())
	}
	return nil
}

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

// dropPurged deletes the objects from before a purge. It comes last, since it also deletes what was fetched and has no ref.
func (s *session) dropPurged() error {
	if !s.purging.litter || s.w.Rehearsing() {
		return nil
	}
	return s.w.Lock(s.w.Repo.DropUnreachable)
}

// track notes where a named remote has a branch, as `git fetch` would. The caller holds the lock.
func (s *session) track(branch string, tip gitrepo.Hash) error {
	if s.remote.Name == "" {
		return nil
	}
	ref := s.remote.Tracking(branch)
	old, err := s.w.Repo.Ref(ref)
	if err != nil || old == tip {
		return err
	}
	return s.w.Repo.MoveRef(gitrepo.Move{Ref: ref, From: old, To: tip})
}
