package strutil

import "strings"

// HasWord reports whether word is in a space-separated list. Unlike a map, such a list costs nothing at start-up.
func HasWord(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for from := 0; ; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			return false
		}
		start := from + at
		end := from + at + len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = start + 1
	}
}
