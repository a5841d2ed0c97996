package guidance

import (
	"bytes"
	"path"
	"unicode/utf8"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/text/textdiff"
)

// planRestore puts rules back in a file. They were approved once, so the budget does not stop it.
func (e *Editor) planRestore(plan *Plan, name string, rules []slot.Edit) error {
	v, err := e.versions(plan.head.Commit, name)
	if err != nil {
		return err
	}
	return plan.add(e, name, v, e.restoring(name, v.disk, rules))
}

func (e *Editor) restoring(name string, disk []byte, rules []slot.Edit) operation {
	op := operation{Path: e.RepoPath(name), Slots: rules, Restore: true}
	op.Layout.Notes = path.Base(name) == change.Memory
	if limit := e.CapOf(name, disk); utf8.RuneCount(disk) >= limit.Characters {
		op.Layout.Within, _ = e.LoadedPart(name, limit)
	}
	return op
}

// RestoreOnDisk puts back rules that HEAD still has, and returns the diff. It commits nothing.
func (e *Editor) RestoreOnDisk(name string, rules []slot.Edit, dryRun bool) (diff string, err error) {
	disk, err := e.OnDisk(name)
	if err != nil {
		return "", err
	}
	op := e.restoring(name, disk, rules)
	restored, err := op.apply(disk)
	if err != nil || bytes.Equal(disk, restored) {
		return "", err
	}
	if !dryRun {
		err = e.ReplaceOnDisk(name, disk, restored)
	}
	return textdiff.Unified(op.Path, disk, restored), err
}

// breaksMarkers returns the damage in a file's markers on disk, if they are whole in a committed version.
func breaksMarkers(committed, disk []byte) error {
	if _, damaged := slot.Parse(committed); damaged != nil || !slot.HasBlock(committed) {
		return nil //nolint:nilerr // The damage is not new.
	}
	_, damage := slot.Parse(disk)
	return damage
}
