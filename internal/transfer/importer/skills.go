package importer

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"hone/internal/external/legacy"
	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/memory/skills"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/guidance"
)

// foundSkill is all that the source says of one skill.
type foundSkill struct {
	legacy.Skill
	place string
}

// gatherSkills joins each row of a registry with its file, and prefers an installed skill to its draft.
func (run *importRun) gatherSkills() (all []*foundSkill) {
	for _, r := range run.parsed {
		for _, skill := range r.Skills {
			if installed := installedAt(r.file, skill.Name); installed != "" {
				skill.Document = cmp.Or(run.documentAt(installed), skill.Document)
			}
			at := slices.IndexFunc(all, func(other *foundSkill) bool { return other.Name == skill.Name })
			switch {
			case at < 0:
				all = append(all, &foundSkill{skill, r.at(skill.Line)})
			case r.format == legacy.Registry:
				skill.Document = cmp.Or(skill.Document, all[at].Document)
				all[at].Skill = skill
			default:
				all[at].Document = cmp.Or(all[at].Document, skill.Document)
			}
		}
	}
	return all
}

// installedAt is where the older system installs a skill that a registry or a draft names, or "".
func installedAt(f file, name string) string {
	threeUp := path.Dir(path.Dir(path.Dir(f.path)))
	switch {
	case f.format == legacy.Registry && !strings.ContainsAny(name, `/\.`): // memory/self-improving/skills_registry.json
		return path.Join(threeUp, "skills-generated", name, skilldoc.FileName)
	case f.format == legacy.Draft && strings.Contains(f.path, "/.skill-drafts/"): // memory/.skill-drafts/NAME/SKILL.md
		return path.Join(path.Dir(threeUp), "skills", name, skilldoc.FileName)
	}
	return ""
}

func (run *importRun) documentAt(file string) string {
	content, err := run.source.read(file)
	if read := run.reader().Read(legacy.Draft, file, content); err == nil && len(read.Skills) > 0 {
		return read.Skills[0].Document
	}
	return ""
}

func (run *importRun) proposeSkills(tx *review.Tx) error {
	found := run.gatherSkills()
	if len(found) == 0 {
		return nil
	}
	installed, err := skills.List(tx.View)
	if err != nil {
		return err
	}
	for _, skill := range found {
		request := requestFor(skill.Skill)
		run.proposeOnce(tx, skill.place, &run.report.Skills, event.SourceID("skill", skill.Name), func() (*change.Record, error) {
			isInstalled := slices.ContainsFunc(installed, func(s *skills.Skill) bool { return s.Name == request.Name })
			if isInstalled || skills.Pending(tx.View, request.Name) != nil {
				return nil, nil
			}
			record, err := skills.New(tx, request)
			if errors.Is(err, guidance.ErrNoChange) {
				return nil, nil
			}
			return record, err
		})
		if skill.Uses > 0 {
			if err := skills.CarryOver(run.w, request.Name, skill.Uses, skill.LastUsed); err != nil {
				return err
			}
		}
	}
	return nil
}

func requestFor(skill legacy.Skill) skills.Request {
	request := skills.Request{
		// A skill's name has to be Latin, and the older systems took any.
		Name:     cmp.Or(skilldoc.Slug(skill.Name), "skill-"+strings.ToLower(entry.Code(skill.Name, 6))),
		Document: skill.Document, Description: skill.Description, Files: skill.Files, AutoTrigger: skill.AutoTrigger,
		Created: skill.Created, Origin: entry.FromImport, KeepBoth: true,
	}
	if skill.Document == "" {
		request.Description = cmp.Or(skill.Description, skill.Trigger)
	}
	if skill.Trigger != "" {
		request.Triggers = []string{skill.Trigger}
	}
	if skill.Document == "" && len(skill.Files) == 0 {
		request.Notes = []string{request.Description}
	}
	return request
}
