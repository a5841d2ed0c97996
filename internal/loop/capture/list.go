package capture

import (
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/store/workspace"
)

// Filter selects entries. A zero field selects all.
type Filter struct {
	Kind                                 entry.Kind
	Status                               entry.Status
	Priority                             entry.Priority
	Area, Tag, Project, Session, Pattern string
	Text                                 string
	Since, Until                         time.Time
	Forgotten                            bool
	// Limit keeps only the newest so many.
	Limit int
}

// List returns the entries that a filter selects, oldest first.
func List(w *workspace.Workspace, filter Filter) ([]*entry.Record, error) {
	records, err := w.Index.Entries(filter.Forgotten)
	records = slices.DeleteFunc(records, func(r *entry.Record) bool { return !filter.selects(r) })
	if filter.Limit > 0 {
		records = records[max(len(records)-filter.Limit, 0):]
	}
	return records, err
}

func (f Filter) selects(r *entry.Record) bool {
	areas := append(strings.Split(r.Area, ","), r.Area)
	return allows(string(f.Kind), string(r.Kind)) &&
		allows(string(f.Status), string(r.Status)) &&
		allows(string(f.Priority), string(r.Priority)) &&
		allows(f.Area, areas...) &&
		allows(f.Tag, r.Tags...) &&
		allows(f.Project, r.Project) &&
		allows(f.Session, r.Session) &&
		(allows(f.Pattern, r.PatternKey, r.Label) || strings.HasPrefix(r.Pattern, strings.ToUpper(f.Pattern))) &&
		(f.Text == "" || mentions(r, f.Text)) &&
		!r.At.Before(f.Since) && (f.Until.IsZero() || !r.At.After(f.Until))
}

// allows reports whether nothing is wanted, or one of the values is what is wanted.
func allows(wanted string, values ...string) bool {
	return wanted == "" || slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(strings.TrimSpace(value), wanted) })
}

func mentions(r *entry.Record, text string) bool {
	said := strings.Join([]string{r.Title, r.Text, r.Details, r.Fix, r.Command}, "\n")
	return strings.Contains(strings.ToLower(said), strings.ToLower(text))
}

// Row is an entry as front ends show it: the fields that scripts rely on are always there.
type Row struct {
	entry.Entry
	Session string   `json:"session"`
	Command string   `json:"command"`
	Aliases []string `json:"aliases"`
	Pattern string   `json:"pattern"`
	Stale   bool     `json:"stale"`
	// Recurrence is at least one here.
	Recurrence int  `json:"recurrence"`
	Forgotten  bool `json:"forgotten,omitempty"`
	// By is the person on whose clone it was recorded.
	By string `json:"by,omitempty"`
}

// RowOf shows a record.
func RowOf(r *entry.Record) Row {
	return Row{
		Entry: r.Entry, Session: r.Session, Command: r.Command, Aliases: append([]string{}, r.Aliases...),
		Pattern: r.Pattern, Stale: r.Stale(), Recurrence: r.Occurrences(), Forgotten: r.Forgotten, By: r.By,
	}
}
