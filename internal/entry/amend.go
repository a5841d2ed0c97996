package entry

import (
	"slices"
	"time"
)

// Amendment is a later change to an entry. A nil field is left as it is.
type Amendment struct {
	Kind       *Kind       `json:"kind,omitempty"`
	Text       *string     `json:"text,omitempty"`
	Title      *string     `json:"title,omitempty"`
	Details    *string     `json:"details,omitempty"`
	Context    *string     `json:"context,omitempty"`
	Cause      *string     `json:"cause,omitempty"`
	Fix        *string     `json:"fix,omitempty"`
	Command    *string     `json:"command,omitempty"`
	Output     *string     `json:"output,omitempty"`
	Area       *string     `json:"area,omitempty"`
	Source     *string     `json:"source,omitempty"`
	Project    *string     `json:"project,omitempty"`
	PatternKey *string     `json:"pattern_key,omitempty"`
	Label      *string     `json:"label,omitempty"`
	Priority   *Priority   `json:"priority,omitempty"`
	Status     *Status     `json:"status,omitempty"`
	Resolution *Resolution `json:"resolution,omitempty"`
	PromotedTo *string     `json:"promoted_to,omitempty"`

	Reproducible *string `json:"reproducible,omitempty"`
	Complexity   *string `json:"complexity,omitempty"`
	Frequency    *string `json:"frequency,omitempty"`

	// Lists are added to, so that additions on two machines both survive.
	Tags            []string `json:"tags,omitempty"`
	Files           []string `json:"files,omitempty"`
	SeeAlso         []string `json:"see_also,omitempty"`
	RelatedFeatures []string `json:"related_features,omitempty"`
	// Remove takes values out of any of those lists.
	Remove []string `json:"remove,omitempty"`

	// Claim is merged into the entry's claim of the same name.
	Claim *Claim `json:"claim,omitempty"`
	// Alone says that PatternKey splits this entry off, so entries like it must not follow.
	Alone bool `json:"alone,omitempty"`
	// Age is set by ageing and by reinforcement.
	Age *Age `json:"age,omitempty"`
}

// Age is how far an unreinforced entry has faded, and what a recurrence restores.
type Age struct {
	Step     int      `json:"step"`               // 0 fresh, 1 demoted, 2 stale, 3 closed
	Priority Priority `json:"priority,omitempty"` // before the first step
	Raised   bool     `json:"raised,omitempty"`   // recurrence has raised the priority already
}

// Record is an entry with everything that later events made of it.
type Record struct {
	Entry
	// By is the person on whose clone it was recorded.
	By       string    `json:"by,omitempty"`
	Event    string    `json:"event"` // the id of the event that added it
	Counter  int64     `json:"counter"`
	Recorded time.Time `json:"recorded"`
	Pattern  string    `json:"pattern"`
	Alone    bool      `json:"alone,omitempty"`
	Age      Age       `json:"age,omitzero"`
	// Reopened is when someone last set the status to pending, which restarts ageing.
	Reopened  time.Time `json:"reopened,omitzero"`
	Forgotten bool      `json:"forgotten,omitempty"`
}

// Apply makes an amendment that was recorded at the given time.
func (r *Record) Apply(a Amendment, at time.Time) {
	for field, value := range map[*string]*string{
		&r.Text: a.Text, &r.Title: a.Title, &r.Details: a.Details, &r.Context: a.Context, &r.Cause: a.Cause,
		&r.Fix: a.Fix, &r.Command: a.Command, &r.Output: a.Output, &r.Area: a.Area, &r.Source: a.Source,
		&r.Project: a.Project, &r.PatternKey: a.PatternKey, &r.Label: a.Label, &r.PromotedTo: a.PromotedTo,
		&r.Reproducible: a.Reproducible, &r.Complexity: a.Complexity, &r.Frequency: a.Frequency,
	} {
		set(field, value)
	}
	set(&r.Kind, a.Kind)
	set(&r.Priority, a.Priority)
	set(&r.Status, a.Status)
	if a.PatternKey != nil {
		r.Alone = a.Alone
	}
	if a.Resolution != nil {
		r.Resolution = a.Resolution
	}
	for list, added := range map[*[]string][]string{
		&r.Tags: a.Tags, &r.Files: a.Files, &r.SeeAlso: a.SeeAlso, &r.RelatedFeatures: a.RelatedFeatures,
	} {
		*list = slices.DeleteFunc(union(*list, added), func(value string) bool { return slices.Contains(a.Remove, value) })
	}
	if a.Claim != nil {
		r.mergeClaim(*a.Claim)
	}
	switch {
	case a.Age != nil:
		r.Age = *a.Age
	case a.Status != nil:
		r.Age = Age{Raised: r.Age.Raised}
		if *a.Status == Pending {
			r.Reopened = at
		}
	case a.Priority != nil:
		r.Age.Priority, r.Age.Raised = *a.Priority, true
	}
}

// LastOccurred is the latest time that the entry says the thing happened.
func (r *Record) LastOccurred() time.Time { return later(r.At, r.LastSeen) }

// FreshAt is the time that the entry ages from. Imported entries age from their import.
func (r *Record) FreshAt() time.Time {
	fresh := later(r.LastOccurred(), r.Reopened)
	if r.Imported != nil {
		return later(fresh, r.Recorded)
	}
	return fresh
}

// Stale reports whether the entry has gone unreinforced for long enough to be flagged.
func (r *Record) Stale() bool { return r.Age.Step >= 2 }

// Dismissed reports whether a person, rather than ageing, decided not to address the entry.
func (r *Record) Dismissed() bool { return r.Status == WontFix && r.Age.Step == 0 }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func union[T comparable](list, added []T) []T {
	for _, value := range added {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
