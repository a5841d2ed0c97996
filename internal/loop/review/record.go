package review

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/text/sanitize"
	"hone/internal/text/textdiff"
)

// ErrNoEdit marks a file that is as it was committed.
var ErrNoEdit = errors.New("no uncommitted edit to record")

// HandEdit describes an edit that is already on disk.
type HandEdit struct{ File, What, Why, Pattern string }

// RecordChange commits a file's uncommitted edits as a change to be verified like any other.
func (tx *Tx) RecordChange(edit HandEdit) (outcome Outcome, err error) {
	editor := tx.W.Editor
	if err := cmp.Or(editor.Settled(), tx.W.Clean(&edit)); err != nil {
		return outcome, err
	}
	p := change.Proposal{
		Kind: change.Recorded, Trigger: change.Requested, Text: sanitize.Line(edit.What), Origin: entry.FromAgent, Impact: change.Medium,
		Motivation: sanitize.Line(edit.Why), Hypothesis: sanitize.Line(edit.Why),
	}
	if p.Text == "" || p.Motivation == "" {
		return outcome, problem.Usage("WHAT and WHY cannot be empty").Next("say what was changed, and why it should help")
	}
	if edit.Pattern != "" {
		found, _, err := tx.W.Pattern(edit.Pattern)
		if err != nil {
			return outcome, err
		}
		p.Evidence = cite(found, "")
	}
	path, before, after, err := tx.uncommitted(edit.File)
	if errors.Is(err, ErrNoEdit) {
		return tx.recordSnapshotted(p, edit.File, err)
	} else if err != nil {
		return outcome, err
	}
	if err := tx.AddPatch(&p, path, before, after); err != nil {
		return outcome, err
	}
	p.Target = editor.Name(edit.File, path)
	p.ID = tx.Records.UnusedID(tx.W.Config.Ledger, p)
	request := guidance.Request{Files: map[string][]byte{path: after}}
	plan, err := editor.Plan(request)
	if err != nil {
		return outcome, err
	}
	tx.describe(&p, plan)
	marked, err := tx.markEvidence(&p, true)
	if err != nil {
		return outcome, err
	}
	record := &change.Record{Proposal: p}
	if plan, err = tx.commit(record, request, change.ByAgent, append(marked, opening(&p))); err != nil {
		return outcome, err
	}
	if before == nil {
		plan.Notes = append(plan.Notes, path+" was untracked, so the change is the whole file; hone never reverts that without a person")
	}
	return tx.outcome(record, plan), nil
}

func (v *View) uncommitted(file string) (path string, before, after []byte, err error) {
	editor := v.W.Editor
	if path, err = editor.Resolve(file); err != nil {
		return "", nil, nil, err
	}
	head, err := v.W.Repo.Head()
	if err != nil {
		return "", nil, nil, err
	}
	if _, before, err = v.W.Repo.ReadFile(head.Commit, editor.RepoPath(path)); err != nil {
		return "", nil, nil, err
	}
	if after, err = v.mustBeOnDisk(path, file); err == nil {
		after, err = editor.AsStored(path, after)
	}
	if err == nil && bytes.Equal(before, after) {
		err = problem.Refused("%s has %w", file, ErrNoEdit).Next("edit it first, then record the change")
	}
	return path, before, after, err
}

// mustBeOnDisk reads a file, and calls it as the user did if it is not there.
func (v *View) mustBeOnDisk(path, given string) ([]byte, error) {
	content, err := v.W.Editor.OnDisk(path)
	if err == nil && content == nil {
		err = problem.Failed("there is no file %s in the workspace", given).Next("give its path from %s", v.W.Dir)
	}
	return content, err
}

// AddPatch keeps a file's hunks in the proposal, since a squash or a rebase can take away the commit that has them.
func (v *View) AddPatch(p *change.Proposal, path string, before, after []byte) error {
	if !guidance.IsProse(path) && p.Kind != change.Skill && !strings.HasPrefix(path, "skills/") {
		return problem.Refused("%s is not a guidance file", path).Next("hone tracks Markdown and text files and skills; use git for the rest")
	}
	edit := change.Edit{Path: path, Hunks: textdiff.Hunks(before, after), Creates: before == nil, Deletes: after == nil}
	hasSecret := func(text []byte) bool { return len(v.W.Secrets.Find(string(text))) > 0 }
	for i, hunk := range edit.Hunks {
		if hasSecret(hunk.Added) || hasSecret(hunk.Removed) {
			return problem.Refused("the edit near line %d of %s holds what looks like a secret, which the ledger must not keep", hunk.Line, path).
				Next("take it out, add it to secrets.exceptions, or use git itself")
		}
		if hasSecret(slices.Concat(hunk.Before, hunk.After)) {
			edit.Hunks[i].Before, edit.Hunks[i].After = nil, nil
		}
	}
	if len(edit.Hunks) > 0 {
		p.Edits = append(p.Edits, edit)
	}
	return nil
}
