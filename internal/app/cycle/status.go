package cycle

import (
	"time"

	"hone/internal/app/hook"
	"hone/internal/loop/claim"
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/loop/usercmd"
	"hone/internal/memory/dream"
	"hone/internal/memory/journal"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
)

// Status is where a workspace stands between cycles.
type Status struct {
	Workspace string                  `json:"workspace"`
	Branch    string                  `json:"branch"` // "" when HEAD is detached
	Ledger    string                  `json:"ledger"`
	Apply     string                  `json:"apply"`
	Entries   int                     `json:"entries"`
	Kinds     map[entry.Kind]int      `json:"kinds"`
	Pending   int                     `json:"pending"`
	Urgent    int                     `json:"urgent"` // open and critical
	Recurring int                     `json:"patterns"`
	Ready     int                     `json:"ready"` // patterns that the next cycle would propose
	Proposals int                     `json:"proposals"`
	Changes   map[history.Status]int  `json:"changes"`
	Verdicts  map[verdict.Verdict]int `json:"verdicts"` // of the active changes
	ClaimsDue int                     `json:"claims_due"`
	LastCycle *time.Time              `json:"last_cycle"`
	// Unread is what waits for a model to read it in a brief.
	Unread reflection.Unread `json:"unread"`
	Dream  dream.Outlook     `json:"dream"`
	// Spooled counts what hooks recorded and the ledger does not have yet.
	Spooled int `json:"spooled"`
	// UnsyncedSince is the date of the remote's ledger, if this one is days ahead of it.
	UnsyncedSince *time.Time `json:"unsynced_since"`
	// HeldBack names the untracked files that snapshots leave until the user agrees.
	HeldBack []string `json:"held_back"`
	// Next is the most useful command to run now.
	Next string `json:"next"`
}

// StatusOf counts what a workspace holds.
func StatusOf(view *review.View) (*Status, error) {
	w := view.W
	head, err := w.Repo.Head()
	if err != nil {
		return nil, err
	}
	s := &Status{
		Workspace: w.Dir, Branch: head.Branch(), Ledger: w.Config.Ledger, Apply: w.Config.Apply, Proposals: len(view.Waiting()),
		Kinds: map[entry.Kind]int{}, Changes: map[history.Status]int{}, Verdicts: map[verdict.Verdict]int{},
	}
	for _, state := range view.Changes {
		s.Changes[state.Status]++
		if state.Status == history.Active && state.Measured() {
			s.Verdicts[state.Finding().Verdict]++
		}
	}
	if err := s.countEntries(view); err != nil {
		return nil, err
	}
	if s.Unread, err = reflection.CountUnread(w); err != nil {
		return nil, err
	}
	if s.Dream, err = dream.OutlookOf(w); err != nil {
		return nil, err
	}
	spooled, _ := hook.Spool(w).Waiting() // doctor reports a spool that cannot be read.
	s.Spooled = len(spooled)
	s.HeldBack = journal.AwaitingConsent(w)
	s.UnsyncedSince = unsyncedSince(w)
	local, err := w.Local()
	if last, ran := local.LastCycle[w.Config.Ledger]; ran {
		s.LastCycle = &last
	}
	s.Next = s.next(w)
	return s, err
}

// unsyncedSince allows for a nightly cycle, before which being ahead is no news.
func unsyncedSince(w *workspace.Workspace) *time.Time {
	const usual = 48 * time.Hour
	tips, _ := w.Ledger.Tips() // The view has just read them.
	own := tips[w.Ledger.Ref()]
	delete(tips, w.Ledger.Ref())
	if own == "" || len(tips) == 0 {
		return nil
	}
	var latest time.Time
	for _, tip := range tips {
		if tip == own {
			return nil
		}
		if commit, err := w.Repo.ReadCommit(tip); err == nil && commit.When.After(latest) {
			latest = commit.When
		}
	}
	if commit, err := w.Repo.ReadCommit(own); err != nil || commit.When.Sub(latest) < usual {
		return nil
	}
	return &latest
}

func (s *Status) countEntries(view *review.View) error {
	tallies, err := view.W.Index.Tallies()
	if err != nil {
		return err
	}
	for _, t := range tallies {
		s.Entries += t.Count
		s.Kinds[t.Kind] += t.Count
		if t.Status.Open() {
			s.Pending += t.Count
			if t.Priority == entry.Critical {
				s.Urgent += t.Count
			}
		}
	}
	patterns, err := outlooks().Take(view)
	if err != nil {
		return err
	}
	if s.Recurring, err = patterns.Count(recurring); err != nil {
		return err
	}
	if s.Ready, err = patterns.Count(ready); err != nil {
		return err
	}
	due, err := claim.ListDue(view.W)
	s.ClaimsDue = len(due)
	return err
}

// next is a command that works as it stands.
func (s *Status) next(w *workspace.Workspace) string {
	reflect := "hone reflect"
	if !usercmd.IsSet(w, usercmd.Model) {
		reflect += " --prepare"
	}
	switch {
	case s.Proposals > 0:
		return "hone review"
	case s.Ready > 0, s.Spooled > 0:
		return "hone cycle"
	case s.Unread.Due:
		return reflect
	case s.UnsyncedSince != nil:
		return "hone sync"
	case s.ClaimsDue > 0:
		return "hone claim due"
	case s.Unread.Turns > 0:
		return reflect
	case s.Entries == 0 && w.Config.Host != config.Generic:
		return "hone audit"
	case s.Entries == 0:
		return `hone log error "what went wrong" --fix "what works"`
	case s.Changes[history.Active] > 0:
		return "hone verify"
	}
	return "hone patterns --all"
}
