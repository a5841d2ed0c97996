package sanitize

import (
	"slices"
	"unicode"
)

const (
	zeroWidthSpace = 0x200B
	nonJoiner      = 0x200C
	joiner         = 0x200D
	textStyle      = 0xFE0E
	emojiStyle     = 0xFE0F
	keycap         = 0x20E3
	blackFlag      = 0x1F3F4
	tagOffset      = 0xE0000
	cancelTag      = 0xE007F
)

// isInvisible reports whether the character has no glyph of its own.
func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && !unicode.Is(unicode.Prepended_Concatenation_Mark, r) &&
		unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// isHidden reports whether text[i] is invisible and plays no part in the emoji or word around it.
func isHidden(text []rune, i int) bool {
	r := text[i]
	if !isInvisible(r) {
		return false
	}
	at := func(i int) rune {
		if i < 0 || i >= len(text) {
			return ' '
		}
		return text[i]
	}
	previous := at(i - 1)
	next := at(i + 1)
	switch {
	case r == joiner && isEmoji(next) && (isEmoji(previous) || (previous == emojiStyle && isEmoji(at(i-2)))):
		return false
	case r == joiner, r == nonJoiner:
		return !shapesWithJoiners(previous) && (!shapesWithJoiners(next) || !unicode.IsMark(next))
	case r == zeroWidthSpace: // these scripts mark word breaks with it
		return !unicode.In(previous, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	case r == emojiStyle, r == textStyle:
		return !isEmoji(previous) && (next != keycap || previous > '9')
	case unicode.Is(unicode.Mongolian, r):
		return isInvisible(previous) || !unicode.Is(unicode.Mongolian, previous)
	case unicode.Is(unicode.Variation_Selector, r):
		return !unicode.In(previous, unicode.Han, unicode.Myanmar) && (previous <= unicode.MaxASCII || !unicode.IsSymbol(previous))
	case r > tagOffset && r <= cancelTag:
		return !inRegionFlag(text, i)
	}
	return true
}

func isEmoji(r rune) bool {
	return (r > unicode.MaxASCII && unicode.In(r, unicode.So, unicode.Sm)) || (0x1F000 <= r && r <= 0x1FAFF) ||
		slices.Contains([]rune("‼⁉ℹ〰〽"), r)
}

func shapesWithJoiners(r rune) bool {
	const firstIndic, lastIndic = 0x0900, 0x0DFF
	const firstArabic, lastArabic = 0x0600, 0x06FF // the block, since its vowel signs belong to no script
	return !isInvisible(r) && ((firstIndic <= r && r <= lastIndic) || (firstArabic <= r && r <= lastArabic) ||
		unicode.In(r, unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Khmer, unicode.Myanmar,
			unicode.Tibetan))
}

// inRegionFlag allows tag characters, which can spell any hidden text, only in the three standard flags.
func inRegionFlag(text []rune, i int) bool {
	const length = 7
	for from := max(i-length+1, 0); from < i && from+length <= len(text); from++ {
		if text[from] != blackFlag || text[from+length-1] != cancelTag {
			continue
		}
		var region []rune
		for _, tag := range text[from+1 : from+length-1] {
			region = append(region, tag-tagOffset)
		}
		return slices.Contains([]string{"gbeng", "gbsct", "gbwls"}, string(region))
	}
	return false
}
