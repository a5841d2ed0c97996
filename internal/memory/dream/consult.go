package dream

import (
	"encoding/json"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/loop/usercmd"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/textfile"
)

// Consult sends a brief to dream.command, or else to model.command, if there is one and anything new to ask. A command that
// fails is reported, and hone's own wording is used. Call it with no lock held: a model may take minutes.
func Consult(w *workspace.Workspace, request Request) (*Answer, error) {
	command := usercmd.Dream
	budget := maxBriefBytes
	if !usercmd.IsSet(w, command) {
		command = usercmd.Model
		if limit := usercmd.ModelLimit(w); limit > 0 {
			budget = min(budget, limit)
		}
	}
	canCommit := w.Editor.Settled() == nil
	if !canCommit || !usercmd.IsSet(w, command) {
		return nil, nil
	}
	view, err := review.Open(w)
	if err != nil {
		return nil, err
	}
	d, err := newDraft(view, request, budget)
	if err != nil {
		return nil, err
	}
	page := d.layout.Whole(d.lines)
	keys := page.Keys()
	if len(keys) == 0 || (request.Routine && !slices.ContainsFunc(keys, d.known.isNew)) {
		return nil, nil
	}
	if w.IsDryRun() {
		w.Warn("a dry run does not call " + string(command) + ", so this is hone's own wording")
		return nil, nil
	}
	if request.Asking != nil {
		request.Asking(len(page.JSON()))
	}
	answer, err := ask(w, command, page.JSON(), request.Routine)
	if err != nil {
		w.Warn("hone's own wording is used, because " + problem.Explain(err))
		noteNoAnswer(w, "on "+today(w)+", "+w.Secrets.Redact(problem.Explain(err)))
		return nil, nil
	}
	if answer != nil {
		answer.shown = keys
	}
	return answer, nil
}

func ask(w *workspace.Workspace, command usercmd.Name, prompt []byte, unattended bool) (answer *Answer, err error) {
	if command == usercmd.Dream {
		output, configured, err := usercmd.Ask(w, command, json.RawMessage(prompt))
		if !configured || err != nil {
			return nil, err
		}
		if answer, err = ParseAnswer(textfile.Decode(output)); err != nil {
			return nil, problem.Failed("the output of %s cannot be read: %w", command, err).Next(`write it as {"items": [%s]}`, ItemForm)
		}
		return answer, nil
	}
	if unattended {
		if err := usercmd.ReserveModelCall(w); err != nil {
			return nil, err
		}
	}
	err = usercmd.AskModel(w, prompt, func(text string) (err error) {
		answer, err = ParseAnswer(text)
		return err
	})
	return answer, err
}
