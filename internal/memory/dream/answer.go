package dream

import (
	"encoding/json"

	"hone/internal/model/brief"
)

// ItemForm shows how an item of an answer is written.
const ItemForm = `{"text": "...", "sources": ["memory/2026-03-02.md:14"]}`

// Answer is a model's choice of items, in its own words.
type Answer struct {
	Items []Wording `json:"items"`
	// shown holds the keys of all that a command was sent. It is nil for an agent, which reads the pages itself.
	shown []string
}

// Wording is one item of an answer.
type Wording struct {
	Text string `json:"text"`
	// Sources are lines of daily logs, as "memory/2026-03-02.md:14" or ":14-16", or the ids of entries.
	Sources  []string `json:"sources"`
	Category string   `json:"category,omitempty"`
	// Target is MEMORY.md, USER.md or AGENTS.md; "" is the first.
	Target string `json:"target,omitempty"`
	// Replaces names lines of earlier dreams, and waiting items.
	Replaces []string `json:"replaces,omitempty"`
	// malformed means that the item could not be read.
	malformed bool
}

// ParseAnswer reads {"items": [...]}, a bare list, or a brief whose candidates were edited.
func ParseAnswer(text string) (*Answer, error) {
	list := "items"
	found, err := brief.FindAnswer(text, list)
	if edited, missing := brief.FindAnswer(text, candidatesList); missing == nil && edited[list] == nil {
		if isBrief := edited[doubtfulList] != nil || edited[waitingList] != nil; isBrief || err != nil {
			found, list, err = edited, candidatesList, nil
		}
	}
	if err != nil {
		return nil, err
	}
	answer := &Answer{}
	for _, raw := range found.List(list) {
		var item struct {
			Text, Category, Target string
			// Models like to write "source" for one source.
			Source   string
			Sources  sourceList
			Replaces brief.Sources
		}
		malformed := json.Unmarshal(raw, &item) != nil
		if item.Source != "" {
			item.Sources = append(item.Sources, item.Source)
		}
		answer.Items = append(answer.Items, Wording{item.Text, item.Sources, item.Category, item.Target, item.Replaces, malformed})
	}
	return answer, nil
}

// sourceList is a list of sources, or one. A log's name may hold spaces, so one is never split.
type sourceList []string

func (s *sourceList) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil && one != "" {
		*s = sourceList{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(s))
}
