package lesson

import (
	"slices"
	"strings"
	"sync"

	"hone/internal/wording"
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
	p := proseOf(sentence)
	switch {
	case isEmpty(sentence), isLog(sentence), introduces(sentence), isQuestion(sentence, p), isPlaceholder(sentence, p):
		return noise
	case p.starts(imperatives) && !startsWithNoun(sentence), p.starts(conditions) && commandsLater(sentence):
		return instruction
	case isComplaint(p):
		return noise
	case p.has(pastEvents) || isPastVerb(firstWord(p)) || (p.starts("i|we") && secondWordIsPast(p)):
		if commandsLater(sentence) {
			return instruction
		}
		return narration
	case p.has(obligations) || commandsLater(sentence):
		return instruction
	default:
		return fact
	}
}

// startsWithNoun tells "Release checks failed" from "Release locks when a job failed".
func startsWithNoun(sentence string) bool {
	clause := sentence
	if end := strings.IndexAny(sentence, ",;:"); end >= 0 {
		clause = sentence[:end]
	}
	p := proseOf(clause)
	if !p.starts(nounsOrVerbs) {
		return false
	}
	previous := ""
	for word := range strings.FieldsSeq(p.spaced) {
		this := prose{spaced: " " + word + " "}
		if this.has(subordinators) {
			return false
		}
		if this.has(finiteVerbs) && previous != "the" {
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
		return proseOf(clause).starts(imperatives)
	})
}

func firstWord(p prose) string {
	word, _, _ := strings.Cut(p.spaced[1:], " ")
	return word
}

func secondWordIsPast(p prose) bool {
	words := strings.Fields(p.spaced)
	return len(words) > 1 && isPastVerb(words[1])
}

// isPastVerb leaves out participles that usually describe a noun: "generated files".
func isPastVerb(word string) bool {
	const adjectives = " generated shared nested signed cached pinned installed staged untracked unused scheduled compiled named "
	return word == "reran" || (len(word) > 3 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") &&
		!strings.Contains(adjectives, " "+word+" "))
}

func isQuestion(sentence string, p prose) bool {
	end := strings.TrimRight(sentence, "!！. ")
	return strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") ||
		p.starts(questionStarts) || p.has(questionWords) || p.ends(questionEnds)
}

func isPlaceholder(sentence string, p prose) bool {
	bare := unterminated(sentence)
	bracketed := len(bare) > 1 && slices.Contains([]string{"[]", "<>", "{}"}, bare[:1]+bare[len(bare)-1:])
	return bracketed || p.starts(enquiries) || p.starts(placeholders) || p.starts(undoings)
}

var emptyTerms = sync.OnceValue(func() []string {
	var terms []string
	for word := range strings.FieldsSeq(emptyWords) {
		terms = append(terms, wording.Of(word).Terms()...)
	}
	slices.Sort(terms)
	return terms
})

// isEmpty reports whether a sentence names nothing: "that's wrong", "try again".
func isEmpty(sentence string) bool {
	terms, p := wording.Of(sentence).Terms(), proseOf(sentence)
	// "Ask first" and "stop saying sorry" are habits, however plain their words.
	if len(terms) > 0 && (p.has("always|never|first") || (p.starts(imperatives) && p.has(manner))) {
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
	p := proseOf(sentence)
	return startsWithPronoun(p) || p.has(danglingWords) || (p.length() <= short && p.ends(danglingEnds))
}

func startsWithPronoun(p prose) bool { return p.starts(danglingStarts) && !p.starts(impersonalStarts) }

// isComplaint reports whether a sentence tells the agent what it did.
func isComplaint(p prose) bool {
	if p.starts(conditions) || p.starts(imperatives) {
		return false
	}
	words := strings.Fields(p.spaced)
	for i := 1; i < len(words); i++ {
		if (words[i-1] == "you" || words[i-1] == "u") && isPastVerb(words[i]) {
			return true
		}
	}
	return p.has(complaints)
}
