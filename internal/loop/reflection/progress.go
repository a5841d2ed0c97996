package reflection

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"hone/internal/model/entry"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// progress is how far this clone's briefs have been answered. Like the turns, it is never synced.
type progress struct {
	// Read holds the keys of the occurrences that an answer has covered.
	Read []string `json:"read"`
	// Held holds those whose lesson could not be proposed yet. The next brief has them, but they call for none.
	Held []string `json:"held,omitempty"`
	// Procedures holds the keys of the candidates for a skill that an answer has covered.
	Procedures []string `json:"procedures,omitempty"`
	// Failures and Notes count the entries that waited for no brief after the last answer.
	Failures int `json:"failures"`
	Notes    int `json:"notes"`
}

func progressPath(w *workspace.Workspace) string {
	return filepath.Join(w.Repo.PrivateDir(), "reflect", w.Ledger.FileName()+".json")
}

func loadProgress(w *workspace.Workspace) (p progress, err error) {
	content, err := os.ReadFile(progressPath(w))
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	if err == nil && json.Unmarshal(content, &p) != nil {
		w.Warn(progressPath(w) + " is damaged, so the next brief repeats what was read before")
		p = progress{}
	}
	return p, err
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, list := range lists {
		for _, key := range list {
			set[key] = true
		}
	}
	return set
}

// markRead notes what an answer covered. Keys of evidence that is gone are dropped, which bounds the file.
func markRead(w *workspace.Workspace, all *evidence, covered, held []string) error {
	old, err := loadProgress(w)
	if err != nil || w.IsDryRun() {
		return err
	}
	next := progress{Procedures: proceduresRead(old.Procedures, covered)}
	if next.Failures, next.Notes, err = countEntries(w); err != nil {
		return err
	}
	read := setOf(old.Read, covered)
	heldNow := setOf(held)
	heldBefore := setOf(old.Held)
	for _, g := range all.groups {
		for _, member := range g.members {
			switch {
			case heldNow[member.key], heldBefore[member.key] && !read[member.key]:
				next.Held = append(next.Held, member.key)
			case read[member.key]:
				next.Read = append(next.Read, member.key)
			case member.entry == nil || member.entry.Status == entry.Promoted:
			case g.kind == Failure:
				next.Failures--
			case member.entry.Kind != entry.Correction:
				next.Notes--
			}
		}
	}
	content, err := json.Marshal(next)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(progressPath(w)), 0o777); err != nil {
		return err
	}
	index.Store(w.Index, readingKey(), reading{})
	return w.Repo.Replace(progressPath(w), content, 0o666)
}

// countEntries leaves corrections out, since most are turns too.
func countEntries(w *workspace.Workspace) (failures, notes int, err error) {
	tallies, err := w.Index.Tallies()
	for _, tally := range tallies {
		switch tally.Kind {
		case entry.Error:
			failures += tally.Count
		case entry.Correction, entry.Feature:
		default:
			notes += tally.Count
		}
	}
	return failures, notes, err
}
