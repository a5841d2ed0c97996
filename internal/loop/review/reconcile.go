package review

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/text/similarity"
)

// ApplyResolutions commits resolutions. With proposeOnly, on a branch that is not hone's to move, it opens a revert for each instead.
// It returns those that there was something to do or say about.
func (tx *Tx) ApplyResolutions(resolutions []Resolution, proposeOnly bool) (done []Resolution, err error) {
	for _, resolution := range resolutions {
		s, known := tx.ChangeState(resolution.Change)
		answered := func(r *change.Record) bool { return r.Trigger == Merged && r.Withdrawn == nil }
		if !known || (s.Status == history.Active) == (resolution.Remedy == Restore) || slices.ContainsFunc(tx.Records.RevertsOf(s.ID), answered) {
			continue
		}
		undo := Undo{Trigger: Merged, Reason: "When clones were merged: " + resolution.Reason + ".", Force: true}
		_, _, isRule := s.Rule()
		switch {
		case resolution.Remedy == Supersede && !isRule:
			err = tx.Record("Supersede "+s.ID, displacement(resolution))
		case proposeOnly && resolution.Remedy == Restore:
			resolution.Waiting = "to bring it back: git revert " + resolution.undoes[0].Short()
		case proposeOnly:
			var record *change.Record
			if record, err = tx.proposeRemoval(s, resolution, undo); err == nil {
				resolution.Waiting = "proposal " + tx.Name(record) + " takes it out"
			}
		case resolution.Remedy == TakeOut:
			var p *change.Proposal
			if p, err = tx.draftRevert(s, undo); err == nil {
				err = tx.enactRevert(p)
			}
		case resolution.Remedy == Restore:
			err = tx.restore(s, resolution)
		default:
			err = tx.commitRuling(emptying(s), "hone: keep "+resolution.Winner+" in place of "+s.ID, resolution, displacement(resolution))
		}
		if err != nil && problem.ClassOf(err) != problem.Refusal {
			return done, err
		} else if err != nil {
			resolution.Waiting = problem.Explain(err)
			err = nil
		}
		done = append(done, resolution)
	}
	return done, nil
}

func displacement(resolution Resolution) event.Event {
	return Observation(event.ChangeSuperseded, resolution.Change, change.Displacement{By: resolution.Winner})
}

// emptying takes a rule out without bringing back what it replaced.
func emptying(s history.ChangeState) []change.Edit {
	path, _, _ := s.Rule()
	return []change.Edit{{Path: path, Slots: []slot.Edit{{ID: s.ID, From: s.Body}}}}
}

func (tx *Tx) proposeRemoval(s history.ChangeState, resolution Resolution, undo Undo) (*change.Record, error) {
	if resolution.Remedy == TakeOut {
		return tx.ProposeRevert(s, undo)
	}
	p := tx.revertOf(s, undo)
	p.Edits = emptying(s)
	return tx.Submit(p)
}

func (tx *Tx) enactRevert(p *change.Proposal) error {
	marked, err := tx.markEvidence(p, false)
	if err == nil {
		_, err = tx.CommitOrder(p, change.ByPolicy, marked...)
	}
	return err
}

func (tx *Tx) restore(s history.ChangeState, resolution Resolution) error {
	marked, err := tx.markEvidence(&s.Proposal, true)
	if err != nil {
		return err
	}
	var message strings.Builder
	fmt.Fprintf(&message, "Reapply \"%s\"\n", change.Summary(s.Text))
	for _, commit := range resolution.undoes {
		fmt.Fprintf(&message, "\nThis reverts commit %s.", commit)
	}
	return tx.commitRuling(s.Edits, message.String(), resolution, marked...)
}

func (tx *Tx) commitRuling(edits []change.Edit, opening string, resolution Resolution, events ...event.Event) error {
	message := opening + "\n\nWhy: " + change.Defuse(resolution.Reason) + ".\n"
	_, _, err := tx.W.Editor.Apply(guidance.Commitment{
		Request:    guidance.Request{Edits: edits},
		Authorship: guidance.Authorship{Author: gitrepo.Hone, When: tx.W.Now, Message: message},
		Record: func(gitrepo.Hash) (guidance.LedgerBatch, error) {
			return tx.W.NewBatch("Settle "+resolution.Change, events...)
		},
	})
	if err != nil {
		return err
	}
	return tx.load()
}

// WithdrawOvertaken closes the open promotions that another clone's work has overtaken,
// and returns the reason for each by id.
func (tx *Tx) WithdrawOvertaken() (reasons map[string]string, err error) {
	var kept []comparedRule
	for _, s := range tx.Rules() {
		if s.IsRule() {
			kept = append(kept, profile(tx.W, tx.Records, s.Record, s.Body))
		}
	}
	var events []event.Event
	reasons = map[string]string{}
	// As on one clone, the newest proposal for a lesson takes the place of the others.
	for _, record := range slices.Backward(tx.Records.Where(func(r *change.Record) bool { return r.Open() && r.IsRule() })) {
		open := profile(tx.W, tx.Records, record, "")
		twin := slices.IndexFunc(kept, func(other comparedRule) bool {
			return open.Replaces == "" && open.Trigger != change.Import && open.sameLesson(other) && !open.warnedOf(other) && !other.warnedOf(open)
		})
		switch {
		case tx.restsOnForgotten(record):
			reasons[open.ID] = "the entry behind it was forgotten"
		case twin < 0:
			kept = append(kept, open)
			continue
		case kept[twin].Open():
			reasons[open.ID] = "proposal " + kept[twin].ID + " takes its place"
		default:
			reasons[open.ID] = "rule " + kept[twin].ID + " covers its lesson"
		}
		events = append(events, Withdrawal(open.ID, reasons[open.ID]))
	}
	return reasons, tx.Record("Withdraw what other clones overtook", events...)
}

func (v *View) restsOnForgotten(proposal *change.Record) bool {
	source := proposal.WordedBy
	if source == "" && len(proposal.Evidence) == 1 {
		source = proposal.Evidence[0]
	}
	record, _ := v.W.Entry(source) // With no such entry, none was forgotten.
	return record != nil && record.Forgotten
}

// CommitIn returns the commit that brought a proposal into the history of tip, with its message or squashed without; or none.
func (v *View) CommitIn(tip gitrepo.Hash, record *change.Record) (gitrepo.Hash, error) {
	commits, err := v.W.Repo.Log(tip, "", gitrepo.Query{Message: change.Making(record.ID), Limit: 1})
	if path, rule, isRule := record.Rule(); isRule && len(commits) == 0 && err == nil {
		path = v.W.Editor.RepoPath(path)
		_, content, _ := v.W.Repo.ReadFile(tip, path)
		if file, damaged := slot.Parse(content); damaged == nil {
			if found, _ := file.Find(rule.ID); found.Body != "" {
				commits, err = v.W.Repo.Log(tip, "", gitrepo.Query{Text: found.Body, Path: path, Limit: 1})
			}
		}
	}
	if len(commits) == 0 {
		return "", err
	}
	return commits[0].Hash, err
}

// NoticeMergedInto counts as approved each open proposal that was merged into a
// branch which this clone has fetched and may not have pulled.
func (tx *Tx) NoticeMergedInto(tip gitrepo.Hash) (ids []string, err error) {
	var events []event.Event
	for _, open := range tx.Records.Where((*change.Record).Open) {
		commit, err := tx.CommitIn(tip, open)
		if err != nil {
			return nil, err
		} else if commit == "" {
			continue
		}
		merged, err := tx.approvedByMerge(open, commit)
		if err != nil {
			return nil, err
		}
		ids = append(ids, open.ID)
		events = append(events, merged...)
	}
	return ids, tx.Record("Note what was merged on the remote", events...)
}

func (v *View) approvedByMerge(record *change.Record, commit gitrepo.Hash) ([]event.Event, error) {
	// The commit is dated from when the proposal opened; the agent could read the rule only from about now.
	applied := Observation(event.ProposalApplied, record.ID, change.Approval{Commit: string(commit), Via: change.ByMerge, Committed: v.W.Now})
	applied.By = "a merge of its branch"
	marked, err := v.markEvidence(&record.Proposal, record.Kind != change.Revert)
	return slices.Concat([]event.Event{applied}, marked, v.onGuardApproved(record)), err
}

// BranchBase returns the commit that a proposal's branch sits on, and false if someone has added to the branch.
// Tracks says that the branch also commits a file which is untracked.
func (v *View) BranchBase(record *change.Record, tip gitrepo.Hash) (base gitrepo.Hash, tracks, ours bool) {
	if ours, _ = v.inspectBranch(record, tip, ""); !ours || tip == "" {
		return "", false, false
	}
	commit, err := v.W.Repo.ReadCommit(tip)
	for err == nil && commit.Parent() != "" {
		base = commit.Parent()
		if commit, err = v.W.Repo.ReadCommit(base); commit.Author != gitrepo.Hone || !guidance.IsHousekeeping(commit) {
			return base, tracks, err == nil
		}
		tracks = tracks || guidance.TracksAFile(commit)
	}
	return "", tracks, err == nil
}

// Contradictions returns the pairs of promoted rules in force that seem to contradict each other.
func (v *View) Contradictions() (pairs [][2]history.ChangeState) {
	rules := slices.DeleteFunc(v.Rules(), func(s history.ChangeState) bool { return !s.IsRule() })
	words := make([]similarity.Profile, len(rules))
	for i, rule := range rules {
		words[i] = similarity.Of(rule.Lesson())
		for j, earlier := range rules[:i] {
			if earlier.Scope() == rule.Scope() && similarity.Contradicts(words[j], words[i]) {
				pairs = append(pairs, [2]history.ChangeState{earlier, rule})
			}
		}
	}
	return pairs
}
