package cycle

import (
	"time"

	"hone/internal/claim"
	"hone/internal/entry"
	"hone/internal/history"
	"hone/internal/review"
	"hone/internal/verdict"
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
	// Next is the most useful command to run now.
	Next string `json:"next"`
}

// StatusOf counts what a workspace holds.
func StatusOf(d *review.Desk) (*Status, error) {
	w := d.W
	head, err := w.Repo.Head()
	if err != nil {
		return nil, err
	}
	s := &Status{
		Workspace: w.Dir, Branch: head.Branch(), Ledger: w.Config.Ledger, Apply: w.Config.Apply, Proposals: len(d.Open()),
		Kinds: map[entry.Kind]int{}, Changes: map[history.Status]int{}, Verdicts: map[verdict.Verdict]int{},
	}
	for _, standing := range d.Changes {
		if s.Changes[standing.Status]++; standing.Status == history.Active && standing.Measured() {
			s.Verdicts[standing.Finding().Verdict]++
		}
	}
	if err := s.countEntries(d); err != nil {
		return nil, err
	}
	local, err := w.Local()
	if last, ran := local.LastCycle[w.Config.Ledger]; ran {
		s.LastCycle = &last
	}
	s.Next = s.next()
	return s, err
}

func (s *Status) countEntries(d *review.Desk) error {
	tallies, err := d.W.Index.Tallies()
	if err != nil {
		return err
	}
	for _, t := range tallies {
		s.Entries += t.Count
		s.Kinds[t.Kind] += t.Count
		if t.Status.Open() {
			if s.Pending += t.Count; t.Priority == entry.Critical {
				s.Urgent += t.Count
			}
		}
	}
	patterns, err := outlooks().Take(d)
	if err != nil {
		return err
	}
	if s.Recurring, err = patterns.Count(recurring); err != nil {
		return err
	}
	if s.Ready, err = patterns.Count(ready); err != nil {
		return err
	}
	due, err := claim.ListDue(d.W)
	s.ClaimsDue = len(due)
	return err
}

func (s *Status) next() string {
	switch {
	case s.Proposals > 0:
		return "hone review"
	case s.Ready > 0:
		return "hone cycle"
	case s.ClaimsDue > 0:
		return "hone claim due"
	case s.Entries == 0:
		return `hone log error "what went wrong" --fix "what works"`
	case s.Changes[history.Active] > 0:
		return "hone verify"
	}
	return "hone patterns --all"
}
