package gitsync

import (
	"cmp"
	"os"
	"path/filepath"

	"hone/internal/loop/review"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
)

// Cloned describes a new copy of a workspace.
type Cloned struct {
	Workspace string `json:"workspace"`
	Remote    string `json:"remote"`
	Branch    string `json:"branch"`
	Entries   int    `json:"entries"`
	// Changes counts those in force, and Proposals the open ones.
	Changes   int `json:"changes"`
	Proposals int `json:"proposals"`
}

// Clone is `git clone`, after which it checks that a workspace came and registers it. If none did, it leaves nothing behind.
func Clone(address, dir string, attended bool, options workspace.Options) (cloned Cloned, err error) {
	remote, err := remoteAt(address)
	if err != nil {
		return cloned, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return cloned, err
	}
	existed := exists(dir)
	if items, err := os.ReadDir(dir); len(items) > 0 || (err != nil && existed) {
		return cloned, problem.Refused("%s exists and is not an empty folder", dir).
			Next("choose a new folder; to join what is there with %s, run `hone init` and `hone sync %[1]s` in it", remote)
	}
	remote.Attended = attended
	repo, err := gitrepo.Clone(remote, dir)
	if err != nil {
		return cloned, err
	}
	defer repo.Close()
	if cloned, err = openClone(repo, remote, options); err != nil {
		repo.Close()
		discardClone(dir, existed)
	}
	return cloned, err
}

// discardClone leaves a folder as it was: empty, or not there.
func discardClone(dir string, existed bool) {
	items, _ := os.ReadDir(dir)
	for _, item := range items {
		_ = os.RemoveAll(filepath.Join(dir, item.Name()))
	}
	if !existed {
		_ = os.Remove(dir)
	}
}

// openClone gives a new clone its own ledger branch, and registers its workspace.
func openClone(repo *gitrepo.Repo, source gitrepo.Remote, options workspace.Options) (cloned Cloned, err error) {
	dir, branch, err := findWorkspace(repo, source)
	if err != nil {
		return cloned, err
	}
	w, err := workspace.Open(dir, options)
	if err != nil {
		return cloned, err
	}
	defer w.Close()
	origin, err := resolveRemote(w, "origin")
	if err != nil {
		return cloned, err
	}
	s := &session{w: w, remote: origin, report: newReport(origin, false)}
	err = w.Lock(func() error {
		news, err := s.readLedger()
		if err != nil {
			return err
		}
		return s.mergeLedger(news, nil)
	})
	if err != nil {
		return cloned, err
	}
	view, err := review.Open(w)
	if err != nil {
		return cloned, err
	}
	tallies, err := w.Index.Tallies()
	cloned = Cloned{
		Workspace: w.Dir,
		Remote:    source.String(),
		Branch:    branch,
		Changes:   len(view.Active()),
		Proposals: len(view.Waiting()),
	}
	for _, tally := range tallies {
		cloned.Entries += tally.Count
	}
	if failed := w.Register(); failed != nil {
		w.Warn("`hone cycle --all` will not cover this workspace: " + failed.Error())
	}
	return cloned, cmp.Or(err, recordPush(w, origin, true))
}

// findWorkspace checks out the branch that has the workspace, even if the remote's HEAD names another or none.
func findWorkspace(repo *gitrepo.Repo, source gitrepo.Remote) (dir, branch string, err error) {
	listing, err := repo.List(source)
	if err != nil {
		return "", "", err
	}
	theirs, tip := ledgerIn(repo, listing, config.Default().Ledger)
	if tip == "" {
		return "", "", problem.Failed("%s holds no hone ledger", source).
			Next("send it there with `hone export` or `hone sync`; for any other repository, use `git clone` and `hone init`")
	}
	if listing.Branches[theirs.Branch] == "" {
		return "", "", problem.Failed("%s is itself a clone that has no ledger branch of its own yet", source).
			Next("clone its remote, or run `hone sync` in it first")
	}
	manifest, err := theirs.Check(tip, source.String())
	if err != nil {
		return "", "", err
	}
	branch = mainBranch(listing)
	if head, _ := repo.Head(); branch != "" && (head.Branch() != branch || head.Commit == "") {
		if err := repo.Switch(branch); err != nil {
			return "", "", err
		}
	}
	dir = filepath.Join(repo.Root, filepath.FromSlash(manifest.Workspace))
	if !filepath.IsLocal(manifest.Workspace) || !exists(filepath.Join(dir, config.Path)) {
		return "", "", problem.Failed("%s has a ledger, but no branch with %s", source, config.Path).
			Next("push the workspace's branch there too")
	}
	return dir, branch, nil
}
