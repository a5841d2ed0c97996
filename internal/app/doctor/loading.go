package doctor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/store/instructions"
	"hone/internal/store/workspace"
)

// ruleFile is a file that holds rules in force. project is set for one in a repository where rules are shared.
type ruleFile struct{ project, name string }

// eachRuleFile checks those files, with the workspace that each is in and the ids of its rules.
func (e *checkRun) eachRuleFile(check func(home *workspace.Workspace, file ruleFile, rules []string) []Finding) (findings []Finding) {
	rules := map[ruleFile][]string{}
	for _, s := range slices.Concat(e.view.Changes, e.view.Items) {
		name, _, isRule := s.Rule()
		if !isRule || s.Status != history.Active {
			continue
		}
		file := ruleFile{name: name}
		if s.Shared {
			file.project = s.Project
		}
		rules[file] = append(rules[file], s.ID)
	}
	byName := func(a, b ruleFile) int { return cmp.Or(cmp.Compare(a.project, b.project), cmp.Compare(a.name, b.name)) }
	for _, file := range slices.SortedFunc(maps.Keys(rules), byName) {
		if file.project == "" {
			findings = append(findings, check(e.w, file, rules[file])...)
		} else if there, err := e.w.InRepositoryOf(file.project); err == nil {
			findings = append(findings, check(there, file, rules[file])...)
		}
	}
	return findings
}

// loading finds rules in a file that a host ignores, or that a program will write again.
func (e *checkRun) loading() ([]Finding, error) {
	return e.eachRuleFile(func(home *workspace.Workspace, file ruleFile, rules []string) (findings []Finding) {
		where := ""
		if file.project != "" {
			where = "in " + file.project + ", "
		}
		for _, obstacle := range instructions.Obstacles(home, file.name) {
			findings = append(findings, found(Warning, obstacle.Remedy, "%s%s; it holds %s", where, obstacle.Cause, strings.Join(rules, ", ")))
		}
		return findings
	}), nil
}

func (e *checkRun) caps() ([]Finding, error) {
	own := e.eachFile(func(name string, content []byte) []Finding { return overCap(e.w.Editor, name, name, content) })
	shared := e.eachRuleFile(func(home *workspace.Workspace, file ruleFile, _ []string) []Finding {
		if file.project == "" {
			return nil
		}
		content, _ := home.Editor.OnDisk(file.name)
		return overCap(home.Editor, file.name, change.SharedTarget(file.project, file.name), content)
	})
	return append(own, shared...), nil
}

func overCap(editor *guidance.Editor, name, shownName string, content []byte) []Finding {
	file, err := slot.Parse(content)
	limit := editor.CapOf(name, content)
	if err != nil || file.Size() <= limit.Characters {
		return nil
	}
	head, tail := editor.LoadedPart(name, limit)
	var cut []string
	for _, rule := range file.Slots {
		if rule.Body != "" && file.Offset(rule.Close) > head && file.Offset(rule.Open) < file.Size()-tail {
			cut = append(cut, rule.ID)
		}
	}
	if len(cut) == 0 {
		return []Finding{found(Warning, "shorten the file; hone never trims text that it did not write",
			"%s has %s; no rule of hone's would be cut", shownName, limit.Excess())}
	}
	return []Finding{found(Problem, "shorten the file, or move hone's block to its top",
		"%s has %s, so these rules would be cut: %s", shownName, limit.Excess(), strings.Join(cut, ", "))}
}
