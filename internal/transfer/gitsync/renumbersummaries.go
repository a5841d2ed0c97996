package gitsync

import (
	"path/filepath"
	"slices"

	"hone/internal/model/merge"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
)

// renumberSummaries gives a new number to each of our session summaries whose number the remote also used. The
// remote's keeps its number, since other clones may have it.
func (m *merger) renumberSummaries(incoming []gitrepo.FileChange) error {
	for _, file := range incoming {
		if !merge.IsSummary(file.Path) || file.From.Hash != "" {
			continue
		}
		our, content, err := m.ours(file.Path)
		if err != nil {
			return err
		}
		if our.Hash == "" {
			if disk, _ := m.w.Editor.OnDisk(file.Path); disk != nil && gitrepo.BlobHash(disk) != file.To.Hash {
				m.displaced = append(m.displaced, merge.Renumber(file.Path, m.pathInUse))
				m.Vacated = append(m.Vacated, file.Path)
			}
			continue
		}
		if our.Hash == file.To.Hash || !our.Ordinary() {
			continue
		}
		moved := merge.Renumber(file.Path, m.pathInUse)
		logFile, log, err := m.ours(moved.Log())
		if err != nil {
			return err
		}
		m.put(moved.From, nil, 0)
		m.put(moved.To, moved.Retitle(content), our.Mode)
		if logFile.Ordinary() {
			m.put(moved.Log(), moved.Relink(log), logFile.Mode)
		}
		m.renumbered = append(m.renumbered, moved)
	}
	return nil
}

func (m *merger) pathInUse(name string) bool {
	our, _, _ := m.ours(name)
	their, _, _ := m.w.Repo.ReadFile(m.theirs, name)
	return our.Hash != "" || their.Hash != "" || exists(filepath.Join(m.w.Dir, name)) ||
		slices.ContainsFunc(m.displaced, func(moved merge.Renumbering) bool { return moved.To == name })
}

// moveDisplaced renumbers summaries that are in no commit. Each is written under its new name before the old one goes.
func (s *session) moveDisplaced(displaced []merge.Renumbering) error {
	for _, moved := range displaced {
		content, err := s.w.Editor.OnDisk(moved.From)
		if err != nil {
			return err
		}
		if err := s.w.Editor.ReplaceOnDisk(moved.To, nil, moved.Retitle(content)); err != nil {
			return err
		}
		if log, _ := s.w.Editor.OnDisk(moved.Log()); log != nil {
			if err := s.w.Editor.ReplaceOnDisk(moved.Log(), log, moved.Relink(log)); err != nil {
				return err
			}
		}
		if err := fsutil.Remove(filepath.Join(s.w.Dir, moved.From)); err != nil {
			return err
		}
	}
	return nil
}
