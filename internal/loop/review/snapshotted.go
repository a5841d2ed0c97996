package review

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/text/textdiff"
)

// snapshotOf returns a file's last commit, if that is a recent snapshot whose edit of it is no change yet.
func (v *View) snapshotOf(path string) (snapshot gitrepo.Commit, found bool) {
	const recentDays = 7
	head, _ := v.W.Repo.Head() // A history that cannot be read has no snapshot.
	commits, _ := v.W.Repo.Log(head.Commit, "", gitrepo.Query{Path: v.W.Editor.RepoPath(path), Limit: 1})
	if len(commits) == 0 {
		return snapshot, false
	}
	snapshot = commits[0]
	recorded := slices.ContainsFunc(v.Records, func(r *change.Record) bool {
		return r.Applied != nil && r.Applied.Commit == string(snapshot.Hash) && slices.ContainsFunc(r.Edits, func(e change.Edit) bool { return e.Path == path })
	})
	return snapshot, !recorded && strings.HasPrefix(snapshot.Message, guidance.SnapshotSubject) && snapshot.When.After(v.W.Now.AddDate(0, 0, -recentDays))
}

// recordSnapshotted makes a change of an edit that a cycle committed before the agent could record it. With none it returns noEdit.
func (tx *Tx) recordSnapshotted(p change.Proposal, file string, noEdit error) (outcome Outcome, err error) {
	repo := tx.W.Repo
	editor := tx.W.Editor
	path, err := editor.Resolve(file)
	snapshot, found := tx.snapshotOf(path)
	if err != nil || !found {
		return outcome, cmp.Or(err, noEdit)
	}
	_, before, beforeErr := repo.ReadFile(snapshot.Parent(), editor.RepoPath(path))
	_, after, afterErr := repo.ReadFile(snapshot.Hash, editor.RepoPath(path))
	if err := cmp.Or(beforeErr, afterErr, tx.AddPatch(&p, path, before, after)); err != nil || before == nil || len(p.Edits) == 0 {
		return outcome, cmp.Or(err, noEdit)
	}
	plan := &guidance.Plan{
		Diff:  textdiff.Unified(editor.RepoPath(path), before, after),
		Notes: []string{"a snapshot had committed the edit already, so that commit carries the change"},
	}
	p.Target = editor.Name(file, path)
	p.ID = tx.Records.UnusedID(tx.W.Config.Ledger, p)
	tx.describe(&p, plan)
	marked, err := tx.markEvidence(&p, true)
	if err != nil {
		return outcome, err
	}
	applied := Observation(event.ProposalApplied, p.ID, change.Approval{Commit: string(snapshot.Hash), Via: change.ByAgent, Committed: snapshot.When})
	if err := tx.Record("Record "+p.ID, append(marked, opening(&p), applied)...); err != nil {
		return outcome, err
	}
	return tx.outcome(&change.Record{Proposal: p}, plan), nil
}
