package capture

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Field is one labelled part of an entry, for a person to read.
type Field struct{ Name, Value string }

// Content returns all that the entry says.
func (e Row) Content() []Field {
	fields := []Field{
		{"Title", e.Title}, {"Text", e.Text}, {"Details", e.Details}, {"Context", e.Context}, {"Cause", e.Cause}, {"Fix", e.Fix},
		{"Command", e.Command}, {"Tool", e.Tool}, {"Output", e.Output},
	}
	if r := e.Resolution; r != nil {
		parts := slices.DeleteFunc([]string{dateOf(r.At), r.Ref, r.Notes}, func(part string) bool { return part == "" })
		fields = append(fields, Field{"Resolution", strings.Join(parts, "; ")})
	}
	if e.Imported != nil {
		for _, extra := range e.Imported.Extra {
			fields = append(fields, Field{"Also", extra.Name + ": " + extra.Value})
		}
	}
	return withoutEmpty(fields)
}

// Facts returns where the entry comes from, and how it is filed.
func (e Row) Facts() []Field {
	list := func(values []string) string { return strings.Join(values, ", ") }
	fields := []Field{
		{"Repeatable", e.Reproducible}, {"When", e.At.Format(time.RFC3339)}, {"Session", e.Session}, {"Project", e.Project},
		{"Origin", string(e.Origin)}, {"Source", e.Source}, {"Area", e.Area}, {"Tags", list(e.Tags)}, {"Files", list(e.Files)},
		{"See also", list(e.SeeAlso)}, {"Complexity", e.Complexity}, {"Frequency", e.Frequency}, {"Features", list(e.RelatedFeatures)},
		{"Pattern", e.Pattern}, {"Key", e.PatternKey}, {"Label", e.Label}, {"First seen", dateOf(e.FirstSeen)}, {"Last seen", dateOf(e.LastSeen)},
		{"Promoted to", e.PromotedTo}, {"Old ids", list(e.Aliases)}, {"By", e.By}, {"Taken from", e.From},
	}
	if e.Recurrence > 1 {
		fields = append(fields, Field{"Recurrence", strconv.Itoa(e.Recurrence)})
	}
	if e.Imported != nil {
		fields = append(fields, Field{"From", fmt.Sprintf("%s:%d", e.Imported.File, e.Imported.Line)})
	}
	if e.Stale {
		fields = append(fields, Field{"Note", "stale: it has not recurred for a long time"})
	}
	if e.Forgotten {
		fields = append(fields, Field{"Note", "forgotten: it is in no list or count"})
	}
	return withoutEmpty(fields)
}

func withoutEmpty(fields []Field) []Field {
	return slices.DeleteFunc(fields, func(field Field) bool { return field.Value == "" })
}

func dateOf(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format(time.DateOnly)
}
