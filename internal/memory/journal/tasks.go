package journal

import (
	"cmp"
	"strings"

	"hone/internal/memory/procedure"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/model/step"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
	"hone/internal/text/detect"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

// Requests holds the opening words of turns, by their event. The ledger has none but those that earlier releases put there.
type Requests map[string]string

// ReadRequests takes the requests from this machine's store of turns.
func ReadRequests(w *workspace.Workspace) (Requests, error) {
	const keptBytes = 200
	typed, err := w.Turns.All()
	requests := Requests{}
	for _, turn := range typed {
		opening, _, _ := strings.Cut(turn.Text, "\n\n")
		requests[turn.ID] = strings.Clone(strutil.ClipBytes(sanitize.Line(opening), keptBytes))
	}
	return requests, err
}

// Tasks cuts what happened in a session into the work done for each request.
func Tasks(activities []index.Activity, requests Requests) []*procedure.Task {
	var splitter procedure.Splitter
	for _, activity := range activities {
		switch {
		case activity.Type == event.Turn:
			splitter.Turn(cmp.Or(activity.Purpose, requests[activity.Event]))
		case activity.Type == event.Run:
			splitter.Call(activity.Session, activity.Project, callOf(activity))
		case activity.Entry.Origin != entry.FromTool && detect.AsksToRemember(activity.Entry.Text):
			splitter.Remember()
		case activity.Entry.Kind == entry.Correction:
			splitter.Correction()
		}
	}
	return splitter.Tasks()
}

func callOf(activity index.Activity) procedure.Call {
	call := procedure.Call{
		Action: step.Action{Command: activity.Command, Tool: activity.Tool, Input: activity.Input, Purpose: activity.Purpose},
		At:     activity.At, Failed: activity.Exit != 0 || activity.Failure != "",
	}
	if activity.Entry != nil {
		call.Entry = activity.Entry.ID
		call.Fix = activity.Entry.Fix
		if activity.Entry.Output != "" {
			call.Symptom = pattern.Diagnose(&activity.Entry.Entry).Headline
		}
	}
	return call
}
