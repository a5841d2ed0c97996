package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/model/event"
	"hone/internal/store/fsutil"
)

// The registry has one file for each workspace, so that two inits never contend.
func registryDir() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "hone", "workspaces"), err
}

// Register adds the workspace to those that `cycle --all` covers.
func (w *Workspace) Register() error {
	dir, err := registryDir()
	if err != nil {
		return err
	}
	path := filepath.Join(dir, event.SourceID(w.Dir)+".path")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return fsutil.Replace(path, []byte(w.Dir+"\n"), 0o666)
}

func personalFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "hone", "personal.path"), err
}

// PersonalDir is the workspace that takes the evidence from folders that have none of their own, or "".
func PersonalDir() string {
	path, err := personalFile()
	if err != nil {
		return ""
	}
	content, _ := os.ReadFile(path)
	return strings.TrimRight(string(content), "\r\n")
}

// MakePersonal makes this the workspace that PersonalDir names.
func (w *Workspace) MakePersonal() error {
	path, err := personalFile()
	if err != nil {
		return err
	}
	return fsutil.Replace(path, []byte(w.Dir+"\n"), 0o666)
}

// Registration is a workspace's folder and the file that registers it.
type Registration struct{ Dir, File string }

// Gone reports whether the folder has been deleted or moved.
func (r Registration) Gone() bool {
	_, err := os.Stat(r.Dir)
	return errors.Is(err, fs.ErrNotExist)
}

// Registered lists the user's workspaces.
func Registered() (all []Registration, err error) {
	dir, err := registryDir()
	if err != nil {
		return nil, err
	}
	items, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, item := range items {
		path := filepath.Join(dir, item.Name())
		if content, err := os.ReadFile(path); err == nil && filepath.Ext(path) == ".path" {
			all = append(all, Registration{strings.TrimRight(string(content), "\r\n"), path})
		}
	}
	slices.SortFunc(all, func(a, b Registration) int { return cmp.Compare(a.Dir, b.Dir) })
	return all, nil
}
