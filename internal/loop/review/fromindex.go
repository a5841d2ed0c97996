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
	records, err := w.Index.Records()
	if err != nil {
		return nil, err
	}
	v := &View{W: w, Records: records}
	changes := v.Records.Where((*change.Record).IsChange)
	onDisk := rulesOnDisk(w, records)
	for _, record := range changes {
		s := history.ChangeState{Record: record, Status: history.Active}
		_, _, isRule := record.Rule()
		if record.Shared && !wasReverted(record, records) { // Its file is in another repository, so the ledger's word stands.
			s.Body = change.Bullet(record.Text)
		} else if rule, found := onDisk[record.ID]; found {
			s.Body = rule.body
			record.Target = rule.file
		} else if isRule || wasReverted(record, records) {
			s.Status = history.Reverted
		}
		v.Changes = append(v.Changes, s)
	}
	return v, nil
}

func wasReverted(record *change.Record, all change.Records) bool {
	commit, _ := record.LedgerRevert(all)
	return commit != ""
}

// RuleFiles lists the workspace's files that may hold rules.
func RuleFiles(records change.Records) []string {
	files := slices.Clone(change.GuidanceFiles)
	for _, record := range records {
		if path, _, isRule := record.Rule(); isRule && !record.Shared && filepath.IsLocal(path) && !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	return files
}

type placedRule struct {
	file, body string
	unmarked   bool
}

func rulesOnDisk(w *workspace.Workspace, records change.Records) map[string]placedRule {
	changes := records.Where((*change.Record).IsChange)
	if len(changes) == 0 {
		return nil
	}
	rules := map[string]placedRule{}
	files := map[string]*slot.File{}
	for _, file := range RuleFiles(changes) {
		content, _ := os.ReadFile(filepath.Join(w.Dir, file))
		parsed, err := slot.Parse(content)
		if err != nil { // Damaged markers are for `doctor` to report.
			continue
		}
		files[file] = parsed
		for _, rule := range parsed.Slots {
			if rule.Body != "" {
				rules[rule.ID] = placedRule{file: file, body: rule.Body}
			}
		}
	}
	for _, record := range changes {
		path, rule, isRule := record.Rule()
		if _, found := rules[record.ID]; found || !isRule || files[path] == nil {
			continue
		}
		if found, remains := files[path].FindUnmarked(rule.To); remains && !wasReverted(record, records) {
			rules[record.ID] = placedRule{path, found.Body, true}
		}
	}
	return rules
}
