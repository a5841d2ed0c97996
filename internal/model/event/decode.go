package event

import (
	"encoding/json"
	"errors"

	quickjson "github.com/segmentio/encoding/json"
)

// Parse reads a ledger line. Types and fields that it does not know are not errors.
func Parse(line []byte) (Event, error) {
	event, err := decode[Event](line)
	if err == nil && (event.ID == "" || event.Type == "") {
		err = errors.New("the event has no id or no type")
	}
	return event, err
}

// Payload decodes an event's data.
func Payload[T any](e Event) (payload T, err error) {
	if len(e.Data) == 0 {
		return payload, nil
	}
	return decode[T](e.Data)
}

// decode tries a fast JSON decoder first. Whatever that refuses goes to encoding/json, whose result and error count.
func decode[T any](text []byte) (T, error) {
	const longestQuick = 16 << 10 // Anything longer could be nested more deeply than encoding/json allows.
	var quick T
	if len(text) <= longestQuick && quickjson.Unmarshal(text, &quick) == nil {
		return quick, nil
	}
	var value T
	err := json.Unmarshal(text, &value)
	return value, err
}
