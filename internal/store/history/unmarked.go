package history

import (
	"hone/internal/model/slot"
)

// findUnmarked reports whether a rule's text is still in its file at HEAD, without its markers.
// It sets Body, Unmarked and OnDisk.
func (r *Reader) findUnmarked(s *ChangeState, path string, rule slot.Edit) (bool, error) {
	if r.parsed[path] == nil {
		return false, nil
	}
	found, exists := r.parsed[path].FindUnmarked(rule.To)
	if !exists {
		return false, nil
	}
	// A line that said the same beside the rule is the user's own.
	_, content, err := r.w.Repo.ReadFile(s.Commit, r.w.Editor.RepoPath(path))
	if err != nil {
		return false, err
	}
	if then, damage := slot.Parse(content); damage == nil {
		if _, stoodThere := then.FindUnmarked(rule.To); stoodThere {
			return false, nil
		}
	}
	s.Body = found.Body
	s.Unmarked = true
	s.OnDisk = r.diskEdit(s, path)
	return true, nil
}

// diskEdit compares a rule on disk with what HEAD has of it. It sets DiskBody.
func (r *Reader) diskEdit(s *ChangeState, path string) DiskEdit {
	disk, readable := r.bodyOnDisk(path, s.ID)
	switch {
	case !readable, slot.SameRule(disk, s.Body):
		return ""
	case disk != "":
		s.DiskBody = disk
		return EditedOnDisk
	}
	if _, remains := r.onDisk[path].FindUnmarked(s.Body); !remains {
		return DeletedOnDisk
	}
	if s.Unmarked {
		return ""
	}
	return UnmarkedOnDisk
}
