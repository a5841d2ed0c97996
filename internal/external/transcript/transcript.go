// Package transcript reads the steps of a conversation from the records that hosts keep of it.
package transcript

import "strings"

// Format is a kind of transcript. Each is named after its host.
type Format string

// The formats.
const (
	ClaudeCode Format = "claude-code"
	Codex      Format = "codex"
	OpenClaw   Format = "openclaw"
	// Own is hone's own event lines, which are not read here.
	Own Format = "hone"
)

// Hosts lists the formats that a Reader reads.
func Hosts() []Format { return []Format{ClaudeCode, Codex, OpenClaw} }

// Sniff tells the format from one line, or returns "" if the line could be from any.
func Sniff(line []byte) Format {
	var has struct {
		Type                                           string
		Message, Payload, Event, TraceSchema, ParentID present
		SessionID, UUID, LeafUUID, MessageID, ID       present
	}
	if decode(line, &has) != nil {
		return ""
	}
	switch kind := strings.ToLower(strings.TrimSpace(has.Type)); {
	case kind == "run", kind == "log", kind == "user" && !bool(has.Message), kind == "reset" && !bool(has.ParentID):
		return Own
	case bool(has.Payload):
		return Codex
	case bool(has.TraceSchema), kind == "" && bool(has.Event), kind == "session" && bool(has.ID), kind == "message" && bool(has.Message), bool(has.ParentID):
		return OpenClaw
	case kind != "" && bool(has.SessionID || has.UUID || has.LeafUUID || has.MessageID || has.Message):
		return ClaudeCode
	}
	return ""
}

// IsRecord reports whether a line is a JSON object, of whatever type.
func IsRecord(line []byte) bool { return decode(line, new(struct{})) == nil }
