// Package entry defines one dated occurrence: an error, a correction, a
// learning or a feature request.
package entry

import "time"

// Entry is stored in the ledger as it is, so its JSON names are part of the format.
type Entry struct {
	ID       string    `json:"id"`
	Kind     Kind      `json:"kind"`
	Text     string    `json:"text"`
	At       time.Time `json:"at"`
	Status   Status    `json:"status"`
	Priority Priority  `json:"priority"`
	Origin   Origin    `json:"origin"`
	Session  string    `json:"session,omitempty"`
	Project  string    `json:"project,omitempty"`
	// Folder is where in the project the agent was working; "" is its top.
	Folder string `json:"folder,omitempty"`

	Title   string `json:"title,omitempty"`
	Details string `json:"details,omitempty"`
	Context string `json:"context,omitempty"` // what was attempted, or why a feature is wanted
	Cause   string `json:"cause,omitempty"`
	Fix     string `json:"fix,omitempty"` // the suggested fix, action or stated lesson

	Command      string `json:"command,omitempty"`
	Tool         string `json:"tool,omitempty"` // set in place of Command for a call that is not a shell line
	Output       string `json:"output,omitempty"`
	Exit         *int   `json:"exit,omitempty"`
	Reproducible string `json:"reproducible,omitempty"`

	Complexity      string   `json:"complexity,omitempty"`
	Frequency       string   `json:"frequency,omitempty"`
	RelatedFeatures []string `json:"related_features,omitempty"`

	Area    string   `json:"area,omitempty"`
	Source  string   `json:"source,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	Files   []string `json:"files,omitempty"`
	SeeAlso []string `json:"see_also,omitempty"` // ids where the link names one, else its text

	// PatternKey is given by a person or an agent and decides the pattern.
	PatternKey string `json:"pattern_key,omitempty"`
	// Label is the area.symptom class of an error. It groups nothing.
	Label string `json:"label,omitempty"`

	// Recurrence is how many occurrences the entry stands for; 0 means one.
	Recurrence int       `json:"recurrence,omitempty"`
	FirstSeen  time.Time `json:"first_seen,omitzero"`
	LastSeen   time.Time `json:"last_seen,omitzero"`

	Resolution *Resolution `json:"resolution,omitempty"`
	// PromotedTo is free text: it may name a place outside the workspace.
	PromotedTo string  `json:"promoted_to,omitempty"`
	Claims     []Claim `json:"claims,omitempty"`

	// Aliases are the ids that the entry had in another system. They are not unique.
	Aliases  []string  `json:"aliases,omitempty"`
	Imported *Imported `json:"imported,omitempty"`
	// From names the workspace of someone else from which the entry was imported.
	From string `json:"from,omitempty"`
}

// Watchlist is the Source of an imported entry whose text names a mistake, and so is no advice.
const Watchlist = "watchlist"

// Resolution records how an entry was closed. It neither implies nor follows from the status.
type Resolution struct {
	At    time.Time `json:"at,omitzero"`
	Ref   string    `json:"ref,omitempty"` // a commit or a pull request
	Notes string    `json:"notes,omitempty"`
}

// Imported keeps what an entry looked like in the file it came from.
type Imported struct {
	File   string  `json:"file"`
	Line   int     `json:"line"`
	Raw    string  `json:"raw"`
	Status string  `json:"status,omitempty"` // as written
	Extra  []Field `json:"extra,omitempty"`  // fields and sections with no counterpart in Entry
	// Key identifies a row of a structured file, however its other fields change.
	Key string `json:"key,omitempty"`
	// Undated means that the source gave no date, so At is the time of import.
	Undated bool `json:"undated,omitempty"`
}

// Field is a labelled value from an imported file.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Occurrences is how many times the entry says the thing happened.
func (e *Entry) Occurrences() int {
	return max(e.Recurrence, 1)
}
