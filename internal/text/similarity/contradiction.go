package similarity

import (
	"slices"
	"strings"
)

// Contradicts reports whether two texts give opposite advice on one subject:
// one forbids what the other asks for, they pick rival options, or they put
// the same steps in opposite orders. It is symmetric.
func Contradicts(a, b Profile) bool {
	if slices.Equal(a.mentions, b.mentions) {
		return false
	}
	if pickRivals(a, b) {
		return true
	}
	if !forbids(a, b, true) && !forbids(b, a, true) && !reordered(a, b) {
		return false
	}
	left := overlapOf(a, b)
	right := overlapOf(b, a)
	mine := subjectsOnlyIn(a, b)
	theirs := subjectsOnlyIn(b, a)
	return min(mine, theirs) == 0 && max(mine, theirs) < min(left.sharedTerms, right.sharedTerms)
}

// disagree reports whether the terms that two texts share play different parts in them.
func disagree(a, b Profile) bool {
	return forbids(a, b, false) || forbids(b, a, false) || reordered(a, b) ||
		exchanged(a, b, target) || transposed(a, b) || pickRivals(a, b)
}

// forbids reports whether other asks for something that p negates. The terms
// under one negation are negated together: "no comments in Chinese" has nothing
// against comments. With whole set, other must ask for every one of them.
func forbids(p, other Profile, whole bool) bool {
	for rest := p.mentions; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].denial == rest[0].denial {
			n++
		}
		if rest[0].denial != 0 && !rest[0].inReason && asksFor(other, rest[:n], p, whole) {
			return true
		}
		rest = rest[n:]
	}
	return false
}

func asksFor(other Profile, negated []mention, p Profile, whole bool) bool {
	asked := false
	onlyLight := !slices.ContainsFunc(negated, func(m mention) bool { return !m.role.isLight() })
	for _, m := range negated {
		if m.role.isLight() && !onlyLight {
			continue
		}
		mine, _ := p.find(m.term)
		theirs, found := other.find(m.term)
		switch {
		case theirs.denied, whole && !found:
			return false
		case m.replaced && !theirs.chosen && other.chooses: // "use pnpm; npm is slow"
		case found && !mine.wanted && (theirs.wanted || !whole):
			asked = true
		}
	}
	return asked
}

// reordered tells "test before merging" from "test after merging" and "merge before testing".
func reordered(a, b Profile) bool {
	for _, c := range a.concepts {
		d, found := b.find(c.term)
		hasOrder := c.objectOf(before) != c.objectOf(after)
		swapped := c.objectOf(before) == d.objectOf(after) && c.objectOf(after) == d.objectOf(before)
		if found && hasOrder && swapped {
			return true
		}
	}
	return exchanged(a, b, before) || exchanged(a, b, after)
}

// exchanged reports whether link has a different shared term as its object in each text.
func exchanged(a, b Profile, link role) bool {
	var onlyInA, onlyInB bool
	for _, c := range a.concepts {
		if d, found := b.find(c.term); found && !c.role.isLight() {
			if c.objectOf(link) && d.objectOf(link) {
				return false
			}
			onlyInA = onlyInA || c.objectOf(link)
			onlyInB = onlyInB || d.objectOf(link)
		}
	}
	return onlyInA && onlyInB
}

// transposed reports whether the texts are alike but for two separated terms
// that trade places: "tabs in Go, spaces in Python" and "spaces in Go, tabs in Python".
func transposed(a, b Profile) bool {
	if len(a.mentions) != len(b.mentions) || len(a.mentions) < 4 {
		return false
	}
	var at []int
	for i, m := range a.mentions {
		if m.term != b.mentions[i].term {
			at = append(at, i)
		}
	}
	return len(at) == 2 && at[1]-at[0] > 1 &&
		a.mentions[at[0]].term == b.mentions[at[1]].term && a.mentions[at[1]].term == b.mentions[at[0]].term
}

// pickRivals reports whether the texts choose different members of one family for the same purpose.
func pickRivals(a, b Profile) bool {
	mine := picks(a, b)
	theirs := picks(b, a)
	if len(mine) != 1 || len(theirs) != 1 {
		return false
	}
	x := mine[0]
	y := theirs[0]
	advises := x.chosen || y.chosen || (x.role == content && y.role == content)
	return x.family == y.family && advises && subjectsOnlyIn(a, b)+subjectsOnlyIn(b, a) == 0
}

// picks lists the options that p wants and other does not.
func picks(p, other Profile) []concept {
	var options []concept
	for _, c := range p.concepts {
		if theirs, _ := other.find(c.term); c.isOption() && c.wanted && !theirs.wanted {
			options = append(options, c)
		}
	}
	return options
}

// isOption includes the number in "use 4 spaces", which has no family.
func (c concept) isOption() bool {
	return c.family != nil || (c.chosen && strings.Trim(c.term, "0123456789.") == "")
}

// subjectsOnlyIn counts the terms that narrow p to something other does not speak of.
func subjectsOnlyIn(p, other Profile) int {
	implied := impliedTerms(other)
	n := 0
	for _, c := range p.concepts {
		_, found := other.find(c.term)
		if !found && !c.minor && !c.isOption() && !c.role.isLight() && !slices.Contains(implied, c.term) {
			n++
		}
	}
	return n
}
