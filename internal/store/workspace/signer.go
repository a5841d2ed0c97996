package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hone/internal/model/event"
)

// Signer remembers the person that events name, so that capture need not start git to ask.
type Signer struct {
	Person string `json:"person"`
	// Basis changes with git's usual settings files, and daily for the sake of those that they include.
	Basis string `json:"basis"`
}

// sign brings the signer up to date, and reports whether it changed.
func (w *Workspace) sign(local *Local) bool {
	home, _ := os.UserHomeDir()
	parts := []string{w.Now.UTC().Format(time.DateOnly), os.Getenv("GIT_AUTHOR_NAME"), os.Getenv("GIT_AUTHOR_EMAIL"), os.Getenv("USER")}
	for _, path := range []string{
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"),
		filepath.Join(w.Repo.CommonDir, "config"),
	} {
		if info, err := os.Stat(path); err == nil {
			parts = append(parts, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	basis := event.SourceID(parts...)
	if local.Signer.Basis == basis {
		return false
	}
	local.Signer = Signer{w.Person(), basis}
	return true
}
