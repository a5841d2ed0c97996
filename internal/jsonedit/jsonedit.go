// Package jsonedit changes top-level members of a JSON object and leaves every other byte as it was.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
)

const byteOrderMark = "\xef\xbb\xbf"

// Object is the text of a JSON object.
type Object struct {
	text    []byte
	open    int // just past the opening brace
	members []member
}

type member struct {
	key               string
	start, value, end int
}

// Parse reads an object. Blank text is an empty one.
func Parse(text []byte) (*Object, error) {
	body := bytes.TrimPrefix(text, []byte(byteOrderMark))
	if len(bytes.TrimSpace(body)) == 0 {
		return Parse([]byte("{}\n"))
	}
	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder, skipped := json.NewDecoder(bytes.NewReader(body)), len(text)-len(body)
	offset := func() int { return skipped + int(decoder.InputOffset()) }
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil, errors.New("it is not a JSON object")
	}
	o := &Object{text: text, open: offset()}
	for decoder.More() {
		start := offset() + bytes.IndexByte(text[offset():], '"')
		token, _ := decoder.Token() // The text is known to be valid.
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		key, _ := token.(string)
		o.members = append(o.members, member{key, start, offset() - len(value), offset()})
	}
	return o, nil
}

// Bytes returns the object's text.
func (o *Object) Bytes() []byte { return o.text }

// Keys lists the members in order.
func (o *Object) Keys() []string {
	keys := make([]string, len(o.members))
	for i, m := range o.members {
		keys[i] = m.key
	}
	return keys
}

// find returns the last member with a key, which is the one that parsers keep.
func (o *Object) find(key string) int {
	for i, m := range slices.Backward(o.members) {
		if m.key == key {
			return i
		}
	}
	return -1
}

// Get returns a member's value, or nil.
func (o *Object) Get(key string) json.RawMessage {
	if at := o.find(key); at >= 0 {
		return o.text[o.members[at].value:o.members[at].end]
	}
	return nil
}

// Set replaces a member's value, or adds the member last, indented as the others are. A nil value deletes it.
func (o *Object) Set(key string, value json.RawMessage) error {
	at, last := o.find(key), len(o.members)-1
	switch {
	case value == nil && at < 0:
		return nil
	case value == nil && last == 0:
		return o.splice(o.open, o.closing(), nil)
	case value == nil && at == 0:
		return o.splice(o.members[0].start, o.members[1].start, nil)
	case value == nil:
		return o.splice(o.members[at-1].end, o.members[at].end, nil)
	case at >= 0:
		return o.splice(o.members[at].value, o.members[at].end, value)
	}
	added := slices.Concat(Quote(key), []byte(": "), value)
	if last >= 0 {
		end := o.members[last].end
		return o.splice(end, end, slices.Concat([]byte(","), o.text[o.open:o.members[0].start], added))
	}
	eol := "\n"
	if bytes.Contains(o.text, []byte("\r\n")) {
		eol = "\r\n"
	}
	return o.splice(o.open, o.closing(), slices.Concat([]byte(eol+"  "), added, []byte(eol)))
}

func (o *Object) closing() int { return bytes.LastIndexByte(o.text, '}') }

func (o *Object) splice(from, to int, with []byte) error {
	edited, err := Parse(slices.Concat(o.text[:from], with, o.text[to:]))
	if err == nil {
		*o = *edited
	}
	return err
}

// Quote returns text as a JSON string, with no more escapes than it needs.
func Quote(text string) json.RawMessage {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return bytes.TrimSpace(quoted.Bytes())
}
