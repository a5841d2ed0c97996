// Package guidance is the one path from a planned change to a commit. It
// applies the same edit to a file's committed, staged and on-disk versions
// separately, so that whatever else the user changed stays as it was.
package guidance

import (
	"path"
	"path/filepath"

	"hone/internal/external/host"
	"hone/internal/model/config"
	"hone/internal/store/gitrepo"
	"hone/internal/text/secret"
)

// MaxFileBytes bounds a guidance file. Hosts read only the first 20 to 60 KB.
const MaxFileBytes = 8 << 20

// Editor plans and commits changes to the files of one workspace.
type Editor struct {
	Repo    *gitrepo.Repo
	Dir     string // the workspace, with links resolved
	Config  *config.Config
	Host    *host.Profile
	Secrets *secret.Scanner
	// FindAgents, if set, lists the coding agents that the files are for.
	FindAgents func() []*host.Profile
	// IsUserLevel, if set, reports whether hosts load the files as the user's own, and not as a project's.
	IsUserLevel func() bool

	loaded map[string]*versions
	// pretended holds the files that a dry run has changed, and pretendedReverts the rules that it has reverted.
	pretended        map[string]*versions
	pretendedReverts []string
}

// RepoPath turns a path from the workspace into one from the top of the repository.
func (e *Editor) RepoPath(name string) string {
	prefix, _ := filepath.Rel(e.Repo.Root, e.Dir)
	return path.Join(filepath.ToSlash(prefix), name)
}
