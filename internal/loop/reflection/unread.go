package reflection

import (
	"os"
	"strings"

	"hone/internal/model/session"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

// A brief is worth a model's time from so much evidence, in so many conversations.
const (
	enoughItems         = 30
	enoughConversations = 3
)

// Unread counts the evidence that no answer has covered.
type Unread struct {
	Turns    int `json:"turns"`
	Failures int `json:"failures"`
	Notes    int `json:"notes"`
	// Due means that enough has gathered to suggest reflecting.
	Due bool `json:"due"`
}

// Total counts all of it.
func (u Unread) Total() int { return u.Turns + u.Failures + u.Notes }

// String is the counts in words, or "" if all are zero.
func (u Unread) String() string {
	var parts []string
	for _, part := range []struct {
		count int
		noun  string
	}{{u.Turns, "typed turn"}, {u.Failures, "failure"}, {u.Notes, "note"}} {
		if part.count > 0 {
			parts = append(parts, strutil.Plural(part.count, part.noun))
		}
	}
	return strings.Join(parts, ", ")
}

// unreadTurns is the slow part of a count, and what else it needs from the progress file.
type unreadTurns struct {
	Turns, Conversations    int
	FailuresRead, NotesRead int
}

func lastCountKey() index.Key { return index.NewKey("reflect.unread") }

// CountUnread counts without reading any entry, so that `status` stays quick.
func CountUnread(w *workspace.Workspace) (Unread, error) {
	var progressStamp []int64
	if info, err := os.Stat(progressPath(w)); err == nil {
		progressStamp = []int64{info.Size(), info.ModTime().UnixNano()}
	}
	key := index.NewKey("reflect.turns", w.Turns.Stamp(), progressStamp)
	counted, err := index.Cached(w.Index, key, func() (unreadTurns, error) { return countTurns(w) })
	if err != nil {
		return Unread{}, err
	}
	failures, notes, err := countEntries(w)
	unread := Unread{Turns: counted.Turns, Failures: max(failures-counted.FailuresRead, 0), Notes: max(notes-counted.NotesRead, 0)}
	unread.Due = unread.Total() >= enoughItems && counted.Conversations >= enoughConversations
	if unread != LastCount(w) {
		index.Store(w.Index, lastCountKey(), unread)
	}
	return unread, err
}

// LastCount is what CountUnread last found, for a hook that cannot wait for it.
func LastCount(w *workspace.Workspace) Unread {
	unread, _ := index.Load[Unread](w.Index, lastCountKey())
	return unread
}

func countTurns(w *workspace.Workspace) (unreadTurns, error) {
	p, err := loadProgress(w)
	if err != nil {
		return unreadTurns{}, err
	}
	typed, err := w.Turns.All()
	counted := unreadTurns{FailuresRead: p.Failures, NotesRead: p.Notes}
	covered := setOf(p.Read, p.Held)
	conversations := map[string]bool{}
	for _, turn := range typed {
		if !covered[prefix(turn.ID, keyLength)] {
			counted.Turns++
			conversations[session.Stream(turn.Session, turn.At)] = true
		}
	}
	counted.Conversations = len(conversations)
	return counted, err
}
