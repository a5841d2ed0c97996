package reflection

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hone/internal/loop/review"
	"hone/internal/model/brief"
	"hone/internal/model/config"
	"hone/internal/model/slot"
	"hone/internal/store/instructions"
	"hone/internal/text/strutil"
)

// Written is a stretch of an instruction file that the agent loads.
type Written struct {
	Path string `json:"path"`
	// Project is "" for a file that applies everywhere.
	Project string `json:"project"`
	Text    string `json:"text"`
}

// Decided is a rule that hone has proposed before, and what became of it.
type Decided struct {
	ID      string           `json:"id"`
	State   review.RuleState `json:"state"`
	Project string           `json:"project"`
	Text    string           `json:"text"`
	// Reason is what the user gave when rejecting it.
	Reason string `json:"reason,omitempty"`
}

const (
	// A file is shown in stretches of this size, so that pages can be filled.
	stretchBytes = 4000
	// Only the newest rules of a project are listed. An answer is checked against all.
	maxDecided = 80
)

// guidance is what is written and was decided, by project.
type guidance struct {
	view  *review.View
	rules []review.KnownRule
	files map[string][]instructions.File
}

func loadGuidance(view *review.View) *guidance {
	return &guidance{view: view, rules: view.KnownRules(), files: map[string][]instructions.File{}}
}

// filesOf returns a project's own instruction files or, for "", those that apply everywhere.
func (g *guidance) filesOf(project string) []instructions.File {
	if files, read := g.files[project]; read {
		return files
	}
	w := g.view.W
	finder := instructions.NewFinder(w)
	g.files[""] = finder.Everywhere()
	if project == "" {
		return g.files[""]
	}
	g.files[project] = nil
	if dir, found := w.ProjectDir(project); found && w.Config.Kind == config.Personal {
		g.files[project] = finder.InProject(dir)
	}
	return g.files[project]
}

// filesFor returns all the instruction files that the agent loads in a project.
func (g *guidance) filesFor(project string) []instructions.File {
	if project == "" {
		return g.filesOf("")
	}
	return slices.Concat(g.filesOf(project), g.filesOf(""))
}

// knownLines shows what is written and was decided for a project or, for "", everywhere.
func (b *builder) knownLines(project string, d detail) (lines []brief.Line) {
	var decided []brief.Line
	inForce := map[string]bool{}
	for _, rule := range b.guidance.rules {
		if rule.State == review.RuleActive {
			inForce["- "+rule.Text] = true
		}
		if rule.Project == project {
			text := strutil.ClipRunes(b.clean(rule.Text), maxRuleChars)
			reason := strutil.ClipRunes(b.clean(rule.Reason), 200)
			decided = append(decided, brief.NewLine(decidedList, Decided{rule.ID, rule.State, project, text, reason}))
		}
	}
	for len(decided) > maxDecided || brief.Size(decided...) > d.written/2 {
		decided = decided[1:]
	}

	room := d.written
	for _, file := range b.guidance.filesOf(project) {
		stretches := stretchesOf(b.clean(file.Text), inForce)
		for i, text := range stretches {
			if len(text) > room {
				lines = append(lines, leftOut(project, fmt.Sprintf("about %d KB at the end of %s", (len(stretches)-i)*stretchBytes/1000, file.Name),
					"there is no room; hone still refuses a lesson that repeats it"))
				break
			}
			room -= len(text)
			lines = append(lines, brief.NewLine(writtenList, Written{file.Name, project, text}))
		}
	}
	return append(lines, decided...)
}

// stretchesOf cuts a file at line ends. It drops lines with no word, hone's markers, and rules that are listed apart.
func stretchesOf(text string, listed map[string]bool) (stretches []string) {
	var stretch strings.Builder
	for _, line := range strings.Split(text, "\n") {
		if slot.IsMarkup(line) || listed[line] || !strings.ContainsFunc(line, unicode.IsLetter) {
			continue
		}
		line = shorten(strings.Join(strings.Fields(line), " "), stretchBytes)
		if stretch.Len() > 0 && stretch.Len()+len(line) > stretchBytes {
			stretches = append(stretches, stretch.String())
			stretch.Reset()
		}
		stretch.WriteString(line + "\n")
	}
	if stretch.Len() > 0 {
		stretches = append(stretches, stretch.String())
	}
	return stretches
}
