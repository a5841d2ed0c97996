package similarity

import (
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"
)

// role is what a word does in a piece of advice.
type role uint8

const (
	content   role = iota
	name           // code, a number or a known tool: never a rewording of another name
	character      // one character of a script without spaces, outside any known word
	lightVerb      // "add", "run": rewordings swap these freely
	lightNoun      // "file", "message": rewordings drop these freely

	filler
	negation  // "never X"
	contrast  // "Y instead of X"
	omission  // "skip X": a negation that another negation cancels
	lapse     // "forgot X" asks for X, and so does "don't forget X"
	ban       // "X is forbidden"
	exception // "without X"
	choice    // "use X"
	preference
	over
	place
	target
	before
	after
	condition
	beforeSuffix // Chinese puts these three after their object
	afterSuffix
	conditionSuffix
	reason
	clauseEnd
	sentenceEnd
)

func (r role) isTerm() bool { return r < filler }

// lexeme is the meaning of a word or a fixed phrase.
type lexeme struct {
	term     string
	role     role
	inverted bool // the word denies its term: "verbose" is "not concise"
}

// family is a set of options of which advice normally picks one.
type family struct {
	members string
	purpose string // goes without saying once a member is named
}

type lexicon struct {
	words        map[string]lexeme // by spelling, phrases included
	stems        map[string]lexeme
	phraseStarts map[string]bool
	families     map[string]*family // by term
}

var loadLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		words:        make(map[string]lexeme, 2048),
		stems:        make(map[string]lexeme, 512),
		phraseStarts: map[string]bool{},
		families:     map[string]*family{},
	}
	for _, class := range functionWords {
		for word := range strings.FieldsSeq(class.words) {
			l.add(word, lexeme{role: class.role})
		}
	}
	l.addSynonyms(synonyms, content)
	l.addSynonyms(numbers, name)
	l.addSynonyms(lightVerbs, lightVerb)
	l.addSynonyms(lightNouns, lightNoun)
	for i := range families {
		for word := range strings.FieldsSeq(families[i].members) {
			meaning, known := l.words[word]
			if !known {
				meaning = lexeme{term: word, role: name}
				l.add(word, meaning)
			}
			l.families[meaning.term] = &families[i]
		}
	}
	return l
})

// add records a word, or a phrase whose words are joined by "+".
func (l *lexicon) add(word string, meaning lexeme) {
	if first, _, isPhrase := strings.Cut(word, "+"); isPhrase {
		l.phraseStarts[first] = true
	}
	l.words[word] = meaning
}

// addSynonyms reads sets separated by ";" or a new line. The first word names
// the set and "!" marks an opposite.
func (l *lexicon) addSynonyms(table string, r role) {
	for set := range strings.FieldsFuncSeq(table, func(c rune) bool { return c == ';' || c == '\n' }) {
		term := ""
		for word := range strings.FieldsSeq(set) {
			word, inverted := strings.CutPrefix(word, "!")
			root := stem(word)
			if term == "" {
				term = root
			}
			meaning := lexeme{term: term, role: r, inverted: inverted}
			l.add(word, meaning)
			l.stems[root] = meaning
		}
	}
}

// lookUp gives the meaning of a lower-case word.
func (l *lexicon) lookUp(word string) lexeme {
	if meaning, ok := l.words[word]; ok {
		return meaning
	}
	if strings.ContainsAny(word, "0123456789_./\\-+#=@$") {
		return lexeme{term: word, role: name}
	}
	root := stem(word)
	if meaning, ok := l.stems[root]; ok {
		return meaning
	}
	return lexeme{term: root}
}

// longestWord bounds what is stemmed: anything longer is an identifier.
const longestWord = 24

func stem(word string) string {
	if len(word) < 4 || len(word) > longestWord || word == "https" ||
		strings.ContainsFunc(word, func(c rune) bool { return c < 'a' || c > 'z' }) {
		return word
	}
	return english.Stem(word, true)
}
