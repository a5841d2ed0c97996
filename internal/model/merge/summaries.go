package merge

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"time"
)

const summaryFolder = "memory/sessions/"

// IsSummary reports whether a path is that of a numbered session summary.
func IsSummary(name string) bool {
	id, inFolder := strings.CutPrefix(name, summaryFolder)
	id, isMarkdown := strings.CutSuffix(id, ".md")
	if !inFolder || !isMarkdown || len(id) < len(time.DateOnly+"-0") {
		return false
	}
	number, hyphenated := strings.CutPrefix(id[len(time.DateOnly):], "-")
	_, err := time.Parse(time.DateOnly, id[:len(time.DateOnly)])
	return err == nil && hyphenated && strings.Trim(number, "0123456789") == ""
}

// Renumbering moves a summary whose number another clone took too.
type Renumbering struct{ From, To string }

// Renumber finds the first number on a summary's day that is not taken.
func Renumber(name string, taken func(name string) bool) Renumbering {
	for number := 1; ; number++ {
		if next := fmt.Sprintf("%s%s-%03d.md", summaryFolder, dayOf(name), number); !taken(next) {
			return Renumbering{name, next}
		}
	}
}

func dayOf(summary string) string { return path.Base(summary)[:len(time.DateOnly)] }

// Log is the daily log that has the summary's digest.
func (r Renumbering) Log() string { return "memory/" + dayOf(r.From) + ".md" }

// Retitle puts the new number in the summary's first line.
func (r Renumbering) Retitle(content []byte) []byte {
	id := func(name string) []byte { return []byte(strings.TrimSuffix(path.Base(name), ".md")) }
	if title, _, _ := bytes.Cut(content, []byte("\n")); !bytes.Contains(title, id(r.From)) {
		return content
	}
	return bytes.Replace(content, id(r.From), id(r.To), 1)
}

// Relink updates the links to the summary in this clone's daily log.
func (r Renumbering) Relink(log []byte) []byte {
	if log == nil {
		return nil
	}
	return append([]byte{}, bytes.ReplaceAll(log, []byte(r.From), []byte(r.To))...)
}
