package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
)

const byteOrderMark = "\xef\xbb\xbf"

// Object is the text of a plain JSON object, edited by its top-level members.
type Object struct {
	text []byte
	root *Node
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
	root, err := Read(text)
	if err != nil {
		return nil, err
	}
	if !root.IsObject() {
		return nil, errors.New("it is not a JSON object")
	}
	return &Object{text, root}, nil
}

// Bytes returns the object's text.
func (o *Object) Bytes() []byte { return o.text }

// Keys lists the members in order.
func (o *Object) Keys() []string {
	keys := make([]string, len(o.root.children))
	for i, member := range o.root.children {
		keys[i] = member.Key
	}
	return keys
}

// Get returns a member's value, or nil.
func (o *Object) Get(key string) json.RawMessage {
	if member := o.root.Get(key); member != nil {
		return member.raw
	}
	return nil
}

// Set replaces a member's value, or adds the member last, indented as the others are. A nil value deletes it.
func (o *Object) Set(key string, value json.RawMessage) (err error) {
	var text []byte
	if value == nil {
		text, err = Remove(o.text, []string{key})
	} else {
		text, err = Set(o.text, []string{key}, Literal(value))
	}
	if err != nil {
		return err
	}
	edited, err := Parse(text)
	if err == nil {
		*o = *edited
	}
	return err
}
