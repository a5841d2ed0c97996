package hook

import (
	"cmp"
	"os"
	"slices"
	"time"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/external/transcript"
	"hone/internal/loop/capture"
	"hone/internal/model/step"
	"hone/internal/store/spool"
	"hone/internal/store/workspace"
	"hone/internal/text/textfile"
)

const (
	// transcriptLag is how long a host may take to write a call to its transcript.
	transcriptLag = time.Minute
	// hookLag is how long after the end of a call its hook may start.
	hookLag = 10 * time.Second
)

// listedCall is a call as a transcript has it.
type listedCall struct {
	id     string
	action step.Action
	// at is when it finished, or else the time of the last line.
	at               time.Time
	finished, failed bool
}

// name gives a call the id that it has in the transcript, so that reading the transcript does not count it again.
// It reports whether the call is there, and fails if the transcript cannot be read.
func (b *batch) name(call *step.Step, in spool.Transcript) (named bool, err error) {
	if _, read := b.listed[in.Path]; !read {
		agent, err := known.Host(in.Host)
		if err != nil {
			return false, err
		}
		var listed []listedCall
		for _, path := range agent.CatchUp(in.Path) {
			calls, err := listCalls(b.tx.W, agent, path)
			if err != nil {
				return false, err
			}
			listed = append(listed, calls...)
		}
		b.listed[in.Path] = listed
	}
	listed := b.listed[in.Path]
	at := nearestLike(*call, listed)
	if at < 0 {
		return false, nil
	}
	call.ID = listed[at].id
	b.listed[in.Path] = slices.Delete(listed, at, at+1)
	return true, nil
}

// nearestLike returns the index of the same call with the same outcome that is nearest in time, or -1.
func nearestLike(call step.Step, listed []listedCall) int {
	nearest := -1
	distance := func(i int) time.Duration { return listed[i].at.Sub(call.At).Abs() }
	for i, other := range listed {
		endedAlike := other.failed == (call.Exit != 0) && call.At.Sub(other.at) < hookLag
		isLike := (endedAlike || !other.finished) && other.action.String() == call.String()
		if isLike && (nearest < 0 || distance(i) < distance(nearest)) {
			nearest = i
		}
	}
	return nearest
}

func listCalls(w *workspace.Workspace, agent *host.Profile, path string) (listed []listedCall, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := transcript.NewReader("")
	seen := map[string]bool{}
	add := func(s step.Step, finished bool) {
		// The hook's copy was cut and redacted.
		trimmed := step.Step{Action: s.Action}
		if s.Kind == step.Call && !s.Declined && !seen[s.ID] && capture.Trim(w, &trimmed) == nil {
			seen[s.ID] = true
			listed = append(listed, listedCall{s.ID, trimmed.Action, cmp.Or(s.At, reader.At), finished, s.Exit != 0})
		}
	}
	// Damaged lines are reported by `hone ingest`.
	for line := range textfile.NewLines(file).All() {
		found, _ := reader.Read(line, agent.ReadLine)
		for _, s := range found.Steps {
			add(s, true)
		}
	}
	for _, pending := range reader.Pending {
		add(pending.Call, false)
	}
	return listed, nil
}
