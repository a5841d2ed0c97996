// Package transcript holds what the readers of all hosts' transcripts share.
package transcript

import "strings"

// Shape is the type of a line and the fields that it has, which is enough to tell whose format it is.
type Shape struct {
	Type                                           string
	Message, Payload, Event, TraceSchema, ParentID Present
	SessionID, UUID, LeafUUID, MessageID, ID       Present
	Data, ProjectHash                              Present
}

// ShapeOf returns the shape of a line, and false if it is no JSON object.
func ShapeOf(line []byte) (shape Shape, ok bool) {
	err := Decode(line, &shape)
	shape.Type = strings.ToLower(strings.TrimSpace(shape.Type))
	return shape, err == nil
}

// IsOwn reports whether the line is one of hone's own event lines.
func (s Shape) IsOwn() bool {
	switch s.Type {
	case "run", "log":
		return true
	case "user":
		return !bool(s.Message)
	case "reset":
		return !bool(s.ParentID)
	}
	return false
}

// LineReader reads one line of a host's transcript, and tells the Reader what it holds.
type LineReader func(r *Reader, line []byte) error
