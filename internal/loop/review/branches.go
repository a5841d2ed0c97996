package review

import (
	"errors"
	"fmt"
	"slices"

	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/store/index"
)

// Branch is the name of the branch that shows a proposal.
func Branch(id string) string { return guidance.ProposalBranches + id }

// branchWork is a branch that is missing, behind HEAD, or left over from a closed proposal.
type branchWork struct {
	record *change.Record
	ref    string
	tip    gitrepo.Hash
	plan   *guidance.Plan // nil to delete the branch
}

func (v *View) branchesBehind() bool {
	work, err := v.branchWork()
	return err == nil && len(work) > 0
}

func (v *View) branchWork() (work []branchWork, err error) {
	repo := v.W.Repo
	tips, err := repo.Refs(gitrepo.Heads + guidance.ProposalBranches)
	head, headErr := repo.Head()
	if err := errors.Join(err, headErr); err != nil {
		return nil, err
	}
	// Each step of a cycle comes here, and the commits that it would read cannot have changed.
	key := index.NewKey("branches on head", head.Commit, tips)
	wereOnHead, _ := index.Load[map[string]bool](v.W.Index, key)
	areOnHead := map[string]bool{}
	for _, record := range v.Records.Where(func(r *change.Record) bool { return !r.Shared }) {
		item := branchWork{record: record, ref: gitrepo.Heads + Branch(record.ID)}
		if item.tip = tips[item.ref]; !record.Open() && (item.tip == "" || v.awaitsPullRequest(record)) {
			continue
		}
		ours, onHead := true, true
		if !wereOnHead[record.ID] {
			ours, onHead = v.inspectBranch(record, item.tip, head.Commit)
		}
		if ours && onHead && record.Open() {
			areOnHead[record.ID] = true
			continue
		}
		if !ours || repo.CheckedOut(item.ref) {
			continue
		}
		if record.Open() {
			// A proposal that no longer applies keeps the branch it has, and says why when it is shown.
			if item.plan, err = v.plan(record); err != nil && problem.ClassOf(err) == problem.Refusal {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		work = append(work, item)
	}
	if len(areOnHead) > len(wereOnHead) {
		index.Store(v.W.Index, key, areOnHead)
	}
	return work, nil
}

// awaitsPullRequest reports whether a proposal was approved on a branch that is not merged yet.
func (v *View) awaitsPullRequest(record *change.Record) bool {
	usual := v.W.Repo.DefaultBranch()
	if record.Applied == nil || usual == "" {
		return false
	}
	if head, err := v.W.Repo.Head(); err != nil || head.Branch() != usual {
		return true
	}
	if record.Kind == change.Revert {
		s, _ := v.ChangeState(record.Reverts)
		return s.Status == history.Active
	}
	s, _ := v.ChangeState(record.ID)
	return s.Status == history.Absent
}

// inspectBranch reports whether a branch holds only hone's commits, and whether they sit on head.
func (v *View) inspectBranch(record *change.Record, tip, head gitrepo.Hash) (ours, onHead bool) {
	if tip == "" {
		return true, false
	}
	commit, err := v.W.Repo.ReadCommit(tip)
	if ids, _ := change.Mentions(commit.Message); err != nil || commit.Author != gitrepo.Hone || !slices.Contains(ids, record.ID) {
		return false, false // Someone has added to it.
	}
	for err == nil && commit.Parent() != head {
		if commit.Parent() == "" {
			return true, false
		}
		if commit, err = v.W.Repo.ReadCommit(commit.Parent()); !guidance.IsHousekeeping(commit) {
			return true, false
		}
	}
	return true, err == nil
}

func (tx *Tx) syncBranches() error {
	work, err := tx.branchWork()
	if err != nil {
		return err
	}
	batch := tx.W.Repo.NewBatch()
	moves := make([]gitrepo.Move, len(work))
	for i, item := range work {
		moves[i] = gitrepo.Move{Ref: item.ref, From: item.tip}
		if item.plan == nil {
			continue
		}
		by := guidance.Authorship{Author: gitrepo.Hone, When: item.record.Opened.At, Message: tx.message(item.record, "")}
		if moves[i].To, err = item.plan.Commits(batch, by); err != nil {
			return err
		}
	}
	if err := batch.Flush(); err != nil {
		return err
	}
	return tx.W.Repo.UpdateRefs(moves)
}

// keepForPullRequest makes sure of a proposal's branch when it is approved on a branch
// other than the one that work is merged into, and returns the warning for that.
func (tx *Tx) keepForPullRequest(id string) (warning string, err error) {
	if tx.Records.Find(id).Shared {
		return "", nil
	}
	head, err := tx.W.Repo.Head()
	usual := tx.W.Repo.DefaultBranch()
	if err != nil || usual == "" || head.Branch() == usual {
		return "", err
	}
	tip, err := tx.W.Repo.Ref(gitrepo.Heads + Branch(id))
	if err == nil && tip == "" && !tx.W.IsDryRun() {
		err = tx.syncBranches()
	}
	return fmt.Sprintf("this commits to %s, not %s, so the change holds only there until it is merged; the branch %s is kept for a pull request",
		head.Branch(), usual, Branch(id)), err
}
