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
	"hone/internal/history"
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
	result = Forgotten{ID: record.ID, Withdrawn: []string{}, Advice: []string{}}
	var events []event.Event
	if !record.Forgotten {
		events = append(events, d.Decision(event.EntryForgotten, record.Event, nil))
	}
	for _, citing := range d.citing[record.ID] {
		rests := restsOn(citing, record)
		if s, _ := d.Standing(citing.ID); rests && s.Status == history.Active {
			result.Advice = append(result.Advice, fmt.Sprintf("rule %s in %s came from it and stays; to remove it run `hone revert %[1]s`", s.ID, s.Target))
		} else if rests && citing.Open() && citing.Kind == change.Promotion {
			result.Withdrawn = append(result.Withdrawn, citing.ID)
			events = append(events, Withdrawal(citing.ID, "the entry behind it was forgotten"))
		}
	}
	return result, record, d.Record("Forget "+record.ID, events...)
}

func restsOn(proposal *change.Record, record *entry.Record) bool {
	return proposal.WordedBy == record.ID || len(proposal.Evidence) == 1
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
	quoting := d.citing[record.ID].Where(func(r *change.Record) bool { return r.Applied == nil })
	for _, proposal := range quoting {
		if proposal.Open() {
			result.Withdrawn = append(result.Withdrawn, proposal.ID)
		}
		ref := gitrepo.Heads + Branch(proposal.ID)
		if tip, _ := d.W.Repo.Ref(ref); tip != "" {
			if err := d.W.Repo.DeleteRef(ref, tip); err != nil {
				return result, err
			}
		}
	}
	tips, err := d.W.Ledger.Tips()
	if err != nil {
		return result, err
	}
	edit := func(e event.Event, line []byte) []byte { return d.without(record, quoting, e, line) }
	if err := d.W.Ledger.Rewrite(edit, d.W.Now); err != nil {
		return result, err
	}
	if err := d.W.Index.Rebuild(); err != nil {
		return result, err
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

// without edits one ledger line. The tombstone stays, so that reading the source again does not bring the entry back.
func (d *Desk) without(record *entry.Record, quoting change.Book, e event.Event, line []byte) []byte {
	switch {
	case e.ID == record.Event, e.Subject == record.Event && e.Type != event.EntryForgotten:
		return nil
	case e.ID == "" && (bytes.Contains(line, []byte(record.Event)) || bytes.Contains(line, []byte(record.ID))):
		return nil // a damaged copy
	case e.Type.Family() == event.Proposals && quoting.Find(e.Subject) != nil:
		return nil
	case e.Type == event.Run && bytes.Contains(line, []byte(record.Event)):
		run, _ := event.Payload[session.Activity](e)
		run.Command, run.Tool, run.Failure = "", "", ""
		e.Data = event.New(e.Type, "", e.Origin, run).Data
		return bytes.TrimSpace(e.Line())
	case e.Type == event.Run:
		return redactedAgain[session.Activity](d.W, e, line)
	case e.Type == event.EntryAdded, e.Type == event.EntryRevised:
		return redactedAgain[entry.Entry](d.W, e, line)
	case e.Type == event.EntryAmended:
		return redactedAgain[entry.Amendment](d.W, e, line)
	}
	return line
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
	e.Data = event.New(e.Type, "", e.Origin, payload).Data
	return bytes.TrimSpace(e.Line())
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
	if slices.ContainsFunc(d.citing[record.ID], func(r *change.Record) bool { return r.IsChange() }) {
		advice = append(advice, "a rule was committed from this entry; if its wording holds the secret, so do your branch's history and the ledger's copy of that rule")
	}
	return append(advice,
		"if other entries or runs hold the secret, add its shape to secrets.patterns and purge one of them: that redacts the rest",
		"change the secret: treat it as leaked",
		fmt.Sprintf("if the ledger was ever pushed, replace it there before you fetch again: git push --force REMOTE %s", branch),
		fmt.Sprintf("every other clone must drop its copy, and with it what it has not pushed: git fetch --force REMOTE %[1]s:%[1]s, "+
			"then git reflog expire --expire-unreachable=now --all, then git gc --prune=now", branch),
	)
}
