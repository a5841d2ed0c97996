package journal

import (
	"hone/internal/memory/procedure"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/model/step"
	"hone/internal/store/index"
	"hone/internal/text/detect"
)

// Tasks cuts what happened in a session into the work done for each request.
func Tasks(happenings []index.Activity) []*procedure.Task {
	var splitter procedure.Splitter
	for _, h := range happenings {
		switch {
		case h.Type == event.Turn:
			splitter.Turn(h.Purpose)
		case h.Type == event.Run:
			splitter.Call(h.Session, h.Project, callOf(h))
		case h.Entry.Origin != entry.FromTool && detect.AsksToRemember(h.Entry.Text):
			splitter.Remember()
		case h.Entry.Kind == entry.Correction:
			splitter.Correction()
		}
	}
	return splitter.Tasks()
}

func callOf(h index.Activity) procedure.Call {
	call := procedure.Call{
		Action: step.Action{Command: h.Command, Tool: h.Tool, Input: h.Input, Purpose: h.Purpose},
		At:     h.At, Failed: h.Exit != 0 || h.Failure != "",
	}
	if h.Entry != nil {
		call.Entry = h.Entry.ID
		call.Fix = h.Entry.Fix
		if h.Entry.Output != "" {
			call.Symptom = pattern.Diagnose(&h.Entry.Entry).Headline
		}
	}
	return call
}
