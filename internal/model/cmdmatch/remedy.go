package cmdmatch

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// Remedy is what an entry says to do, in its own words, or "".
func Remedy(e *entry.Entry) string {
	switch {
	case strings.TrimSpace(e.Fix) != "":
		return e.Fix
	case e.Kind != entry.Error && e.Kind != entry.Feature:
		return e.Text
	case e.Resolution != nil:
		return strings.TrimSpace(e.Resolution.Notes)
	}
	return ""
}

// Wording is a remedy as it is shown, and the entry that it came from.
type Wording struct {
	Text  string
	Entry *entry.Record
}

// Wordings returns the remedies of a pattern's entries, best first. An error's fix stays as it was
// written, since the command that it is shown with is all the context that it needs.
func Wordings(records []*entry.Record) (wordings []Wording) {
	byID := map[string]*entry.Record{}
	var entries []*entry.Entry
	for _, record := range records {
		byID[record.ID] = record
		entries = append(entries, &record.Entry)
	}
	for _, candidate := range lesson.Candidates(entries) {
		record := byID[candidate.Entry]
		text := candidate.Text
		if record.Kind == entry.Error && record.Imported == nil {
			text = cmp.Or(Remedy(&record.Entry), text)
		}
		wordings = append(wordings, Wording{Brief(text), record})
	}
	// What is too rough to be a rule can still save a failed run.
	for _, record := range slices.Backward(records) {
		if remedy := Remedy(&record.Entry); remedy != "" {
			wordings = append(wordings, Wording{Brief(remedy), record})
		}
	}
	return wordings
}

// Brief makes one line of a text, short enough to read before every command.
func Brief(text string) string {
	const longest = 400
	return strutil.ClipRunes(sanitize.CodeLine(strutil.ClipBytes(onOneLine(text), 16*longest)), longest)
}

// onOneLine keeps the commands of a short script apart.
func onOneLine(text string) string {
	lines := strings.Split(strings.TrimSpace(sanitize.JoinContinued(text)), "\n")
	if slices.ContainsFunc(lines, func(line string) bool { return len(lines) == 1 || !shell.LooksLikeCommand(line) }) {
		return strings.Join(lines, "\n")
	}
	return strings.Join(lines, "; ")
}
