package review

import (
	"os"
	"path/filepath"
	"slices"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
)

// OpenFromIndex opens a view that knows only the index and the files on disk, for a caller that cannot wait for git.
// A rule is active if it is on disk. The view can be read, but cannot plan, view or decide anything.
func OpenFromIndex(w *workspace.Workspace) (*View, error) {
	book, err := w.Index.Records()
	if err != nil {
		return nil, err
	}
	v := &View{W: w, Records: book}
	changes := v.Records.Where((*change.Record).IsChange)
	onDisk := rulesOnDisk(w, changes)
	for _, record := range changes {
		s := history.ChangeState{Record: record, Status: history.Active}
		_, _, isRule := record.Rule()
		if rule, found := onDisk[record.ID]; found {
			s.Body = rule.body
			record.Target = rule.file
		} else if revert, _ := record.LedgerRevert(v.Records); isRule || revert != "" {
			s.Status = history.Reverted
		}
		v.Changes = append(v.Changes, s)
	}
	return v, nil
}

// RuleFiles lists the files that may hold a book's rules.
func RuleFiles(book change.Records) []string {
	files := slices.Clone(change.GuidanceFiles)
	for _, record := range book {
		if path, _, isRule := record.Rule(); isRule && filepath.IsLocal(path) && !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	return files
}

type placedRule struct{ file, body string }

func rulesOnDisk(w *workspace.Workspace, changes change.Records) map[string]placedRule {
	if len(changes) == 0 {
		return nil
	}
	rules := map[string]placedRule{}
	for _, file := range RuleFiles(changes) {
		content, _ := os.ReadFile(filepath.Join(w.Dir, file))
		parsed, err := slot.Parse(content)
		if err != nil { // Damaged markers are for `doctor` to report.
			continue
		}
		for _, rule := range parsed.Slots {
			if rule.Body != "" {
				rules[rule.ID] = placedRule{file, rule.Body}
			}
		}
	}
	return rules
}
