package mcp

import (
	"cmp"
	"encoding/json"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/memory/dream"
	"hone/internal/problem"
)

func (s *server) addDreamTools() {
	addTool(s, "dream", "Get a page of a brief of the daily logs, to choose what to remember from. Use it when the user says "+
		"\"dream\", or context says that a dream is due. Follow the instructions on page 1, read every page, then call dream_answer.",
		reads, withView(dreamTool))
	addTool(s, "dream_answer", "Turn the items that you chose from the brief into one proposal, and mark the brief as read. "+
		"Show the user its numbered items; nothing changes until they approve it.", records, withTx(dreamAnswerTool))
}

type dreamInput struct {
	Page int  `json:"page,omitempty" jsonschema:"default 1"`
	Days *int `json:"days,omitempty" jsonschema:"how many days back to read, or 0 for everything again; default: the setting"`
}

func dreamTool(view *review.View, in dreamInput) (any, error) {
	var request dream.Request
	if in.Days != nil {
		request = dream.Request{Days: *in.Days, Everything: *in.Days == 0}
	}
	if request.Days < 0 {
		return nil, problem.Usage("days cannot be negative").Next("leave it out for what is new")
	}
	page, err := dream.Prepare(view, request, cmp.Or(in.Page, 1))
	if err != nil {
		return nil, err
	}
	return json.RawMessage(page.JSON()), nil
}

type dreamItemInput struct {
	Text     string   `json:"text,omitempty" jsonschema:"the line to remember"`
	Sources  []string `json:"sources,omitempty" jsonschema:"FILE:LINE, FILE:FIRST-LAST or an entry's id"`
	Category string   `json:"category,omitempty" jsonschema:"decision, lesson, preference or fact"`
	Target   string   `json:"target,omitempty" jsonschema:"MEMORY.md (default), USER.md or AGENTS.md"`
	Replaces []string `json:"replaces,omitempty" jsonschema:"ids from memory or waiting that it takes the place of"`
}

type dreamAnswerInput struct {
	Items []dreamItemInput `json:"items" jsonschema:"best first; empty if there is none"`
}

func dreamAnswerTool(tx *review.Tx, in dreamAnswerInput) (any, error) {
	answer := &dream.Answer{}
	for _, item := range in.Items {
		answer.Items = append(answer.Items, dream.Wording{
			Text: item.Text, Sources: item.Sources, Category: item.Category, Target: item.Target, Replaces: item.Replaces,
		})
	}
	result, err := dream.Propose(tx, dream.Request{Answer: answer})
	result.Skipped = slices.DeleteFunc(result.Skipped, func(skip dream.Skip) bool { return skip.Noise })
	return result, err
}
