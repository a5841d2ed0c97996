package preference

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/store/history"
	"hone/internal/text/shell"
	"hone/internal/text/similarity"
	"hone/internal/text/strutil"
)

// keySynonyms are the other names that people give to the keys that hone infers.
var keySynonyms = []string{
	"language lang locale replylanguage responselanguage answerlanguage preferredlanguage 语言 回复语言",
	"name nickname callme addressas preferredname 称呼",
	"timezone tz 时区",
	"replylength responselength answerlength verbosity",
	"emoji emojis useemoji useemojis",
	"units unit unitsystem measurements",
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// optionsOf returns the two options that a key such as npm_or_pnpm names, or nil.
func optionsOf(key string) []string {
	if first, second, isChoice := strings.Cut(key, "_or_"); isChoice {
		return []string{change.FoldKey(first), change.FoldKey(second)}
	}
	return nil
}

// isSameMatter reports whether a setting surely decides what one under another key does.
func isSameMatter(a, b *change.Setting) bool {
	namesBoth := func(names string) bool {
		return strutil.HasWord(names, change.FoldKey(a.Key)) && strutil.HasWord(names, change.FoldKey(b.Key))
	}
	// "I prefer pnpm over npm" decides a key that holds either. "Python over bash" says nothing of one's shell.
	choosesFor := func(choice, other *change.Setting) bool {
		options := optionsOf(choice.Key)
		return slices.Contains(options, change.FoldKey(other.Value)) && similarity.Alternatives(options[0], options[1])
	}
	return slices.ContainsFunc(keySynonyms, namesBoth) || choosesFor(a, b) || choosesFor(b, a)
}

// mayBeSameMatter reports whether two settings have keys or values so close that a person should look.
func mayBeSameMatter(a, b *change.Setting) bool {
	overlaps := func(a, b *change.Setting) bool {
		others := wordsOf(b.Key)
		keyIsPart := !slices.ContainsFunc(wordsOf(a.Key), func(word string) bool { return !slices.Contains(others, word) })
		namesValue := slices.ContainsFunc(wordsOf(b.Value), func(word string) bool { return slices.Contains(optionsOf(a.Key), word) })
		return keyIsPart || namesValue
	}
	for _, mine := range wordsOf(a.Value) {
		if slices.ContainsFunc(wordsOf(b.Value), func(theirs string) bool { return similarity.Alternatives(mine, theirs) }) {
			return true
		}
	}
	return isSameMatter(a, b) || overlaps(a, b) || overlaps(b, a)
}

// underOtherKeys returns the same person's values in force under other keys.
func underOtherKeys(view *review.View, setting *change.Setting) []history.ChangeState {
	return slices.DeleteFunc(current(view), func(s history.ChangeState) bool {
		return hasKey(s, setting.Key) || !s.Setting.SamePerson(setting)
	})
}

func valueNow(s history.ChangeState) *change.Setting {
	return &change.Setting{Key: s.Setting.Key, Value: review.ValueOf(s)}
}

// KeyFor returns the key that an inferred value belongs under: the one key in force for the same matter, or else its own.
func KeyFor(view *review.View, request Request) string {
	setting := settingOf(view, request.Key, request.Person)
	setting.Value = request.Value
	same := slices.DeleteFunc(underOtherKeys(view, setting), func(s history.ChangeState) bool {
		// A key that names two options cannot hold a third.
		return !isSameMatter(setting, valueNow(s)) || optionsOf(s.Setting.Key) != nil
	})
	if len(same) != 1 || len(slices.DeleteFunc(inForce(view, setting), isRemoval)) > 0 {
		return request.Key
	}
	return same[0].Setting.Key
}

// sameMatterWarnings names the other values that would stay in force beside a setting, and may contradict it.
func sameMatterWarnings(view *review.View, setting *change.Setting) (warnings []string) {
	for _, s := range underOtherKeys(view, setting) {
		if other := valueNow(s); !strings.EqualFold(other.Value, setting.Value) && mayBeSameMatter(setting, other) {
			warnings = append(warnings, fmt.Sprintf("%q stays in force, and may be about the same matter; `hone pref unset %s` removes it",
				other.Key+": "+other.Value, shell.Join([]string{other.Key})))
		}
	}
	return warnings
}
