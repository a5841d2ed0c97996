package skills

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/text/similarity"
	"hone/internal/text/textdiff"
)

// place is a skill that exists, or that a proposal would have made.
type place struct {
	// path is that of its SKILL.md.
	path string
	doc  *skilldoc.Document
}

func (p place) name() string { return nameAt(p.path) }

// nameAt is the name of the skill that a SKILL.md belongs to.
func nameAt(file string) string { return path.Base(path.Dir(file)) }

// places lists the skills on disk, then the ones that are or were proposed, latest first.
func places(view *review.View, skills []*Skill, wanted func(*change.Record) bool) (all []place) {
	for _, skill := range skills {
		all = append(all, place{skill.Path, skill.doc})
	}
	for _, r := range slices.Backward(view.Records) {
		if r.Kind == change.Skill && wanted(r) && len(r.Edits) > 0 && r.Edits[0].Creates {
			content, _ := textdiff.Apply(nil, r.Edits[0].Hunks)
			all = append(all, place{r.Target, skilldoc.Parse(string(content))})
		}
	}
	return all
}

// findSimilar finds an existing skill with the draft's commands or, failing that, with its name or a similar description.
func findSimilar(dr *draft, all []place) (place, bool) {
	keys := dr.keys()
	said := similarity.Of(cmp.Or(firstSentence(dr.description), dr.Goal))
	for _, p := range all {
		theirs := keysOf(p.doc)
		// One shared command says little, unless the two are named alike as well.
		if procedure.Alike(keys, theirs) && (len(keys) > 1 || p.name() == skilldoc.Slug(dr.Name)) {
			return p, true
		}
	}
	for _, p := range all {
		theirs := keysOf(p.doc)
		sharesCommand := slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(theirs, key) })
		if len(keys) > 0 && len(theirs) > 0 && !sharesCommand {
			continue
		}
		sameName := p.name() == skilldoc.Slug(dr.Name)
		if sameName || similarity.Similarity(said, similarity.Of(firstSentence(p.doc.Description))) >= similarity.Same {
			return p, true
		}
	}
	return place{}, false
}

// firstSentence is the first sentence of a description, which says what the skill does.
func firstSentence(description string) string {
	first, _, _ := strings.Cut(description, ". ")
	return first
}

// freePath is where a new skill can go under its name, or under a numbered one if that is taken.
func freePath(folder, name string, all []place) string {
	const roomForNumber = 4
	free := name
	for n := 2; free == skilldoc.OwnName || slices.ContainsFunc(all, func(p place) bool { return p.name() == free }); n++ {
		free = fmt.Sprint(strings.TrimRight(name[:min(len(name), skilldoc.MaxName-roomForNumber)], "-"), "-", n)
	}
	return path.Join(folder, free, skilldoc.FileName)
}
