// Package event defines the lines of the ledger and the order in which they count.
package event

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/text/jsonedit"
)

// Event is one immutable line of the ledger.
type Event struct {
	ID      string       `json:"id"`
	Type    Type         `json:"type"`
	Counter int64        `json:"n"`  // Lamport counter, set when the event is appended
	At      time.Time    `json:"at"` // when it was recorded
	Origin  entry.Origin `json:"origin"`
	By      string       `json:"by,omitempty"`
	// Subject is the event that added an entry, or the id of a proposal or change.
	Subject string          `json:"subject,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// New makes an event with a random id. The payload is one of this module's plain structs, or nil.
func New(kind Type, subject string, origin entry.Origin, payload any) Event {
	event := Event{ID: RandomID(), Type: kind, Subject: subject, Origin: origin}
	if payload != nil {
		event.Data = marshal(payload)
	}
	return event
}

// RandomID is the id of an event that has no source.
func RandomID() string { return SourceID(rand.Text()) }

// SourceID is the id of an event that was read from somewhere, so that reading it again adds nothing.
func SourceID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// IsDecision reports whether the event is about a proposal or a change.
func (e Event) IsDecision() bool { return e.Type.Family() == Proposals || e.Type.Family() == Changes }

// Line is the event as the ledger stores it.
func (e Event) Line() []byte { return append(marshal(e), '\n') }

func marshal(value any) []byte {
	text, err := jsonedit.Encode(value, "")
	if err != nil {
		// Payloads are plain structs, and their times were checked on the way in.
		panic(fmt.Sprintf("encode %T: %v", value, err))
	}
	return text
}

// Compare is the total order of events: counter, time, id. Two machines can
// record one source under one id; the rest of the line decides between those.
func Compare(a, b Event) int {
	if order := cmp.Or(cmp.Compare(a.Counter, b.Counter), a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)); order != 0 {
		return order
	}
	return bytes.Compare(a.Line(), b.Line())
}
