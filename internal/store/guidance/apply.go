package guidance

import (
	"errors"
	"strings"

	"hone/internal/problem"
	"hone/internal/store/gitrepo"
)

// ProposalBranches is the prefix of the branches that show open proposals.
const ProposalBranches = "hone/proposal/"

// Settled refuses unless the work tree is on an ordinary branch with no git operation under way.
func (e *Editor) Settled() error {
	if operation, ending := e.Repo.Operation(); operation != "" {
		return problem.Refused("a git %s is in progress, so guidance cannot change now", operation).
			Next("finish it first: %s", ending)
	}
	head, err := e.Repo.Head()
	switch {
	case err != nil:
		return err
	case head.Ref == "":
		return problem.Refused("HEAD is detached, so a guidance commit would be on no branch").
			Next("switch to a branch first: git switch BRANCH")
	case strings.HasPrefix(head.Branch(), ProposalBranches) || head.Branch() == e.Config.Ledger:
		return problem.Refused("hone's own branch %s is checked out", head.Branch()).Next("go back first: git switch -")
	}
	return nil
}

// Commitment is a request and all that goes with committing it.
type Commitment struct {
	Request
	Authorship
	// Check sees the plan before anything is written, and may refuse it.
	Check func(*Plan) error
	// Record returns what the ledger should say of the change commit.
	Record func(commit gitrepo.Hash) (LedgerBatch, error)
}

// Apply commits a request to the checked-out branch, and then updates git's index,
// the files and the ledger to match.
//
// The change counts as made once the branch has moved. All that can fail for want of
// space or permission is tried before it; what follows it, Recover can finish.
func (e *Editor) Apply(c Commitment) (*Plan, gitrepo.Hash, error) {
	if err := e.Settled(); err != nil {
		return nil, "", err
	}
	if Unfinished(e.Repo) {
		return nil, "", problem.Failed("an earlier change is not finished").Next("run `hone doctor`")
	}
	staging, err := e.Repo.LockStaging()
	if err != nil {
		return nil, "", err
	}
	defer staging.Release()
	// A `git commit` that has released index.lock already can still move the branch, but no other can start.
	for retries := 3; ; retries-- {
		plan, commit, err := e.tryApply(c, staging)
		if retries == 0 || !errors.Is(err, gitrepo.ErrRefMoved) {
			return plan, commit, err
		}
	}
}

func (e *Editor) tryApply(c Commitment, staging *gitrepo.Staging) (*Plan, gitrepo.Hash, error) {
	// The git command that hone may have waited for can have begun a merge or a rebase.
	if err := e.Settled(); err != nil {
		return nil, "", err
	}
	clear(e.loaded)
	defer func() { clear(e.loaded) }()
	plan, err := e.Plan(c.Request)
	if err == nil && c.Check != nil {
		err = c.Check(plan)
	}
	if err != nil {
		return nil, "", err
	}
	batch := e.Repo.NewBatch()
	j, err := e.newJournal(plan, batch, c)
	if err != nil {
		return nil, "", err
	}
	if err := j.commit(e.Repo, staging, batch, plan); err != nil {
		return nil, "", err
	}
	return plan, j.Move.To, nil
}

func (e *Editor) newJournal(plan *Plan, batch *gitrepo.Batch, c Commitment) (*journal, error) {
	tip, err := plan.Commits(batch, c.Authorship)
	if err != nil {
		return nil, err
	}
	subject, _, _ := strings.Cut(c.Message, "\n")
	move := gitrepo.Move{Ref: plan.head.Ref, From: plan.head.Commit, To: tip, Reason: "commit: " + subject}
	j := &journal{Root: e.Repo.Root, Move: move}
	for _, file := range plan.files {
		j.Operations = append(j.Operations, file.operation)
	}
	if c.Record != nil {
		j.LedgerBatch, err = c.Record(tip)
	}
	return j, err
}

func (j *journal) commit(repo *gitrepo.Repo, staging *gitrepo.Staging, batch *gitrepo.Batch, plan *Plan) error {
	if err := j.save(repo); err != nil {
		return err
	}
	drafts, err := prepare(repo, staging, batch, plan.files)
	if err == nil {
		err = j.moveBranch(repo)
	}
	if errors.Is(err, gitrepo.ErrRefMoved) {
		err = problem.Refused("%w", err).Next("nothing was changed; try again")
	}
	if err != nil {
		return errors.Join(err, j.discard(repo))
	}
	if err = j.install(repo, staging, drafts); err == nil {
		err = j.close(repo)
	}
	if err != nil {
		return problem.Failed("commit %s was made, but: %w", j.Move.To.Short(), err).
			Next("once that is mended, the next hone command finishes the change")
	}
	return nil
}

// moveBranch looks at HEAD once more, because `git switch` changes it after letting go of the index.
func (j *journal) moveBranch(repo *gitrepo.Repo) error {
	head, err := repo.Head()
	if err != nil {
		return err
	}
	if head.Ref != j.Move.Ref {
		return problem.Refused("another branch was checked out meanwhile").Next("nothing was changed; try again")
	}
	return repo.MoveRef(j.Move)
}
