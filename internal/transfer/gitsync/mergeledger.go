package gitsync

import (
	"cmp"
	"maps"
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/ledger"
	"hone/internal/store/workspace"
)

// ledgerNews is what the remote's ledger would add to this clone's.
type ledgerNews struct {
	tips ledger.Tips
	// since is the local ledger commit from which the new events were counted.
	since  gitrepo.Hash
	counts TransferCounts
	// records holds the proposals and changes of the local and the remote ledger together.
	records change.Records
	// decided holds the remote's events about proposals that are new here.
	decided []event.Event
	// purged names the proposals that a purge took, whose text must not be shown.
	purged []string
}

func (n ledgerNews) list(report *Report) {
	report.Received.add(n.counts)
	actions := map[event.Type]string{
		event.ProposalOpened:   "proposed",
		event.ProposalApplied:  "approved",
		event.ProposalRejected: "rejected",
		event.ProposalReopened: "reopened",
	}
	for _, e := range fold.InOrder(n.decided) {
		record := n.records.Find(e.Subject)
		if record == nil || actions[e.Type] == "" {
			continue
		}
		alreadyClosed := e.Type == event.ProposalOpened && !record.Open()
		if alreadyClosed || slices.Contains(n.purged, record.ID) {
			continue
		}
		report.Decisions = append(report.Decisions, Decision{
			record.ID, record.Kind, actions[e.Type], e.By, record.Target, record.Text,
		})
	}
}

func dryRunReader(w *workspace.Workspace) ledger.Reader {
	return func(events []event.Event, _ []ledger.Damage) error { return w.Index.AddDryRunEvents(events) }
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
			if e.IsDecision() {
				news.decided = append(news.decided, e)
			}
		}
		return news.counts.count(s.withoutKnownEntries(events, news.since), nil)
	})
	news.records = fold.Changes(append(decisions, news.decided...))
	err = cmp.Or(err, s.comparePurges(news))
	news.purged = s.purging.dropped
	return news, err
}

// withoutKnownEntries leaves out the entries that this clone has too, as when both imported one file.
func (s *session) withoutKnownEntries(events []event.Event, since gitrepo.Hash) []event.Event {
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

// mergeLedger makes the local branch the union of every copy.
func (s *session) mergeLedger(news ledgerNews, merged *branchMerge) (err error) {
	var union gitrepo.Hash
	var stale []gitrepo.Hash
	for _, tip := range s.copies(news.tips) {
		if s.purging.stale[tip] {
			stale = append(stale, tip)
		} else if union, err = s.w.Ledger.Union(union, tip, s.w.Now); err != nil {
			return err
		}
	}
	if len(stale) > 0 {
		if union, err = s.graft(union, stale, merged); err != nil {
			return err
		}
	}
	if local := news.tips[s.w.Ledger.Ref()]; union != local {
		if s.w.Repo.CheckedOut(s.w.Ledger.Ref()) {
			return problem.Refused("the ledger branch %s is checked out", s.w.Ledger.Branch).
				Next("switch that work tree to another branch")
		}
		if err := s.w.Repo.MoveRef(gitrepo.Move{Ref: s.w.Ledger.Ref(), From: local, To: union}); err != nil {
			return err
		}
	}
	news.list(s.report)
	if len(stale) > 0 {
		if err := s.forgetStale(news.tips); err != nil {
			return err
		}
	}
	if err := s.purgeTurns(len(stale) > 0); err != nil {
		return err
	}
	if s.theirLedger() != "" && !s.purging.stale[s.theirLedger()] {
		return s.track(s.w.Ledger.Branch, s.theirLedger())
	}
	return nil
}

// track notes where a named remote has a branch, as `git fetch` would.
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
