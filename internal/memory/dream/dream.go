// Package dream distils recent daily logs and the ledger into one proposal for MEMORY.md.
package dream

import (
	"errors"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/store/guidance"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// Request says what to dream.
type Request struct {
	// Days is how far back to read; 0 for the setting.
	Days int
	// Answer, if set, is an agent's choice and wording. It takes the place of hone's own.
	Answer *Answer
	// Routine marks the cycle's dream. It does nothing when nothing has changed, and leaves
	// MEMORY.md alone in a workspace that keeps no daily logs.
	Routine bool
}

// Skip is something that was not proposed, and why.
type Skip struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
	Text   string `json:"text,omitempty"`
	// Noise marks what was never a candidate.
	Noise bool `json:"noise,omitempty"`
}

// State is what a dream did to the open proposal.
type State string

// The states.
const (
	None      State = "none"
	Opened    State = "opened"
	Updated   State = "updated"
	Unchanged State = "unchanged"
	Withdrawn State = "withdrawn"
)

// Result is what one dream did.
type Result struct {
	// Proposal is the dream that is now open, or nil.
	Proposal *review.ProposalView `json:"proposal"`
	State    State                `json:"state"`
	// Preferences are the proposals for USER.md that it opened.
	Preferences []review.ProposalView `json:"preferences"`
	// Logs counts the daily logs in the window.
	Logs    int    `json:"logs"`
	Skipped []Skip `json:"skipped"`
	// NewestLog is set when every log is older than the window.
	NewestLog string `json:"newest_log,omitempty"`
}

// noResult is the result of a dream that did not run.
func noResult() Result {
	return Result{State: None, Preferences: []review.ProposalView{}, Skipped: []Skip{}}
}

// Run dreams, with the user's own command if there is one. It takes the lock itself, and not while that command runs.
func Run(w *workspace.Workspace, request Request) (result Result, err error) {
	if request.Answer == nil {
		if request.Answer, err = Consult(w, request); err != nil {
			return noResult(), err
		}
	}
	err = review.Update(w, func(tx *review.Tx) error {
		result, err = Propose(tx, request)
		return err
	})
	return result, err
}

// lastDreamKey finds a value only if the ledger and the files are as they were after the last dream.
func lastDreamKey(w *workspace.Workspace, files string) index.Key {
	return index.NewKey("dream", w.Index.Counter(), files)
}

func unchanged(w *workspace.Workspace, win window) bool {
	_, found := index.Load[bool](w.Index, lastDreamKey(w, stamp(w, win)))
	return found
}

// Propose opens a dream, or updates the one that is open.
func Propose(tx *review.Tx, request Request) (Result, error) {
	result := noResult()
	win, err := windowOf(tx.W, request.Days)
	if err != nil {
		return result, err
	}
	result.Logs = len(win.logs)
	if result.Logs == 0 {
		result.NewestLog = win.newest
	}
	if request.Routine && request.Answer == nil && unchanged(tx.W, win) {
		return result, nil
	}
	if err := tx.W.Editor.Settled(); err != nil {
		return result, err
	}
	// The files are stamped before they are read, so that a line written meanwhile is not missed.
	files := stamp(tx.W, win)
	if err := inferPreferences(tx, win.since, &result); err != nil {
		return result, err
	}
	in, err := readInputs(tx.View, win, request.Routine)
	if err != nil {
		return result, err
	}
	candidates := slices.Concat(in.waiting, in.selected)
	var events []event.Event
	if request.Answer != nil {
		if candidates, events, err = in.applyAnswer(request.Answer); err != nil {
			result.Skipped = append(result.Skipped, in.skipped...)
			return result, err
		}
	}
	items, err := in.fit(in.distinct(candidates))
	if err == nil {
		err = in.submit(tx, items, request, events, &result)
	}
	result.Skipped = append(result.Skipped, in.skipped...)
	if err == nil && request.Days == 0 && !in.unasked {
		index.Store(tx.W.Index, lastDreamKey(tx.W, files), true)
	}
	return result, err
}

// inputs is all that one dream starts from.
type inputs struct {
	selector
	open change.Records
	// waiting are the items of the open dream, and the others are new.
	waiting, selected, doubtful []candidate
	// unasked means that something was logged while the user's command ran, and is left for the next dream.
	unasked bool
}

func readInputs(view *review.View, win window, routine bool) (*inputs, error) {
	var h gathered
	h.readLogs(view.W, win.logs)
	if h.written || !routine {
		if err := h.readLedger(view, win.since); err != nil {
			return nil, err
		}
	}
	known, err := readMemoryState(view)
	if err != nil {
		return nil, err
	}
	// After a sync, each machine's dream may be open.
	in := &inputs{selector: selector{known, h.skipped}, open: view.Records.Where(func(r *change.Record) bool {
		return r.Kind == change.Dream && r.Open()
	})}
	for _, record := range in.open {
		for _, item := range record.Items {
			if reason := in.whyInvalid(item); reason != "" {
				in.skipped = append(in.skipped, Skip{Source: item.Sources[0], Reason: reason})
			} else {
				in.waiting = append(in.waiting, candidateOf(item))
			}
		}
	}
	in.selected = in.withoutHandled(h.selected, in.waiting)
	in.doubtful = slices.DeleteFunc(h.doubtful, func(c candidate) bool { return in.whyHandled(c) != "" })
	return in, nil
}

// whyInvalid says why the entry behind a waiting item no longer supports it, or "".
func (in *inputs) whyInvalid(item change.Item) string {
	for _, source := range item.Sources {
		if _, _, _, isLog := parsePlace(source); isLog {
			continue
		}
		records, err := in.view.W.Index.EntriesCalled([]string{source})
		if err != nil {
			continue
		}
		if len(records) == 0 || records[0].Forgotten {
			return "the entry was forgotten"
		}
		if doubt := records[0].Doubt(); doubt != "" {
			return doubt
		}
		if note, revised := noteOf(records[0]); revised && !item.Worded && !slices.Contains(item.Marks, passageHash(note.Text)) {
			return "its claim was revised"
		}
	}
	return ""
}

// submit makes items the one open dream. Without items, none stays open.
func (in *inputs) submit(tx *review.Tx, items []change.Item, request Request, events []event.Event, result *Result) error {
	if len(items) == 0 {
		for _, old := range in.open {
			events = append(events, review.Withdrawal(old.ID, "none of its items is needed any more"))
			result.State = Withdrawn
		}
		return tx.Record("Dream of nothing", events...)
	}
	trigger := change.Requested
	if request.Routine {
		trigger = change.Inference
	}
	p, err := tx.DraftDream(items, trigger)
	if err != nil {
		return err
	}
	if len(in.open) == 1 && in.isCurrent(in.open[0], p) {
		result.State = Unchanged
		result.Proposal = new(tx.ViewProposal(in.open[0]))
		return tx.Record("Dream of nothing new", events...)
	}
	var withdrawals []event.Event
	state := Opened
	for _, old := range in.open {
		withdrawals = append(withdrawals, review.Withdrawal(old.ID, "the dream was updated, and proposal "+p.ID+" takes its place"))
		p.Revises = old.ID
		state = Updated
	}
	record, err := tx.Submit(p, slices.Concat(events, withdrawals)...)
	if errors.Is(err, guidance.ErrOverBudget) {
		// The lines to be replaced lie in a second block, so removing them frees no room. Try again with one item less.
		last := len(items) - 1
		in.skip(candidate{Item: items[last]}, noRoom)
		return in.submit(tx, items[:last], request, events, result)
	}
	if err != nil {
		return err
	}
	result.State = state
	result.Proposal = new(tx.ViewProposal(record))
	return nil
}

// isCurrent reports whether the open dream makes the same edits as a new draft. A further source for an item is no
// reason to replace it.
func (in *inputs) isCurrent(open *change.Record, p *change.Proposal) bool {
	same := len(open.Edits) == 1 && len(open.Edits[0].Slots) == len(p.Edits[0].Slots)
	for _, rule := range p.Edits[0].Slots {
		same = same && slices.Contains(open.Edits[0].Slots, rule)
	}
	return same && in.view.ViewProposal(open).Stale == ""
}
