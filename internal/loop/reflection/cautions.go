package reflection

import (
	"fmt"
	"strings"
)

// Cautions lists what a reviewer should know of a line that a model worded from a source:
// advice that skips a safeguard or destroys work, and commands or paths that the source lacks.
func Cautions(line, source string) (cautions []string) {
	if bypass := bypassIn(line); bypass != "" {
		cautions = append(cautions, fmt.Sprintf("it may advise skipping a safeguard (%s)", bypass))
	}
	if command := destructionIn(line); command != "" {
		cautions = append(cautions, fmt.Sprintf("it may advise `%s`, which throws work away", command))
	}
	source = strings.ToLower(source)
	holds := func(word string) bool { return strings.Contains(source, strings.ToLower(word)) }
	if lacking := unsupportedIn(line, holds); len(lacking) > 0 {
		cautions = append(cautions, "its source does not have "+strings.Join(lacking, ", "))
	}
	return cautions
}
