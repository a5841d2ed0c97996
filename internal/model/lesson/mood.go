package lesson

import (
	"slices"
	"strings"
	"sync"

	"hone/internal/text/similarity"
)

// mood is the sort of thing a sentence says, least useful first.
type mood int

const (
	noise mood = iota
	narration
	fact
	instruction
)

func moodOf(sentence string) mood {
	p := Read(sentence)
	switch {
	case isEmpty(sentence), IsLogLine(sentence), introduces(sentence), IsQuestion(sentence), isPlaceholder(sentence, p):
		return noise
	case p.Starts(imperatives) && !startsWithNoun(sentence), p.Starts(conditions) && commandsLater(sentence):
		return instruction
	case isComplaint(p):
		return noise
	case p.Has(pastEvents) || IsPastVerb(firstWord(p)) || (p.Starts("i|we") && secondWordIsPast(p)):
		if commandsLater(sentence) {
			return instruction
		}
		return narration
	case p.Has(obligations) || commandsLater(sentence):
		return instruction
	default:
		return fact
	}
}

// IsOrder reports whether a sentence, or a later clause of it, is in the imperative.
func IsOrder(sentence string) bool {
	return (Read(sentence).Starts(imperatives) && !startsWithNoun(sentence)) || commandsLater(sentence)
}

// startsWithNoun tells "Release checks failed" from "Release locks when a job failed".
func startsWithNoun(sentence string) bool {
	clause := sentence
	if end := strings.IndexAny(sentence, ",;:"); end >= 0 {
		clause = sentence[:end]
	}
	p := Read(clause)
	if !p.Starts(nounsOrVerbs) {
		return false
	}
	previous := ""
	for word := range strings.FieldsSeq(p.spaced) {
		this := Prose{" " + word + " "}
		if this.Has(subordinators) {
			return false
		}
		if this.Has(finiteVerbs) && previous != "the" {
			return true
		}
		previous = word
	}
	return false
}

// commandsLater reports whether a clause after the first is an order.
func commandsLater(sentence string) bool {
	clauses := strings.FieldsFunc(withoutCode(sentence, "codespan"), func(c rune) bool { return strings.ContainsRune(",;:，；：—", c) })
	return len(clauses) > 1 && slices.ContainsFunc(clauses[1:], func(clause string) bool {
		clause = strings.TrimSpace(clause)
		for _, link := range []string{"so ", "then ", "explicitly ", "first "} {
			clause = strings.TrimPrefix(clause, link)
		}
		return Read(clause).Starts(imperatives)
	})
}

func firstWord(p Prose) string {
	word, _, _ := strings.Cut(p.spaced[1:], " ")
	return word
}

func secondWordIsPast(p Prose) bool {
	words := strings.Fields(p.spaced)
	return len(words) > 1 && IsPastVerb(words[1])
}

// IsPastVerb reports whether a lower-case word is a regular past tense. It leaves out participles that usually describe a noun: "generated files".
func IsPastVerb(word string) bool {
	const adjectives = " generated shared nested signed cached pinned installed staged untracked unused scheduled compiled named "
	return word == "reran" || (len(word) > 3 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") &&
		!strings.Contains(adjectives, " "+word+" "))
}

// IsQuestion reports whether a sentence asks something.
func IsQuestion(sentence string) bool {
	end := strings.TrimRight(sentence, "!！. ")
	p := Read(sentence)
	return strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") ||
		p.Starts(questionStarts) || p.Has(questionWords) || p.Ends(questionEnds)
}

func isPlaceholder(sentence string, p Prose) bool {
	bare := unterminated(sentence)
	bracketed := len(bare) > 1 && slices.Contains([]string{"[]", "<>", "{}"}, bare[:1]+bare[len(bare)-1:])
	return bracketed || p.Starts(enquiries) || p.Starts(placeholders) || p.Starts(undoings)
}

var emptyTerms = sync.OnceValue(func() []string {
	var terms []string
	for word := range strings.FieldsSeq(emptyWords) {
		terms = append(terms, similarity.Of(word).Terms()...)
	}
	slices.Sort(terms)
	return terms
})

// isEmpty reports whether a sentence names nothing: "that's wrong", "try again".
func isEmpty(sentence string) bool {
	terms := similarity.Of(sentence).Terms()
	p := Read(sentence)
	// "Ask first" and "stop saying sorry" are habits, however plain their words.
	if len(terms) > 0 && (p.Has("always|never|first") || (p.Starts(imperatives) && p.Has(manner))) {
		return false
	}
	return !slices.ContainsFunc(terms, func(term string) bool {
		_, empty := slices.BinarySearch(emptyTerms(), term)
		return !empty
	})
}

// dangles reports whether a sentence points at something outside itself.
func dangles(sentence string) bool {
	const short = 5 // a longer sentence usually holds what its last word refers to
	p := Read(sentence)
	return startsWithPronoun(p) || p.Has(danglingWords) || (p.Length() <= short && p.Ends(danglingEnds))
}

func startsWithPronoun(p Prose) bool { return p.Starts(danglingStarts) && !p.Starts(impersonalStarts) }

// isComplaint reports whether a sentence tells the agent what it did.
func isComplaint(p Prose) bool {
	if p.Starts(conditions) || p.Starts(imperatives) {
		return false
	}
	words := strings.Fields(p.spaced)
	for i := 1; i < len(words); i++ {
		if (words[i-1] == "you" || words[i-1] == "u") && IsPastVerb(words[i]) {
			return true
		}
	}
	return p.Has(complaints)
}
