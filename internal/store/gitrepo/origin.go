package gitrepo

import (
	"bytes"
	"os"
	"path/filepath"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"
)

// OriginURL returns the address of the remote origin, or else of the first remote, or "".
// It does not start git, so a hook can afford it.
func (r *Repo) OriginURL() string {
	text, _ := os.ReadFile(filepath.Join(r.CommonDir, "config"))
	if !bytes.Contains(text, []byte("[remote")) {
		return ""
	}
	settings := gitconfig.New()
	_ = gitconfig.NewDecoder(bytes.NewReader(text)).Decode(settings) // What was read before an error still counts.
	remotes := settings.Section("remote")
	switch {
	case remotes.HasSubsection("origin"):
		return remotes.Subsection("origin").Option("url")
	case len(remotes.Subsections) > 0:
		return remotes.Subsections[0].Option("url")
	}
	return ""
}
