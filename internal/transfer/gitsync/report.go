package gitsync

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/memory/journal"
	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/ledger"
	"hone/internal/text/strutil"
)

// Report is what one exchange with a remote did, or would do.
type Report struct {
	Remote string `json:"remote"`
	// Address is where the remote is, without any password.
	Address string `json:"address"`
	DryRun  bool   `json:"dry_run"`
	// Branch is the workspace's branch if hone merged and pushed it, and "" if that was left to the user.
	Branch   string              `json:"branch"`
	Snapshot journal.Snapshotted `json:"snapshot"`
	Received TransferCounts      `json:"received"`
	// Decisions lists what was proposed, approved and rejected elsewhere.
	Decisions []Decision `json:"decisions"`
	// Incoming lists the files that the merge changed here, and Commits the commits that came, newest first.
	Incoming []Incoming `json:"incoming"`
	Commits  []Commit   `json:"commits"`
	// Settled lists the decisions that clones made apart, and how each was resolved.
	Settled []review.Resolution `json:"settled"`
	// FirstPush says that the remote did not have this ledger before.
	FirstPush bool           `json:"first_push"`
	Sent      TransferCounts `json:"sent"`
	Notes     []string       `json:"notes"`
	Skipped   []problem.Skip `json:"skipped"`
}

// Decision is news of a proposal from another clone.
type Decision struct {
	ID     string      `json:"id"`
	Kind   change.Kind `json:"kind"`
	Action string      `json:"action"`
	By     string      `json:"by"`
	Target string      `json:"target"`
	Text   string      `json:"text"`
}

// Incoming is a file that a merge changed.
type Incoming struct {
	Path string `json:"path"`
	// Guidance tells a file that steers the agent, or hone, from a log or any other file.
	Guidance bool `json:"guidance"`
	// Diff is empty for a file that is not text.
	Diff string `json:"diff"`
}

// Commit is a commit of the workspace's branch.
type Commit struct {
	Hash    gitrepo.Hash `json:"commit"`
	Author  string       `json:"author"`
	Subject string       `json:"subject"`
}

// TransferCounts counts what was sent, or what was received.
type TransferCounts struct {
	// Events counts every line of the ledger, those in the next three counts too.
	Events    int `json:"events"`
	Entries   int `json:"entries"`
	Runs      int `json:"runs"`
	Decisions int `json:"decisions"`
	// Commits are those of the workspace's branch.
	Commits int `json:"commits"`
	// Proposals names the proposals whose branches were pushed.
	Proposals []string `json:"proposal_branches"`
}

func newReport(remote gitrepo.Remote, dryRun bool) *Report {
	return &Report{
		Remote:    remote.String(),
		Address:   gitrepo.WithoutCredentials(remote.URL),
		DryRun:    dryRun,
		Snapshot:  journal.Snapshotted{Files: []string{}, Held: []guidance.Held{}},
		Received:  TransferCounts{Proposals: []string{}},
		Sent:      TransferCounts{Proposals: []string{}},
		Decisions: []Decision{},
		Incoming:  []Incoming{},
		Commits:   []Commit{},
		Settled:   []review.Resolution{},
		Notes:     []string{},
		Skipped:   []problem.Skip{},
	}
}

// Eventful reports whether anything was transferred, committed, noted or skipped.
func (r *Report) Eventful() bool {
	return !r.Received.Empty() || !r.Sent.Empty() || len(r.Snapshot.Files)+len(r.Settled)+len(r.Notes)+len(r.Skipped) > 0
}

func (r *Report) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

func (r *Report) skip(source, reason string) {
	if skip := (problem.Skip{Source: source, Reason: reason}); !slices.Contains(r.Skipped, skip) {
		r.Skipped = append(r.Skipped, skip)
	}
}

func (c *TransferCounts) count(events []event.Event, _ []ledger.Damage) error {
	for _, e := range events {
		c.Events++
		switch {
		case e.Type == event.EntryAdded:
			c.Entries++
		case e.Type == event.Run:
			c.Runs++
		case e.IsDecision():
			c.Decisions++
		}
	}
	return nil
}

func (c *TransferCounts) add(more TransferCounts) {
	c.Events += more.Events
	c.Entries += more.Entries
	c.Runs += more.Runs
	c.Decisions += more.Decisions
	c.Commits += more.Commits
}

// Empty reports whether nothing was transferred.
func (c TransferCounts) Empty() bool { return c.Events+c.Commits+len(c.Proposals) == 0 }

func (c TransferCounts) String() string {
	var parts []string
	for _, part := range []struct {
		count int
		noun  string
	}{
		{c.Entries, "entry"}, {c.Runs, "tool run"}, {c.Decisions, "review event"},
		{c.Events - c.Entries - c.Runs - c.Decisions, "other event"}, {c.Commits, "commit"}, {len(c.Proposals), "proposal"},
	} {
		if part.count > 0 {
			parts = append(parts, strutil.Plural(part.count, part.noun))
		}
	}
	if len(parts) == 0 {
		return "an empty ledger"
	}
	return strings.Join(parts, ", ")
}

// Disclosure says what a first push makes known.
func (c TransferCounts) Disclosure() string {
	return c.String() + ". The ledger holds your words, your commands and their output, with known secrets redacted"
}
