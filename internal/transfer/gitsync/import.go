package gitsync

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/ledger"
	"hone/internal/store/workspace"
)

// Imported is what an import from a repository or a bundle did.
type Imported struct {
	// Intake counts entries.
	capture.Intake
	Source string `json:"source"`
	DryRun bool   `json:"dry_run"`
	// Merged is set if the source was the user's own copy of this workspace, and so was merged as in a sync.
	Merged *Report `json:"merged"`
	// Proposed holds the guidance of any other source.
	Proposed []review.ProposalView `json:"proposed"`
}

// Import takes in a repository or a bundle, and sends nothing. It returns nil for
// a source that is neither, or is a work tree with no ledger: that may hold files to import.
func Import(w *workspace.Workspace, request Request) (*Imported, error) {
	remote, isGit, err := gitSource(w, request.Remote)
	if !isGit || err != nil {
		return nil, err
	}
	remote.Attended = request.Attended
	listing, err := w.Repo.List(remote)
	if err != nil {
		return nil, err
	}
	// What someone else's ledger holds is redacted before it reaches this repository.
	scratch, remove, err := w.Repo.Quarantine()
	if err != nil {
		return nil, err
	}
	defer remove()
	theirs := otherWorkspace{name: gitrepo.WithoutCredentials(request.Remote), head: listing.Branches[mainBranch(listing)]}
	if theirs.ledger, theirs.tip = ledgerIn(scratch, listing, w.Config.Ledger); theirs.tip == "" {
		if path := localPath(w.Repo.Root, remote); path != "" && exists(filepath.Join(path, ".git")) {
			return nil, nil
		}
		return nil, problem.Failed("%s holds no hone ledger", remote).
			Next("if it has .learnings or other files to import, clone it and import the folder")
	}
	if err := theirs.fetch(w, remote, listing); err != nil {
		return nil, err
	}
	result := &Imported{
		Intake:   capture.Intake{Skipped: []problem.Skip{}},
		Source:   theirs.name,
		DryRun:   w.IsDryRun(),
		Proposed: []review.ProposalView{},
	}
	if own, err := theirs.isOwn(w); err != nil {
		return nil, err
	} else if own && listing.Branches[w.Config.Ledger] != "" {
		return result, mergeOwn(w, remote, request, theirs, result)
	}
	return result, theirs.importInto(w, result)
}

func gitSource(w *workspace.Workspace, source string) (remote gitrepo.Remote, isGit bool, err error) {
	if source == "" {
		return remote, false, nil
	}
	if exists(source) {
		path, err := filepath.Abs(source)
		isWorkspace := exists(filepath.Join(path, ".git")) && exists(filepath.Join(path, config.Path))
		isGit = gitrepo.IsBundle(path) || gitrepo.IsBare(path) || isWorkspace
		return gitrepo.Remote{URL: path, PushURL: path}, isGit && !isOwnRepository(w, path), err
	}
	remote, err = resolveRemote(w, source)
	return remote, remote.Name != "" || isURL(source), err
}

// ledgerIn finds a remote's ledger: the one with a given name, or else its first.
func ledgerIn(repo *gitrepo.Repo, listing gitrepo.Listing, preferred string) (*ledger.Ledger, gitrepo.Hash) {
	tips := map[string]gitrepo.Hash{}
	// A stock clone that has not written yet has only its remote's copy.
	for _, ref := range slices.Sorted(maps.Keys(listing.Copies)) {
		tips[ref[strings.LastIndex(ref, config.Default().Ledger):]] = listing.Copies[ref]
	}
	maps.Copy(tips, listing.Branches)
	for _, branch := range append([]string{preferred}, slices.Sorted(maps.Keys(tips))...) {
		if tips[branch] != "" && strings.HasPrefix(branch, config.Default().Ledger) {
			return &ledger.Ledger{Repo: repo, Branch: branch}, tips[branch]
		}
	}
	return nil, ""
}

func (f *otherWorkspace) fetch(w *workspace.Workspace, remote gitrepo.Remote, listing gitrepo.Listing) (err error) {
	var refs []string
	for _, branch := range []string{f.ledger.Branch, mainBranch(listing)} {
		if listing.Branches[branch] != "" {
			refs = append(refs, gitrepo.Heads+branch)
		}
	}
	for ref, tip := range listing.Copies {
		if tip == f.tip {
			refs = append(refs, ref)
		}
	}
	// The scratch repository has none of this one's remotes, and lies in another folder.
	if path := localPath(w.Repo.Root, remote); path != "" {
		remote.URL = path
	}
	remote.Name = ""
	if err := f.ledger.Repo.Fetch(remote, refs); err != nil {
		return err
	}
	f.manifest, err = f.ledger.Check(f.tip, f.name)
	return err
}

// isOwn reports whether the source is a copy of this workspace to which only this user has added commits.
func (f *otherWorkspace) isOwn(w *workspace.Workspace) (bool, error) {
	tips, err := w.Ledger.Tips()
	if err != nil {
		return false, err
	}
	shared := false
	for _, tip := range tips {
		if !shared && err == nil {
			shared, err = w.Ledger.ShareAWriter(tip, f.ledger, f.tip)
		}
	}
	if !shared || err != nil {
		return false, err
	}
	commits, err := f.ledger.Repo.Log(f.head, "", gitrepo.Query{})
	head, headErr := w.Repo.Head()
	if err != nil || headErr != nil {
		return false, errors.Join(err, headErr)
	}
	known, err := w.Repo.Log(head.Commit, "", gitrepo.Query{})
	here := map[gitrepo.Hash]bool{}
	for _, commit := range known {
		here[commit.Hash] = true
	}
	return !slices.ContainsFunc(commits, func(c gitrepo.Commit) bool {
		return !here[c.Hash] && c.Author != gitrepo.Hone && !strings.EqualFold(c.Author.Email, w.Author().Email)
	}), err
}

func mergeOwn(w *workspace.Workspace, remote gitrepo.Remote, request Request, theirs otherWorkspace, result *Imported) error {
	s, err := newSession(w, remote, request)
	if err != nil {
		return err
	}
	s.receiveOnly = "an import sends nothing"
	result.Merged = s.report
	var all TransferCounts
	if err := theirs.ledger.Between("", theirs.tip, all.count); err != nil {
		return err
	}
	err = s.run()
	s.report.Skipped = slices.DeleteFunc(s.report.Skipped, func(skip problem.Skip) bool { return skip.Reason == s.receiveOnly })
	result.Added = s.report.Received.Entries
	result.Known = all.Entries - s.report.Received.Entries
	return err
}
