// Package brief holds what every exchange with a model shares: the pages that it reads, and the answer that it gives.
package brief

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// MaxAnswerBytes bounds an answer.
const MaxAnswerBytes = 4 << 20

// maxBrokenValues bounds the time spent on text that is full of brackets.
const maxBrokenValues = 300

// ErrNoJSON marks an answer in which no list could be found.
var ErrNoJSON = errors.New("it holds no complete JSON")

// Answer is the JSON object that a model gave, by field.
type Answer map[string]json.RawMessage

// FindAnswer returns the last JSON object in a text that has the given list. The object may stand in prose or
// a code fence, or in a string of a host's JSON envelope. A bare list of objects counts as that list.
func FindAnswer(text, list string) (Answer, error) {
	var found Answer
	broken := 0
	for rest := text; broken < maxBrokenValues; {
		start := strings.IndexAny(rest, "{[")
		if start < 0 {
			break
		}
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(rest[start:])).Decode(&value) != nil {
			broken++
			rest = rest[start+1:]
			continue
		}
		if answer := answerIn(value, list); answer != nil {
			found = answer
		}
		rest = rest[start+len(value):]
	}
	if found == nil && strings.TrimSpace(text) == "[]" {
		found = Answer{list: json.RawMessage("[]")}
	}
	if found == nil {
		return nil, fmt.Errorf("%w with a list %q", ErrNoJSON, list)
	}
	return found, nil
}

func answerIn(value json.RawMessage, list string) Answer {
	var object Answer
	var parts []json.RawMessage
	var text string
	switch {
	case json.Unmarshal(value, &object) == nil:
		if strings.HasPrefix(string(object[list]), "[") {
			return object
		}
		for _, name := range slices.Sorted(maps.Keys(object)) {
			parts = append(parts, object[name])
		}
	case json.Unmarshal(value, &parts) == nil:
		if slices.ContainsFunc(parts, isItem) {
			return Answer{list: value}
		}
	case json.Unmarshal(value, &text) == nil:
		answer, _ := FindAnswer(text, list)
		return answer
	}
	for _, part := range slices.Backward(parts) {
		if answer := answerIn(part, list); answer != nil {
			return answer
		}
	}
	return nil
}

func isItem(value json.RawMessage) bool {
	var item struct{ Text, Sources, Source json.RawMessage }
	return json.Unmarshal(value, &item) == nil && item.Text != nil && (item.Sources != nil || item.Source != nil)
}

// List returns the items of one of the answer's lists, each still to be decoded, so that a bad one costs no other.
func (a Answer) List(name string) (items []json.RawMessage) {
	_ = json.Unmarshal(a[name], &items) // What is no list has no items.
	return items
}

// Sources are the ids that an item cites. A model may give one id in place of a list.
type Sources []string

// UnmarshalJSON reads a list of ids, or one.
func (s *Sources) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*s = strings.Fields(strings.ReplaceAll(one, ",", " "))
		return nil
	}
	return json.Unmarshal(data, (*[]string)(s))
}
