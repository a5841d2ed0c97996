package hook

import (
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/text/tokenize"
)

// topic is the words of a prompt that say what it is about, sentence by sentence.
type topic struct {
	cutter    *tokenize.Cutter
	sentences [][]word
}

// word is the terms that stand for one word: its stem, or the parts of a name such as README.md.
type word []string

// smallTalk steers a conversation and says nothing of its subject.
const smallTalk = "ok okay alright yes yeah yep no nope sure thanks thank please hi hello hey great good nice cool fine done go ahead " +
	"continue proceed try again now next help let need want use make get just like know think work look see tell also well actually " +
	"好的 谢谢 你好 继续 可以 一下 帮我 这个 那个 什么 怎么 为什么 我们 现在"

func topicOf(prompt string) topic {
	t := topic{cutter: &tokenize.Cutter{}}
	idle := t.termsOf(smallTalk)
	ends := strings.NewReplacer(". ", "\n", "? ", "\n", "! ", "\n", "; ", "\n", "。", "\n", "？", "\n", "！", "\n", "，", "\n", "；", "\n")
	for sentence := range strings.Lines(ends.Replace(prompt)) {
		var words []word
		offset := -1
		for _, term := range t.cutter.Cut(sentence) {
			if term.Role != tokenize.Word || len(term.Text) < 2 || idle[term.Text] || slices.ContainsFunc(words, func(w word) bool { return slices.Contains(w, term.Text) }) {
				continue
			}
			if term.Offset != offset {
				words = append(words, nil)
				offset = term.Offset
			}
			words[len(words)-1] = append(words[len(words)-1], term.Text)
		}
		if len(words) > 0 {
			t.sentences = append(t.sentences, words)
		}
	}
	return t
}

func (t topic) termsOf(text string) map[string]bool {
	has := map[string]bool{}
	for _, term := range t.cutter.Cut(text) {
		has[term.Text] = true
	}
	return has
}

// isMetBy asks more than a search does, which ranks whatever shares one word: noise teaches an agent to ignore hints.
// A text needs two words of one sentence, and a fair share of it. A line from a file needs more than a lesson,
// since a month of logs has a line for any two common words.
func (t topic) isMetBy(text string, isLesson bool) bool {
	const lessonShare, lineShare = 0.25, 0.5
	has := t.termsOf(text)
	return slices.ContainsFunc(t.sentences, func(words []word) bool {
		var shared, other float64
		for _, w := range words {
			switch {
			case slices.ContainsFunc(w, func(term string) bool { return has[term] }):
				shared++
			case utf8.RuneCountInString(w[0]) == 2 && len(w[0]) > 4: // Half the pairs in a script with no spaces straddle two words.
				other += 0.5
			default:
				other++
			}
		}
		share := shared / (shared + other)
		if !isLesson {
			return shared >= 2 && share >= lineShare
		}
		// One word will do where it is half of all that was said, as in "deploy the site".
		return (shared >= 2 && share >= lessonShare) || (len(t.sentences) == 1 && share >= lineShare)
	})
}
