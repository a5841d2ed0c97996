package opencode

import (
	"cmp"
	"io"
	"slices"

	"hone/internal/external/hookio"
	"hone/internal/model/step"
)

// payload is one callback of opencode's plugin API, as hone's plugin passes it on.
type payload struct {
	Hook, Directory, SessionID, ParentID, Said string

	Parts []part
	Part  part
}

func readEvent(input io.Reader) (hookio.Event, error) {
	var p payload
	err := hookio.Decode(input, &p)
	if err == nil && p.Hook == "" {
		err = hookio.MissingField("hook")
	}
	return p.event(), err
}

func (p *payload) event() hookio.Event {
	e := hookio.Event{
		Name: p.Hook, Audience: hookio.Owner, Transcript: storePath(),
		Step: step.Step{Session: cmp.Or(p.ParentID, p.SessionID), Dir: p.Directory},
	}
	if p.ParentID != "" {
		e.Agent = p.SessionID
	}
	switch p.Hook {
	case "session.start", "session.compacted":
		e.Moment = hookio.Start
		e.Answerable = true
		e.Forgets = p.Hook == "session.compacted"
	case "chat.message":
		if first := slices.IndexFunc(p.Parts, func(one part) bool { return one.typed() != "" }); first >= 0 {
			e.SetPrompt(p.Parts[first].typed())
			e.Step.ID = p.Parts[first].ID
			e.Unattended = e.Agent != ""
		}
	case "tool.execute.before":
		e.SetCall(hookio.BeforeCall, p.Part.CallID, p.Part.action())
	case "tool.execute.after":
		e.SetCall(hookio.AfterCall, p.Part.CallID, p.Part.action())
		p.Part.setOutcome(&e.Step)
	case "message.part.updated":
		p.failedCall(&e)
	case "session.idle":
		e.Moment = hookio.TurnEnd
		e.Said = p.Said
	}
	return e
}

// failedCall reads a call that threw or was refused. The plugin can only observe it.
func (p *payload) failedCall(e *hookio.Event) {
	if words := p.Part.feedback(); words != "" {
		e.SetRemark(p.Part.CallID, words, p.Part.action().String())
		return
	}
	e.SetCall(hookio.AfterCall, p.Part.CallID, p.Part.action())
	e.Answerable = false
	p.Part.setOutcome(&e.Step)
}
