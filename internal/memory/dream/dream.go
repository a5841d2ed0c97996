// Package dream distils recent daily logs and the ledger into one proposal of lines to remember.
package dream

import (
	"errors"
	"maps"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// Request says what to dream.
type Request struct {
	// Days is how far back to read; 0 for the setting.
	Days int
	// Everything reads all the logs, and has a model read again what it has read before.
	Everything bool
	// Asking, if set, is told the size of a brief just before it is sent to the user's command.
	Asking func(bytes int)
	// Answer, if set, is a model's choice and wording. It takes the place of hone's own.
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
	// Unread counts the sections of recent logs that no model has been shown.
	Unread int `json:"unread"`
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
	win, err := windowOf(tx.W, request)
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
	if request.Answer != nil {
		if candidates, err = in.applyAnswer(request.Answer); err != nil {
			result.Skipped = append(result.Skipped, in.skipped...)
			return result, err
		}
		noteNoAnswer(tx.W, "")
	}
	err = in.propose(tx, candidates, request, &result)
	result.Skipped = append(result.Skipped, in.skipped...)
	result.Unread = noteOutcome(tx.W, in.whyBlocked(err)).Unread
	if err == nil && request.Days == 0 && !request.Everything && !in.unasked {
		index.Store(tx.W.Index, lastDreamKey(tx.W, files), true)
	}
	return result, err
}

func (in *inputs) propose(tx *review.Tx, candidates []candidate, request Request, result *Result) error {
	items, err := in.fit(in.distinct(candidates), in.allowance(request.Routine))
	if err != nil {
		return err
	}
	events, err := in.readingEvents()
	if err != nil {
		return err
	}
	return in.submit(tx, items, request, events, result)
}

// whyBlocked says what kept a dream from proposing all that it chose, or "".
func (in *inputs) whyBlocked(failure error) string {
	switch {
	case failure != nil:
		return in.view.W.Secrets.Redact(problem.Explain(failure))
	case in.full != "":
		return "hone's block in " + in.full + " has no room for more items; shorten the file, or raise budget.block " +
			"(budget.over_cap, if the file is over the host's cap)"
	}
	return ""
}

// inputs is all that one dream starts from.
type inputs struct {
	selector
	open change.Records
	// waiting are the items of the open dream, and the others are new.
	waiting, selected, doubtful []candidate
	// shown holds the keys of what a model was shown, and answered the passages among them. Both are nil with no answer.
	shown    []string
	answered *payload.Passed
	// unasked means that something was logged after the brief was made, and is left for the next dream.
	unasked bool
}

func readInputs(view *review.View, win window, routine bool) (*inputs, error) {
	known, err := readMemoryState(view)
	if err != nil {
		return nil, err
	}
	found := gathered{view: view, known: known.progress, withdrawn: map[string]bool{}}
	found.readLogs(win.logs)
	if err := found.readLedger(win.since, found.written || !routine); err != nil {
		return nil, err
	}
	in := &inputs{selector: selector{memoryState: known, skipped: found.skipped, blocks: map[string]*block{}}}
	// After a sync, each machine's dream may be open.
	in.open = view.Records.Where(func(r *change.Record) bool { return r.Kind == change.Dream && r.Open() })
	isWithdrawn := func(c candidate) bool { return !c.Worded && len(c.Marks) > 0 && found.withdrawn[c.Marks[0]] }
	for _, record := range in.open {
		for _, item := range record.Items {
			c := candidateOf(item)
			c.isWaiting = true
			c.onlyRewords = item.Worded && item.Action == change.Merge
			switch reason := in.whyInvalid(item); {
			case reason != "":
				in.skipped = append(in.skipped, Skip{Source: item.Sources[0], Reason: reason})
			case isWithdrawn(c):
				in.skip(c, "the log has since taken it back")
			default:
				in.waiting = append(in.waiting, c)
			}
		}
	}
	in.selected = in.withoutHandled(slices.DeleteFunc(found.selected, isWithdrawn), in.waiting)
	in.doubtful = slices.DeleteFunc(found.doubtful, func(c candidate) bool { return in.whyHandled(c) != "" })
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
		in.full = items[last].File()
		in.skip(candidate{Item: items[last]}, noRoomIn(in.full))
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
// reason to replace it, unless that lets the dream apply by itself.
func (in *inputs) isCurrent(open *change.Record, p *change.Proposal) bool {
	was := slotEdits(&open.Proposal)
	now := slotEdits(p)
	isUnconfirmed := func(items []change.Item) bool { return slices.ContainsFunc(items, change.Item.IsUnconfirmed) }
	gotConfirmed := in.view.W.Config.Apply == config.Auto && isUnconfirmed(open.Items) && !isUnconfirmed(p.Items)
	return maps.Equal(was, now) && !gotConfirmed && in.view.ViewProposal(open).Stale == ""
}

// slotEdits returns the path of each of a proposal's edits.
func slotEdits(p *change.Proposal) map[slot.Edit]string {
	paths := map[slot.Edit]string{}
	for _, edit := range p.Edits {
		for _, rule := range edit.Slots {
			paths[rule] = edit.Path
		}
	}
	return paths
}
