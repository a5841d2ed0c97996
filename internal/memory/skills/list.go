// Package skills drafts, updates, lists and recommends the skills of a workspace. A skill only ever changes through a proposal.
package skills

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/host/known"
	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
	"hone/internal/text/textfile"
)

// Skill is a skill on disk, whoever wrote it, and how it has been used.
type Skill struct {
	Name        string   `json:"name"`
	Path        string   `json:"path"`
	Description string   `json:"description"`
	Triggers    []string `json:"triggers"`
	AutoTrigger bool     `json:"auto_trigger"`
	Created     string   `json:"created,omitempty"`
	Usage
	// Changes and Evidence are the ids of hone's commits to it that are in force, and of the entries behind them.
	Changes  []string `json:"changes"`
	Evidence []string `json:"evidence"`
	// Problems says how it breaks the Agent Skills specification.
	Problems []string `json:"problems"`
	// Text is the whole SKILL.md. Only Show sets it.
	Text string `json:"text,omitempty"`

	doc *skilldoc.Document
}

// onDisk reads the skills in every folder that a host loads. Of two with one name, the first counts.
func onDisk(w *workspace.Workspace) (skills []*Skill) {
	seen := map[string]bool{}
	for _, folder := range slices.Concat([]string{w.SkillFolder()}, known.SkillFolders()) {
		entries, _ := os.ReadDir(filepath.Join(w.Dir, filepath.FromSlash(folder))) // Most of the folders do not exist.
		for _, entry := range entries {
			file := path.Join(folder, entry.Name(), skilldoc.FileName)
			if seen[entry.Name()] || entry.Type().IsRegular() {
				continue
			}
			content, err := w.Editor.OnDisk(file)
			if err != nil {
				w.Warn("skipped a skill: " + err.Error())
			}
			if content == nil {
				continue
			}
			seen[entry.Name()] = true
			doc := skilldoc.Parse(w.Secrets.Redact(textfile.Decode(content)))
			skills = append(skills, &Skill{
				Name:        entry.Name(),
				Path:        file,
				Description: doc.Description,
				Triggers:    doc.Triggers(),
				AutoTrigger: doc.AutoTrigger(),
				Created:     doc.Created(),
				Changes:     []string{},
				Evidence:    []string{},
				Problems:    doc.Problems(entry.Name()),
				doc:         doc,
			})
		}
	}
	slices.SortFunc(skills, func(a, b *Skill) int { return cmp.Compare(a.Name, b.Name) })
	return skills
}

// List returns the workspace's skills, by name.
func List(view *review.View) ([]*Skill, error) {
	skills := onDisk(view.W)
	if len(skills) == 0 {
		return []*Skill{}, nil
	}
	usage, err := usageByName(view.W)
	for _, skill := range skills {
		skill.Usage = usage[skill.Name]
		for _, s := range view.Changes {
			if s.Kind == change.Skill && s.Status == history.Active && s.Target == skill.Path {
				skill.Changes = append(skill.Changes, s.ID)
				skill.Evidence = append(skill.Evidence, s.Evidence...)
			}
		}
	}
	return skills, err
}

// Unused keeps the skills that have not been used since a time.
func Unused(skills []*Skill, since time.Time) []*Skill {
	return slices.DeleteFunc(skills, func(s *Skill) bool { return s.LastUsed != nil && !s.LastUsed.Before(since) })
}

// Show returns the skill that a name or its start names, with its text.
func Show(view *review.View, given string) (*Skill, error) {
	skills, err := List(view)
	if err != nil {
		return nil, err
	}
	var names []string
	var found *Skill
	for _, skill := range skills {
		if skill.Name == given {
			found = skill
			names = nil
			break
		}
		if given != "" && strings.HasPrefix(skill.Name, given) {
			found = skill
			names = append(names, skill.Name)
		}
	}
	switch waiting := Pending(view, given); {
	case len(names) > 1:
		return nil, workspace.Ambiguous(given, names)
	case found == nil && waiting != nil:
		return nil, problem.Failed("the skill %s is only proposed", given).
			Next("see it with `hone diff %s`, and keep it with `hone approve %[1]s`", waiting.ID)
	case found == nil:
		return nil, problem.Failed("there is no skill %.70q", given).Next("see `hone skill list`")
	}
	found.Text = found.doc.String()
	return found, nil
}

// NameOf is the name of the skill that a proposal is for.
func NameOf(r *change.Record) string { return nameAt(r.Target) }

// Pending returns the open proposal for a skill, or nil.
func Pending(view *review.View, name string) *change.Record {
	for _, r := range view.Records {
		if r.Kind == change.Skill && r.Open() && NameOf(r) == name {
			return r
		}
	}
	return nil
}
