// Package similarity compares short texts by the advice they give, with no model.
//
// It knows English and Chinese function words and common synonyms; other
// languages are compared by their spelling. It errs towards "different",
// since two lessons merged into one lose a lesson.
package similarity

import (
	"slices"
	"sort"
	"strings"
)

// Profile is a text prepared for comparison. The zero value is that of an empty text.
type Profile struct {
	mentions []mention // in the order of the text
	concepts []concept // sorted by term
	terms    []string
	chooses  bool // says "use X" of something
}

// concept sums up the mentions of one term.
type concept struct {
	term   string
	role   role
	family *family
	links  uint32 // a bit for each link the term is the object of
	wanted bool   // mentioned outside any negation or subordinate clause
	denied bool
	chosen bool
	minor  bool // only a reason, or the option turned down: a rewording may leave it out
}

// Of profiles a text.
func Of(text string) Profile {
	lex := loadLexicon()
	return profileOf(readStances(lex.scan(text)))
}

// Terms returns the text's content terms, sorted and distinct: stems with
// synonyms folded, and bigrams for scripts without spaces. Two texts that are
// the Same share at least one. The caller must not change the slice.
func (p Profile) Terms() []string { return p.terms }

func profileOf(mentions []mention) Profile {
	families := loadLexicon().families
	isOption := func(m mention) bool { return m.chosen || families[m.term] != nil }
	picksOne := slices.ContainsFunc(mentions, func(m mention) bool { return m.denial == 0 && isOption(m) })

	all := make([]concept, len(mentions))
	for i, m := range mentions {
		all[i] = concept{
			term:   m.term,
			role:   m.role,
			family: families[m.term],
			links:  1 << m.link,
			wanted: m.denial == 0 && !m.subordinate() && !m.inReason,
			denied: m.denial != 0 && !m.inReason,
			chosen: m.chosen,
			minor:  m.inReason || m.replaced || (m.denial != 0 && picksOne && isOption(m)),
		}
	}
	slices.SortStableFunc(all, func(a, b concept) int { return strings.Compare(a.term, b.term) })
	concepts := all[:0]
	for _, c := range all {
		if len(concepts) == 0 || concepts[len(concepts)-1].term != c.term {
			concepts = append(concepts, c)
			continue
		}
		last := &concepts[len(concepts)-1]
		last.links |= c.links
		last.wanted = last.wanted || c.wanted
		last.denied = last.denied || c.denied
		last.chosen = last.chosen || c.chosen
		last.minor = last.minor && c.minor
	}
	chooses := slices.ContainsFunc(concepts, func(c concept) bool { return c.chosen && c.wanted })
	return Profile{mentions: mentions, concepts: concepts, terms: indexTerms(mentions), chooses: chooses}
}

func indexTerms(mentions []mention) []string {
	terms := make([]string, 0, len(mentions))
	for i, m := range mentions {
		switch {
		case m.role == character && i+1 < len(mentions) && mentions[i+1].role == character:
			terms = append(terms, m.term+mentions[i+1].term)
		case m.role != character || i == 0 || mentions[i-1].role != character:
			terms = append(terms, m.term)
		}
	}
	slices.Sort(terms)
	return slices.Clip(slices.Compact(terms))
}

func (p Profile) find(term string) (concept, bool) {
	i, ok := sort.Find(len(p.concepts), func(i int) int { return strings.Compare(term, p.concepts[i].term) })
	if !ok {
		return concept{}, false
	}
	return p.concepts[i], true
}

func (r role) isLight() bool { return r == lightVerb || r == lightNoun }

func (c concept) weight() float64 {
	switch c.role {
	case lightVerb:
		return 0.15
	case lightNoun:
		return 0.3
	case character:
		return 0.5
	default:
		return 1
	}
}

func (c concept) objectOf(link role) bool { return c.links&(1<<link) != 0 }
