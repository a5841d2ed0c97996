package gitsync

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
)

// isURL tells an address from a path as git does: a colon comes before any slash.
func isURL(address string) bool {
	colon := strings.IndexByte(address, ':')
	return colon > 0 && !strings.ContainsAny(address[:colon], `/\`) && filepath.VolumeName(address) == ""
}

// localPath returns the folder or file that a remote is, or "" if it is elsewhere.
func localPath(root string, remote gitrepo.Remote) string {
	switch path, isFile := strings.CutPrefix(remote.URL, "file://"); {
	case !isFile && isURL(path):
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	default:
		return filepath.Join(root, path)
	}
}

// remoteAt makes a remote of an address, or of a path from the current folder.
func remoteAt(address string) (remote gitrepo.Remote, err error) {
	if strings.TrimSpace(address) == "" || strings.HasPrefix(address, "-") {
		return remote, problem.Usage("%q is no remote, address or path", address).
			Next("give one such as origin, git@host:me/agent.git or ../backup.git")
	}
	if !isURL(address) {
		address, err = filepath.Abs(address)
	}
	return gitrepo.Remote{URL: address, PushURL: address}, err
}

// resolveRemote finds the configured remote with a name or an address, or else stands for the address itself.
func resolveRemote(w *workspace.Workspace, given string) (gitrepo.Remote, error) {
	remotes, err := w.Repo.Remotes()
	if err != nil {
		return gitrepo.Remote{}, err
	}
	if i := slices.IndexFunc(remotes, func(m gitrepo.Remote) bool { return m.Name == given }); i >= 0 {
		return remotes[i], nil
	}
	remote, err := remoteAt(given)
	for _, m := range remotes {
		if (m.URL == remote.URL || localPath(w.Repo.Root, m) == remote.URL) && m.PushURL == m.URL && err == nil {
			return m, nil
		}
	}
	return remote, err
}

// Usual returns the remote that this workspace is shared through, and false if there is none.
func Usual(w *workspace.Workspace) (gitrepo.Remote, bool, error) {
	remotes, err := w.Repo.Remotes()
	if err != nil {
		return gitrepo.Remote{}, false, err
	}
	known := readPushHistory(w)[w.Config.Ledger]
	// The one that was last synced with comes first, then origin.
	preference := func(m gitrepo.Remote) int { return slices.Index([]string{"origin", known.Last}, m.Name) }
	slices.SortStableFunc(remotes, func(a, b gitrepo.Remote) int { return preference(b) - preference(a) })
	for _, m := range remotes {
		tracked, _ := w.Repo.Ref(m.Tracking(w.Config.Ledger))
		usedBefore := m.Name == known.Last || slices.Contains(known.SentTo, m.PushURL)
		if tracked != "" || usedBefore {
			return m, true, nil
		}
	}
	if isURL(known.Last) || filepath.IsAbs(known.Last) {
		return gitrepo.Remote{URL: known.Last, PushURL: known.Last}, true, nil
	}
	return gitrepo.Remote{}, false, nil
}

// chooseRemote returns the remote that was named, or else the obvious one.
func chooseRemote(w *workspace.Workspace, given string) (gitrepo.Remote, error) {
	if given != "" {
		remote, err := resolveRemote(w, given)
		path := localPath(w.Repo.Root, remote)
		isMissingPath := path != "" && !exists(path) && !exists(path+".git")
		if err == nil && remote.Name == "" && isMissingPath {
			err = problem.Failed("there is no remote or repository %s", given).
				Next("add one with `git remote add NAME URL`, or create one with `hone export PATH`")
		}
		return remote, err
	}
	remote, shared, err := Usual(w)
	if shared || err != nil {
		return remote, err
	}
	remotes, err := w.Repo.Remotes()
	names := make([]string, len(remotes))
	for i, m := range remotes {
		names[i] = m.Name
		if m.Name == "origin" || len(remotes) == 1 {
			return m, err
		}
	}
	if exported := readPushHistory(w)[w.Config.Ledger].SentTo; len(remotes) == 0 && len(exported) == 1 {
		return remoteAt(exported[0])
	}
	if len(remotes) > 0 {
		return remote, problem.Usage("this repository has several remotes: %s", strings.Join(names, ", ")).
			Next("name one: hone sync %s", names[0])
	}
	return remote, cmp.Or[error](err, problem.Failed("this workspace has no remote").
		Next("name a private repository: hone sync URL; or add one with `git remote add origin URL`, then run `hone sync origin`"))
}

// exists follows links, as git will. fsutil.Exists does not.
func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isOwnRepository reports whether a path is the workspace's repository, or a work tree of it.
func isOwnRepository(w *workspace.Workspace, path string) bool {
	dir, err := workspace.RealPath(path)
	if path == "" || err != nil {
		return false
	}
	other, same := w.Repo.WorkTree(dir)
	if same {
		other.Close()
	}
	return same || dir == w.Repo.CommonDir || dir == w.Dir
}
