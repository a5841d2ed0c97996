// Package ingest brings transcripts and event lines into the ledger, from where it last stopped.
package ingest

import (
	"cmp"
	"io"
	"os"
	"time"

	"hone/internal/external/host"
	"hone/internal/external/transcript"
	"hone/internal/loop/capture"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// The reasons that only a reader of transcripts has for leaving something out.
const (
	ownCall   capture.Omission = "steps of hone's own calls of a model"
	stepless  capture.Omission = "transcripts with no call or turn to record"
	tooOld    capture.Omission = "conversations before the period"
	elsewhere capture.Omission = "conversations in folders of other workspaces"
)

// Stdin is the path that stands for Request.Input.
const Stdin = "-"

// HistoryDays is how far back a host's history is read unless a number is asked for.
const HistoryDays = 30

// Request says what to read.
type Request struct {
	// Paths are files or folders. With none, the history of Host is found.
	Paths []string
	Input io.Reader
	Host  *host.Profile
	// Since leaves out the conversations that ended before it.
	Since time.Time
	// Session, if set, is the only conversation that is read from a store.
	Session string
	// OwnOnly leaves out the conversations of other workspaces, as is always done with no Paths.
	OwnOnly bool
	// CallsOnly leaves out every turn, and the calls before Since. A later request still finds those.
	CallsOnly bool
	// Progress is told, very often, how many bytes of all the files have been read.
	Progress func(done, total int64)
}

// job is one run of a request.
type job struct {
	Request
	w    *workspace.Workspace
	feed capture.Feed
	// marks wait for the commit of the steps that they cover.
	marks map[string][]byte
	// passed counts the steps that marks say were read before.
	passed      int
	locator     *locator
	done, total int64
}

// Run reads what a request names. What was committed before an error stays, and is in the intake.
func Run(w *workspace.Workspace, request Request) (intake capture.Intake, err error) {
	intake.Skipped = []problem.Skip{}
	j := job{
		Request: request, w: w, feed: capture.Feed{W: w, Intake: &intake},
		marks: map[string][]byte{},
	}
	sources, err := j.sources()
	if err != nil {
		return intake, err
	}
	if err := w.Read(); err != nil {
		return intake, err
	}
	j.locator = newLocator(w, sources)
	for i, s := range sources {
		j.total += s.size
		// The index cannot be asked later on, while a part is being committed.
		if s.regular && !s.modified.Before(j.Since) {
			sources[i].mark = j.storedMark(j.markKey(s.path, ""))
		}
	}
	err = j.readAll(sources)
	commitErr := j.feed.Wait()
	intake.Known += j.passed
	return intake, cmp.Or(err, commitErr)
}

func (j *job) readAll(sources []source) error {
	for _, s := range sources {
		if err := j.read(s); err != nil {
			return err
		}
		j.done += s.size
		j.advance(0)
	}
	return j.startCommit()
}

func (j *job) advance(bytes int64) {
	if j.Progress != nil {
		j.Progress(min(j.done+bytes, j.total), j.total)
	}
}

func (j *job) read(s source) error {
	if s.path == Stdin {
		return j.readLines(s, j.Input)
	}
	file, err := os.Open(s.path)
	if err != nil {
		j.feed.Intake.Reject(s.path, problem.Failed("%w", err).Next("check its permissions"))
		return nil
	}
	defer file.Close()
	if s.compressed() {
		return j.readCompressed(s, file)
	}
	head := make([]byte, len(sqliteMagic))
	if _, err := file.ReadAt(head, 0); err == nil && string(head) == sqliteMagic {
		return j.readStore(s)
	}
	return j.readLines(s, file)
}

// take feeds the steps of one line, and reports false if the conversation is another workspace's.
func (j *job) take(m *mark, found transcript.Found) (ours bool) {
	if len(found.Steps) > 0 && m.Steps == 0 && (j.OwnOnly || len(j.Paths) == 0) && !j.locator.belongs(m.Reader) {
		j.feed.Intake.Omit(elsewhere, 1)
		return false
	}
	j.feed.Intake.Omit(capture.Foreign, found.Foreign)
	j.feed.Intake.Omit(capture.Scheduled, found.Scheduled)
	j.feed.Intake.Omit(capture.Scripted, found.Scripted)
	j.feed.Intake.Omit(ownCall, found.OwnCall)
	for _, s := range found.Steps {
		if j.CallsOnly && (s.Kind != step.Call || s.At.Before(j.Since)) {
			continue
		}
		place := j.locator.placeOf(m.Reader)
		s.Project = place.Project
		s.Folder = place.Folder
		// A line with no time must get the same id whenever it is read.
		s.ID = cmp.Or(s.ID, undatedID(s.At, m.Steps))
		if j.feed.Add(s) {
			m.Steps++
		}
	}
	return true
}

// startCommit has the steps so far committed, and then their marks stored, while reading goes on.
func (j *job) startCommit() error {
	marks := j.marks
	j.marks = map[string][]byte{}
	return j.feed.StartCommit(func() {
		for key, encoded := range marks {
			index.Store(j.w.Index, index.NewKey(key), encoded)
		}
	})
}
