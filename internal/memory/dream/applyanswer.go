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

// heed returns the candidates that an answer leaves, and the event that sets aside what it left out.
func (n *inputs) heed(answer *Answer) (candidates []candidate, events []event.Event, err error) {
	accepted, refused, err := n.checkItems(answer.Items)
	if err != nil {
		return nil, nil, err
	}
	// An answer that is all wrong says nothing about what it left out.
	if len(refused) > 0 && len(accepted) == 0 {
		n.skipped = append(n.skipped, refused...)
		if fromCommand := answer.shown != nil; fromCommand {
			n.view.W.Warn("hone's own wording is used, because every item from dream.command was " + refused[0].Reason)
			return slices.Concat(n.waiting, n.keepers), nil, nil
		}
		return nil, nil, problem.Refused("no item could be used; the first was %s", refused[0].Reason).Next("nothing was changed; take the sources from `hone dream --prepare`")
	}
	var kept change.Item // Its marks are those of every line that the answer meant to keep.
	for _, c := range accepted {
		kept.Marks = append(kept.Marks, c.Marks...)
	}
	worded, picks, doubtful := n.offers()
	n.skipped = append(n.skipped, refused...)
	var answered payload.Passed
	for i, offered := range slices.Concat(picks, doubtful) {
		if answer.shown != nil && !slices.Contains(answer.shown, offered.Marks[0]) {
			n.unasked = true
			continue
		}
		answered.Marks = append(answered.Marks, offered.Marks...)
		if isPick := i < len(picks); isPick && !sharesMark(offered.Item, kept) {
			n.skip(offered, "the answer left it out")
		}
	}
	if len(answered.Marks) > 0 {
		events = append(events, event.New(event.DreamPassed, "", entry.FromAgent, answered))
	}
	worded = slices.DeleteFunc(worded, func(w candidate) bool { return sharesMark(w.Item, kept) })
	return append(worded, accepted...), events, nil
}

func (n *inputs) checkItems(items []Wording) (accepted []candidate, refused []Skip, err error) {
	c := checker{inputs: n, notes: map[string][]extract.Note{}}
	if c.logs, err = listLogs(n.view.W); err != nil {
		return nil, nil, err
	}
	for i, item := range items {
		made, err := c.check(item)
		if err != nil {
			refused = append(refused, Skip{Source: fmt.Sprintf("item %d", i+1), Reason: "refused: " + err.Error(), Text: change.Summary(n.view.W.Secrets.Redact(item.Text))})
			continue
		}
		accepted = append(accepted, made)
	}
	err = n.view.W.Clean(&refused)
	return accepted, refused, err
}
