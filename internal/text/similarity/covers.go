package similarity

import "slices"

const (
	// leastCovered is the share of a lesson that a passage must state.
	leastCovered = 0.85
	// leastFocus is the share of those sentences that the lesson must make up:
	// a long sentence holds a few given words by chance.
	leastFocus = 0.25
	// longestWindow bounds the sentences compared at once, which keeps the search linear.
	longestWindow = 8
)

// Covers reports whether a line or paragraph of guidance already states the lesson.
// The passage may say more, but the lesson's words must stand together in it.
func Covers(passage, lesson Profile) bool {
	if !shareTerm(passage.terms, lesson.terms) {
		return false
	}
	if slices.Equal(passage.mentions, lesson.mentions) || states(passage, lesson) {
		return true
	}
	width := min(lesson.mentions[len(lesson.mentions)-1].sentence+1, longestWindow)
	for rest := passage.mentions; len(rest) > 0; rest = rest[sentences(rest, 1):] {
		window := rest[:sentences(rest, width)]
		if len(window) < len(passage.mentions) && 2*len(window) >= len(lesson.concepts) && states(profileOf(window), lesson) {
			return true
		}
	}
	return false
}

// sentences counts the mentions in the first n sentences.
func sentences(mentions []mention, n int) int {
	if end := slices.IndexFunc(mentions, func(m mention) bool { return m.sentence >= mentions[0].sentence+n }); end >= 0 {
		return end
	}
	return len(mentions)
}

func states(passage, lesson Profile) bool {
	stated := overlapOf(lesson, passage)
	rest := overlapOf(passage, lesson)
	switch {
	case stated.sharedTerms == 0, stated.extraName, disagree(passage, lesson):
		return false
	case stated.extraTerms == 0 && Similarity(passage, lesson) >= Same:
		return true
	case stated.extraTerms > 0 && substituted(passage, lesson):
		return false
	case stated.sharedTerms == 1 && !choosesAlike(passage, lesson): // naming pnpm is not advising it
		return false
	}
	return stated.shared >= leastCovered*(stated.shared+stated.extra) &&
		rest.shared >= leastFocus*(rest.shared+rest.extra) && together(passage, lesson)
}

func choosesAlike(passage, lesson Profile) bool {
	return slices.ContainsFunc(lesson.concepts, func(c concept) bool {
		theirs, _ := passage.find(c.term)
		return (c.chosen && theirs.chosen) || (c.denied && theirs.denied)
	})
}

// together reports whether the lesson's terms lie in no more sentences of the passage than the lesson has.
func together(passage, lesson Profile) bool {
	used := 0
	last := -1
	for _, m := range passage.mentions {
		if _, found := lesson.find(m.term); found && m.sentence != last {
			used++
			last = m.sentence
		}
	}
	return used <= lesson.mentions[len(lesson.mentions)-1].sentence+1
}
