package review

import (
	"bytes"
	"slices"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/model/session"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/ledger"
	"hone/internal/store/workspace"
)

// Scrubber returns the edit that makes purges on a copy of the ledger, and applies today's patterns to what is left.
func Scrubber(w *workspace.Workspace, purges ...ledger.Purge) ledger.Edit {
	return func(e event.Event, line []byte) []byte {
		for _, purge := range purges {
			if line = applyPurge(purge, &e, line); line == nil {
				return nil
			}
		}
		if e.ID == "" {
			return []byte(w.Secrets.Redact(string(line)))
		}
		if value, found := redactedPayload(w, e); found {
			return withPayload(&e, value)
		}
		return line
	}
}

// applyPurge edits one ledger line. The tombstone stays, so that reading the source again does not bring the entry back.
func applyPurge(purge ledger.Purge, e *event.Event, line []byte) []byte {
	isItsRun := e.Type == event.Run && bytes.Contains(line, []byte(purge.Event))
	isItsTurn := e.Type == event.Turn && capture.EntryOfStep(e.ID) == purge.Event
	switch {
	case e.ID == purge.Event, e.Subject == purge.Event && e.Type != event.EntryForgotten:
		return nil
	case e.ID == "" && (bytes.Contains(line, []byte(purge.Event)) || bytes.Contains(line, []byte(purge.Entry))):
		return nil // a damaged copy
	case e.Type == event.ProposalOpened && slices.Contains(purge.Rejected, e.Subject):
		proposal, _ := event.Payload[change.Proposal](*e)
		return withPayload(e, withoutWords(proposal, purge.Entry))
	case e.Type == event.ProposalRejected && slices.Contains(purge.Rejected, e.Subject):
		return withPayload(e, change.Closing{})
	case e.Type.Family() == event.Proposals && slices.Contains(purge.Proposals, e.Subject):
		return nil
	case isItsRun, isItsTurn:
		run, _ := event.Payload[session.Activity](*e)
		run.Command = ""
		run.Tool = ""
		run.Input = ""
		run.Purpose = ""
		run.Failure = ""
		return withPayload(e, run)
	}
	return line
}

// withoutWords is as much of a rejected proposal as keeps it from being made again.
func withoutWords(p change.Proposal, entryID string) change.Proposal {
	items := slices.DeleteFunc(p.Items, func(item change.Item) bool { return slices.Contains(item.Sources, entryID) })
	return change.Proposal{
		ID: p.ID, Kind: p.Kind, Trigger: p.Trigger, Target: p.Target, Text: "(purged)", Evidence: p.Evidence, Origin: p.Origin,
		Project: p.Project, Package: p.Package, Shared: p.Shared,
		Risk: p.Risk, Effort: p.Effort, Impact: p.Impact, Reverts: p.Reverts, GraceDays: p.GraceDays, Items: items,
	}
}

func withPayload(e *event.Event, value any) []byte {
	e.Data = event.New(e.Type, "", e.Origin, value).Data
	return bytes.TrimSpace(e.Line())
}

// redactedPayload applies today's patterns to an event of any type, and reports whether they found a secret.
func redactedPayload(w *workspace.Workspace, e event.Event) (value any, found bool) {
	value = payload.Open(e)
	proposal, isProposal := value.(*change.Proposal)
	if !isProposal {
		return value, capture.RedactAgain(w, value)
	}
	// While a file still holds the secret, the change that wrote it needs its exact edits to be reverted.
	edits := proposal.Edits
	if capture.AnyText(&edits, secretTest(w)) && slices.ContainsFunc(edits, func(edit change.Edit) bool {
		content, _ := w.Editor.OnDisk(edit.Path) // A file that cannot be read has nothing to revert.
		return secretTest(w)(string(content))
	}) {
		proposal.Edits = nil
	}
	found = capture.RedactAgain(w, proposal)
	proposal.Edits = edits
	return proposal, found
}

func secretTest(w *workspace.Workspace) func(text string) bool {
	return func(text string) bool { return len(w.Secrets.Find(text)) > 0 }
}

// EventsWithSecrets returns the events, in every copy of the ledger, that a purge would redact with today's patterns.
func EventsWithSecrets(w *workspace.Workspace) (found []event.Event, err error) {
	tips, err := w.Ledger.Tips()
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	err = w.Ledger.Read(nil, tips, func(events []event.Event, _ []ledger.Damage) error {
		for _, e := range events {
			if _, holds := redactedPayload(w, e); holds && !seen[e.ID] {
				seen[e.ID] = true
				found = append(found, e)
			}
		}
		return nil
	})
	return found, err
}

// HoldsSecret reports whether today's patterns find a secret in any text of a proposal.
func HoldsSecret(w *workspace.Workspace, record *change.Record) bool {
	return capture.AnyText(&record.Proposal, secretTest(w))
}

// refuseSecrets checks what a proposal's commit would add, and its message. A pattern may be newer than the proposal.
// A revert passes, since all that it restores or quotes is in the branch's history already.
func (v *View) refuseSecrets(record *change.Record, plan *guidance.Plan) error {
	if record.Kind == change.Revert {
		return nil
	}
	written := []string{record.Text, record.Motivation, record.Hypothesis}
	for line := range strings.SplitSeq(plan.Diff, "\n") {
		if added, isAdded := strings.CutPrefix(line, "+"); isAdded {
			written = append(written, added)
		}
	}
	if found := v.W.Secrets.Find(strings.Join(written, "\n")); len(found) > 0 {
		return problem.Refused("%s holds what looks like a secret (%s)", v.Name(record), found[0].Kind).
			Next("nothing was committed; `hone forget --secrets` takes it out of the ledger; if it is none, add it to secrets.exceptions")
	}
	return nil
}
