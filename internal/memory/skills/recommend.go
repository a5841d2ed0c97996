package skills

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/text/tokenize"
)

// Recommend picks the skills to offer for a topic, best first: those with a trigger or a name that the
// topic holds, then those whose text a search found. With no topic it picks a few that have worked.
func Recommend(skills []*Skill, topic string, found func(*Skill) bool) []*Skill {
	const unprompted = 3
	const (
		loosely = 1
		closely = 2
	)
	var cutter tokenize.Cutter
	said := map[string]bool{}
	for _, term := range cutter.Cut(topic) {
		said[term.Text] = true
	}
	fit := map[*Skill]int{}
	for _, skill := range skills {
		switch {
		case !skill.AutoTrigger || skill.Description == "" || skill.failing():
		case topic == "":
			fit[skill] = min(skill.Successes, loosely)
		case slices.ContainsFunc(append([]string{strings.ReplaceAll(skill.Name, "-", " ")}, skill.Triggers...),
			func(trigger string) bool {
				return mostlyInTopic(cutter.Cut(trigger), said)
			}):
			fit[skill] = closely
		case found(skill):
			fit[skill] = loosely
		}
	}
	picked := slices.DeleteFunc(slices.Clone(skills), func(s *Skill) bool { return fit[s] == 0 })
	slices.SortStableFunc(picked, func(a, b *Skill) int { return cmp.Or(fit[b]-fit[a], b.Successes-a.Successes) })
	if topic == "" {
		return picked[:min(len(picked), unprompted)]
	}
	return picked
}

// mostlyInTopic reports whether the topic has two thirds of a trigger's words.
func mostlyInTopic(trigger []tokenize.Term, said map[string]bool) bool {
	words := 0
	matched := 0
	for _, term := range trigger {
		if term.Role == tokenize.Word {
			words++
			if said[term.Text] {
				matched++
			}
		}
	}
	return words > 0 && 3*matched >= 2*words
}

// failing reports whether a skill was used at least three times, and worked in under a third of them.
func (u Usage) failing() bool {
	const fairTrial = 3
	return u.Uses >= fairTrial && 3*u.Successes < u.Uses
}

// Record describes the usage in a few words.
func (u Usage) Record() string {
	if u.Uses == 0 {
		return "never used"
	}
	return fmt.Sprintf("worked %d of %d times", u.Successes, u.Uses)
}
