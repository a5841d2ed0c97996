package ingest

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"hone/internal/external/host/known"
	"hone/internal/external/transcript"
	"hone/internal/loop/capture"
	"hone/internal/model/event"
	"hone/internal/model/step"
	"hone/internal/store/index"
	"hone/internal/text/textfile"
)

// mark is how far one transcript has been committed. It is kept in the index,
// which starts afresh if the ledger loses anything; without it the transcript is only read again.
type mark struct {
	Host   string
	Reader *transcript.Reader
	Steps  int

	// Position is in a file. Size and Modified are set if that was its end.
	Position textfile.Position
	Size     int64
	Modified time.Time

	// Seq and Created are those of the last row, in a store.
	Seq, Created int64
}

// read takes the next line of the transcript.
func (m *mark) read(line []byte) (transcript.Found, error) {
	profile, err := known.Host(m.Host)
	if err != nil {
		return transcript.Found{}, err
	}
	return m.Reader.Read(line, profile.ReadLine)
}

// markKey names a mark. Its number rises when the readers find more than they did, so that transcripts are read again.
func (j *job) markKey(path, session string) string {
	if j.CallsOnly {
		session += "\tcalls"
	}
	absolute, _ := filepath.Abs(path) // A key that is less exact is still checked against the content.
	return "ingest 3 " + event.SourceID(absolute, session)
}

// storedMark returns a mark as JSON, which leaves out the reader's unexported state, or nil.
func (j *job) storedMark(key string) []byte {
	stored, _ := index.Load[[]byte](j.w.Index, index.NewKey(key))
	return stored
}

func parseMark(stored []byte) (m mark, found bool) {
	found = json.Unmarshal(stored, &m) == nil && m.Reader != nil && m.Host != ""
	return m, found
}

// saveMark notes a mark for the next commit, with the reader's memory redacted.
func (j *job) saveMark(key string, m mark) {
	reader := *m.Reader
	reader.Remote = j.w.Secrets.Redact(reader.Remote)
	reader.Pending = slices.Clone(reader.Pending)
	reader.Queued = slices.Clone(reader.Queued)
	reader.Dequeued = slices.Clone(reader.Dequeued)
	last := step.Step{Before: reader.Before}
	remembered := []*step.Step{&last}
	for i := range reader.Pending {
		remembered = append(remembered, &reader.Pending[i].Call)
	}
	for i := range reader.Queued {
		remembered = append(remembered, &reader.Queued[i])
	}
	for i := range reader.Dequeued {
		remembered = append(remembered, &reader.Dequeued[i])
	}
	for _, s := range remembered {
		if capture.Trim(j.w, s) != nil {
			return
		}
	}
	reader.Before = last.Before
	m.Reader = &reader
	if encoded, err := json.Marshal(m); err == nil {
		j.marks[key] = encoded
	}
}

func undatedID(at time.Time, place int) string {
	if at.IsZero() {
		return strconv.Itoa(place)
	}
	return ""
}
