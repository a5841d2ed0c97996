package openclaw

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"hone/internal/external/transcript"
)

// sessionLists reads the list of sessions that older OpenClaw keeps beside its transcripts. It remembers the last one read.
type sessionLists struct {
	mutex    sync.Mutex
	path     string
	modified time.Time
	keys     map[string]string // by session id
}

func (l *sessionLists) prepare(r *transcript.Reader, transcriptPath string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	path := filepath.Join(filepath.Dir(transcriptPath), "sessions.json")
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	if path != l.path || !info.ModTime().Equal(l.modified) {
		l.path = path
		l.modified = info.ModTime()
		l.keys = readSessionKeys(path)
	}
	SetKey(r, l.keys[r.Session])
}

// readSessionKeys treats a list that cannot be read as empty: the transcript is still worth reading.
func readSessionKeys(path string) map[string]string {
	content, _ := os.ReadFile(path)
	var listed map[string]struct{ SessionID string }
	_ = json.Unmarshal(content, &listed)
	keys := map[string]string{}
	for key, session := range listed {
		keys[session.SessionID] = key
	}
	return keys
}
