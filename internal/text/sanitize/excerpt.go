package sanitize

import "unicode/utf8"

// Excerpt returns about so many characters of a text on one line, with the byte at offset among them.
func Excerpt(text string, offset, chars int) string {
	const gap = "..."
	if utf8.RuneCountInString(text) <= chars {
		return Line(text)
	}
	characters := []rune(text)
	start := min(max(utf8.RuneCountInString(text[:offset])-chars/3, 0), len(characters)-chars)
	clipped := Line(string(characters[start : start+chars]))
	if start > 0 {
		clipped = gap + clipped
	}
	if start+chars < len(characters) {
		clipped += gap
	}
	return clipped
}

// Clip returns the start of a text, on one line.
func Clip(text string, chars int) string { return Excerpt(text, 0, chars) }
