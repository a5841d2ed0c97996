package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// MaxImportDepth is how many imports deep Claude Code follows.
const MaxImportDepth = 4

// Imports lists the paths that a text names as @path, outside code and comments. A backslash keeps a space in a path.
func Imports(text string) (paths []string) {
	if !strings.Contains(text, "@") {
		return nil
	}
	var prose strings.Builder
	var fences Scanner
	codeSpan := regexp.MustCompile("`[^`]*`")
	for line := range strings.Lines(text) {
		if fences.Scan(line) == Prose {
			prose.WriteString(codeSpan.ReplaceAllString(line, ""))
		}
	}
	visible := regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllString(prose.String(), " ")
	for _, found := range regexp.MustCompile(`(?:^|\s)@((?:\\ |\S)+)`).FindAllStringSubmatch(visible, -1) {
		path := strings.ReplaceAll(strings.TrimRight(found[1], ".,;:)"), `\ `, " ")
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
