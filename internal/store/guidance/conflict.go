package guidance

import (
	"bytes"
	"slices"
	"strings"

	"hone/internal/model/merge"
	"hone/internal/model/slot"
	"hone/internal/store/gitrepo"
)

// Resolution is how a file that git could not merge comes out when it is merged rule by rule.
type Resolution struct {
	Name           string
	OnDisk, Merged []byte
}

// Resolutions works out the unmerged files that hold rules or preferences. It also counts those that a person must resolve.
func (e *Editor) Resolutions() (resolved []Resolution, others int, err error) {
	conflicts, err := e.Repo.Conflicts()
	if err != nil {
		return nil, 0, err
	}
	for path, conflict := range conflicts {
		name := strings.TrimPrefix(path, e.RepoPath("")+"/")
		if e.RepoPath(name) != path || (!IsProse(name) && name != merge.PreferencesMirror) {
			continue
		}
		resolution, err := e.resolve(name, conflict)
		if err != nil {
			return nil, 0, err
		}
		if resolution.Merged != nil {
			resolved = append(resolved, resolution)
		}
	}
	return resolved, len(conflicts) - len(resolved), nil
}

// resolve leaves Merged nil if the two sides disagree, or someone has begun to resolve the file.
func (e *Editor) resolve(name string, conflict gitrepo.Conflict) (resolution Resolution, err error) {
	var sides [3][]byte
	for i, hash := range []gitrepo.Hash{conflict.Base, conflict.Ours, conflict.Theirs} {
		if hash == "" {
			continue
		}
		if sides[i], err = e.Repo.Blob(hash); err != nil {
			return resolution, err
		}
	}
	if name != merge.PreferencesMirror && !slot.HasBlock(sides[1]) && !slot.HasBlock(sides[2]) {
		return resolution, nil
	}
	resolution.Name = name
	if resolution.OnDisk, err = e.OnDisk(name); err != nil {
		return resolution, err
	}
	merged, disagreement := merge.File{Name: name, Base: sides[0], Ours: sides[1], Theirs: sides[2]}.Merge()
	if disagreement == nil && isAsGitLeftIt(resolution.OnDisk, sides) {
		resolution.Merged = merged
		if crlf := []byte("\r\n"); bytes.Contains(resolution.OnDisk, crlf) && !bytes.Contains(merged, crlf) {
			resolution.Merged = withCRLF(merged) // core.autocrlf
		}
	}
	return resolution, nil
}

// isAsGitLeftIt reports whether a file has conflict markers, no line that neither side has, and every line
// that a side added or both kept.
func isAsGitLeftIt(disk []byte, sides [3][]byte) bool {
	base := lineSet(sides[0])
	ours := lineSet(sides[1])
	theirs := lineSet(sides[2])
	onDisk := lineSet(disk)
	hasMarkers := false
	for line := range onDisk {
		isMarker := len(line) >= 7 && slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, line[:7])
		hasMarkers = hasMarkers || isMarker
		if !isMarker && !base[line] && !ours[line] && !theirs[line] {
			return false
		}
	}
	for line := range lineSet(bytes.Join(sides[1:], []byte("\n"))) {
		if kept := !base[line] || (ours[line] && theirs[line]); kept && !onDisk[line] {
			return false
		}
	}
	return hasMarkers
}

func lineSet(content []byte) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(line); line != "" {
			lines[line] = true
		}
	}
	return lines
}
