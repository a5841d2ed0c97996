package capture

import (
	"cmp"
	"strconv"

	"hone/internal/event"
	"hone/internal/inert"
	"hone/internal/session"
	"hone/internal/step"
	"hone/internal/workspace"
)

// Record commits steps, given in the order they happened, and adds to intake what it did.
// Steps that the ledger has already are counted as known, so a batch may safely be given again.
func Record(w *workspace.Workspace, steps []step.Step, intake *Intake) error {
	var part []reading
	for _, s := range steps {
		if r, err := readStep(w, s); err != nil {
			intake.reject(cmp.Or(s.ID, s.Session), err)
		} else if r.source != "" {
			part = append(part, r)
		}
	}
	return w.Write(func() error { return commitPart(w, part, intake) })
}

// Trim makes a step fit to store: without what was injected, cut to size, and redacted.
// It needs only the workspace's Secrets, and trimming twice changes nothing.
func Trim(w *workspace.Workspace, s *step.Step) error {
	if s.Exit == 0 {
		s.Output = ""
	}
	s.Text = step.Typed(s.Text)
	for _, text := range []*string{&s.Command, &s.Input, &s.Purpose, &s.Output, &s.Text, &s.Before} {
		*text = shorten(w, *text)
	}
	// Hosts make these, and they may look like tokens.
	id, conversation := s.ID, s.Session
	err := w.Clean(s)
	s.ID, s.Session = id, conversation
	return err
}

func readStep(w *workspace.Workspace, s step.Step) (r reading, err error) {
	if err := Trim(w, &s); err != nil || s.Declined {
		return r, err
	}
	r.source = s.EventID()
	r.activity = session.Activity{At: s.At, Session: inert.Line(s.Session), Project: inert.Line(s.Project),
		Command: s.Command, Tool: s.Tool, Exit: s.Exit, Input: s.Input, Purpose: s.Purpose}
	r.kind = map[step.Kind]event.Type{step.Call: event.Run, step.Turn: event.Turn, step.Reset: event.Reset}[s.Kind]
	l := line{Note: Note{Session: Word(s.Session), Project: s.Project, Command: s.Command, Tool: s.Tool, Output: s.Output, Text: s.Text, Context: s.Before}}
	var note *Note
	switch s.Kind {
	case step.Call:
		l.Exit = Word(strconv.Itoa(s.Exit))
		note, err = l.run(&r.activity)
	case step.Turn:
		note = l.turn()
	}
	if note == nil || err != nil {
		return r, err
	}
	e, err := note.entry(s.At)
	if err != nil {
		return r, err
	}
	if r.entry = &e; r.kind == event.Run {
		e.Exit = &s.Exit
	}
	return r, admit(w, r.entry)
}
