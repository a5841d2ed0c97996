// Package brief holds what every exchange with a model shares: the pages that it reads, and the answer that it gives.
package brief

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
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
// No part of a broken answer is taken, since the rest would be lost without a word.
func FindAnswer(text, list string) (Answer, error) {
	var found Answer
	broken := 0
	fault := ""
	for rest := text; broken < maxBrokenValues; {
		start := strings.IndexAny(rest, "{[")
		if start < 0 {
			break
		}
		var value json.RawMessage
		if err := json.NewDecoder(strings.NewReader(rest[start:])).Decode(&value); err != nil {
			broken++
			end, cause := faultIn(rest[start:], err)
			if !strings.Contains(rest[start:start+end], strconv.Quote(list)) {
				rest = rest[start+1:]
				continue
			}
			rest = rest[start+end:]
			line := 1 + strings.Count(text[:len(text)-len(rest)], "\n")
			fault = fmt.Sprintf(" (line %d: %s)", line, cause)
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
		return nil, fmt.Errorf("%w with a list %q%s", ErrNoJSON, list, fault)
	}
	return found, nil
}

// faultIn says how many bytes of a text could be read as JSON, and why no more.
func faultIn(text string, err error) (length int, cause string) {
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		return max(int(syntax.Offset)-1, 0), syntax.Error()
	}
	return len(text), "it is cut off"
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
