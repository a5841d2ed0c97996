package similarity

import (
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"hone/internal/text/strutil"
)

// Alternatives reports whether two words are different options of which one normally picks one, as npm and pnpm are.
func Alternatives(a, b string) bool {
	isIn := func(f family, word string) bool {
		word = strings.ToLower(word)
		return strutil.HasWord(f.members, word) || strutil.HasWord(f.members, english.Stem(word, true))
	}
	return !strings.EqualFold(a, b) && slices.ContainsFunc(families, func(f family) bool { return isIn(f, a) && isIn(f, b) })
}
