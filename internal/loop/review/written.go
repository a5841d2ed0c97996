package review

import (
	"slices"
	"strings"

	"hone/internal/model/lesson"
)

// teaches returns where the guidance has a lesson already, or "". A lesson about commands is compared by those
// commands, since `lint:fix` is not "lint and fix".
func (all prose) teaches(l lesson.Lesson) string {
	if l.Terms == nil {
		return all.states(l.Text)
	}
	return all.place(func(p passage) bool { return strings.Contains(p.text, l.Text) || givesOrderOn(p.text, l.Terms) })
}

// givesOrderOn reports whether one sentence or short passage has all of some terms, and says what to do or avoid.
func givesOrderOn(text string, terms []string) bool {
	const shortPassage = 200
	isSeparator := func(c rune) bool { return strings.ContainsRune(" `*,;()", c) }
	parts := []string{text}
	if len(text) > shortPassage {
		parts = lesson.Sentences(text)
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		words := " " + strings.Join(strings.FieldsFunc(part+" ", isSeparator), " ") + " "
		lacks := func(term string) bool {
			return !strings.Contains(words, " "+term+" ") && !strings.Contains(words, " "+term+". ")
		}
		return !slices.ContainsFunc(terms, lacks) && lesson.Read(part).Has("no|not|never|dont|instead|before|always|avoid|ignored|gitignored")
	})
}
