package review

import (
	"bytes"
	"slices"

	"hone/internal/loop/capture"
	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/model/session"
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
		return redactedAgain(w, e, line)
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

// redactedAgain applies today's patterns to a line, which stays as it is unless they find something.
func redactedAgain(w *workspace.Workspace, e event.Event, line []byte) []byte {
	format, _ := payload.FormatOf(e.Type)
	if !format.FreeText {
		return line
	}
	value, err := format.Decode(e)
	if err != nil {
		return line
	}
	changed, err := capture.RedactAgain(w, value)
	if !changed || err != nil {
		return line
	}
	return withPayload(&e, value)
}
