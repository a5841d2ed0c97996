// Package history finds what became of each change on the checked-out branch,
// whatever people did to it with plain git: a revert, a rebase, a squash, an edit by hand.
package history

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
)

// Status is whether a change is in force.
type Status string

// The statuses. Absent is for a change that this branch never had.
const (
	Active     Status = "active"
	Superseded Status = "superseded"
	Reverted   Status = "reverted"
	Absent     Status = "absent"
)

// DiskEdit is what someone did to a rule on disk and has not committed.
type DiskEdit string

// The uncommitted edits.
const (
	EditedOnDisk  DiskEdit = "edited"
	DeletedOnDisk DiskEdit = "deleted"
	// UnmarkedOnDisk means that the markers were dropped and the text was kept.
	UnmarkedOnDisk DiskEdit = "unmarked"
)

// ChangeState is a change as the checked-out branch has it.
type ChangeState struct {
	*change.Record
	Status Status
	// Commit carries the change now. A rebase or squash makes it differ from the approved one.
	Commit gitrepo.Hash
	// Removal is the commit that took the change out, by a revert or by hand.
	Removal   gitrepo.Hash
	RemovedAt time.Time
	ByHand    bool
	// Edited means that the committed text is no longer the change's own; Body is what a rule's slot holds.
	Edited bool
	Body   string
	// Unmarked means that the committed file has the rule's text without its markers.
	Unmarked bool
	// Uncommitted means that the rule is on disk but has dropped out of HEAD.
	Uncommitted bool
	OnDisk      DiskEdit
	// DiskBody is what the slot holds on disk, if it was edited there.
	DiskBody     string
	SupersededBy string
	// Items says what became of each item of a dream.
	Items []ChangeState
}

// Reader answers for one HEAD.
type Reader struct {
	w       *workspace.Workspace
	records change.Records
	head    gitrepo.Hash

	reverts         change.Records
	commitsByChange map[string][]loggedCommit // by change id, newest first
	revertsByHash   map[string]loggedCommit   // by the hash that each names
	contained       map[gitrepo.Hash]bool
	committed       map[string][]byte
	parsed          map[string]*slot.File
	onDisk          map[string]*slot.File
}

// shortestHash is the shortest abbreviation that git writes.
const shortestHash = 7

// Read scans the branch for commits that mention changes.
func Read(w *workspace.Workspace, records change.Records) (*Reader, error) {
	head, err := w.Repo.Head()
	if err != nil {
		return nil, err
	}
	r := &Reader{
		w:               w,
		records:         records,
		head:            head.Commit,
		reverts:         records.Where(func(r *change.Record) bool { return r.Kind == change.Revert }),
		commitsByChange: map[string][]loggedCommit{},
		revertsByHash:   map[string]loggedCommit{},
		contained:       map[gitrepo.Hash]bool{},
		committed:       map[string][]byte{},
		parsed:          map[string]*slot.File{},
		onDisk:          map[string]*slot.File{},
	}
	if len(records) == 0 {
		return r, nil
	}
	commits, err := r.log(namingChanges)
	for _, commit := range commits {
		for _, id := range commit.Makes {
			r.commitsByChange[id] = append(r.commitsByChange[id], commit)
		}
		for _, hash := range commit.Reverts {
			if len(hash) < shortestHash {
				continue
			}
			if other, found := r.revertsByHash[hash]; !found || r.newestFirst(commit, other) < 0 {
				r.revertsByHash[hash] = commit
			}
		}
	}
	for _, commits := range r.commitsByChange {
		slices.SortFunc(commits, r.newestFirst)
	}
	return r, err
}

// newestFirst sorts commits by time, then ancestry, then hash, so that every clone gets the same order.
// The order of `git log` depends on how the clone merged them.
func (r *Reader) newestFirst(a, b loggedCommit) int {
	if order := b.When.Compare(a.When); order != 0 || a.Hash == b.Hash {
		return order
	}
	switch base, _ := r.w.Repo.MergeBase(a.Hash, b.Hash); base {
	case a.Hash:
		return 1
	case b.Hash:
		return -1
	}
	return cmp.Compare(a.Hash, b.Hash)
}

// ChangeState says what became of a change. For a proposal that is still open, it
// is Absent unless someone merged its branch.
func (r *Reader) ChangeState(record *change.Record) (s ChangeState, err error) {
	switch {
	case len(record.Items) > 0:
		return r.dreamState(record)
	case record.Setting != nil && record.Setting.Value == "":
		return r.unsetState(record)
	case record.IsMention() && record.Undone != nil:
		return ChangeState{Record: record, Status: Reverted, RemovedAt: record.Undone.Committed}, nil
	case record.IsMention():
		return ChangeState{Record: record, Status: Absent}, nil
	}
	s = ChangeState{Record: record, Status: Active}
	present, err := r.readFromHead(&s)
	if err != nil {
		return s, err
	}
	if s.Commit, err = r.makingCommit(record, present); err != nil {
		return s, err
	}
	removal := r.revertOf(record, s.Commit)
	switch {
	case present && (removal.Hash == "" || !s.Edited):
		// It is active. Its exact text after a revert means that the revert was undone.
	case removal.Hash != "":
		s.Status = Reverted
		s.Edited = false
		s.Removal = removal.Hash
		s.RemovedAt = removal.When
	case s.Commit == "":
		r.setNotOnBranch(&s)
	default:
		err = r.setGoneWithoutRevert(&s)
	}
	if s.Commit == "" && record.Applied != nil {
		s.Commit = gitrepo.Hash(record.Applied.Commit)
	}
	return s, err
}

// Maker returns the commit on this branch whose message names the proposal, or none.
func (r *Reader) Maker(id string) gitrepo.Hash { return r.newestNaming(id).Hash }

func (r *Reader) newestNaming(id string) loggedCommit {
	if commitsByChange := r.commitsByChange[id]; len(commitsByChange) > 0 {
		return commitsByChange[0]
	}
	return loggedCommit{}
}

// makingCommit finds the commit on this branch that made a change: by its message, else by its approved hash, else by its text.
func (r *Reader) makingCommit(record *change.Record, present bool) (gitrepo.Hash, error) {
	var approved gitrepo.Hash
	if record.Applied != nil {
		approved = gitrepo.Hash(record.Applied.Commit)
	}
	if commitsByChange := r.commitsByChange[cmp.Or(record.PartOf, record.ID)]; len(commitsByChange) > 0 {
		if slices.ContainsFunc(commitsByChange, func(c loggedCommit) bool { return c.Hash == approved }) {
			return approved, nil
		}
		return commitsByChange[0].Hash, nil
	}
	if approved == "" && !present {
		return "", nil
	}
	if has, err := r.contains(approved); has || err != nil {
		return approved, err
	}
	if r.w.Repo.Shallow() && approved != "" {
		return "", nil // The oldest commit of a shallow clone seems to add everything.
	}
	touched, err := r.commitsChangingText(record)
	for _, commit := range slices.Backward(touched) {
		// The same words may have stood in the file for an earlier change.
		if commitHasChange, err := r.commitHasChange(commit.Hash, record); commitHasChange || err != nil {
			return commit.Hash, err
		}
	}
	return "", err
}

// revertOf returns the newest commit that reverts a change, made by hone or by `git revert`.
func (r *Reader) revertOf(record *change.Record, makingCommit gitrepo.Hash) loggedCommit {
	hashes := []string{string(makingCommit)}
	if record.Applied != nil {
		hashes = append(hashes, record.Applied.Commit)
	}
	var newest loggedCommit
	consider := func(commit loggedCommit) {
		// A revert by hone names one change, even of a squashed commit that holds several.
		if len(commit.Makes) == 1 {
			made := r.records.Find(commit.Makes[0])
			isRevert := made != nil && made.Kind == change.Revert
			if isRevert && made.Reverts != record.ID && made.Reverts != record.PartOf {
				return
			}
		}
		if commit.Hash != "" && (newest.Hash == "" || commit.When.After(newest.When)) {
			newest = commit
		}
	}
	for _, revert := range r.reverts {
		if revert.Reverts == record.ID || revert.Reverts == record.PartOf {
			consider(r.newestNaming(revert.ID))
		}
	}
	for _, hash := range hashes {
		for length := shortestHash; length <= len(hash) && len(r.revertsByHash) > 0; length++ {
			if commit, found := r.revertsByHash[hash[:length]]; found {
				consider(commit)
			}
		}
	}
	return newest
}

// setNotOnBranch sets the state of a change that no commit on this branch made.
// In a shallow clone the ledger says if it was reverted.
func (r *Reader) setNotOnBranch(s *ChangeState) {
	s.Status = Absent
	if commit, at := s.LedgerRevert(r.reverts); commit != "" && r.w.Repo.Shallow() {
		s.Status = Reverted
		s.Removal = gitrepo.Hash(commit)
		s.RemovedAt = at
	}
}

func (r *Reader) revertWouldConflict(s *ChangeState) bool {
	_, err := r.w.Editor.Plan(guidance.Request{Edits: s.Inverse(string(s.Commit))})
	return errors.Is(err, guidance.ErrConflict)
}

// setGoneWithoutRevert sets the state of a change whose text is gone from HEAD although no commit reverts it.
func (r *Reader) setGoneWithoutRevert(s *ChangeState) error {
	later, err := r.successor(s.Record)
	if later != "" || err != nil {
		s.Status = Superseded
		s.SupersededBy = later
		return err
	}
	if path, rule, isRule := s.Rule(); isRule {
		// A `git commit` that raced with hone's can drop a rule from HEAD and leave it on disk.
		if s.Body, _ = r.bodyOnDisk(path, rule.ID); s.Body != "" {
			s.Uncommitted = true
			return nil
		}
		if remains, err := r.findUnmarked(s, path, rule); remains || err != nil {
			return err
		}
	} else if r.revertWouldConflict(s) {
		s.Edited = true // Its lines were reworded rather than removed.
		return nil
	}
	s.Status = Reverted
	s.ByHand = true
	touched, err := r.commitsChangingText(s.Record)
	if len(touched) > 0 && touched[0].Hash != s.Commit {
		s.Removal = touched[0].Hash
		s.RemovedAt = touched[0].When
	}
	return err
}
