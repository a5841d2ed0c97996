package gitsync

import (
	"os"
	"path/filepath"

	"hone/internal/model/config"
	"hone/internal/model/slot"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
	"hone/internal/text/secret"
)

// advance moves the branch to the merge.
func (s *session) advance(merged *branchMerge) error {
	if merged != nil {
		if err := s.moveDisplaced(merged.displaced); err != nil {
			return err
		}
		merged.Vacated = nil
		if err := s.w.Editor.Advance(merged.Advance); err != nil {
			return err
		}
		merged.list(s.report)
		if err := s.reloadSettings(); err != nil {
			return err
		}
	}
	if s.ownsBranch && s.theirBranch() != "" {
		return s.track(s.target, s.theirBranch())
	}
	return nil
}

func (s *session) reloadSettings() error {
	content, err := workspace.ReadConfig(s.w.Dir)
	if content == nil {
		return err
	}
	settings, err := config.Parse(content)
	if err != nil {
		return err
	}
	scanner, err := secret.New(settings.SecretPatterns, settings.SecretExceptions)
	if err == nil {
		s.w.Config = settings
		s.w.Secrets = scanner
		s.w.Editor.Secrets = scanner
	}
	return err
}

// slotReader reads slots as they are in a commit, or as a merge into it would leave them.
func (s *session) slotReader(commit gitrepo.Hash, merged *branchMerge) func(name, id string) string {
	parsed := map[string]*slot.File{}
	return func(name, id string) string {
		if _, read := parsed[name]; !read {
			_, content, _ := s.w.Repo.ReadFile(commit, s.w.Editor.RepoPath(name))
			if merged != nil {
				if file, changed := merged.files[name]; changed {
					content, _ = merged.text(file)
				}
			}
			parsed[name], _ = slot.Parse(content)
		}
		if parsed[name] == nil {
			return ""
		}
		found, _ := parsed[name].Find(id)
		return found.Body
	}
}

func (s *session) blockSize(name string) int {
	content, _ := os.ReadFile(filepath.Join(s.w.Dir, name))
	if file, err := slot.Parse(content); err == nil {
		return file.BlockSize()
	}
	return 0
}
