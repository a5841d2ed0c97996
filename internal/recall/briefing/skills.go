package briefing

import (
	"path"
	"slices"
	"strings"

	"hone/internal/memory/skills"
)

// gatherSkills puts recommendations in the place of the passages that a search found in skills.
func (g *gatherer) gatherSkills() error {
	all, err := skills.List(g.view)
	if err != nil {
		return err
	}
	within := func(skill *skills.Skill, item Item) bool {
		return strings.HasPrefix(item.Path, path.Dir(skill.Path)+"/")
	}
	passages := g.skills.Items
	g.skills.Items = nil
	for _, skill := range skills.Recommend(all, g.Topic, func(skill *skills.Skill) bool {
		return slices.ContainsFunc(passages, func(item Item) bool { return within(skill, item) })
	}) {
		g.skills.add(Item{Path: skill.Path, Line: 1, Text: "(" + skill.Record() + ") " + short(skill.Description)})
	}
	for _, item := range passages {
		// Keep the passage only for a skill that triggers by itself and has no description to show instead.
		replaced := slices.ContainsFunc(all, func(skill *skills.Skill) bool {
			return within(skill, item) && (skill.Description != "" || !skill.AutoTrigger)
		})
		if !replaced {
			g.skills.add(item)
		}
	}
	return nil
}
