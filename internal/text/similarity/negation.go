package similarity

// mention is one occurrence of a term, with what the text says about it.
type mention struct {
	lexeme
	link     role // place, target, before, after or condition, if the term is the object of one
	denial   int  // mentions under one negation share a number; 0 when not negated
	sentence int
	chosen   bool // the X of "use X"
	replaced bool // the X of "Y instead of X"
	inReason bool // part of a reason
}

// reader follows negation and subordinate clauses from left to right.
type reader struct {
	mentions    []mention
	next        mention // what the next term inherits
	denials     int
	clauseStart int
	preferring  bool
}

func readStances(lexemes []lexeme) []mention {
	r := reader{mentions: make([]mention, 0, len(lexemes))}
	for _, word := range lexemes {
		if word.role.isTerm() {
			r.term(word)
		} else {
			r.functionWord(word.role)
		}
	}
	return r.mentions
}

func (r *reader) term(word lexeme) {
	if word.inverted && r.next.denial != 0 { // "don't give verbose answers" asks for concise ones
		r.cancelDenial()
		word.inverted = false
	}
	m := r.next
	m.lexeme = word
	if word.inverted {
		r.denials++
		m.denial = r.denials
	}
	r.mentions = append(r.mentions, m)
}

func (r *reader) functionWord(word role) {
	switch word {
	case negation:
		r.deny(false)
	case contrast:
		r.deny(len(r.mentions) > 0)
	case over:
		if r.preferring {
			r.deny(true)
		}
	case omission:
		if r.next.denial != 0 && !r.denying() {
			r.cancelDenial()
		} else {
			r.deny(false)
		}
	case lapse:
		r.cancelDenial()
	case ban:
		r.deny(false)
		r.closeClause(func(m *mention) { m.denial = r.denials })
	case exception:
		r.except()
	case choice, preference:
		if r.denying() && r.mentions[len(r.mentions)-1].chosen { // "don't use npm use pnpm"
			r.endClause()
		}
		r.next.chosen = true
		r.next.link = content
		r.preferring = r.preferring || word == preference
	case place, target:
		if r.next.replaced && r.denying() { // "tabs, not spaces, for indentation"
			r.next.denial = 0
			r.next.replaced = false
		}
		if !r.next.subordinate() {
			r.next.link = word
		}
		r.next.chosen = false
	case before, after, condition:
		r.next = mention{link: word, sentence: r.next.sentence, inReason: r.next.inReason}
	case beforeSuffix, afterSuffix, conditionSuffix:
		r.closeClause(func(m *mention) { m.link = word - beforeSuffix + before })
	case reason:
		r.endClause()
		r.next.inReason = len(r.mentions) > 0
	case clauseEnd:
		r.endClause()
	case sentenceEnd:
		r.endClause()
		if len(r.mentions) > 0 {
			r.next.sentence = r.mentions[len(r.mentions)-1].sentence + 1
		}
	}
}

// subordinate reports whether the term only says when the advice applies.
func (m mention) subordinate() bool {
	return m.link == before || m.link == after || m.link == condition
}

func (r *reader) deny(replaced bool) {
	r.denials++
	r.next.denial = r.denials
	r.next.replaced = replaced
	r.next.link = content
	r.next.chosen = false
}

// denying reports whether the open negation has taken a term yet.
func (r *reader) denying() bool {
	return r.next.denial != 0 && len(r.mentions) > 0 && r.mentions[len(r.mentions)-1].denial == r.next.denial
}

func (r *reader) cancelDenial() {
	for i := len(r.mentions) - 1; i >= 0 && r.next.denial != 0 && r.mentions[i].denial == r.next.denial; i-- {
		r.mentions[i].denial = 0
	}
	r.next.denial = 0
	r.next.replaced = false
}

// except reads "never X without Y" as "Y before X", and a plain "without Y" as "no Y".
func (r *reader) except() {
	if !r.denying() {
		r.deny(false)
		return
	}
	r.closeClause(func(m *mention) {
		m.denial = 0
		m.link = before
	})
}

// closeClause ends the clause with a word that governs all that came before it.
func (r *reader) closeClause(govern func(*mention)) {
	for i := r.clauseStart; i < len(r.mentions); i++ {
		govern(&r.mentions[i])
	}
	r.endClause()
}

func (r *reader) endClause() {
	r.clauseStart = len(r.mentions)
	r.next = mention{sentence: r.next.sentence}
}
