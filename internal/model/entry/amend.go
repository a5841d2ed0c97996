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
	Claim   *Claim        `json:"claim,omitempty"`
	Unknown ClaimUnknowns `json:"claim_unknown,omitzero"`
	// Alone says that PatternKey splits this entry off, so entries like it must not follow.
	Alone bool `json:"alone,omitempty"`
	// Age is set by ageing and by reinforcement.
	Age *Age `json:"age,omitempty"`
}

// Apply makes an amendment that was recorded at the given time.
func (r *Record) Apply(a Amendment, at time.Time) {
	set(&r.Text, a.Text)
	set(&r.Title, a.Title)
	set(&r.Details, a.Details)
	set(&r.Context, a.Context)
	set(&r.Cause, a.Cause)
	set(&r.Fix, a.Fix)
	set(&r.Command, a.Command)
	set(&r.Output, a.Output)
	set(&r.Area, a.Area)
	set(&r.Source, a.Source)
	set(&r.Project, a.Project)
	set(&r.PatternKey, a.PatternKey)
	set(&r.Label, a.Label)
	set(&r.PromotedTo, a.PromotedTo)
	set(&r.Reproducible, a.Reproducible)
	set(&r.Complexity, a.Complexity)
	set(&r.Frequency, a.Frequency)
	set(&r.Kind, a.Kind)
	set(&r.Priority, a.Priority)
	set(&r.Status, a.Status)
	if a.PatternKey != nil {
		r.Alone = a.Alone
	}
	if a.Resolution != nil {
		r.Resolution = a.Resolution
	}
	r.Tags = a.amendList(r.Tags, a.Tags)
	r.Files = a.amendList(r.Files, a.Files)
	r.SeeAlso = a.amendList(r.SeeAlso, a.SeeAlso)
	r.RelatedFeatures = a.amendList(r.RelatedFeatures, a.RelatedFeatures)
	if a.Claim != nil {
		r.mergeClaim(*a.Claim, a.Unknown)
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
		r.Age.Priority = *a.Priority
		r.Age.Raised = true
	}
}

func (a Amendment) amendList(list, added []string) []string {
	return slices.DeleteFunc(union(list, added), func(value string) bool { return slices.Contains(a.Remove, value) })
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
