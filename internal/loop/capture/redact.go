package capture

import (
	"bytes"
	"encoding/json"

	"hone/internal/model/entry"
	"hone/internal/model/session"
	"hone/internal/store/turns"
	"hone/internal/store/workspace"
)

// RedactAgain applies today's patterns to a stored payload, given by pointer, and reports whether they found a secret.
func RedactAgain(w *workspace.Workspace, payload any) (found bool, err error) {
	before, _ := json.Marshal(payload) // It was read from JSON.
	// hone made these ids, and a user's pattern may happen to fit one.
	id := new(string)
	switch stored := payload.(type) {
	case *entry.Entry:
		id = &stored.ID
	case *session.Activity:
		id = &stored.Failure
	case *turns.Turn:
		id = &stored.ID
	}
	kept := *id
	err = w.Clean(payload)
	*id = kept
	after, _ := json.Marshal(payload)
	return !bytes.Equal(before, after), err
}
