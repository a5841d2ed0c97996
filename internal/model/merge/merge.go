// Package merge joins two versions of a workspace's file: rules one by one, logs
// by keeping both sides, other text line by line. It never writes a conflict marker.
package merge

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/slot"
	"hone/internal/text/textdiff"
)

// Keep says what to do where both sides changed the same text. The zero value reports a conflict.
type Keep string

// The choices.
const (
	Mine   Keep = "mine"
	Theirs Keep = "theirs"
	Both   Keep = "both"
)

// Choices lists them.
func Choices() []Keep { return []Keep{Mine, Theirs, Both} }

// File is three versions of one file. Nil stands for no file.
type File struct {
	// Name is its path from the workspace.
	Name               string
	Base, Ours, Theirs []byte
	Keep               Keep
	// OursMade and TheirsMade hold the ids of the rules that each side committed since the base. A rule that a side
	// committed and no longer has was reverted there, and stays out of the merge.
	OursMade, TheirsMade map[string]bool
	// Uncommitted means that Ours is in no commit, so the merge must lose none of it.
	Uncommitted bool
	// Derived reports whether a key of the preferences' mirror is rewritten after the merge anyway. It may be nil.
	Derived func(key string) bool
}

// Conflict is a place that both sides changed, each in its own way.
type Conflict struct {
	Name, Place string
}

func (c *Conflict) Error() string { return c.Name + ", " + c.Place }

// Same tells a missing file from an empty one, which bytes.Equal does not.
func Same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Merge returns the merged content, or a *Conflict.
func (f File) Merge() ([]byte, error) {
	switch {
	case Same(f.Ours, f.Theirs):
		return f.Ours, nil
	case (Same(f.Base, f.Ours) || Same(f.Base, f.Theirs)) && !f.wouldRestoreRevertedRule():
		if Same(f.Base, f.Ours) {
			return f.Theirs, nil
		}
		return f.Ours, nil
	case f.Base != nil && (f.Ours == nil || f.Theirs == nil):
		return f.keepOneSide("which one side changed and the other deleted")
	case slices.ContainsFunc([][]byte{f.Ours, f.Theirs}, func(version []byte) bool { return bytes.IndexByte(version, 0) >= 0 }):
		return f.keepOneSide("which is not UTF-8 text")
	}
	if f.Name == PreferencesMirror {
		if merged, ok := f.mergeObjects(); ok {
			return merged, nil
		}
		return f.keepOneSide("in which both sides set one key, or which is not a JSON object")
	}
	// An editor on one side may have added a BOM or changed every line ending.
	style := styleOf(f.Ours)
	f.Base = style.adapt(f.Base)
	f.Theirs = style.adapt(f.Theirs)
	f.Ours = bytes.TrimPrefix(f.Ours, []byte(byteOrderMark))
	mergeText := f.mergeLines
	if slot.HasBlock(f.Ours) || slot.HasBlock(f.Theirs) {
		mergeText = f.mergeRules
	}
	merged, err := mergeText(f.Base, f.Ours, f.Theirs)
	if err != nil && (style.mixed || styleOf(f.Base).mixed || styleOf(f.Theirs).mixed) {
		merged, err = mergeText(withLF(f.Base), withLF(f.Ours), withLF(f.Theirs))
		merged = withEndingsOf(f.Ours, merged, style.eol)
	}
	if err != nil {
		return nil, err
	}
	return append([]byte(style.bom), merged...), nil
}

// keepOneSide settles a file that cannot be merged in parts.
func (f File) keepOneSide(why string) ([]byte, error) {
	switch {
	case f.Keep == Mine, f.Keep == Both && f.Theirs == nil:
		return f.Ours, nil
	case f.Keep == Theirs, f.Keep == Both && f.Ours == nil:
		return f.Theirs, nil
	}
	return nil, &Conflict{f.Name, why}
}

func (f File) mergeLines(base, ours, theirs []byte) ([]byte, error) {
	eol := styleOf(ours).eol
	if merged, conflicts := textdiff.Merge(base, ours, theirs); conflicts == nil && base != nil && !isLog(f.Name) {
		return merged, nil
	}
	// A last line with no ending would seem changed by whatever was added below it.
	base = withFinalEnding(base, eol)
	ours = withFinalEnding(ours, eol)
	theirs = withFinalEnding(theirs, eol)
	// A log's lines repeat, and interleaving two logs by them would tear their sections apart.
	if isLog(f.Name) && bytes.HasPrefix(ours, base) && bytes.HasPrefix(theirs, base) {
		tail := func(version []byte) []string { return slices.Collect(strings.Lines(string(version[len(base):]))) }
		return slices.Concat(base, []byte(strings.Join(keepBoth(tail(ours), tail(theirs)), ""))), nil
	}
	if base == nil {
		base = textdiff.Common(ours, theirs)
	}
	var conflictPlace string
	merged, conflicts := textdiff.MergeWith(base, ours, theirs, func(was, ours, theirs []string) ([]string, bool) {
		lines, settled := f.resolve(was, ours, theirs)
		if !settled && conflictPlace == "" {
			conflictPlace = fmt.Sprintf("where this side has %s and the other %s", quoted(ours, theirs), quoted(theirs, ours))
		}
		return lines, settled
	})
	if conflicts != nil {
		return nil, &Conflict{f.Name, conflictPlace}
	}
	return merged, nil
}

// quoted shows the first of some lines that the other side lacks.
func quoted(lines, others []string) string {
	for _, line := range lines {
		if text := strings.TrimSpace(line); text != "" && !slices.Contains(others, line) {
			return fmt.Sprintf("%.60q", text)
		}
	}
	return "nothing more"
}

func (f File) resolve(was, ours, theirs []string) ([]string, bool) {
	if lines, settled := lineByLine(was, ours, theirs); settled {
		return lines, true
	}
	switch added := len(was) == 0; {
	case added && (isMemory(f.Name) || containsInOrder(ours, theirs) || containsInOrder(theirs, ours)):
		return keepBoth(ours, theirs), true
	case f.Keep == Mine, f.Keep == Both && f.Name == config.Path:
		return ours, true
	case f.Keep == Theirs:
		return theirs, true
	case f.Keep == Both:
		return keepBoth(ours, theirs), true
	}
	return nil, false
}

// lineByLine merges edits that are adjacent but do not overlap: each side reworded its own lines, or one added lines
// beside the other's edit.
func lineByLine(was, ours, theirs []string) ([]string, bool) {
	if len(was) == 0 {
		return nil, false
	}
	for _, sides := range [][2][]string{{ours, theirs}, {theirs, ours}} {
		adding := sides[0]
		editing := sides[1]
		if extra := len(adding) - len(was); extra > 0 && len(editing) <= len(was) {
			if slices.Equal(adding[:len(was)], was) {
				return slices.Concat(editing, adding[len(was):]), true
			} else if slices.Equal(adding[extra:], was) {
				return slices.Concat(adding[:extra], editing), true
			}
		}
	}
	if len(ours) != len(was) || len(theirs) != len(was) {
		return nil, false
	}
	merged := slices.Clone(ours)
	for i := range was {
		if ours[i] == was[i] {
			merged[i] = theirs[i]
		} else if theirs[i] != was[i] && theirs[i] != ours[i] {
			return nil, false
		}
	}
	return merged, true
}

// containsInOrder reports whether lines has all of part, in order.
func containsInOrder(lines, part []string) bool {
	for _, line := range lines {
		if len(part) > 0 && line == part[0] {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// keepBoth puts their lines before ours, since theirs were pushed first. Whole sections that both begin with appear
// once.
func keepBoth(ours, theirs []string) []string {
	switch {
	case containsInOrder(ours, theirs):
		return ours
	case containsInOrder(theirs, ours):
		return theirs
	}
	shared := 0
	for ours[shared] == theirs[shared] {
		shared++
	}
	for slices.ContainsFunc(ours[:shared], opensSection) && (!startsSection(ours[shared:]) || !startsSection(theirs[shared:])) {
		shared--
	}
	// The blank line that parts a section from the last belongs to each.
	for shared > 0 && strings.TrimSpace(ours[shared-1]) == "" && startsSection(ours[shared:]) {
		shared--
	}
	// Our lines must not fall under a heading that only they have.
	if !startsSection(ours[shared:]) && startsSection(theirs[shared:]) {
		return slices.Concat(ours, theirs[shared:])
	}
	return slices.Concat(theirs, ours[shared:])
}

func opensSection(line string) bool {
	return strings.HasPrefix(line, "##") || (strings.HasPrefix(line, "<!--") && !strings.HasPrefix(line, "<!-- /"))
}

func startsSection(lines []string) bool {
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	return first >= 0 && opensSection(lines[first])
}

func isLog(name string) bool {
	return (strings.HasPrefix(name, "memory/") || strings.HasPrefix(name, ".learnings/")) && path.Ext(name) == ".md"
}

// isMemory reports whether a file collects notes, so that both sides' additions can be kept. In a file of instructions
// two additions may disagree.
func isMemory(name string) bool {
	return isLog(name) || name == change.Memory || path.Ext(name) == ".jsonl" || name == ".gitignore"
}
