package review

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"hone/internal/capture"
	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/gitrepo"
	"hone/internal/graph"
	"hone/internal/history"
	"hone/internal/ledger"
	"hone/internal/score"
	"hone/internal/session"
	"hone/internal/workspace"
)

// Forgotten says what forgetting an entry did.
type Forgotten struct {
	ID     string `json:"id"`
	Purged bool   `json:"purged"`
	// Withdrawn lists the open proposals that were worded from it.
	Withdrawn []string `json:"withdrawn"`
	// Advice says what is left for the user to do.
	Advice []string `json:"advice"`
}

// Forget hides an entry from every listing and count. Call it inside Work.
func (d *Desk) Forget(id string) (result Forgotten, record *entry.Record, err error) {
	if record, err = d.W.Entry(id); err != nil {
		return result, nil, err
	}
	result = Forgotten{ID: record.ID, Withdrawn: []string{}, Advice: append([]string{}, d.quotedAdvice(record)...)}
	var events []event.Event
	if !record.Forgotten {
		events = append(events, d.Decision(event.EntryForgotten, record.Event, nil))
	}
	for _, citing := range slices.Concat(d.citing(record.ID), d.dreamtFrom(record.ID)) {
		rests := restsOn(citing, record)
		if s, _ := d.Standing(citing.ID); rests && s.Status == history.Active {
			result.Advice = append(result.Advice, fmt.Sprintf("rule %s in %s came from it and stays; to remove it run `hone revert %[1]s`", s.ID, s.Target))
		} else if citing.Open() && (citing.Kind == change.Skill || rests && citing.Kind != change.Revert) {
			result.Withdrawn = append(result.Withdrawn, citing.ID)
			events = append(events, Withdrawal(citing.ID, "the entry behind it was forgotten"))
		}
	}
	return result, record, d.Record("Forget "+record.ID, events...)
}

func restsOn(proposal *change.Record, record *entry.Record) bool {
	return proposal.WordedBy == record.ID || len(proposal.Evidence) == 1 || proposal.Kind == change.Dream
}

// Purge forgets an entry and removes it from the ledger's history, for a secret that got through. Call it inside Work.
func (d *Desk) Purge(id string) (Forgotten, error) {
	result, record, err := d.Forget(id)
	if err != nil {
		return result, err
	}
	if err := d.leaveTombstones(record); err != nil {
		return result, err
	}
	// Proposals that never became commits may quote it, in the ledger and on their branches.
	quoting := slices.Concat(d.citing(record.ID), d.dreamtFrom(record.ID)).Where(func(r *change.Record) bool { return r.Applied == nil })
	quoting = append(quoting, d.Book.Where(func(r *change.Record) bool {
		return r.Applied == nil && !slices.Contains(quoting, r) && len(d.W.Secrets.Find(r.Text+"\n"+r.Motivation)) > 0
	})...)
	purge := ledger.Purge{Event: record.Event, Entry: record.ID, Proposals: []string{}}
	for _, proposal := range quoting {
		if proposal.Open() {
			result.Withdrawn = append(result.Withdrawn, proposal.ID)
		}
		purge.Take(proposal.ID, proposal.Rejected != nil)
	}
	if err := DropBranches(d.W, purge.Proposals); err != nil {
		return result, err
	}
	tips, err := d.W.Ledger.Tips()
	if err != nil {
		return result, err
	}
	if err := d.W.Ledger.Rewrite(purge, Scrubber(d.W, purge), d.W.Now); err != nil {
		return result, err
	}
	if err := d.W.Index.Rebuild(); err != nil {
		return result, err
	}
	if err := d.load(); err != nil {
		return result, err
	}
	// A proposal's branch holds on to the commit that it was made on, which may have been rewritten.
	if d.W.Editor.Settled() == nil {
		if err := d.syncBranches(); err != nil {
			return result, err
		}
	}
	if err := d.W.Repo.DropUnreachable(); err != nil {
		return result, err
	}
	result.Purged, result.Advice = true, append(result.Advice, d.purgeAdvice(record, tips)...)
	return result, d.load()
}

func (d *Desk) leaveTombstones(record *entry.Record) error {
	var events []event.Event
	for _, stone := range capture.Tombstones(record) {
		if known, err := d.W.Index.Knows(stone); err != nil {
			return err
		} else if !known {
			events = append(events, d.Decision(event.EntryForgotten, stone, nil))
		}
	}
	return d.Record("Purge "+record.ID, events...)
}

// DropBranches deletes the local and remote-tracking branches of some proposals. Call it inside Lock.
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

// Scrubber returns the edit that makes purges on a copy of the ledger, and applies today's patterns to what is left.
func Scrubber(w *workspace.Workspace, purges ...ledger.Purge) ledger.Edit {
	return func(e event.Event, line []byte) []byte {
		for _, purge := range purges {
			if line = without(purge, &e, line); line == nil {
				return nil
			}
		}
		switch e.Type {
		case event.Run, event.Turn:
			return redactedAgain[session.Activity](w, e, line)
		case event.EntryAdded, event.EntryRevised:
			return redactedAgain[entry.Entry](w, e, line)
		case event.EntryAmended:
			return redactedAgain[entry.Amendment](w, e, line)
		case event.ProposalRejected:
			return redactedAgain[change.Closing](w, e, line)
		case event.ChangeJudged:
			return redactedAgain[change.Finding](w, e, line)
		case event.Scored:
			return redactedAgain[score.Score](w, e, line)
		case event.NodeAdded:
			return redactedAgain[graph.Note](w, e, line)
		}
		return line
	}
}

// without edits one ledger line. The tombstone stays, so that reading the source again does not bring the entry back.
func without(purge ledger.Purge, e *event.Event, line []byte) []byte {
	switch {
	case e.ID == purge.Event, e.Subject == purge.Event && e.Type != event.EntryForgotten:
		return nil
	case e.ID == "" && (bytes.Contains(line, []byte(purge.Event)) || bytes.Contains(line, []byte(purge.Entry))):
		return nil // a damaged copy
	case e.Type == event.ProposalOpened && slices.Contains(purge.Rejected, e.Subject):
		proposal, _ := event.Payload[change.Proposal](*e)
		return withPayload(e, wordless(proposal, purge.Entry))
	case e.Type == event.ProposalRejected && slices.Contains(purge.Rejected, e.Subject):
		return withPayload(e, change.Closing{})
	case e.Type.Family() == event.Proposals && slices.Contains(purge.Proposals, e.Subject):
		return nil
	case e.Type == event.Run && bytes.Contains(line, []byte(purge.Event)), e.Type == event.Turn && capture.EntryOfStep(e.ID) == purge.Event:
		run, _ := event.Payload[session.Activity](*e)
		run.Command, run.Tool, run.Input, run.Purpose, run.Failure = "", "", "", "", ""
		return withPayload(e, run)
	}
	return line
}

// wordless is as much of a rejected proposal as keeps it from being made again.
func wordless(p change.Proposal, entryID string) change.Proposal {
	items := slices.DeleteFunc(p.Items, func(item change.Item) bool { return slices.Contains(item.Sources, entryID) })
	return change.Proposal{
		ID: p.ID, Kind: p.Kind, Trigger: p.Trigger, Target: p.Target, Text: "(purged)", Evidence: p.Evidence, Origin: p.Origin,
		Project: p.Project, Risk: p.Risk, Effort: p.Effort, Impact: p.Impact, Reverts: p.Reverts, GraceDays: p.GraceDays, Items: items,
	}
}

func withPayload(e *event.Event, payload any) []byte {
	e.Data = event.New(e.Type, "", e.Origin, payload).Data
	return bytes.TrimSpace(e.Line())
}

// redactedAgain applies today's patterns to a line, which stays as it is unless they find something.
func redactedAgain[T any](w *workspace.Workspace, e event.Event, line []byte) []byte {
	payload, err := event.Payload[T](e)
	if err != nil {
		return line
	}
	if changed, err := capture.RedactAgain(w, &payload); !changed || err != nil {
		return line
	}
	return withPayload(&e, payload)
}

func (d *Desk) purgeAdvice(record *entry.Record, oldTips map[string]gitrepo.Hash) (advice []string) {
	branch := d.W.Config.Ledger
	for _, tip := range oldTips {
		if d.W.Repo.Has(tip) {
			refs, _ := d.W.Repo.RefsWith("refs/", tip)
			advice = []string{"the old ledger is still held by " + strings.Join(append(refs, "a reflog"), " or ") +
				"; remove that, then run `git reflog expire --expire-unreachable=now --all` and `git gc --prune=now`"}
		}
	}
	if slices.ContainsFunc(d.citing(record.ID), func(r *change.Record) bool { return r.IsChange() }) {
		advice = append(advice, "a rule was committed from this entry; if its wording holds the secret, so do your branch's history and the ledger's copy of that rule")
	}
	return append(advice,
		"if other entries or runs hold the secret, add its shape to secrets.patterns and purge one of them: that redacts the rest",
		"change the secret: treat it as leaked",
		fmt.Sprintf("if the ledger was ever pushed, run `hone sync`: it saves what is new there, then gives the `git push --force-with-lease` that replaces %s", branch),
		"every other clone drops its copy at its next `hone sync`; bundles and backups keep theirs",
	)
}
