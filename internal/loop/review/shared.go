package review

import (
	"os"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
)

// A shared rule is committed in its project's own repository, where a team reads it. Its evidence and
// every decision about it stay in this workspace's ledger, so it is measured and reverted like any other.

// homeOf returns the workspace in whose repository a proposal is committed.
func (v *View) homeOf(p *change.Proposal) (*workspace.Workspace, error) {
	if !p.Shared {
		return v.W, nil
	}
	return v.W.InRepositoryOf(p.Project)
}

// sameRepository reports whether one commit could change the rules of both proposals.
func sameRepository(a, b *change.Proposal) bool {
	return a.Shared == b.Shared && (!a.Shared || a.Project == b.Project)
}

// readState says what became of a proposal in the repository that it is for.
// A shared rule is absent where that repository is missing or cannot be read, which stops nothing else.
func (v *View) readState(record *change.Record) (history.ChangeState, error) {
	if !record.Shared {
		return v.history.ChangeState(record)
	}
	if reader := v.sharedHistory(record.Project); reader != nil {
		s, err := reader.ChangeState(record)
		if err == nil {
			return s, nil
		}
		v.warnUnreadable(record.Project, err)
	}
	s := history.ChangeState{Record: record, Status: history.Absent}
	if record.Applied != nil {
		s.Commit = gitrepo.Hash(record.Applied.Commit)
	}
	return s, nil
}

// makerOf returns the commit whose message names a proposal, in the repository that it is for; or none.
func (v *View) makerOf(record *change.Record) gitrepo.Hash {
	if reader := v.historyOf(&record.Proposal); reader != nil {
		return reader.Maker(record.ID)
	}
	return ""
}

// historyOf reads the repository that a proposal is for. It is nil if that cannot be read.
func (v *View) historyOf(p *change.Proposal) *history.Reader {
	if p.Shared {
		return v.sharedHistory(p.Project)
	}
	return v.history
}

// sharedHistory is nil where a project's repository is not on this machine, or is halfway through a rebase or the like.
func (v *View) sharedHistory(project string) *history.Reader {
	if reader, tried := v.sharedHistories[project]; tried {
		return reader
	}
	v.sharedHistories[project] = nil
	there, err := v.W.InRepositoryOf(project)
	if err != nil {
		return nil
	}
	if operation, _ := there.Repo.Operation(); operation != "" {
		return nil
	}
	reader, err := history.Read(there, v.Records)
	if err != nil {
		v.warnUnreadable(project, err)
		return nil
	}
	v.sharedHistories[project] = reader
	return reader
}

func (v *View) warnUnreadable(project string, err error) {
	v.sharedHistories[project] = nil
	v.W.Warn("cannot tell what became of the rules shared in " + project + ": " + problem.Explain(err))
}

// whereShared tells a reviewer that a commit goes outside the workspace.
func whereShared(there *workspace.Workspace) string {
	head, _ := there.Repo.Head()
	return "the commit goes to the branch " + head.Branch() + " in " + there.Dir + "; hone does not push it"
}

// commitShared commits in a project's repository, and then records that in the ledger.
// If hone is killed between the two, the next command finds the commit and records it.
func (tx *Tx) commitShared(there *workspace.Workspace, c guidance.Commitment, events func(gitrepo.Hash) []event.Event) (plan *guidance.Plan, err error) {
	var commit gitrepo.Hash
	err = there.Lock(func() error {
		plan, commit, err = there.Editor.Apply(c)
		return err
	})
	if err != nil {
		return nil, err
	}
	plan.Notes = append(plan.Notes, whereShared(there))
	_, err = tx.W.Append("Apply a shared change", events(commit)...)
	return plan, err
}

// sharedLine finds the shared rule on a line of a file, which is named as PROJECT:FILE or by its path.
func (v *View) sharedLine(file string, line int) (content []byte, s history.ChangeState, found bool) {
	if project, inProject, isShared := v.splitSharedTarget(file, ""); isShared {
		if there, err := v.W.InRepositoryOf(project); err == nil {
			content, _ = there.Editor.OnDisk(inProject)
		}
	} else if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= guidance.MaxFileBytes {
		content, _ = os.ReadFile(file)
	}
	s, found = v.ruleAt(content, line)
	return content, s, found && s.Shared
}
