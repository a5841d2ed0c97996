package problem

import (
	"cmp"
	"slices"
	"strings"
)

// Choose reads one of a fixed set of words, however it is capitalised or hyphenated. Empty text gives the zero value.
func Choose[T ~string](what, text string, choices []T) (T, error) {
	word := T(strings.NewReplacer("-", "_", " ", "_", "'", "").Replace(strings.ToLower(strings.TrimSpace(text))))
	if word == "" || slices.Contains(choices, word) {
		return word, nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
		if T(strings.ReplaceAll(names[i], "-", "_")) == word {
			return choice, nil
		}
	}
	return "", Usage("unknown %s %.40q", what, text).Next("use one of: %s", strings.Join(names, ", "))
}

// Require is Choose for a word that must be given.
func Require[T ~string](what, text string, choices []T) (T, error) {
	return Choose(what, cmp.Or(strings.TrimSpace(text), "(none)"), choices)
}

// ChooseEach is Choose for a list of words.
func ChooseEach[T ~string](what string, words []string, choices []T) (chosen []T, err error) {
	for _, word := range words {
		one, err := Choose(what, word, choices)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, one)
	}
	return chosen, nil
}
