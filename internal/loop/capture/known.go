package capture

import (
	"slices"
	"strings"
	"time"

	"hone/internal/model/step"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// sameMoment is how far apart a hook and a transcript may date one turn.
const sameMoment = 5 * time.Minute

// knownSteps tells whether a step was recorded before: in the ledger, or earlier in the part that is being committed.
type knownSteps struct {
	w *workspace.Workspace
	// inLedger holds those of the part's own events that the ledger has.
	inLedger map[string]bool
	// added holds the events of the part's new steps, and sessionsAt their sessions by the microsecond.
	added      map[string]bool
	sessionsAt map[int64][]string
	// alike holds the turns and resets of the ledger and of the part, by likeness.
	alike map[string][]index.Like
}

// unknown returns the readings that were not recorded before. It sets knownAs in the others.
func unknown(w *workspace.Workspace, part []reading) (fresh []*reading, err error) {
	k := knownSteps{w: w, added: map[string]bool{}, sessionsAt: map[int64][]string{}, alike: map[string][]index.Like{}}
	sources := make([]string, len(part))
	for i := range part {
		sources[i] = part[i].source
	}
	if k.inLedger, err = w.Index.KnownAmong(sources); err != nil {
		return nil, err
	}
	for i := range part {
		r := &part[i]
		if r.knownAs, err = k.find(r); err != nil {
			return nil, err
		}
		if r.knownAs == "" {
			k.add(r)
			fresh = append(fresh, r)
		}
	}
	return fresh, nil
}

func (k *knownSteps) add(r *reading) {
	k.added[r.source] = true
	if r.likeness != "" {
		k.alike[r.likeness] = append(k.alike[r.likeness], index.Like{Event: r.source, At: r.step.At})
	}
	at := r.step.At.UnixMicro()
	hasRoom := len(k.sessionsAt[at]) < index.MostStreamsAt
	if r.identity != nil && hasRoom && !slices.Contains(k.sessionsAt[at], r.identity.Session) {
		k.sessionsAt[at] = append(k.sessionsAt[at], r.identity.Session)
	}
}

// find returns the event under which a reading was recorded, or "".
func (k *knownSteps) find(r *reading) (string, error) {
	if k.added[r.source] || k.inLedger[r.source] {
		return r.source, nil
	}
	copies, err := k.copyIDs(r.identity)
	if err != nil {
		return "", err
	}
	for _, id := range slices.Concat(r.formerly, copies) {
		if k.added[id] {
			return id, nil
		}
		if known, err := k.w.Index.Knows(id); known || err != nil {
			return id, err
		}
	}
	if r.likeness == "" {
		return "", nil
	}
	if _, asked := k.alike[r.likeness]; !asked {
		if k.alike[r.likeness], err = k.w.Index.Alike(r.likeness); err != nil {
			return "", err
		}
	}
	return sameAmong(r.step, k.alike[r.likeness]), nil
}

// identityOf returns what makes up a step's event id, if a fork may hold the step under another event id.
func identityOf(s step.Step) *step.Step {
	if s.Parent != "" && s.Kind == step.Turn {
		s.ID = "" // Earlier releases recorded the turns of a Codex fork with no id, and some under its parent.
	} else if s.HasUniqueID() || s.ID == "" {
		return nil
	}
	s.Text = strings.Clone(s.Text)
	s.Output = ""
	s.Before = ""
	return &s
}

// copyIDs returns the event ids that a step would have in the conversations that may share it.
// A fork or a resume copies steps with their ids and times, so those have a step at the same instant.
func (k *knownSteps) copyIDs(identity *step.Step) (ids []string, err error) {
	if identity == nil {
		return nil, nil
	}
	stored, err := k.w.Index.StreamsAt(identity.At)
	for _, other := range slices.Concat(stored, k.sessionsAt[identity.At.UnixMicro()], []string{identity.Parent}) {
		if other != "" && other != identity.Session {
			copied := *identity
			copied.Session = other
			ids = append(ids, copied.EventID())
		}
	}
	return ids, err
}

// sameAmong returns the event of the like turn that is this very turn, or "".
// Their count settles it where the hook's clock and the transcript's disagree.
func sameAmong(s step.Step, alike []index.Like) string {
	for _, like := range alike {
		if like.At.Sub(s.At).Abs() < sameMoment {
			return like.Event
		}
	}
	if 0 < s.Nth && s.Nth <= len(alike) {
		return alike[s.Nth-1].Event
	}
	return ""
}
