package journal

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

var citesAnEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^- .* \((ERR|LRN|FEAT)-\d{8}-[0-9A-Z]+\)\s*$`)
})

// WithoutEchoes blanks what hone copied into a file of the journal: digests, which repeat a summary,
// and a summary's items that repeat an entry. The other lines keep their numbers.
func WithoutEchoes(name, text string) string {
	if strings.Contains(text, digestBegin) {
		return WithoutDigests(text)
	}
	if path.Dir(name) != SummaryFolder || !strings.Contains(text, coverageMark) {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if citesAnEntry().MatchString(line) || strings.HasPrefix(line, "## ") || line == nothing || line == "- "+forgottenItem {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}
