package guidance

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"hone/internal/model/merge"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/text/textdiff"
)

// ErrConflict marks a refusal because a change overlaps someone else's edit.
var ErrConflict = errors.New("conflict")

// operation is an edit that can be made to any version of a file, and made twice to no further effect.
type operation struct {
	Path string       `json:"path"` // from the top of the repository
	Mode gitrepo.Mode `json:"mode"`
	// Result is the file's blob in the change commit.
	Result gitrepo.Hash `json:"result"`

	Layout slot.Layout `json:"layout"`
	Slots  []slot.Edit `json:"slots"`
	// Restore says that the slots were filled before, and may have lost their markers.
	Restore bool `json:"restore,omitempty"`

	// Without slots, the operation merges in the difference from Base to To. Nil means no file.
	Base []byte `json:"base"`
	To   []byte `json:"to"`
	// Stage puts the result in the index whatever was staged, as `git commit FILE` does.
	Stage bool `json:"stage"`
	// Unstaged says that the index had no content for the file, so an empty entry is `git add --intent-to-add`.
	Unstaged bool `json:"unstaged"`
	// Carry merges as a sync does, rule by rule, since Base and To may differ in anything.
	Carry bool `json:"carry,omitempty"`
}

// arrange adds the empty markers for new rules and prunes old ones. That is committed before the change itself.
func (o *operation) arrange(version []byte) ([]byte, error) {
	if len(o.Layout.Reserve) == 0 {
		return version, nil
	}
	arranged, err := slot.Arrange(version, o.Layout)
	return arranged, o.explain(err)
}

func (o *operation) change(version []byte) ([]byte, error) {
	if len(o.Slots) == 0 {
		return o.merge(version)
	}
	if o.Restore {
		restored, err := slot.Restore(version, o.Slots, o.Layout)
		return restored, o.explain(err)
	}
	filled, err := slot.Fill(version, o.Slots)
	return filled, o.explain(err)
}

func (o *operation) apply(version []byte) ([]byte, error) {
	arranged, err := o.arrange(version)
	if err != nil {
		return nil, err
	}
	return o.change(arranged)
}

func (o *operation) explain(err error) error {
	if _, damaged := errors.AsType[*slot.DamageError](err); damaged {
		return problem.Refused("%s %w", o.Path, err).Next("`hone restore` mends the markers, and `hone doctor --fix` a merge's conflict")
	}
	if err != nil {
		return problem.Refused("%w in %s %w", ErrConflict, o.Path, err).Next("undo or commit that edit first")
	}
	return nil
}

func (o *operation) merge(version []byte) ([]byte, error) {
	base := o.Base
	to := o.To
	crlf := []byte("\r\n")
	if bytes.Contains(version, crlf) && !bytes.Contains(base, crlf) && !bytes.Contains(to, crlf) {
		base = withCRLF(base)
		to = withCRLF(to) // core.autocrlf
	}
	switch {
	case merge.Same(version, o.To) || merge.Same(version, to):
		return version, nil
	case merge.Same(version, base):
		return to, nil
	case o.Carry:
		return o.mergeByRule(version)
	case version == nil || base == nil || to == nil:
		return nil, o.conflict("the whole file")
	}
	merged, conflicts := textdiff.Merge(base, version, to)
	if len(conflicts) == 0 {
		return append([]byte{}, merged...), nil
	}
	places := make([]string, len(conflicts))
	for i, c := range conflicts {
		places[i] = fmt.Sprintf("lines %d-%d", c.From, c.To)
		if c.To <= c.From {
			places[i] = fmt.Sprintf("line %d", c.From)
		}
	}
	return nil, o.conflict(strings.Join(places, ", "))
}

func (o *operation) mergeByRule(version []byte) ([]byte, error) {
	merged, err := merge.File{Name: o.Path, Base: o.Base, Ours: version, Theirs: o.To, Uncommitted: true}.Merge()
	if err != nil {
		return nil, problem.Refused("%w with uncommitted work in %w", ErrConflict, err).
			Next("nothing was changed; commit that file or undo the edit, then try again")
	}
	return merged, nil
}

func (o *operation) conflict(place string) error {
	return problem.Refused("%w in %s, %s: that text has been edited since", ErrConflict, o.Path, place).
		Next("nothing was changed; edit those lines by hand")
}

func withCRLF(content []byte) []byte {
	if len(content) == 0 {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
}

// stagedAndDiskAfter returns what the index and the disk should hold once the committed result is in HEAD.
func (o *operation) stagedAndDiskAfter(v *versions, result []byte) (staged, disk []byte, err error) {
	hasStaged := len(v.staged) > 0 || (v.staged != nil && !o.Unstaged)
	staged = result
	if hasStaged && !o.Stage {
		if staged, err = o.apply(v.staged); err != nil {
			return nil, nil, err
		}
	}
	// A file that is recorded as it is on disk needs no writing, and may be edited further meanwhile.
	if o.Stage && v.disk != nil {
		return staged, v.disk, nil
	}
	// A file deleted after a crash must not come back holding only hone's block.
	if hasStaged && v.disk == nil {
		return staged, nil, nil
	}
	disk, err = o.apply(v.disk)
	return staged, disk, err
}
