package strutil

import (
	"fmt"
	"strings"
)

// Plural counts a regular English noun.
func Plural(count int, noun string) string {
	switch {
	case count == 1:
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ay"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
