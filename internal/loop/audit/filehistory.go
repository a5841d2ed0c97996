package audit

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"hone/internal/model/guard"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
)

// StalePath is a path that was there when an instruction named it, and that a later commit took away.
type StalePath struct {
	Path   string    `json:"path"`
	Commit string    `json:"commit"`
	At     time.Time `json:"at"`
	// RenamedTo is empty if it was deleted.
	RenamedTo string `json:"renamed_to,omitempty"`
}

// fileHistory is what git knows of an instruction file.
type fileHistory struct {
	w    *workspace.Workspace
	repo *gitrepo.Repo // nil outside a repository
	// name is the file's path in the repository.
	name string
	// origins runs git blame at its first use.
	origins func() []gitrepo.LineOrigin
	saved   time.Time
}

func openFileHistory(w *workspace.Workspace, s *source) *fileHistory {
	h := &fileHistory{w: w, saved: w.Now, origins: func() []gitrepo.LineOrigin { return nil }}
	if info, err := os.Stat(s.Path); err == nil {
		h.saved = info.ModTime().UTC().Truncate(time.Second)
	}
	repo, err := gitrepo.Discover(filepath.Dir(s.Path))
	if err != nil {
		return h
	}
	name, _ := filepath.Rel(repo.Root, s.Path)
	h.repo, h.name = repo, filepath.ToSlash(name)
	h.origins = sync.OnceValue(func() []gitrepo.LineOrigin {
		origins, _ := repo.LineOrigins(h.name) // An untracked file has none.
		return origins
	})
	return h
}

func (h *fileHistory) close() {
	if h.repo != nil {
		h.repo.Close()
	}
}

// origin returns the commit that last changed a rule or its code, or zero if any of it is not committed.
func (h *fileHistory) origin(rule guard.Rule) (latest gitrepo.LineOrigin) {
	last := max(rule.LastLine, rule.LastCodeLine)
	if last > len(h.origins()) {
		return latest
	}
	for _, origin := range h.origins()[rule.Line-1 : last] {
		if origin.Commit == "" {
			return origin
		}
		if !origin.When.Before(latest.When) {
			latest = origin
		}
	}
	return latest
}

// writtenAt returns a time from which a rule was certainly in its file: that of its commit, or else the last save.
func (h *fileHistory) writtenAt(rule guard.Rule) time.Time {
	if origin := h.origin(rule); origin.Commit != "" {
		return origin.When
	}
	return h.saved
}

// stalePaths asks git for proof, so placeholders, examples and build outputs are never reported.
func (h *fileHistory) stalePaths(rule guard.Rule) []StalePath {
	stale := []StalePath{}
	if h.repo == nil {
		return stale
	}
	for _, named := range pathsIn(rule) {
		// A path may start at the file's folder or at the top.
		places := []string{path.Join(path.Dir(h.name), named), path.Join(".", named)}
		if slices.ContainsFunc(places, h.exists) {
			continue
		}
		written := h.origin(rule).Commit
		at := slices.IndexFunc(places, func(place string) bool { return written != "" && h.wasThere(written, place) })
		if at < 0 || h.isIgnored(places[at]) {
			continue
		}
		removal, err := h.repo.RemovalSince(written, places[at])
		if err != nil {
			h.w.Warn("cannot tell what became of " + named + ": " + err.Error())
		}
		if removal.Commit != "" {
			stale = append(stale, StalePath{named, string(removal.Commit), removal.When, removal.RenamedTo})
		}
	}
	return stale
}

func (h *fileHistory) exists(name string) bool {
	return fsutil.Exists(filepath.Join(h.repo.Root, name))
}

func (h *fileHistory) wasThere(commit gitrepo.Hash, name string) bool {
	folder, base := path.Split(name)
	names, _ := h.repo.Names(commit, strings.TrimSuffix(folder, "/")) // A folder that cannot be read proves nothing.
	return slices.Contains(names, base)
}

// isIgnored finds what was taken out of git and is now made on each machine.
func (h *fileHistory) isIgnored(name string) bool {
	asFile, _ := h.repo.Ignored(name)
	asFolder, _ := h.repo.Ignored(name + "/_")
	return asFile || asFolder
}

// pathsIn returns the words of a rule and its code that have the form of a path.
func pathsIn(rule guard.Rule) (paths []string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t`()[]\"',;|", r) }
	for _, word := range strings.FieldsFunc(rule.Text+" "+strings.Join(rule.Code, " "), isSeparator) {
		word, _, _ = strings.Cut(strings.TrimRight(strings.TrimPrefix(word, "@"), ".:"), "#")
		if guard.IsPath(word) && !slices.Contains(paths, word) {
			paths = append(paths, word)
		}
	}
	return paths
}
