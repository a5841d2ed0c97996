package doctor

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/slot"
	"hone/internal/store/history"
	"hone/internal/text/sanitize"
)

// eachFile checks every guidance file that is on disk.
func (e *checkRun) eachFile(check func(name string, content []byte) []Finding) (findings []Finding) {
	for _, name := range e.view.GuidanceFiles() {
		if content, readErr := e.w.Editor.OnDisk(name); readErr != nil {
			findings = append(findings, failed(Unchecked, readErr))
		} else if content != nil {
			findings = append(findings, check(name, content)...)
		}
	}
	return findings
}

func (e *checkRun) markers() ([]Finding, error) {
	conflicts, unmerged, err := e.conflicts()
	if err != nil {
		return nil, err
	}
	damage := e.eachFile(func(name string, content []byte) []Finding {
		if slices.Contains(unmerged, name) {
			return nil
		}
		file, err := slot.Parse(content)
		if err == nil {
			if err = conflictAroundRules(file); err == nil {
				return nil
			}
		}
		finding := found(Problem, "`hone restore` mends the markers", "%s %v", name, err)
		if strings.Contains(string(content), "<<<<<<<") {
			finding.Remedy = "resolve the conflict by hand; `git log -p -- " + name + "` shows the markers as they were"
		}
		if mended, ok := slot.KeepBothSides(content); ok {
			finding.Remedy = "`hone doctor --fix` keeps the rules of both sides; then `git add " + name + "` and finish the merge"
			finding = finding.fixedBy(func() error {
				return e.w.Lock(func() error { return e.w.Editor.ReplaceOnDisk(name, content, mended) })
			})
		}
		return []Finding{finding}
	})
	return append(conflicts, damage...), nil
}

// conflictAroundRules finds git conflict markers that enclose hone's block. Two clones cause that by each adding a
// block.
func conflictAroundRules(file *slot.File) error {
	prose := file.Prose()
	start := 0
	for _, line := range slices.Sorted(maps.Keys(prose)) {
		switch {
		case strings.HasPrefix(prose[line], "<<<<<<< "):
			start = line
		case strings.HasPrefix(prose[line], ">>>>>>> ") && start > 0:
			if slices.ContainsFunc(file.Slots, func(s slot.Slot) bool { return start < s.Open && s.Close < line }) {
				return &slot.DamageError{Line: start, Reason: "a merge left conflict markers around hone's block"}
			}
			start = 0
		}
	}
	return nil
}

func (e *checkRun) rules() (findings []Finding, err error) {
	for _, s := range slices.Concat(e.view.Changes, e.view.Items) {
		if finding := e.rule(s); finding.Status != "" {
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

func (e *checkRun) rule(s history.ChangeState) Finding {
	path, _, isRule := s.Rule()
	content, _ := e.w.Editor.OnDisk(path)
	file, damaged := slot.Parse(content)
	if !isRule || s.Shared || damaged != nil {
		return Finding{}
	}
	onDisk, _ := file.Find(s.ID)
	name := fmt.Sprintf("rule %s in %s", s.ID, path)
	revertedBy, _ := s.LedgerRevert(e.view.Records)
	active := s.Status == history.Active
	switch {
	case active && onDisk.Body == "" && s.OnDisk != history.DeletedOnDisk:
		return found(Warning, "hone restore "+s.ID, "%s has lost its markers, and is still in force", name).fixedBy(e.restoring(s.ID))
	case active && onDisk.Body == "":
		return found(Problem, "to bring it back: hone restore "+s.ID+"; to let it go: hone revert "+s.ID,
			"%s has vanished from the file, though it is still committed", name)
	case s.Uncommitted:
		return found(Warning, "commit "+path, "%s is on disk but has vanished from HEAD", name)
	case s.ByHand:
		return found(Warning, "if that was not meant: hone restore "+s.ID, "%s vanished in commit %s, which is no revert",
			name, s.Removal.Short())
	case active && revertedBy != "" && e.hasCommit(revertedBy):
		return found(Warning, "if that was not meant: hone revert "+s.ID, "%s was reverted and came back", name)
	case !active && onDisk.Body != "" && e.w.Editor.Settled() == nil: // a merge brings rules to disk before HEAD has them
		return found(Warning, "delete its text from the file, or commit it to keep it", "%s is %s, but came back on disk",
			name, s.Status)
	case active && (s.Edited || s.OnDisk == history.EditedOnDisk):
		return found(Warning, "nothing, if that was meant; hone will not revert it by itself", "%s was edited by hand%s",
			name, flagged(onDisk.Body))
	case active && sanitize.HasImport(onDisk.Body):
		return found(Warning, "put backticks around it, or quotes if it is inside a command", "%s has an @path, which Claude Code replaces with that file", name)
	}
	return Finding{}
}

func (e *checkRun) restoring(id string) func() error {
	return func() error {
		return review.Update(e.w, func(tx *review.Tx) error {
			_, err := tx.Restore([]string{id})
			return err
		})
	}
}

func flagged(text string) string {
	if flags := sanitize.Flags(text); len(flags) > 0 {
		return ", and: " + strings.Join(flags, "; ")
	}
	return ""
}

func (e *checkRun) hasCommit(hash string) bool {
	head, _ := e.w.Repo.Head()
	has, _ := e.w.Repo.Contains(head.Commit, e.w.Repo.Resolve(hash))
	return has
}

func (e *checkRun) proposals() (findings []Finding, err error) {
	for _, record := range e.view.Waiting() {
		if view := e.view.ViewProposal(record); view.Stale != "" {
			findings = append(findings, found(Warning, "hone reject "+record.ID+", or mend the cause", "%s does not apply: %s",
				e.view.Name(record), view.Stale))
		}
	}
	return findings, nil
}
