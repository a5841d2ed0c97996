// Package strutil holds small helpers for strings: clipping, plurals and word lists.
package strutil

import "strings"

// ClipBytes returns the valid UTF-8 in the first size bytes of a text.
func ClipBytes(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

// ClipRunes returns at most length characters, the last of which is an ellipsis if any were cut.
func ClipRunes(text string, length int) string {
	runes := []rune(text)
	if len(runes) > length {
		runes = append(runes[:length-1], '…')
	}
	return string(runes)
}
