package dream

import (
	"fmt"
	"slices"

	"hone/internal/memory/dream/extract"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/problem"
)

// applyAnswer returns the items that the agent kept, and a dream.passed event for the passages that it left out.
func (in *inputs) applyAnswer(answer *Answer) (candidates []candidate, events []event.Event, err error) {
	accepted, refused, err := in.checkItems(answer.Items)
	if err != nil {
		return nil, nil, err
	}
	// An answer that is all wrong says nothing about what it left out.
	if len(refused) > 0 && len(accepted) == 0 {
		in.skipped = append(in.skipped, refused...)
		if fromCommand := answer.shown != nil; fromCommand {
			in.view.W.Warn("hone's own wording is used, because every item from dream.command was " + refused[0].Reason)
			return slices.Concat(in.waiting, in.selected), nil, nil
		}
		return nil, nil, problem.Refused("no item could be used; the first was %s", refused[0].Reason).
			Next("nothing was changed; take the sources from `hone dream --prepare`")
	}
	var kept change.Item // Its marks are those of every line that the answer meant to keep.
	for _, c := range accepted {
		kept.Marks = append(kept.Marks, c.Marks...)
	}
	worded, picks, doubtful := in.offers()
	in.skipped = append(in.skipped, refused...)
	var answered payload.Passed
	for i, offered := range slices.Concat(picks, doubtful) {
		if answer.shown != nil && !slices.Contains(answer.shown, offered.Marks[0]) {
			in.unasked = true
			continue
		}
		answered.Marks = append(answered.Marks, offered.Marks...)
		if isPick := i < len(picks); isPick && !sharesPassage(offered.Item, kept) {
			in.skip(offered, "the answer left it out")
		}
	}
	if len(answered.Marks) > 0 {
		events = append(events, event.New(event.DreamPassed, "", entry.FromAgent, answered))
	}
	worded = slices.DeleteFunc(worded, func(w candidate) bool { return sharesPassage(w.Item, kept) })
	return append(worded, accepted...), events, nil
}

func (in *inputs) checkItems(items []Wording) (accepted []candidate, refused []Skip, err error) {
	c := checker{inputs: in, notes: map[string][]extract.Note{}}
	if c.logs, err = listLogs(in.view.W); err != nil {
		return nil, nil, err
	}
	for i, item := range items {
		made, err := c.check(item)
		if err != nil {
			refused = append(refused, Skip{
				Source: fmt.Sprintf("item %d", i+1),
				Reason: "refused: " + err.Error(),
				Text:   change.Summary(in.view.W.Secrets.Redact(item.Text)),
			})
			continue
		}
		accepted = append(accepted, made)
	}
	err = in.view.W.Clean(&refused)
	return accepted, refused, err
}
