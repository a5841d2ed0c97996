package review

import (
	"cmp"
	"errors"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/text/sanitize"
	"hone/internal/text/textdiff"
)

// revertCommit takes an ordinary commit into the ledger as a change, and proposes to revert it.
func (tx *Tx) revertCommit(hash gitrepo.Hash, undo Undo) (*change.Record, error) {
	if s, err := tx.FindChange(string(hash)); err == nil {
		return tx.ProposeRevert(s, undo)
	} else if !errors.Is(err, ErrUnknown) {
		return nil, err
	}
	original, commit, err := tx.changeFrom(hash)
	if err != nil {
		return nil, err
	}
	p := tx.revertOf(history.ChangeState{Record: &change.Record{Proposal: *original}, Commit: hash}, undo)
	plan, err := tx.W.Editor.Plan(guidance.Request{Edits: p.Edits})
	if err != nil {
		return nil, err
	}
	tx.describe(p, plan)
	applied := Observation(event.ProposalApplied, original.ID, change.Approval{Commit: string(hash), Via: change.ByGit, Committed: commit.When})
	applied.By = commit.Author.String()
	return tx.open(p, opening(original), applied)
}

// changeFrom describes an ordinary commit as a change.
func (v *View) changeFrom(hash gitrepo.Hash) (*change.Proposal, gitrepo.Commit, error) {
	repo := v.W.Repo
	commit, err := repo.ReadCommit(hash)
	head, headErr := repo.Head()
	if err := cmp.Or(err, headErr); err != nil {
		return nil, commit, err
	}
	if has, err := repo.Contains(head.Commit, hash); err != nil || !has {
		return nil, commit, cmp.Or(err, error(problem.Refused("this branch never had commit %s", hash.Short()).Next("switch to a branch that has it")))
	}
	if len(commit.Parents) > 1 || guidance.IsHousekeeping(commit) {
		return nil, commit, problem.Refused("%s is a merge or a housekeeping commit, not a change", hash.Short()).Next("see `hone changes`")
	}
	files, err := repo.Compare(commit.Parent(), hash)
	if err != nil {
		return nil, commit, err
	}
	p := &change.Proposal{
		Kind: change.Recorded, Trigger: change.Requested, Origin: entry.FromUser, Impact: change.Medium,
		Text: v.W.Secrets.Redact(sanitize.Line(commit.Subject())), Motivation: "Committed with git.",
	}
	for _, file := range files {
		path, err := v.W.Editor.Resolve(repo.Root + "/" + file.Path)
		if err != nil {
			return nil, commit, err
		}
		_, before, beforeErr := repo.ReadFile(commit.Parent(), file.Path)
		_, after, afterErr := repo.ReadFile(hash, file.Path)
		if err := cmp.Or(beforeErr, afterErr, v.AddPatch(p, path, before, after)); err != nil {
			return nil, commit, err
		}
		p.Patch += v.W.Secrets.Redact(textdiff.Unified(file.Path, before, after))
	}
	if len(p.Edits) == 0 {
		return nil, commit, problem.Refused("commit %s changes no text", hash.Short()).Next("use `git revert`")
	}
	p.Target = p.Edits[0].Path
	p.ID = v.Records.UnusedID(v.W.Config.Ledger, *p)
	p.Grade()
	return p, commit, nil
}
