package failure

// pairs has a bit for each pair of neighbouring bytes in a text. A text can hold a phrase only if it
// has all the phrase's pairs, which rules out nearly all of a long list without searching for any.
type pairs [4]uint64

func pairsOf(text string) (p pairs) {
	for i := 1; i < len(text); i++ {
		bit := text[i-1]*31 + text[i]
		p[bit/64] |= 1 << (bit % 64)
	}
	return p
}

func (p pairs) hasAll(of pairs) bool {
	return of[0]&^p[0]|of[1]&^p[1]|of[2]&^p[2]|of[3]&^p[3] == 0
}
