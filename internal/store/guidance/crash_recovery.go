package guidance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
	"hone/internal/store/ledger"
)

// LedgerBatch holds the ledger events that go with a change commit.
type LedgerBatch struct {
	Ledger  string        `json:"ledger"`
	Clone   string        `json:"clone"`
	Subject string        `json:"subject"`
	Events  []event.Event `json:"events"`
}

// journal is written before a change starts and removed when it is whole, so
// that the next command can finish or discard one that was interrupted.
type journal struct {
	Root        string       `json:"root"`
	Move        gitrepo.Move `json:"move"`
	Operations  []operation  `json:"operations"`
	LedgerBatch LedgerBatch  `json:"minutes"`
	// Whole lists the links, binary files and the like that an Advance has git write.
	Whole []gitrepo.FileChange `json:"whole,omitempty"`
}

func journalPath(repo *gitrepo.Repo) string { return filepath.Join(repo.PrivateDir(), "journal.json") }

// Unfinished reports whether a change is under way, or was interrupted.
func Unfinished(repo *gitrepo.Repo) bool {
	_, err := os.Stat(journalPath(repo))
	return err == nil
}

func (j *journal) save(repo *gitrepo.Repo) error {
	content, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return repo.Replace(journalPath(repo), content, 0o600)
}

func (j *journal) discard(repo *gitrepo.Repo) (err error) {
	for _, op := range j.Operations {
		err = errors.Join(err, fsutil.Remove(draftPath(diskPath(repo.Root, op))))
	}
	if err != nil {
		return err
	}
	return fsutil.Remove(journalPath(repo))
}

// close records the change in the ledger. Doing so twice is harmless: events count once.
func (j *journal) close(repo *gitrepo.Repo) error {
	if m := j.LedgerBatch; len(m.Events) > 0 {
		target := ledger.Ledger{Repo: repo, Branch: m.Ledger}
		if _, err := target.Append(m.Clone, m.Events, m.Events[0].At, m.Subject); err != nil {
			return err
		}
	}
	return j.discard(repo)
}

// Recover finishes an interrupted change whose commit reached the branch, and
// discards one whose commit did not. It says what it did.
func Recover(repo *gitrepo.Repo) (report string, err error) {
	if !Unfinished(repo) {
		return "", nil
	}
	var j journal
	content, err := os.ReadFile(journalPath(repo))
	if err == nil {
		err = json.Unmarshal(content, &j)
	}
	if err != nil {
		return "", problem.Failed("cannot read %s: %w", journalPath(repo), err).Next("check `git status`, then delete that file")
	}
	// The change may have been made in another work tree. If that has moved or gone, this one is the best guess.
	if other, found := repo.WorkTree(j.Root); found {
		defer other.Close()
		repo = other
	}
	tip, err := repo.Ref(j.Move.Ref)
	if err != nil {
		return "", err
	}
	if committed, err := repo.Contains(tip, j.Move.To); err != nil {
		return "", err
	} else if !committed {
		return "discarded an interrupted change that had not been committed", j.discard(repo)
	}
	report = fmt.Sprintf("finished the interrupted change %s", j.Move.To.Short())
	if err := j.updateWorkTree(repo); problem.ClassOf(err) == problem.Refusal {
		report += ", but left the work tree as it is: " + err.Error()
	} else if err != nil {
		return "", err
	}
	return report, j.close(repo)
}

// updateWorkTree makes git's index and the files match the commit, unless the user has since switched branch or committed them.
func (j *journal) updateWorkTree(repo *gitrepo.Repo) error {
	head, err := repo.Head()
	if err != nil || head.Ref != j.Move.Ref {
		return err
	}
	staging, err := repo.LockStaging()
	if err != nil {
		return err
	}
	defer staging.Release()
	var files []plannedFile
	for _, op := range j.Operations {
		v, err := readVersions(repo, head.Commit, op.Path)
		if err != nil {
			return err
		}
		if v.tracked.Hash == op.Result && !v.entry.Conflicted {
			files = append(files, plannedFile{operation: op, versions: v, result: v.committed})
		}
	}
	if len(files)+len(j.Whole) == 0 {
		return nil
	}
	drafts, err := prepare(repo, staging, repo.NewBatch(), files)
	if err != nil {
		return err
	}
	return j.install(repo, staging, drafts)
}

func (j *journal) install(repo *gitrepo.Repo, staging *gitrepo.Staging, drafts []draft) error {
	if err := writeWhole(repo, staging, j.Whole); err != nil {
		return err
	}
	return install(staging, drafts)
}
