// Package capture brings entries and activity into the ledger, and amends them there.
package capture

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/failure"
	"hone/internal/gitrepo"
	"hone/internal/inert"
	"hone/internal/pattern"
	"hone/internal/problem"
	"hone/internal/textfile"
	"hone/internal/workspace"
)

// Long output and commands keep this much of each end.
const (
	keptHead = 4 << 10
	keptTail = 8 << 10
	// keptWhole leaves room for the note of a cut, so that text is not cut twice.
	keptWhole = keptHead + keptTail + 512
)

// maxListItems bounds the tags, files and links of one note, together.
const maxListItems = 1000

// Note is something to log, as the flags of `log` or a log line give it.
type Note struct {
	Kind            string `json:"kind"`
	Text            string `json:"text"`
	At              Word   `json:"at"`
	Session         Word   `json:"session"`
	Project         string `json:"project"`
	Origin          string `json:"origin"`
	Title           string `json:"title"`
	Details         string `json:"details"`
	Context         string `json:"context"`
	Cause           string `json:"cause"`
	Fix             string `json:"fix"`
	Command         string `json:"command"`
	Tool            string `json:"tool"`
	Output          string `json:"output"`
	Reproducible    string `json:"reproducible"`
	Complexity      string `json:"complexity"`
	Frequency       string `json:"frequency"`
	Area            string `json:"area"`
	Priority        string `json:"priority"`
	Source          string `json:"source"`
	PatternKey      string `json:"pattern_key"`
	Tags            Words  `json:"tags"`
	Files           Words  `json:"files"`
	SeeAlso         Words  `json:"see_also"`
	RelatedFeatures Words  `json:"related_features"`
}

// ParseTime reads a time that a user or an agent gave; empty text is now.
func ParseTime(text string, now time.Time) (time.Time, error) {
	if strings.TrimSpace(text) == "" {
		return now, nil
	}
	at, ok := unixTime(text)
	if !ok {
		at, ok = textfile.ParseTime(text)
	}
	if _, invalid := at.MarshalJSON(); !ok || invalid != nil || at.Year() < 1970 {
		return at, problem.Usage("cannot read the time %.40q", text).Next("write it as 2026-03-02T09:00:00Z, or as 2026-03-02")
	}
	return at, nil
}

// unixTime reads seconds or milliseconds since 1970, for the years 2001 to 2033. A larger number may be a date, such as 2026030209.
func unixTime(text string) (time.Time, bool) {
	const first, last = 1e9, 2e9
	number, err := strconv.ParseFloat(text, 64)
	if number < last {
		number *= 1000
	}
	return time.UnixMilli(int64(number)).UTC(), err == nil && first*1000 <= number && number < last*1000
}

func (n Note) entry(now time.Time) (e entry.Entry, err error) {
	e = entry.Entry{
		Text: n.Text, Status: entry.Pending, Session: inert.Line(string(n.Session)), Project: inert.Line(n.Project),
		Title: n.Title, Details: n.Details, Context: n.Context, Cause: n.Cause, Fix: n.Fix,
		Command: n.Command, Tool: n.Tool, Output: n.Output, Reproducible: n.Reproducible,
		Complexity: n.Complexity, Frequency: n.Frequency, RelatedFeatures: n.RelatedFeatures,
		Area: n.Area, Source: n.Source, PatternKey: n.PatternKey, Tags: n.Tags, Files: n.Files, SeeAlso: n.SeeAlso,
	}
	if e.Kind, err = entry.Require("kind", n.Kind, entry.Kinds); err != nil {
		return e, err
	}
	if strings.TrimSpace(n.Text) == "" {
		return e, problem.Usage("the text is empty").Next(`say what happened: hone log %s "..."`, e.Kind)
	}
	if items := len(n.Tags) + len(n.Files) + len(n.SeeAlso) + len(n.RelatedFeatures); items > maxListItems {
		return e, problem.Refused("%d tags, files and links are over the limit of %d", items, maxListItems).Next("put them in the details")
	}
	if e.Priority, err = entry.Choose("priority", n.Priority, entry.Priorities); err != nil {
		return e, err
	}
	if e.Origin, err = entry.Choose("origin", n.Origin, entry.Origins); err != nil {
		return e, err
	}
	origin, source := entry.FromAgent, "self_discovery"
	switch e.Kind {
	case entry.Correction, entry.Feature:
		origin, source = entry.FromUser, "user_feedback"
	case entry.Error:
		source = "error"
	}
	e.Origin, e.Source, e.Priority = cmp.Or(e.Origin, origin), cmp.Or(e.Source, source), cmp.Or(e.Priority, entry.Medium)
	e.At, err = ParseTime(string(n.At), now)
	return e, err
}

// shorten cuts long tool text to its head and tail. It redacts first, with a
// margin, so that the cut cannot leave half of a secret unrecognised.
func shorten(w *workspace.Workspace, text string) string {
	const margin = 16 << 10
	if len(text) <= keptWhole {
		return text
	}
	size := len(text)
	if size > keptHead+keptTail+2*margin {
		text = text[:keptHead+margin] + "\n" + text[size-keptTail-margin:]
	}
	if text = w.Secrets.Redact(text); len(text) <= keptWhole {
		return text
	}
	return fmt.Sprintf("%s\n[... hone cut about %d bytes ...]\n%s",
		strings.ToValidUTF8(text[:keptHead], ""), size-keptHead-keptTail, strings.ToValidUTF8(text[len(text)-keptTail:], ""))
}

// admit is the one way in for an entry: it is cut to size, redacted and labelled.
func admit(w *workspace.Workspace, e *entry.Entry) error {
	e.Output, e.Command = failure.StripEscapes(shorten(w, e.Output)), shorten(w, e.Command)
	if err := w.Clean(e); err != nil {
		return err
	}
	e.Label = labelOf(e)
	return nil
}

func labelOf(e *entry.Entry) string {
	if e.Kind != entry.Error {
		return ""
	}
	return pattern.Diagnose(e).Label
}

// batch gathers events for one ledger commit, and keeps entry ids unique.
type batch struct {
	w      *workspace.Workspace
	events []event.Event
	ids    map[string]bool
}

func newBatch(w *workspace.Workspace) *batch { return &batch{w: w, ids: map[string]bool{}} }

func (b *batch) addEntry(eventID string, e *entry.Entry) error {
	if e.Imported == nil { // an imported entry's links are old ids, which repeat
		e.SeeAlso = linked(b.w, e.SeeAlso)
	}
	for length := entry.SuffixLength; ; length++ {
		e.ID = entry.NewID(e.Kind, e.At, eventID, length)
		taken, err := b.w.Index.EntriesWithID(e.ID, 1)
		if err != nil {
			return err
		}
		if len(taken) == 0 && !b.ids[e.ID] {
			break
		}
	}
	added := event.New(event.EntryAdded, "", e.Origin, e)
	added.ID, b.ids[e.ID] = eventID, true
	b.events = append(b.events, added)
	return nil
}

// Logged is a new entry and the ledger commit that holds it.
type Logged struct {
	ID      string       `json:"id"`
	Pattern string       `json:"pattern"`
	Commit  gitrepo.Hash `json:"commit"`
	Label   string       `json:"label,omitempty"`
}

// Log commits one entry to the ledger.
func Log(w *workspace.Workspace, note Note) (logged Logged, err error) {
	e, err := note.entry(w.Now)
	if err != nil {
		return logged, err
	}
	if err := admit(w, &e); err != nil {
		return logged, err
	}
	err = w.Write(func() (err error) {
		b, eventID := newBatch(w), event.RandomID()
		if err := b.addEntry(eventID, &e); err != nil {
			return err
		}
		if logged.Commit, err = w.Append("Log "+e.ID, b.events...); err != nil {
			return err
		}
		(&Feed{W: w}).notifyOf(&e)
		record, err := w.Index.EntryAddedBy(eventID)
		if record != nil {
			logged.ID, logged.Pattern, logged.Label = record.ID, record.Pattern, record.Label
		}
		return err
	})
	return logged, err
}

// linked spells out the links that name an entry. The others stay as text.
func linked(w *workspace.Workspace, links []string) []string {
	for i, link := range links {
		if record, err := w.Entry(link); err == nil && strings.Count(link, "-") == 2 {
			links[i] = record.ID
		}
	}
	return links
}
