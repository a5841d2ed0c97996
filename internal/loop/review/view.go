// Package review takes a lesson from proposal to commit, and a commit to its revert.
package review

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
	"hone/internal/text/similarity"
)

// Desk holds a workspace's proposals and changes, as the ledger and the checked-out branch have them.
type Desk struct {
	W       *workspace.Workspace
	Records change.Records
	// Changes holds every change that was ever committed, oldest first.
	Changes []history.ChangeState
	// Items holds the items of those that are dreams.
	Items []history.ChangeState

	history   *history.Reader
	states    map[string]*history.ChangeState
	numbers   map[string]int
	citations map[string]change.Records     // by the id of an entry given as evidence
	holders   map[string][]string           // the patterns behind each proposal
	profiles  map[string]similarity.Profile // by text
	prose     map[string]prose              // by folder
}

// Open opens the desk to answer questions. It first records what people did with plain git, if it can.
func Open(w *workspace.Workspace) (*Desk, error) {
	d := &Desk{W: w}
	if err := w.Read(); err != nil {
		return nil, err
	}
	if err := d.load(); err != nil {
		return nil, err
	}
	if settled := w.Editor.Settled() == nil; !settled || guidance.Unfinished(w.Repo) {
		return d, nil
	}
	noticed, err := d.notice()
	if err == nil && (len(noticed) > 0 || d.branchesBehind() || d.mirrorBehind()) {
		if err := Update(w, func(current *Desk) error { d = current; return nil }); err != nil {
			w.Warn("could not bring the proposals up to date: " + problem.Explain(err))
		}
	}
	return d, err
}

// Update runs a decision as the only writer, and leaves each open proposal's branch on top of HEAD.
func Update(w *workspace.Workspace, work func(*Desk) error) error {
	return w.Write(func() error {
		if guidance.Unfinished(w.Repo) {
			return problem.Failed("an interrupted change could not be finished").Next("mend what the warning above names, and try again")
		}
		d := &Desk{W: w}
		if err := d.load(); err != nil {
			return err
		}
		// Halfway through a rebase, or on an old commit, every rule would seem to have gone.
		if w.Editor.Settled() != nil {
			return work(d)
		}
		defer d.announce(d.Records)
		noticed, err := d.notice()
		if err == nil {
			err = d.Record("Note what was done with git", noticed...)
		}
		if err != nil {
			return err
		}
		err = work(d)
		if !w.IsDryRun() {
			if failed := d.syncBranches(); failed != nil {
				w.Warn("a proposal's branch is not up to date: " + problem.Explain(failed))
			}
			if failed := d.syncMirror(); failed != nil {
				w.Warn(problem.Explain(failed))
			}
		}
		return err
	})
}

func (d *Desk) load() error {
	if err := d.W.Index.Refresh(); err != nil {
		return err
	}
	book, err := d.W.Index.Records()
	if err != nil {
		return err
	}
	d.Records, d.Changes, d.Items, d.prose = book, nil, nil, map[string]prose{}
	if d.history, err = history.Read(d.W, d.Records); err != nil {
		return err
	}
	d.citations, d.holders, d.states = nil, nil, nil
	var ids []string
	for _, record := range d.Records {
		ids = append(ids, record.ID)
		if record.IsChange() {
			standing, err := d.history.ChangeState(record)
			if err != nil {
				return err
			}
			d.Changes, d.Items = append(d.Changes, standing), append(d.Items, standing.Items...)
		}
	}
	d.numbers, err = d.W.Numbers(ids)
	return err
}

// citing returns the proposals that give an entry as evidence.
func (d *Desk) citing(entryID string) change.Records {
	if d.citations == nil {
		d.citations = map[string]change.Records{}
		// A dream decides nothing about a pattern: dropping or keeping a note is no verdict on a rule.
		for _, record := range d.Records.Where(func(r *change.Record) bool { return r.Kind != change.Dream }) {
			for _, id := range record.Evidence {
				d.citations[id] = append(d.citations[id], record)
			}
		}
	}
	return d.citations[entryID]
}

// Record commits decisions to the ledger, and reads the desk afresh. Call it inside Work.
func (d *Desk) Record(subject string, events ...event.Event) error {
	if len(events) == 0 {
		return nil
	}
	if _, err := d.W.Append(subject, events...); err != nil {
		return err
	}
	return d.load()
}

// Decision is an event about a proposal or change that the person running hone makes.
func (d *Desk) Decision(kind event.Type, id string, payload any) event.Event {
	e := event.New(kind, id, entry.FromUser, payload)
	e.By = d.W.Person()
	return e
}

// Observation is an event about a proposal or change that hone makes by itself.
func Observation(kind event.Type, id string, payload any) event.Event {
	return event.New(kind, id, entry.FromAgent, payload)
}

// Withdrawal closes a proposal without holding it against the lesson.
func Withdrawal(id, reason string) event.Event {
	return Observation(event.ProposalWithdrawn, id, change.Closing{Reason: reason})
}

// ChangeState returns the change with an id, and false if it was never committed.
func (d *Desk) ChangeState(id string) (history.ChangeState, bool) {
	if d.states == nil {
		d.states = make(map[string]*history.ChangeState, len(d.Changes)+len(d.Items))
		for _, among := range [][]history.ChangeState{d.Items, d.Changes} {
			for i := len(among) - 1; i >= 0; i-- {
				d.states[among[i].ID] = &among[i]
			}
		}
	}
	if s := d.states[id]; s != nil {
		return *s, true
	}
	return history.ChangeState{}, false
}

// Active returns the changes that are in force.
func (d *Desk) Active() []history.ChangeState {
	return slices.DeleteFunc(slices.Clone(d.Changes), func(s history.ChangeState) bool { return s.Status != history.Active })
}

// Waiting returns the proposals that wait for a decision, most worthwhile first.
func (d *Desk) Waiting() change.Records {
	open := d.Records.Where((*change.Record).Open)
	slices.SortStableFunc(open, change.ByWorth)
	return open
}

// ErrUnknown marks an id that fits no proposal or change.
var ErrUnknown = errors.New("there is no proposal or change")

// Find returns the record that a number, an id, a commit hash or a prefix of either names.
func (d *Desk) Find(given string) (*change.Record, error) {
	const shortestHash = 4
	want := strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(given), "#"), guidance.ProposalBranches))
	number, _ := strconv.Atoi(want)
	matches := d.Records.Where(func(r *change.Record) bool { return number > 0 && d.numbers[r.ID] == number })
	if len(matches) == 0 && want != "" {
		matches = d.Records.Where(func(r *change.Record) bool {
			s, isChange := d.ChangeState(r.ID)
			return strings.HasPrefix(r.ID, want) || (isChange && len(want) >= shortestHash &&
				(strings.HasPrefix(string(s.Commit), want) || strings.HasPrefix(r.Applied.Commit, want)))
		})
	}
	for _, s := range d.Items {
		if want != "" && strings.HasPrefix(s.ID, want) && matches.Find(s.ID) == nil {
			matches = append(matches, s.Record)
		}
	}
	switch len(matches) {
	case 0:
		return nil, problem.Failed("%w %s", ErrUnknown, given).Next("see `hone proposals` and `hone changes`")
	case 1:
		return matches[0], nil
	}
	ids := make([]string, len(matches))
	for i, record := range matches {
		ids[i] = record.ID
	}
	return nil, workspace.Ambiguous(given, ids)
}

// FindChange is Find for something that was committed.
func (d *Desk) FindChange(given string) (history.ChangeState, error) {
	record, err := d.Find(given)
	if err != nil {
		return history.ChangeState{}, err
	}
	standing, isChange := d.ChangeState(record.ID)
	if !isChange {
		return standing, problem.Refused("%s is a proposal, not a committed change", d.Name(record)).Next("see `hone changes`")
	}
	return standing, nil
}

// Number is what a proposal is called in this clone.
func (d *Desk) Number(record *change.Record) int { return d.numbers[record.ID] }

// Name is how messages refer to a proposal.
func (d *Desk) Name(record *change.Record) string {
	if number := d.numbers[record.ID]; number > 0 {
		return "#" + strconv.Itoa(number) + " (" + record.ID + ")"
	}
	return record.ID
}
