package skills

import (
	"time"

	"hone/internal/detect"
	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/index"
	"hone/internal/journal"
	"hone/internal/pattern"
	"hone/internal/procedure"
	"hone/internal/step"
	"hone/internal/workspace"
)

// seen is what the ledger holds of some sessions.
type seen struct {
	tasks []*procedure.Task
	// practices are the best practices that were logged.
	practices []*entry.Record
}

func (s *seen) read(w *workspace.Workspace, stream string, from time.Time) error {
	sittings, err := journal.Sittings(w, stream, from)
	for _, sitting := range sittings {
		var splitter procedure.Splitter
		for _, h := range sitting.Happenings {
			switch {
			case h.Type == event.Turn:
				splitter.Turn(h.Purpose)
			case h.Type == event.Run:
				splitter.Call(h.Session, h.Project, callOf(h))
			case h.Entry.Origin != entry.FromTool && detect.AsksToRemember(h.Entry.Text):
				splitter.Remember()
			case h.Entry.Kind == entry.Correction:
				splitter.Correction()
			case h.Entry.Kind == entry.BestPractice:
				s.practices = append(s.practices, h.Entry)
			}
		}
		s.tasks = append(s.tasks, splitter.Tasks()...)
	}
	return err
}

func callOf(h index.Happening) procedure.Call {
	call := procedure.Call{
		Action: step.Action{Command: h.Command, Tool: h.Tool, Input: h.Input, Purpose: h.Purpose},
		At:     h.At, Failed: h.Exit != 0 || h.Failure != "",
	}
	if h.Entry != nil {
		if call.Entry = h.Entry.ID; h.Entry.Output != "" {
			call.Symptom = pattern.Diagnose(&h.Entry.Entry).Headline
		}
	}
	return call
}
