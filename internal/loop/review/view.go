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

// View holds a workspace's proposals and changes, as the ledger and the checked-out branch have them.
type View struct {
	W       *workspace.Workspace
	Records change.Records
	// Changes holds every change that was ever committed, oldest first.
	Changes []history.ChangeState
	// Items holds the items of those that are dreams.
	Items []history.ChangeState

	history         *history.Reader
	sharedHistories map[string]*history.Reader // by project
	states          map[string]*history.ChangeState
	numbers         map[string]int
	citations       map[string]change.Records     // by the id of an entry given as evidence
	holders         map[string][]string           // the patterns behind each proposal
	profiles        map[string]similarity.Profile // by text
	prose           map[string]prose              // by folder
}

// Open reads the proposals and changes. It first records what people did with plain git, if it can.
func Open(w *workspace.Workspace) (*View, error) {
	v := &View{W: w}
	if err := w.Read(); err != nil {
		return nil, err
	}
	if err := v.load(); err != nil {
		return nil, err
	}
	if settled := w.Editor.Settled() == nil; !settled || guidance.Unfinished(w.Repo) {
		return v, nil
	}
	noticed, err := v.notice()
	if err == nil && (len(noticed) > 0 || v.branchesBehind() || v.mirrorBehind()) {
		if err := Update(w, func(tx *Tx) error {
			v = tx.View
			return nil
		}); err != nil {
			w.Warn("could not bring the proposals up to date: " + problem.Explain(err))
		}
	}
	return v, err
}

func (v *View) load() error {
	if err := v.W.Index.Refresh(); err != nil {
		return err
	}
	records, err := v.W.Index.Records()
	if err != nil {
		return err
	}
	v.Records = records
	v.Changes = nil
	v.Items = nil
	v.prose = map[string]prose{}
	v.sharedHistories = map[string]*history.Reader{}
	if v.history, err = history.Read(v.W, v.Records); err != nil {
		return err
	}
	v.citations = nil
	v.holders = nil
	v.states = nil
	var ids []string
	for _, record := range v.Records {
		ids = append(ids, record.ID)
		if record.IsChange() {
			state, err := v.readState(record)
			if err != nil {
				return err
			}
			v.Changes = append(v.Changes, state)
			v.Items = append(v.Items, state.Items...)
		}
	}
	v.numbers, err = v.W.Numbers(ids)
	return err
}

// citing returns the proposals that give an entry as evidence.
func (v *View) citing(entryID string) change.Records {
	if v.citations == nil {
		v.citations = map[string]change.Records{}
		// A dream decides nothing about a pattern: dropping or keeping a note is no verdict on a rule.
		for _, record := range v.Records.Where(func(r *change.Record) bool { return r.Kind.Traits().DecidesPattern }) {
			for _, id := range record.Evidence {
				v.citations[id] = append(v.citations[id], record)
			}
		}
	}
	return v.citations[entryID]
}

// Decision is an event about a proposal or change that the person running hone makes.
func (v *View) Decision(kind event.Type, id string, payload any) event.Event {
	e := event.New(kind, id, entry.FromUser, payload)
	e.By = v.W.Person()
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
func (v *View) ChangeState(id string) (history.ChangeState, bool) {
	if v.states == nil {
		v.states = make(map[string]*history.ChangeState, len(v.Changes)+len(v.Items))
		for _, among := range [][]history.ChangeState{v.Items, v.Changes} {
			for i := len(among) - 1; i >= 0; i-- {
				v.states[among[i].ID] = &among[i]
			}
		}
	}
	if s := v.states[id]; s != nil {
		return *s, true
	}
	return history.ChangeState{}, false
}

// Active returns the changes that are in force.
func (v *View) Active() []history.ChangeState {
	return slices.DeleteFunc(slices.Clone(v.Changes), func(s history.ChangeState) bool { return s.Status != history.Active })
}

// ErrUnknown marks an id that fits no proposal or change.
var ErrUnknown = errors.New("there is no proposal or change")

// Find returns the record that a number, an id, a commit hash or a prefix of either names.
func (v *View) Find(given string) (*change.Record, error) {
	const shortestHash = 4
	want := strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(given), "#"), guidance.ProposalBranches))
	number, _ := strconv.Atoi(want)
	matches := v.Records.Where(func(r *change.Record) bool { return number > 0 && v.numbers[r.ID] == number })
	if len(matches) == 0 && want != "" {
		matches = v.Records.Where(func(r *change.Record) bool {
			s, isChange := v.ChangeState(r.ID)
			return strings.HasPrefix(r.ID, want) || (isChange && len(want) >= shortestHash &&
				(strings.HasPrefix(string(s.Commit), want) || strings.HasPrefix(r.Applied.Commit, want)))
		})
	}
	for _, s := range v.Items {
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
func (v *View) FindChange(given string) (history.ChangeState, error) {
	record, err := v.Find(given)
	if err != nil {
		return history.ChangeState{}, err
	}
	state, isChange := v.ChangeState(record.ID)
	if !isChange {
		return state, problem.Refused("%s is a proposal, not a committed change", v.Name(record)).Next("see `hone changes`")
	}
	return state, nil
}

// Number is what a proposal is called in this clone.
func (v *View) Number(record *change.Record) int { return v.numbers[record.ID] }

// Name is how messages refer to a proposal.
func (v *View) Name(record *change.Record) string {
	if number := v.numbers[record.ID]; number > 0 {
		return "#" + strconv.Itoa(number) + " (" + record.ID + ")"
	}
	return record.ID
}
