// Package clip shortens text without splitting a character.
package clip

import "strings"

// Bytes returns the valid UTF-8 in the first size bytes of a text.
func Bytes(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

// Runes returns at most length characters, the last of which is an ellipsis if any were cut.
func Runes(text string, length int) string {
	runes := []rune(text)
	if len(runes) > length {
		runes = append(runes[:length-1], '…')
	}
	return string(runes)
}
