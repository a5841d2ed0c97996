package similarity

import (
	"slices"
	"strings"
)

// Same is the least Similarity at which two texts are the same lesson.
const Same = 0.7

// minorShare is how much of its weight a minor term costs when the other text lacks it.
const minorShare = 0.25

// Similarity says how far two texts give the same advice, from 0 to 1. It is
// symmetric, and 0 for opposite advice or for texts that name different things.
func Similarity(a, b Profile) float64 { return similarity(a, b, 0) }

// Sameness is the Similarity of texts that are the Same, and 0 for any others, which it is quicker to dismiss.
func Sameness(a, b Profile) float64 { return similarity(a, b, Same) }

func similarity(a, b Profile, least float64) float64 {
	if !shareTerm(a.terms, b.terms) {
		return 0
	}
	if slices.Equal(a.mentions, b.mentions) {
		return 1
	}
	left := overlapOf(a, b)
	right := overlapOf(b, a)
	if left.sharedTerms == 0 || (left.extraName && right.extraName) {
		return 0
	}
	shared := (left.shared + right.shared) / 2
	extra := left.extra + right.extra
	score := 2 * shared / (2*shared + extra)
	if left.extraTerms > 0 && right.extraTerms > 0 {
		// Each says something the other does not, which is worse than one saying more.
		score = shared / (shared + extra)
	}
	if score < least || renamed(a, b) || substituted(a, b) || disagree(a, b) {
		return 0
	}
	return score
}

// overlap weighs one text's terms against another's.
type overlap struct {
	shared, extra           float64
	sharedTerms, extraTerms int // light and minor extras are not counted
	extraName               bool
}

func overlapOf(p, other Profile) overlap {
	var o overlap
	implied := impliedTerms(other)
	for _, c := range p.concepts {
		_, found := other.find(c.term)
		switch {
		case found:
			o.shared += c.weight()
			if c.role != lightVerb {
				o.sharedTerms++
			}
		case slices.Contains(implied, c.term):
		case c.minor:
			o.extra += c.weight() * minorShare
		default:
			o.extra += c.weight()
			o.extraName = o.extraName || c.role == name
			if !c.role.isLight() {
				o.extraTerms++
			}
		}
	}
	return o
}

// impliedTerms lists what p need not say: "use pnpm" is about installing.
func impliedTerms(p Profile) []string {
	var terms []string
	for _, c := range p.concepts {
		if c.family != nil && (c.chosen || len(p.concepts) <= 2) {
			terms = slices.AppendSeq(terms, strings.FieldsSeq(c.family.purpose))
		}
	}
	return terms
}

func shareTerm(a, b []string) bool {
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0], b[0]) {
		case 0:
			return true
		case -1:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return false
}

// renamed reports whether the texts match word for word except in their names,
// even if each name occurs in both: "worker 1, job 2" and "worker 2, job 2".
func renamed(a, b Profile) bool {
	differ := false
	return slices.EqualFunc(a.mentions, b.mentions, func(x, y mention) bool {
		differ = differ || x.term != y.term
		return x.term == y.term || (x.role == name && y.role == name && x.denial == y.denial)
	}) && differ
}

// slot is a position between two terms that both texts have; "" is an end of the text.
type slot struct{ after, before string }

// filling is the set of the kinds of word that only one text has in a slot.
type filling uint8

const (
	byLightVerb filling = 1 << iota
	byLightNoun
	byContent
)

// substituted reports whether the texts fill one position of a common frame
// differently, as in "restart the billing service" and "restart the auth service".
func substituted(a, b Profile) bool {
	theirs := fillings(b, a)
	for position, mine := range fillings(a, b) {
		other := theirs[position]
		// A light verb against a real one ("run" and "delete") differs; against a light word it does not.
		if mine&other&^byLightVerb != 0 || ((mine|other)&byContent != 0 && min(mine, other) == byLightVerb) {
			return true
		}
	}
	return false
}

func fillings(p, other Profile) map[slot]filling {
	slots := map[slot]filling{}
	implied := impliedTerms(other)
	var previous string
	var open filling
	for _, m := range p.mentions {
		_, shared := other.find(m.term)
		switch {
		case shared:
			if open != 0 {
				slots[slot{previous, m.term}] |= open
			}
			previous = m.term
			open = 0
		case m.inReason || slices.Contains(implied, m.term):
		case m.role == lightVerb:
			open |= byLightVerb
		case m.role == lightNoun:
			open |= byLightNoun
		default:
			open |= byContent
		}
	}
	if open != 0 {
		slots[slot{previous, ""}] |= open
	}
	return slots
}
