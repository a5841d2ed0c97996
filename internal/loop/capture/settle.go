package capture

import (
	"maps"
	"slices"
	"time"

	"hone/internal/loop/capture/recovery"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/model/step"
	"hone/internal/store/workspace"
)

// settlement is what new steps say of the failures around them.
type settlement struct {
	// amendments are for failures that the ledger has already.
	amendments []event.Event
	recoveries []recovered
}

type recovered struct {
	entry *entry.Entry
	at    time.Time
}

// moment is a step in its conversation: a new one, or one from the ledger.
type moment struct {
	step.Step
	fresh   *reading
	failure string // the event that added the error of a step from the ledger
}

// settle reads new steps together with the ledger's steps around them, so that it makes
// no difference where one batch ends and the next begins. It changes the readings.
func settle(w *workspace.Workspace, fresh []*reading) (done settlement, err error) {
	streams := map[string][]moment{}
	for _, r := range fresh {
		stream := session.Stream(r.step.Session, r.step.At)
		if r.step.Kind != "" {
			streams[stream] = append(streams[stream], moment{Step: r.step, fresh: r})
		}
	}
	for _, stream := range slices.Sorted(maps.Keys(streams)) {
		moments, err := withStored(w, stream, streams[stream])
		if err != nil {
			return done, err
		}
		steps := make([]step.Step, len(moments))
		for i, m := range moments {
			steps[i] = m.Step
		}
		for i, m := range moments {
			switch {
			case m.failure != "":
				err = done.judgeStored(w, moments, steps, i)
			case m.fresh != nil && m.Kind == step.Turn:
				addContext(w, m.fresh.entry, steps[:i])
			case m.fresh != nil && m.fresh.entry != nil && m.fresh.entry.Fix == "":
				done.judgeFresh(m.fresh, steps, i)
			}
			if err != nil {
				return done, err
			}
		}
	}
	return done, nil
}

func withStored(w *workspace.Workspace, stream string, fresh []moment) (all []moment, err error) {
	byTime := func(a, b moment) int { return a.At.Compare(b.At) }
	stored, err := w.Index.Steps(stream, slices.MinFunc(fresh, byTime).At.Add(-recovery.Reach), slices.MaxFunc(fresh, byTime).At.Add(recovery.Reach))
	for _, e := range stored {
		s, failure := storedStep(e)
		all = append(all, moment{Step: s, failure: failure})
	}
	all = append(all, fresh...)
	slices.SortStableFunc(all, byTime)
	return all, err
}

func (done *settlement) judgeFresh(r *reading, steps []step.Step, at int) {
	switch sequel := recovery.Judge(steps, at); sequel.Outcome {
	case recovery.Open:
	default:
		record := entry.Record{Entry: *r.entry}
		markSequel(&record, sequel, steps[sequel.By].At)
		*r.entry = record.Entry
		if sequel.Outcome == recovery.Recovered {
			done.recoveries = append(done.recoveries, recovered{r.entry, steps[sequel.By].At})
		}
	}
}

func (done *settlement) judgeStored(w *workspace.Workspace, moments []moment, steps []step.Step, at int) error {
	near := moments[at:min(at+recovery.ReachSteps+1, len(moments))]
	if !slices.ContainsFunc(near, func(m moment) bool { return m.fresh != nil && m.Exit == 0 }) {
		return nil
	}
	record, err := w.Index.EntryAddedBy(moments[at].failure)
	if record == nil || record.Forgotten {
		return err
	}
	if isSettled := record.Fix != "" || record.Incidental() || record.Status != entry.Pending; isSettled {
		return nil
	}
	steps[at].Output = record.Output
	// A verdict from older steps was given when they came, and someone may have undone it since.
	if sequel := recovery.Judge(steps, at); sequel.Outcome != recovery.Open && moments[sequel.By].fresh != nil {
		done.amendments = append(done.amendments, event.New(event.EntryAmended, record.Event, entry.FromTool, markSequel(record, sequel, steps[sequel.By].At)))
		if sequel.Outcome == recovery.Recovered {
			done.recoveries = append(done.recoveries, recovered{&record.Entry, steps[sequel.By].At})
		}
	}
	return nil
}

// markSequel marks an error with what became of it, and returns the amendment that does so.
func markSequel(record *entry.Record, sequel recovery.Sequel, at time.Time) entry.Amendment {
	amendment := entry.Amendment{Fix: &sequel.Fix, Tags: []string{entry.TagRecovered}}
	if sequel.Outcome != recovery.Recovered {
		tag := entry.TagTransient
		notes := "A plain retry worked."
		if sequel.Outcome == recovery.Work {
			tag = entry.TagWork
			notes = "The agent went on to change the code."
		}
		amendment = entry.Amendment{Tags: []string{tag}, Status: new(entry.Resolved), Resolution: &entry.Resolution{At: at, Notes: notes}}
	}
	record.Apply(amendment, at)
	return amendment
}

// addContext gives a correction the call that it corrected, if the host did not say.
func addContext(w *workspace.Workspace, correction *entry.Entry, before []step.Step) {
	if correction == nil || correction.Context != "" || len(before) == 0 {
		return
	}
	if last := before[len(before)-1]; last.Kind == step.Call {
		correction.Context = firstBytes(w, last.String(), keptContext)
	}
}
