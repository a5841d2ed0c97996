package lesson

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/model/entry"
	"hone/internal/text/detect"
	"hone/internal/text/strutil"
)

const (
	// A longer turn is a task or a paste, in which "always" and "never" describe the product.
	longestStandingTurn = 400 // characters
	mostStandingLines   = 3
	longestOrder        = 160 // characters

	standingQuality = 0.9

	// workVerbs are about how an agent works. "Always show the total" and "never return nil" are about what it builds.
	workVerbs = "use run ask check write make commit push merge open create delete edit touch modify change update install deploy " +
		"test read reply answer respond prefer format confirm verify assume guess mention mock hardcode skip try stash rebase amend " +
		"force follow import apologize apologise add put work"
	fromNowOn = `from now on|from here on|going forward|in future|in the future`
	// chineseStanding opens an order for the future.
	chineseStanding = `以后都|以后请|以后别|以后不要|以后一律|今后都|今后请|永远不要|永远别|从现在开始|从现在起`
	thisProject     = `this repo|this repository|this project|this codebase|this code base|this package|this workspace|this monorepo`
	pointers        = `it|this|that|these|those|them|这样|这么|这个|那样|那么|那个`
	// sequels narrow the sentence before them, or give its alternative.
	sequels = `unless|except|but|only|instead|use|除非|改用`
)

// fromStandingInstruction keeps the sentences of a typed turn that are unmistakably rules for the future.
func fromStandingInstruction(e *entry.Entry) (draft, bool) {
	if !e.Typed() || e.Kind != entry.Correction || e.Fix != "" || !isOwnRemark(e.Text) {
		return draft{}, false
	}
	var kept []string
	followsKept := false
	for _, passage := range passages(lines(e.Text)) {
		for _, sentence := range Sentences(passage) {
			rule := withoutReproach(withoutChatter(sentence))
			isSequel := followsKept && Read(rule).Starts(sequels) && !IsQuestion(rule)
			followsKept = isSequel || isStanding(sentence, rule)
			if followsKept {
				kept = append(kept, terminated(capitalised(rule)))
			}
		}
	}
	return draft{text: joined(kept...), quality: standingQuality, quoted: kept, basis: Standing}, len(kept) > 0
}

// isOwnRemark reports whether a turn is a few words from the user, and no task, quotation or paste.
func isOwnRemark(turn string) bool {
	all := lines(turn)
	isQuoted := func(line string) bool {
		return strings.HasPrefix(line, ">") || strings.Contains(line, "```") || IsLogLine(line)
	}
	isShort := utf8.RuneCountInString(turn) <= longestStandingTurn && len(all) <= mostStandingLines
	return isShort && !slices.ContainsFunc(all, isQuoted) && !detect.OpensTask(turn)
}

// isStanding judges a sentence as it was typed, and the rule that is left of it without its chatter.
func isStanding(sentence, rule string) bool {
	first, _ := utf8.DecodeRuneInString(rule)
	p := Read(rule)
	if !unicode.IsLetter(first) || moodOf(rule) == noise || isAboutTheMoment(rule) {
		return false
	}
	isOrder := p.Starts(imperatives) && !startsWithNoun(rule)
	saysFromNowOn := isOrder && Read(sentence).Has(fromNowOn)
	forbidsInProject := p.Starts("do not|dont|never|we never|we dont|we do not") && p.Has(thisProject)
	return saysFromNowOn || forbidsInProject || isHabitOfWork(p) || p.Starts(chineseStanding)
}

// isHabitOfWork matches "always" or "never", a verb of work, and something for it to apply to.
func isHabitOfWork(p Prose) bool {
	for _, opening := range []string{"never ever", "never", "always", "dont ever", "do not ever", "you should always", "we must always", "we must never"} {
		if rest, opens := strings.CutPrefix(p.spaced, " "+opening+" "); opens {
			words := strings.Fields(rest)
			return len(words) > 1 && strutil.HasWord(workVerbs, words[0])
		}
	}
	return false
}

// isAboutTheMoment reports whether an order needs its conversation to be understood, or holds only for now.
func isAboutTheMoment(sentence string) bool {
	// What follows the first clause mostly gives a reason: "never use sudo, it hangs".
	clause := withoutCode(sentence, "codespan")
	if end := strings.IndexAny(clause, ",;，；"); end > 0 && !Read(clause[:end]).Has(thisProject) {
		clause = clause[:end]
	}
	words := Read(clause).spaced
	for place := range strings.SplitSeq(thisProject, "|") {
		words = strings.ReplaceAll(words, " "+place+" ", " ")
	}
	whole := Read(sentence)
	return Prose{words}.Has(pointers) || whole.Has(passingOrders) || whole.Has(thisOccasion)
}

// isShortOrder reports whether a whole turn is one plain order or choice, such as "no, use pnpm here".
func isShortOrder(turn string, s statement) bool {
	if len(s.sentences) == 0 || !isOwnRemark(turn) || utf8.RuneCountInString(turn) > longestOrder {
		return false
	}
	p := Read(s.text())
	chooses := p.Starts("we use|we dont|we do not|i prefer") || strings.Contains(s.text(), ", not ")
	return (s.mood == instruction || chooses) && !isAboutTheMoment(s.sentences[0])
}
