package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
	"hone/internal/store/gitrepo"
	"hone/internal/store/workspace"
)

// Remedy is what a resolution does to its change.
type Remedy string

// The remedies.
const (
	Supersede Remedy = "superseded"
	TakeOut   Remedy = "reverted"
	Restore   Remedy = "restored"
)

// Merged is the trigger of a revert that settles two clones' decisions.
const Merged change.Trigger = "sync"

// Resolution settles two decisions that clones made, each without knowing of the other.
type Resolution struct {
	Change string `json:"change"`
	Remedy Remedy `json:"action"`
	// Winner is the change that stays in the place of a superseded one.
	Winner string `json:"winner,omitempty"`
	Reason string `json:"reason"`
	// Waiting says why it was not carried out, or which proposal would.
	Waiting string `json:"waiting,omitempty"`

	// undoes holds the commits that a restoration reverts.
	undoes []gitrepo.Hash
}

// MergeState is a branch on which the work of several clones has come together, or would.
type MergeState struct {
	W       *workspace.Workspace
	Records change.Records
	// Tips are the commits whose histories the branch has.
	Tips []gitrepo.Hash
	// Body returns what a slot of a file holds there.
	Body func(path, id string) string
}

// Resolutions finds what a merge of text cannot settle. It goes by the ledger and the branch alone, so every clone decides alike.
func (m MergeState) Resolutions() (resolutions []Resolution) {
	resolved := map[string]bool{}
	for _, find := range []func(resolved map[string]bool) []Resolution{m.overruled, m.rivalSettings, m.twins} {
		for _, resolution := range find(resolved) {
			if !resolved[resolution.Change] {
				resolved[resolution.Change] = true
				resolutions = append(resolutions, resolution)
			}
		}
	}
	return resolutions
}

func (m MergeState) body(r *change.Record) string {
	if path, _, isRule := r.Rule(); isRule && r.Applied != nil {
		return m.Body(path, r.ID)
	}
	return ""
}

func (m MergeState) reverted(r *change.Record) bool {
	commit, _ := r.LedgerRevert(m.Records)
	return commit != ""
}

func (m MergeState) commits(message string, tips ...gitrepo.Hash) (found []gitrepo.Commit) {
	for _, tip := range tips {
		commits, _ := m.W.Repo.Log(tip, "", gitrepo.Query{Message: message}) // A history that cannot be read shows nothing.
		found = append(found, commits...)
	}
	return found
}

// unaware reports whether a commit was made on a clone that did not have a change. If the commit is gone, nobody can tell.
func (m MergeState) unaware(commit string, of *change.Record) bool {
	tip := m.W.Repo.Resolve(commit)
	if tip == "" || m.W.Repo.Shallow() {
		return false
	}
	contained, err := m.W.Repo.Contains(tip, m.W.Repo.Resolve(of.Applied.Commit))
	return err == nil && !contained && len(m.commits(change.Making(of.ID), tip)) == 0
}

// overruled upholds a rejection against an approval that did not know of it. A merge on a forge is a later word, and stands.
func (m MergeState) overruled(map[string]bool) (resolutions []Resolution) {
	for _, r := range m.Records {
		if r.Rejected == nil || r.Applied == nil || r.Applied.Via == change.ByMerge {
			continue
		}
		rejected := fmt.Sprintf("%s rejected it on %s", r.Rejected.By, r.Rejected.At.Format(time.DateOnly))
		if r.Kind != change.Revert {
			_, _, isRule := r.Rule()
			if !m.reverted(r) && (m.body(r) != "" || (!isRule && len(m.commits(change.Making(r.ID), m.Tips...)) > 0)) {
				resolutions = append(resolutions, Resolution{Change: r.ID, Remedy: TakeOut, Reason: rejected + ", and it was approved on a clone that did not know"})
			}
		} else if undoes := m.automaticReverts(r); len(undoes) > 0 {
			reason := fmt.Sprintf("a cycle applied its revert %s, not knowing that %s", r.ID, rejected)
			resolutions = append(resolutions, Resolution{Change: r.Reverts, Remedy: Restore, Reason: reason, undoes: undoes})
		}
	}
	return resolutions
}

// automaticReverts returns the commits of a revert that are still in force, unless a person stands behind the rule's removal.
func (m MergeState) automaticReverts(revert *change.Record) (commits []gitrepo.Hash) {
	original := m.Records.Find(revert.Reverts)
	if original == nil || original.Undone != nil || m.body(original) != "" ||
		slices.ContainsFunc(m.Records.RevertsOf(original.ID), func(r *change.Record) bool { return r.Applied != nil && r.Applied.Personal() }) {
		return nil
	}
	for _, commit := range m.commits(change.Making(revert.ID), m.Tips...) {
		if !strings.Contains(commit.Message, automatically) {
			return nil
		}
		if len(m.commits(change.Reverting(string(commit.Hash)), m.Tips...)) == 0 && !slices.Contains(commits, commit.Hash) {
			commits = append(commits, commit.Hash)
		}
	}
	return commits
}

func byCommitTime(a, b *change.Record) int {
	return cmp.Or(a.Applied.Committed.Compare(b.Applied.Committed), cmp.Compare(a.Applied.Counter, b.Applied.Counter), cmp.Compare(a.ID, b.ID))
}

// rivalSettings keeps the later of one person's settings of a key.
func (m MergeState) rivalSettings(resolved map[string]bool) (resolutions []Resolution) {
	unset := func(r *change.Record) bool { return r.Setting.Value == "" }
	settings := m.Records.Where(func(r *change.Record) bool {
		return r.Setting != nil && r.Applied != nil && !resolved[r.ID] && (m.body(r) != "" || (unset(r) && r.Displaced == "" && !m.reverted(r)))
	})
	slices.SortFunc(settings, byCommitTime)
	for i, earlier := range settings {
		for _, later := range slices.Backward(settings[i+1:]) {
			if !later.Setting.Rivals(earlier.Setting) || (unset(earlier) && unset(later)) {
				continue
			}
			if (unset(earlier) && !m.removedUnaware(earlier, later)) || (unset(later) && !m.removedUnaware(later, earlier)) {
				continue
			}
			reason := fmt.Sprintf("%s set %s on two machines, and the later wins: %s over %s", later.Setting.Name(), later.Setting.Key, setTo(later), setTo(earlier))
			resolutions = append(resolutions, Resolution{Change: earlier.ID, Remedy: Supersede, Winner: later.ID, Reason: reason})
			break
		}
	}
	return resolutions
}

// removedUnaware reports whether the branch has a key's removal, and it and another setting were made with no knowledge of each other.
func (m MergeState) removedUnaware(removal, other *change.Record) bool {
	return len(m.commits(change.Making(removal.ID), m.Tips...)) > 0 && m.strangers(removal, other)
}

// strangers reports whether each of two changes was made on a clone that did not have the other.
func (m MergeState) strangers(a, b *change.Record) bool {
	return m.unaware(a.Applied.Commit, b) && m.unaware(b.Applied.Commit, a)
}

func setTo(r *change.Record) string {
	value := "unset"
	if r.Setting.Value != "" {
		value = fmt.Sprintf("%q", r.Setting.Value)
	}
	return value + " (" + r.Applied.Committed.Format("2006-01-02 15:04 MST") + ")"
}
