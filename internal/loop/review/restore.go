package review

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
)

// Loss is a rule in force that is gone from its file on disk, or has lost its markers there.
type Loss struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	Text string `json:"text"`
	// Unmarked means that its text is still there.
	Unmarked bool `json:"unmarked,omitempty"`
}

// Losses lists the rules that committing some files as they are on disk would lose.
func Losses(w *workspace.Workspace, files []string) (losses []Loss, err error) {
	records, err := w.Index.Records()
	holdsRules := func(name string) bool { return slices.Contains(files, name) }
	if err != nil || !slices.ContainsFunc(RuleFiles(records), holdsRules) {
		return nil, err
	}
	v := &View{W: w}
	if err := v.load(); err != nil {
		return nil, err
	}
	onDisk := rulesOnDisk(w, records)
	for _, s := range v.Rules() {
		path, _, _ := s.Rule()
		placed, remains := onDisk[s.ID]
		gone := s.OnDisk == history.DeletedOnDisk || s.OnDisk == history.UnmarkedOnDisk
		if moved := remains && !placed.unmarked; gone && !moved && !s.Shared && holdsRules(path) {
			losses = append(losses, Loss{s.ID, path, s.Text, s.OnDisk == history.UnmarkedOnDisk})
		}
	}
	return losses, nil
}

// Restored is what restoring did in one file.
type Restored struct {
	Path string   `json:"path"`
	IDs  []string `json:"ids"`
	Diff string   `json:"diff"`
	// Commit is empty if HEAD had lost nothing, and in a dry run.
	Commit gitrepo.Hash `json:"commit"`
	DryRun bool         `json:"dry_run,omitempty"`
}

// Restore puts back rules that were taken out by hand, or lost their markers. With no ids it
// restores every rule that is still in force.
func (tx *Tx) Restore(ids []string) ([]Restored, error) {
	if err := tx.W.Editor.Settled(); err != nil {
		return nil, err
	}
	named, err := tx.restorable(ids)
	if err != nil {
		return nil, err
	}
	byFile := map[string][]history.ChangeState{}
	for _, s := range named {
		path, _, _ := s.Rule()
		byFile[path] = append(byFile[path], s)
	}
	done := []Restored{}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		restored, err := tx.restoreIn(path, byFile[path])
		if err != nil {
			return done, err
		}
		if restored.Diff != "" {
			done = append(done, restored)
		}
	}
	return done, nil
}

// restorable returns the rules that ids name, the items of a dream among them.
func (v *View) restorable(ids []string) (rules []history.ChangeState, err error) {
	if len(ids) == 0 {
		return slices.DeleteFunc(v.Rules(), func(s history.ChangeState) bool { return s.Shared || !v.needsRestoring(s) }), nil
	}
	for _, id := range ids {
		s, err := v.FindChange(id)
		if err != nil {
			return nil, err
		}
		if len(s.Items) == 0 {
			if err := v.mayRestore(s); err != nil {
				return nil, err
			}
			rules = append(rules, s)
		}
		for _, item := range s.Items {
			if v.mayRestore(item) == nil {
				rules = append(rules, item)
			}
		}
	}
	return rules, nil
}

func (v *View) needsRestoring(s history.ChangeState) bool {
	path, _, _ := s.Rule()
	return s.Unmarked || s.OnDisk == history.UnmarkedOnDisk || s.OnDisk == history.DeletedOnDisk || v.hasDamagedMarkers(path)
}

func (v *View) hasDamagedMarkers(path string) bool {
	content, _ := v.W.Editor.OnDisk(path)
	_, damage := slot.Parse(content)
	return damage != nil
}

func (v *View) mayRestore(s history.ChangeState) error {
	setAgain := func(other history.ChangeState) bool {
		return other.Setting != nil && other.ID != s.ID && other.Setting.Rivals(s.Setting)
	}
	switch _, _, isRule := s.Rule(); {
	case !isRule || s.Shared:
		return problem.Refused("%s is not a rule in a file of this workspace", s.ID).Next("bring it back with git")
	case s.Status != history.Active && !s.ByHand:
		return problem.Refused("%s is %s, not lost", s.ID, s.Status).Next("see `hone changes`")
	case s.ByHand && s.Setting != nil && slices.ContainsFunc(v.Rules(), setAgain):
		return problem.Refused("%s has been set again since", s.Setting.Key).Next("use `hone pref set`")
	}
	return nil
}

func (tx *Tx) restoreIn(path string, named []history.ChangeState) (Restored, error) {
	restored := Restored{Path: path, DryRun: tx.W.IsDryRun()}
	// Mending markers unmarks any rule whose own are damaged, so all of those go back too.
	if tx.hasDamagedMarkers(path) {
		for _, s := range tx.Rules() {
			isNamed := slices.ContainsFunc(named, func(other history.ChangeState) bool { return other.ID == s.ID })
			if file, _, _ := s.Rule(); file == path && !s.Shared && !isNamed {
				named = append(named, s)
			}
		}
	}
	var rules []slot.Edit
	var events []event.Event
	for _, s := range named {
		_, rule, _ := s.Rule()
		if s.Edited {
			rule.To = s.Body
		}
		rules = append(rules, slot.Edit{ID: s.ID, To: rule.To})
		restored.IDs = append(restored.IDs, s.ID)
		if s.ByHand {
			marked, err := tx.markEvidence(&s.Proposal, true)
			if err != nil {
				return restored, err
			}
			events = append(append(events, tx.Decision(event.ChangeRestored, s.ID, nil)), marked...)
		}
	}
	request := guidance.Request{Restore: map[string][]slot.Edit{path: rules}}
	plan, err := tx.W.Editor.Plan(request)
	if errors.Is(err, guidance.ErrNoChange) {
		restored.Diff, err = tx.W.Editor.RestoreOnDisk(path, rules, restored.DryRun)
		return restored, err
	}
	if err == nil && !restored.DryRun {
		plan, restored.Commit, err = tx.W.Editor.Apply(guidance.Commitment{
			Request:    request,
			Authorship: guidance.Authorship{Author: tx.W.Author(), When: tx.W.Now, Message: restoreMessage(path, named)},
			Record: func(gitrepo.Hash) (guidance.LedgerBatch, error) {
				return tx.W.NewBatch("Restore rules in "+path, events...)
			},
		})
	}
	if err != nil {
		return restored, err
	}
	restored.Diff = plan.Diff
	return restored, tx.load()
}

func restoreMessage(path string, rules []history.ChangeState) string {
	var message strings.Builder
	message.WriteString("hone: restore rules in " + path + "\n\n")
	for _, s := range rules {
		message.WriteString("- " + s.ID + ": " + change.Summary(s.Text) + "\n")
	}
	return message.String()
}
