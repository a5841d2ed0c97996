package capture

import (
	"slices"
	"strings"
	"time"

	"hone/internal/entry"
	"hone/internal/workspace"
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
	is := func(want string, have ...string) bool {
		return want == "" || slices.ContainsFunc(have, func(value string) bool { return strings.EqualFold(strings.TrimSpace(value), want) })
	}
	return is(string(f.Kind), string(r.Kind)) && is(string(f.Status), string(r.Status)) && is(string(f.Priority), string(r.Priority)) &&
		is(f.Area, append(strings.Split(r.Area, ","), r.Area)...) && is(f.Tag, r.Tags...) && is(f.Project, r.Project) && is(f.Session, r.Session) &&
		(is(f.Pattern, r.PatternKey, r.Label) || strings.HasPrefix(r.Pattern, strings.ToUpper(f.Pattern))) &&
		(f.Text == "" || strings.Contains(strings.ToLower(r.Title+"\n"+r.Text+"\n"+r.Details+"\n"+r.Fix+"\n"+r.Command), strings.ToLower(f.Text))) &&
		!r.At.Before(f.Since) && (f.Until.IsZero() || !r.At.After(f.Until))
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
	return Row{r.Entry, r.Session, r.Command, append([]string{}, r.Aliases...), r.Pattern, r.Stale(), r.Occurrences(), r.Forgotten, r.By}
}
