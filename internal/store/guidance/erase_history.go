package guidance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
)

// Erasure takes text out of the files of one folder, in every commit of the checked-out branch.
type Erasure struct {
	Folder string
	// Since, if set, leaves out the commits that it contains.
	Since gitrepo.Hash
	// Edit gets a commit's files deepest first, named from the workspace.
	Edit func(name string, content []byte) (edited []byte, changed bool)
}

// Rewrite is an erasure worked out against the branch.
type Rewrite struct {
	// First is the oldest commit that holds the text, or none. Files are those that hold it in any commit.
	First gitrepo.Hash
	Files []string

	head  gitrepo.Head
	batch *gitrepo.Batch
	blobs map[gitrepo.Hash]gitrepo.Hash
}

// PlanRewrite finds the commits that hold the text. It writes nothing.
func (e *Editor) PlanRewrite(erasure Erasure) (*Rewrite, error) {
	head, err := e.Repo.Head()
	if err != nil {
		return nil, err
	}
	rewrite := &Rewrite{head: head, batch: e.Repo.NewBatch(), blobs: map[gitrepo.Hash]gitrepo.Hash{}}
	folder := erasure.Folder
	if resolved, err := e.Resolve(folder); err == nil {
		folder = resolved
	}
	commits, err := e.Repo.Log(head.Commit, erasure.Since, gitrepo.Query{Path: e.RepoPath(folder)})
	if err != nil {
		return nil, err
	}
	for _, commit := range slices.Backward(commits) {
		files, err := e.Repo.Compare(commit.Parent(), commit.Hash)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(files, deepestFirst)
		for _, file := range files {
			below, inside := strings.CutPrefix(file.Path, e.RepoPath(folder)+"/")
			if !inside || file.To.Hash == "" || !file.To.Ordinary() || !IsProse(below) {
				continue
			}
			content, err := e.Repo.Blob(file.To.Hash)
			if err != nil {
				return nil, err
			}
			name := path.Join(erasure.Folder, below)
			if edited, changed := erasure.Edit(name, content); changed {
				rewrite.First = cmp.Or(rewrite.First, commit.Hash)
				rewrite.Files = append(rewrite.Files, name)
				rewrite.blobs[file.To.Hash] = rewrite.batch.AddBlob(edited)
			}
		}
	}
	slices.Sort(rewrite.Files)
	rewrite.Files = slices.Compact(rewrite.Files)
	return rewrite, nil
}

func deepestFirst(a, b gitrepo.FileChange) int {
	return strings.Count(b.Path, "/") - strings.Count(a.Path, "/")
}

// Rewrite makes the commits from the first again, without the text, and returns how many there were.
// It refuses unless they are all hone's own and only this branch has them.
func (e *Editor) Rewrite(rewrite *Rewrite) (count int, err error) {
	commits, err := e.commitsToRewrite(rewrite)
	if err != nil {
		return 0, err
	}
	renamed := map[gitrepo.Hash]gitrepo.Hash{}
	tip := commits[0].Parent()
	var hashes []string
	for _, commit := range commits {
		changes, err := e.Repo.Compare(commit.Parent(), commit.Hash)
		if err != nil {
			return 0, err
		}
		files := map[string]gitrepo.File{}
		for _, file := range changes {
			files[file.Path] = gitrepo.File{Hash: cmp.Or(rewrite.blobs[file.To.Hash], file.To.Hash), Mode: file.To.Mode}
		}
		if strings.Contains(commit.Message, "This reverts commit ") {
			commit.Message = strings.NewReplacer(hashes...).Replace(commit.Message)
		}
		if tip, err = rewrite.batch.AddCommit(tip, files, commit.Author, commit.When, commit.Message); err != nil {
			return 0, err
		}
		renamed[commit.Hash] = tip
		hashes = append(hashes, string(commit.Hash), string(tip))
	}
	if err := rewrite.batch.Flush(); err != nil {
		return 0, err
	}
	advance := Advance{From: rewrite.head, To: tip, Batch: e.Repo.NewBatch()}
	if advance.Changes, err = e.Repo.Compare(rewrite.head.Commit, tip); err != nil {
		return 0, err
	}
	if err := e.CheckAdvance(advance); err != nil {
		return 0, err
	}
	// The reflogs go first: once the branch has moved, a second run would not know what they hold.
	if err := e.Repo.RenameInReflogs(rewrite.head.Ref, renamed); err != nil {
		return 0, err
	}
	return len(commits), e.Advance(advance)
}

// commitsToRewrite returns the commits that a rewrite replaces, oldest first.
func (e *Editor) commitsToRewrite(rewrite *Rewrite) ([]gitrepo.Commit, error) {
	if err := e.Settled(); err != nil {
		return nil, err
	}
	refs, err := e.Repo.RefsWith("refs/", rewrite.First)
	if err != nil {
		return nil, err
	}
	for _, ref := range refs {
		if ref != rewrite.head.Ref && !strings.HasPrefix(ref, gitrepo.Heads+ProposalBranches) {
			return nil, problem.Refused("%s has that commit too", ref)
		}
	}
	var commits []gitrepo.Commit
	for hash := rewrite.head.Commit; ; hash = commits[len(commits)-1].Parent() {
		commit, err := e.Repo.ReadCommit(hash)
		if err != nil {
			return nil, err
		}
		ids, _ := change.Mentions(commit.Message)
		byHone := len(ids) > 0 || strings.HasPrefix(commit.Message, "hone: ")
		if len(commit.Parents) != 1 || !byHone {
			return nil, problem.Refused("commit %s would change, and it is not hone's", hash.Short())
		}
		commits = append(commits, commit)
		if hash == rewrite.First {
			slices.Reverse(commits)
			return commits, nil
		}
	}
}
