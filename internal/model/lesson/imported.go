package lesson

import (
	"regexp"
	"sync"

	"hone/internal/model/entry"
)

// templatePrompts start the lines that the older systems' templates have in place of an entry's text.
const templatePrompts = `one line description|brief description of|short description of|full context what|specific fix or|
	if identifiable|what the user wanted to do|what was learned|what went wrong|how this could be built|why they need it|
	actual error message|command operation attempted|一句话描述|简要描述|简短描述|具体的修复|在此填写`

// unfilledBlank matches a text that is all in brackets, or has several words in angle brackets.
var unfilledBlank = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:\[[^\[\]]*\]|<[^<>]*>|\{\{[^{}]*\}\})\.?\s*$|<\pL+(?: \pL+){2,}>`)
})

// IsTemplateText reports whether a text is a template's prompt, or has a blank that nobody filled in.
func IsTemplateText(text string) bool {
	const longestPrompt = 14 // words
	p := Read(text)
	return (p.Starts(templatePrompts) && p.Length() <= longestPrompt) || unfilledBlank().MatchString(withoutCode(text, " code "))
}

// IsOneOffFix reports whether an imported entry happened once and was resolved, and nothing in it speaks of a next time.
func IsOneOffFix(e *entry.Entry) bool {
	if !isImported(e) || e.Status != entry.Resolved || e.Occurrences() > 1 {
		return false
	}
	advice := []string{e.Fix}
	if e.Kind != entry.Error {
		advice = append(advice, e.Text, e.Details)
	}
	for _, text := range advice {
		for _, sentence := range Sentences(text) {
			if p := Read(sentence); p.Starts(conditions) || p.Has(preventives+"|when|whenever|every|each|每次|以后|后续|时") {
				return false
			}
		}
	}
	return true
}
