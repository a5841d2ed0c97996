package gitsync

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
)

// Export pushes the workspace to the request's remote, or writes it to a bundle. It takes nothing in.
// A path that does not exist yet becomes a bare repository.
func Export(w *workspace.Workspace, request Request) (*Report, error) {
	remote, err := resolveRemote(w, request.Remote)
	if err != nil {
		return nil, err
	}
	s, err := newSession(w, remote, request)
	if err != nil {
		return nil, err
	}
	if err := w.Editor.Settled(); err != nil {
		return nil, err
	}
	path := localPath(w.Repo.Root, remote)
	if path != "" && (strings.EqualFold(filepath.Ext(path), ".bundle") || gitrepo.IsBundle(path)) {
		err = s.exportBundle(path)
	} else {
		err = s.exportRepository(path)
	}
	return s.report, cmp.Or(err, s.dropPurged())
}

// prepareExport commits the pending memory files, and merges every local copy of the ledger into the ledger branch.
func (s *session) prepareExport() error {
	listing := s.listing
	s.listing = gitrepo.Listing{}
	defer func() { s.listing = listing }()
	return s.w.Lock(func() error {
		if err := s.snapshot(); err != nil {
			return err
		}
		news, err := s.readLedger()
		if err != nil || s.w.IsDryRun() {
			return err
		}
		if err := s.mergeLedger(news, nil); err != nil {
			return err
		}
		return s.rebaseProposals()
	})
}

// includeBranch sends the checked-out branch even from a code project, since an export is no use without it.
func (s *session) includeBranch() {
	s.ownsBranch = true
	s.report.Branch = s.head.Branch()
	s.report.Skipped = s.report.Skipped[:0]
}

func (s *session) exportBundle(path string) (err error) {
	if exists(path) && !gitrepo.IsBundle(path) {
		return problem.Refused("%s exists and is no git bundle", path).Next("choose another name")
	}
	if err := cmp.Or(s.prepareExport(), s.pairBranches()); err != nil {
		return err
	}
	s.includeBranch()
	_, counts, err := s.outgoing()
	if err != nil {
		return err
	}
	s.report.FirstPush = true
	s.report.Sent.add(total(counts))
	if s.w.IsDryRun() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return s.w.Repo.Bundle(path, []string{s.head.Branch(), s.w.Config.Ledger})
}

func (s *session) exportRepository(path string) error {
	isNew, err := s.prepareFolder(path)
	if err != nil {
		return err
	}
	if isNew && s.w.IsDryRun() {
		s.listing = gitrepo.Listing{Branches: map[string]gitrepo.Hash{}}
		err = s.pairBranches()
	} else {
		err = s.fetch()
	}
	if err != nil {
		return err
	}
	wasEmpty := len(s.listing.Branches) == 0
	// A project's own remote gets its branch from the user.
	isPersonalRepo := s.w.Config.Kind == config.Personal && s.w.Dir == s.w.Repo.Root
	if s.remote.Name == "" || wasEmpty || isPersonalRepo {
		s.includeBranch()
	}
	if err := cmp.Or(s.prepareExport(), s.checkNotBehind()); err != nil {
		return err
	}
	s.report.FirstPush = s.theirLedger() == ""
	if err := s.send(); errors.Is(err, errRaced) {
		return s.errBehind()
	} else if err != nil || s.w.IsDryRun() {
		return err
	}
	if wasEmpty && path != "" && gitrepo.IsBare(path) {
		if err := s.w.Repo.PointBareHead(path, s.target); err != nil {
			return err
		}
	}
	return recordPush(s.w, s.remote, false)
}

// prepareFolder makes a bare repository of a path that is missing or empty.
func (s *session) prepareFolder(path string) (isNew bool, err error) {
	if path == "" || gitrepo.IsBare(path) || exists(filepath.Join(path, ".git")) {
		return false, nil
	}
	if slices.Contains([]string{".json", ".md", ".zip", ".html", ".txt", ".tar", ".gz"}, strings.ToLower(filepath.Ext(path))) {
		return false, problem.Usage("%s would be a git repository, which its name belies", path).
			Next("for one file, end the name in .bundle; for JSON or Markdown, add --format")
	}
	if items, err := os.ReadDir(path); len(items) > 0 || (err != nil && exists(path)) {
		return false, problem.Refused("%s is neither a git repository nor an empty folder", path).
			Next("choose a new folder, or a name that ends in .bundle")
	}
	if s.w.IsDryRun() {
		return true, nil
	}
	head, err := s.w.Repo.Head()
	if err != nil {
		return false, err
	}
	return true, s.w.Repo.CreateBare(path, head.Branch())
}

func (s *session) checkNotBehind() error {
	news, err := s.readLedger()
	if err != nil {
		return err
	}
	if s.head, err = s.w.Repo.Head(); err != nil {
		return err
	}
	if err := s.refuseRewrites(news.tips); err != nil {
		return err
	}
	ledgerBehind := s.theirLedger() != "" && !s.contains(news.since, s.theirLedger())
	branchBehind := s.ownsBranch && s.theirBranch() != "" && !s.contains(s.head.Commit, s.theirBranch())
	if ledgerBehind || branchBehind {
		return s.errBehind()
	}
	return nil
}

func (s *session) errBehind() error {
	return problem.Refused("%w: %s has commits that this clone lacks", guidance.ErrConflict, s.remote).
		Next("nothing there was overwritten; merge the two with `hone sync %s`", s.remote)
}
