package hook

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/hookio"
	"hone/internal/external/host/known"
	"hone/internal/loop/ingest"
	"hone/internal/model/event"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
)

const (
	// transcriptsDir has a note for each transcript that a hook has named. The note's time is that of the last such hook.
	transcriptsDir = workspace.TranscriptsDir
	noteSuffix     = ".json"
	// A file with endedSuffix stands beside a note from the end of its session until the transcript is read.
	endedSuffix = ".ended"
	// A transcript that no hook has named for followedFor is read a last time.
	followedFor = 24 * time.Hour
	// firstHookLag allows for a conversation whose first hooks were lost.
	firstHookLag = time.Hour
)

// transcriptNote says where to find what hooks may have missed.
type transcriptNote struct {
	Host string `json:"host"`
	Path string `json:"path"`
	// Session is set where the file is a store that holds other conversations too.
	Session string `json:"session,omitempty"`
	// First is when a hook first named the transcript, by the system's clock.
	First time.Time `json:"first"`
	// Named means that the hook was given this workspace, and did not find it by the folder.
	Named bool `json:"named,omitempty"`
}

// followTranscript notes the event's transcript for CatchUp. No other transcript is read unasked.
func (r *run) followTranscript() error {
	e := r.event
	if r.agent.CatchUp == nil || !filepath.IsAbs(e.Transcript) {
		return nil
	}
	session := ""
	if r.agent.Database != nil && !r.agent.IsChat() {
		session = e.Step.Session
	}
	base := privatePath(r.home().Workspace, transcriptsDir, event.SourceID(r.Host, e.Transcript+session))
	now := time.Now()
	if info, err := os.Stat(base + noteSuffix); err != nil || info.Size() == 0 {
		content, err := json.Marshal(transcriptNote{
			Host: r.Host, Path: e.Transcript, Session: session, First: now.UTC().Truncate(time.Second), Named: r.Workspace != "",
		})
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(base), 0o777), overwrite(base+noteSuffix, content)); err != nil {
			return err
		}
	}
	_ = os.Chtimes(base+noteSuffix, now, now) // Only its owner may.
	if e.Moment == hookio.End {
		return overwrite(base+endedSuffix, nil)
	}
	return nil
}

// Followed is a transcript that hooks have named.
type Followed struct {
	// base is the path of its note, less the suffix.
	base          string
	ended, silent bool
}

// AllFollowed lists the transcripts of the conversations in which hooks ran lately.
func AllFollowed(w *workspace.Workspace) (all []Followed) {
	files, _ := os.ReadDir(privatePath(w, transcriptsDir))
	for _, file := range files {
		name, isNote := strings.CutSuffix(file.Name(), noteSuffix)
		if info, err := file.Info(); err == nil && isNote {
			base := privatePath(w, transcriptsDir, name)
			all = append(all, Followed{base: base, ended: fsutil.Exists(base + endedSuffix), silent: time.Since(info.ModTime()) > followedFor})
		}
	}
	return all
}

// Finished lists those whose session has just ended, or has long been silent.
func Finished(w *workspace.Workspace) []Followed {
	return slices.DeleteFunc(AllFollowed(w), func(f Followed) bool { return !f.ended && !f.silent })
}

// CatchUp records the steps that transcripts have and the ledger lacks, and returns how many.
// Call it with no lock held, and after Drain, since a hook knows better in which folder a command ran.
func CatchUp(w *workspace.Workspace, transcripts []Followed) (added int, err error) {
	for _, followed := range transcripts {
		count, failure := followed.catchUp(w)
		added += count
		err = errors.Join(err, failure)
	}
	return added, err
}

func (f Followed) catchUp(w *workspace.Workspace) (added int, err error) {
	if !w.IsDryRun() {
		// This comes first, so that a session that ends again meanwhile is read again. After a kill, the cycle reads it.
		if err := fsutil.Remove(f.base + endedSuffix); err != nil {
			return 0, err
		}
	}
	if request := f.request(); len(request.Paths) > 0 {
		intake, err := ingest.Run(w, request)
		if intake.Unreadable > 0 {
			first := intake.FirstFailure()
			w.Warn("part of a transcript was left out: " + first.Source + ": " + first.Reason)
		}
		// The hooks have counted what they left out.
		tally := Tally{PlainTurns: intake.PlainTurns, HarmlessFailures: intake.HarmlessFailures, CaughtUp: intake.Added}
		added = intake.Added
		if err := errors.Join(err, tally.save(w)); err != nil {
			return added, err
		}
	}
	if f.silent && !w.IsDryRun() {
		return added, fsutil.Remove(f.base + noteSuffix)
	}
	return added, nil
}

// request has no paths if the note is damaged or the transcript is gone.
func (f Followed) request() (request ingest.Request) {
	var note transcriptNote
	content, _ := os.ReadFile(f.base + noteSuffix)
	_ = json.Unmarshal(content, &note)
	agent, err := known.Host(note.Host)
	if err != nil || agent.CatchUp == nil {
		return request
	}
	for _, path := range agent.CatchUp(note.Path) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			request.Paths = append(request.Paths, path)
		}
	}
	request.Session = note.Session
	request.OwnOnly = !note.Named && !agent.IsChat()
	if agent.IsChat() {
		// Its store holds months of chats, and says less than a hook does of who wrote a message.
		request.CallsOnly = true
		request.Since = note.First.Add(-firstHookLag)
	}
	return request
}
