package review

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/gitrepo"
	"hone/internal/store/ledger"
	"hone/internal/store/workspace"
)

// Purge forgets an entry or a turn, and removes it from the store of turns and from the ledger's history.
// It is for a secret that got through.
func (tx *Tx) Purge(target capture.Target) (Forgotten, error) {
	record := target.Record
	result, err := tx.Forget(target)
	if err != nil {
		return result, err
	}
	if err := tx.leaveTombstones(record); err != nil {
		return result, err
	}
	if err := capture.ScrubTurns(tx.W, record); err != nil {
		return result, err
	}
	return tx.purgeLedger(target, result)
}

// PurgeSecrets is a purge with no entry: it only applies today's patterns to all that is stored.
// inCommits says that commits of the branch held a secret, so that git has objects to drop in any case.
func (tx *Tx) PurgeSecrets(inCommits bool) (Forgotten, error) {
	result := Forgotten{Withdrawn: []string{}, Advice: []string{}}
	if err := capture.ScrubTurns(tx.W, nil); err != nil {
		return result, err
	}
	// The mark of a purge must name an entry, so it names one that does not exist.
	none := &entry.Record{Event: event.RandomID(), Entry: entry.Entry{ID: event.RandomID()}}
	return tx.purgeLedger(capture.Target{Record: none, LocalOnly: !inCommits}, result)
}

func (tx *Tx) purgeLedger(target capture.Target, result Forgotten) (Forgotten, error) {
	record := target.Record
	// Proposals that never became commits may quote it, in the ledger and on their branches.
	drawn := tx.drawnFrom(target)
	quotesIt := func(text string) bool { return capture.Quotes(text, record) }
	quoting := tx.Records.Where(func(r *change.Record) bool {
		return r.Applied == nil && (slices.Contains(drawn, r) || capture.AnyText(&r.Proposal, quotesIt) || HoldsSecret(tx.W, r))
	})
	// A guard's file holds the words of its rule.
	quoting = append(quoting, tx.Records.Where(func(r *change.Record) bool {
		return r.Applied == nil && r.Guards != "" && quoting.Find(r.Guards) != nil && !slices.Contains(quoting, r)
	})...)
	if target.LocalOnly && len(quoting) == 0 {
		if holding, err := EventsWithSecrets(tx.W); err != nil {
			return result, err
		} else if len(holding) == 0 {
			return tx.finishLocalPurge(result)
		}
	}
	purge := ledger.Purge{Event: record.Event, Entry: record.ID, Proposals: []string{}}
	for _, proposal := range quoting {
		if proposal.Open() {
			result.Withdrawn = append(result.Withdrawn, proposal.ID)
		}
		purge.Take(proposal.ID, proposal.Rejected != nil)
	}
	if err := DropBranches(tx.W, purge.Proposals); err != nil {
		return result, err
	}
	tips, err := tx.W.Ledger.Tips()
	if err != nil {
		return result, err
	}
	if err := tx.W.Ledger.Rewrite(purge, Scrubber(tx.W, purge), tx.W.Now); err != nil {
		return result, err
	}
	if err := tx.W.Index.Rebuild(); err != nil {
		return result, err
	}
	if err := tx.load(); err != nil {
		return result, err
	}
	// A proposal's branch holds on to the commit that it was made on, which may have been rewritten.
	if tx.W.Editor.Settled() == nil {
		if err := tx.syncBranches(); err != nil {
			return result, err
		}
	}
	if err := tx.W.Repo.DropUnreachable(); err != nil {
		return result, err
	}
	result.Purged = true
	result.Advice = append(result.Advice, tx.purgeAdvice(record, tips)...)
	return result, tx.load()
}

// finishLocalPurge ends the purge of a turn that never entered git. Only the index may still have a copy, in its caches.
func (tx *Tx) finishLocalPurge(result Forgotten) (Forgotten, error) {
	if err := tx.W.Index.Rebuild(); err != nil {
		return result, err
	}
	result.Purged = true
	result.LocalOnly = true
	result.Advice = append(result.Advice,
		"if other turns hold the secret, add its shape to secrets.patterns and run `hone forget --secrets`",
		"the host's own transcript still has it, and so may a model that was given a brief",
	)
	return result, tx.load()
}

func (tx *Tx) leaveTombstones(record *entry.Record) error {
	ofTurns, err := capture.TurnTombstones(tx.W, record)
	if err != nil {
		return err
	}
	var events []event.Event
	for _, tombstone := range append(capture.Tombstones(record), ofTurns...) {
		if known, err := tx.W.Index.Knows(tombstone); err != nil {
			return err
		} else if !known {
			events = append(events, tx.Decision(event.EntryForgotten, tombstone, nil))
		}
	}
	return tx.Record("Purge "+record.ID, events...)
}

// DropBranches deletes the local and remote-tracking branches of some proposals.
func DropBranches(w *workspace.Workspace, ids []string) error {
	for _, id := range ids {
		tips, err := w.Repo.TrackingRefs(Branch(id))
		if err != nil {
			return err
		}
		if tip, _ := w.Repo.Ref(gitrepo.Heads + Branch(id)); tip != "" {
			tips[gitrepo.Heads+Branch(id)] = tip
		}
		for ref, tip := range tips {
			if err := w.Repo.DeleteRef(ref, tip); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *View) purgeAdvice(record *entry.Record, oldTips map[string]gitrepo.Hash) (advice []string) {
	branch := v.W.Config.Ledger
	for _, tip := range oldTips {
		if v.W.Repo.Has(tip) {
			refs, _ := v.W.Repo.RefsWith("refs/", tip)
			advice = []string{"the old ledger is still held by " + strings.Join(append(refs, "a reflog"), " or ") +
				"; remove that, then run `git reflog expire --expire-unreachable=now --all` and `git gc --prune=now`"}
		}
	}
	if slices.ContainsFunc(v.citing(record.ID), func(r *change.Record) bool { return r.IsChange() }) {
		advice = append(advice, "a rule was committed from this entry; if its wording holds the secret, revert it and run `hone forget --secrets`; your branch's history keeps it")
	}
	return append(advice,
		"if other entries, runs or proposals may hold the secret and secrets.patterns lacks its shape, add that and run `hone forget --secrets`",
		"change the secret: treat it as leaked",
		fmt.Sprintf("if the ledger was ever pushed, run `hone sync`: it saves what is new there, then gives the `git push --force-with-lease` that replaces %s", branch),
		"every other clone drops its copy at its next `hone sync`; bundles and backups keep theirs",
	)
}
