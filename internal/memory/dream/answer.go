package dream

import (
	"encoding/json"
	"errors"
	"strings"

	"hone/internal/problem"
	"hone/internal/text/textfile"
)

// MaxAnswerBytes bounds an agent's answer.
const MaxAnswerBytes = 4 << 20

// Answer is an agent's choice of items, in its own words.
type Answer struct {
	Items []Wording `json:"items"`
	// shown holds the hashes of the passages that the agent was shown. It is nil if that is not known.
	shown []string
}

// Wording is one item of an answer.
type Wording struct {
	Text string `json:"text"`
	// Sources are lines of daily logs, as "memory/2026-03-02.md:14" or ":14-16", or the ids of entries.
	Sources  []string `json:"sources"`
	Category string   `json:"category,omitempty"`
	// Replaces names lines of earlier dreams.
	Replaces []string `json:"replaces,omitempty"`
}

// ParseAnswer reads {"items": [...]}, a bare list, or a Brief whose candidates were edited. Models like to
// wrap JSON in a code fence, and to write "source" for one source.
func ParseAnswer(content []byte, from string) (*Answer, error) {
	if len(content) > MaxAnswerBytes {
		return nil, problem.Refused("%s is over %d MB", from, MaxAnswerBytes>>20).Next("give only the items to remember")
	}
	text := strings.TrimSpace(textfile.Decode(content))
	if _, fenced, found := strings.Cut(text, "```"); found && !json.Valid([]byte(text)) {
		_, fenced, _ = strings.Cut(fenced, "\n")
		text, _, _ = strings.Cut(fenced, "\n```")
	}
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "[") {
		text = `{"items":` + text + "}"
	}
	type given struct {
		Wording
		Source string `json:"source"`
	}
	var whole struct{ Items, Candidates []given }
	err := json.Unmarshal([]byte(text), &whole)
	if whole.Items == nil {
		whole.Items = whole.Candidates
	}
	if err == nil && whole.Items == nil {
		err = errors.New(`it has no "items"`)
	}
	if err != nil {
		return nil, problem.Failed("cannot read %s: %w", from, err).
			Next(`write it as {"items": [{"text": "...", "sources": ["memory/2026-03-02.md:14"]}]}`)
	}
	answer := &Answer{}
	for _, item := range whole.Items {
		if item.Source != "" {
			item.Sources = append(item.Sources, item.Source)
		}
		answer.Items = append(answer.Items, item.Wording)
	}
	return answer, nil
}
