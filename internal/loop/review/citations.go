package review

import (
	"strconv"
	"strings"

	"hone/internal/text/textfile"
)

// Citation is a source of a dream's item: the id of an entry, or a place in a daily log.
type Citation struct {
	Source  string
	IsEntry bool
	// Line is what that entry or place says now, or "" if it cannot be read.
	Line string
}

// Citations looks sources up.
func (v *View) Citations(sources []string) (all []Citation) {
	for _, source := range sources {
		file, number, inFile := strings.Cut(source, ":")
		cited := Citation{Source: source, IsEntry: !inFile}
		if line, err := strconv.Atoi(number); err == nil {
			cited.Line = v.loggedLine(file, line)
		} else if records, _ := Evidence(v.W, []string{source}); len(records) > 0 {
			cited.Line = records[0].Text
		}
		all = append(all, cited)
	}
	return all
}

func (v *View) loggedLine(file string, line int) string {
	path, err := v.W.Editor.Resolve(file)
	if err != nil || !strings.HasPrefix(path, "memory/") {
		return ""
	}
	content, _ := v.W.Editor.OnDisk(path)
	lines := strings.Split(textfile.Decode(content), "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	return v.W.Secrets.Redact(strings.TrimSpace(lines[line-1]))
}
