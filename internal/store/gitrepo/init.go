package gitrepo

import (
	"os"
	"path/filepath"
	"strings"

	"hone/internal/store/fsutil"
)

const tempDirPrefix = ".hone-init-"

// Create makes dir a repository, in the formats that hone can write. git builds
// it in a temporary folder, since an interrupted `git init` leaves a .git that git rejects.
func Create(dir string) (*Repo, error) {
	gitDir := filepath.Join(dir, ".git")
	if fsutil.Exists(gitDir) {
		// Only git can tell whether what is there can be completed.
		if err := initialise(dir); err != nil {
			return nil, err
		}
		return Discover(dir)
	}
	tempDir, err := os.MkdirTemp(dir, tempDirPrefix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(tempDir)
	if err = initialise(tempDir); err == nil {
		err = fsutil.Rename(filepath.Join(tempDir, ".git"), gitDir)
	}
	// Failing because another hone got there first is no failure.
	if err != nil && !fsutil.Exists(gitDir) {
		return nil, err
	}
	items, _ := os.ReadDir(dir)
	for _, item := range items {
		if strings.HasPrefix(item.Name(), tempDirPrefix) {
			_ = os.RemoveAll(filepath.Join(dir, item.Name()))
		}
	}
	return Discover(dir)
}

func initialise(dir string) error {
	repo := &Repo{Root: dir}
	args := []string{"init", "--quiet"}
	if repo.Setting("init.defaultBranch") == "" {
		args = append(args, "--initial-branch=main")
	}
	_, err := repo.run(call{args: args, env: []string{"GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_REF_FORMAT=files"}})
	return err
}
