package guards

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/guard"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/store/instructions"
	"hone/internal/store/workspace"
)

// Instruction is a rule as it stands now, ready to be given a guard.
type Instruction struct {
	Rule
	// Folder limits the rule to a part of its project.
	Folder string
	words  guard.Rule
}

// Name is the rule's id or, for a hand-written one, FILE:LINE.
func (i Instruction) Name() string { return i.name(i.words.Line) }

// Derive makes a check from the rule's words, and returns false unless they leave no doubt.
func (i Instruction) Derive() (guard.Check, bool) { return guard.Derive(i.words) }

// FindRule finds a rule by its id or number, or as FILE:LINE.
func FindRule(view *review.View, given string) (Instruction, error) {
	colon := strings.LastIndexByte(given, ':')
	if colon < 0 {
		return RuleOf(view, given)
	}
	line, err := strconv.Atoi(given[colon+1:])
	if colon == 0 || err != nil {
		return Instruction{}, problem.Usage("%.60q is neither a rule's id nor FILE:LINE", given).Next("for example: hone guard AGENTS.md:12")
	}
	file, found := findFile(view.W, given[:colon])
	if !found {
		return Instruction{}, problem.Failed("there is no file %s", given[:colon]).Next("`hone audit` lists the instruction files")
	}
	return RuleAt(view, file, line)
}

// findFile reads a name from the current folder, from the top of the current project, from the workspace, or as PROJECT:FILE.
func findFile(w *workspace.Workspace, name string) (file string, found bool) {
	candidates := []string{withoutTilde(name)}
	if top, known := w.ProjectDir(w.CurrentProject()); known {
		candidates = append(candidates, filepath.Join(top, name))
	}
	candidates = append(candidates, filepath.Join(w.Dir, name))
	if project, _, hasProject := strings.Cut(name, ":"); hasProject {
		candidates = append(candidates, Rule{File: name, Project: project}.path(w))
	}
	at := slices.IndexFunc(candidates, fsutil.Exists)
	if at < 0 {
		return "", false
	}
	return candidates[at], true
}

// RuleOf returns one of hone's rules, which is in force or waits for review.
func RuleOf(view *review.View, id string) (Instruction, error) {
	record, err := view.Find(id)
	if err != nil {
		return Instruction{}, err
	}
	text := record.Text
	s, _ := view.ChangeState(record.ID)
	if s.Status == history.Active {
		record = s.Record // It has the file that the rule is in now.
		text = strings.TrimPrefix(s.Body, "- ")
	}
	file, _, hasSlot := record.Rule()
	switch {
	case !hasSlot || record.Kind == change.Revert:
		return Instruction{}, problem.Refused("%s is a %s, and no rule", view.Name(record), record.Kind.Traits().Noun).Next("give a rule's id, or FILE:LINE")
	case s.Status != history.Active && !record.Open():
		return Instruction{}, problem.Refused("the rule %s is not in force", view.Name(record)).Next("see `hone changes`")
	case record.Shared:
		file = change.SharedTarget(record.Project, file)
	}
	rule := Rule{Text: text, ID: record.ID, File: file, Project: record.Project}
	rule.Text = cmp.Or(rule.Standing(view.W).Text, text)
	return Instruction{rule, record.Package, guard.Rule{Text: record.Scope().Strip(rule.Text)}}, nil
}

// RuleAt returns the instruction on a line of a file, whoever wrote it.
func RuleAt(view *review.View, file string, line int) (Instruction, error) {
	if !guidance.IsProse(file) {
		return Instruction{}, problem.Refused("%s is not an instruction file", file).Next("name a Markdown file that the agent loads")
	}
	found, err := placeFile(view.W, file)
	if err != nil {
		return found, err
	}
	if !fsutil.SameFile(found.path(view.W), file) {
		return found, problem.Refused("%s is in a second work tree of %s", file, found.Project).Next("name the file in its first one")
	}
	content := found.read(view.W)
	if parsed, damaged := slot.Parse([]byte(content)); damaged == nil {
		if own, _ := parsed.At(line); own.ID != "" && view.Records.Find(own.ID) != nil {
			return RuleOf(view, own.ID)
		}
	}
	words, isRule := guard.RuleAt(content, line)
	if !isRule {
		return found, problem.Usage("%s has no instruction on line %d", found.File, line).Next("give the line of a paragraph or a list item")
	}
	found.words = words
	found.Text = wordingOf(words)
	found.Lookalikes = lookalikes(found.Text, content)
	return found, nil
}

// placeFile names a file so that other machines find it too, and says where its rules hold.
func placeFile(w *workspace.Workspace, file string) (found Instruction, err error) {
	if file, err = filepath.Abs(file); err != nil {
		return found, err
	}
	if name, outside := w.Editor.Resolve(file); outside == nil {
		found.File = name
		if w.Config.Kind == config.Project {
			found.Folder = nestedFolder(name)
		} else if change.IsProjectFile(name) {
			project, _ := url.PathUnescape(strings.TrimSuffix(path.Base(name), ".md"))
			found.Project = strings.ReplaceAll(project, "+", "/")
		}
		return found, nil
	}
	for _, loaded := range instructions.NewFinder(w).Everywhere() {
		if fsutil.SameFile(loaded.Path, file) {
			found.File = loaded.Name
			return found, nil
		}
	}
	place := w.PlaceAt(filepath.Dir(file))
	if w.Config.Kind == config.Project || place.Project == "" {
		return found, problem.Refused("%s is not loaded where this workspace's guards hold", file).Next("run it in that file's project")
	}
	name := path.Join(place.Folder, filepath.Base(file))
	found.Rule = Rule{File: change.SharedTarget(place.Project, name), Project: place.Project}
	found.Folder = nestedFolder(name)
	return found, nil
}

// nestedFolder is the folder to which hosts limit an instruction file of a project, or "".
func nestedFolder(name string) string {
	base := path.Base(name)
	folder := path.Dir(name)
	if strings.HasPrefix(path.Base(folder), ".") {
		folder = path.Dir(folder)
	}
	if folder == "." || (!strings.HasPrefix(base, "AGENTS.") && !strings.HasPrefix(base, "CLAUDE.")) {
		return ""
	}
	return folder
}

// warnings says when a guard would put a user's own words in a repository that a team reads.
func (r Rule) warnings(w *workspace.Workspace) []string {
	isOwn := filepath.IsAbs(withoutTilde(r.File)) || strings.Contains(r.File, ".local.")
	if w.Config.Kind != config.Project || !isOwn {
		return nil
	}
	return []string{"it commits the words of your own " + r.File + " to this project, and holds only here"}
}

// renewal returns the rule of a guard on disk as it now reads, and the guard's check. It is false if there is no such guard.
func renewal(view *review.View, given string) (request Request, isGuard bool, err error) {
	record, err := view.Find(given)
	if err == nil {
		given = record.ID
	}
	g, isGuard := Load(view.W).Find(given)
	if !isGuard {
		return request, false, nil
	}
	request.Check = g.Check
	switch standing := g.Rule.Standing(view.W); {
	case standing.State == Lapsed:
		err = problem.Refused("guard %s has lapsed: %s", g.ID, standing.Reason).Next("name the rule to guard, as its id or FILE:LINE")
	case standing.State == Absent:
		err = problem.Refused("the rule of guard %s cannot be read: %s", g.ID, standing.Reason).Next("run this inside that project")
	case g.Rule.ID != "":
		request.Rule, err = RuleOf(view, g.Rule.ID)
	default:
		request.Rule, err = RuleAt(view, g.Rule.path(view.W), standing.Line)
	}
	return request, true, err
}
