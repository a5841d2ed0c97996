package capture

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
	"hone/internal/text/textfile"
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

func (n Note) entry(now time.Time) (e entry.Entry, err error) {
	e = entry.Entry{
		Text: n.Text, Status: entry.Pending, Session: sanitize.Line(string(n.Session)), Project: sanitize.Line(n.Project),
		Title: n.Title, Details: n.Details, Context: n.Context, Cause: n.Cause, Fix: n.Fix,
		Command: n.Command, Tool: n.Tool, Output: n.Output, Reproducible: n.Reproducible,
		Complexity: n.Complexity, Frequency: n.Frequency, RelatedFeatures: n.RelatedFeatures,
		Area: n.Area, Source: n.Source, PatternKey: n.PatternKey, Tags: n.Tags, Files: n.Files, SeeAlso: n.SeeAlso,
	}
	if e.Kind, err = problem.Require("kind", n.Kind, entry.Kinds); err != nil {
		return e, err
	}
	if strings.TrimSpace(n.Text) == "" {
		return e, problem.Usage("the text is empty").Next(`say what happened: hone log %s "..."`, e.Kind)
	}
	if items := len(n.Tags) + len(n.Files) + len(n.SeeAlso) + len(n.RelatedFeatures); items > maxListItems {
		return e, problem.Refused("%d tags, files and links are over the limit of %d", items, maxListItems).Next("put them in the details")
	}
	if e.Priority, err = problem.Choose("priority", n.Priority, entry.Priorities); err != nil {
		return e, err
	}
	if e.Origin, err = problem.Choose("origin", n.Origin, entry.Origins); err != nil {
		return e, err
	}
	origin := entry.FromAgent
	source := "self_discovery"
	switch e.Kind {
	case entry.Correction, entry.Feature:
		origin = entry.FromUser
		source = "user_feedback"
	case entry.Error:
		source = "error"
	}
	e.Origin = cmp.Or(e.Origin, origin)
	e.Source = cmp.Or(e.Source, source)
	e.Priority = cmp.Or(e.Priority, entry.Medium)
	e.At, err = ParseTime(string(n.At), now)
	return e, err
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

// Word is text that a writer may have given as a number.
type Word string

// UnmarshalJSON reads a string, a number or null.
func (w *Word) UnmarshalJSON(data []byte) error {
	var number json.Number
	if data[0] != '"' && json.Unmarshal(data, &number) == nil {
		*w = Word(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(w))
}

// Words is a list that a writer may have given as its only item.
type Words []string

// UnmarshalJSON reads a list of strings, or one string.
func (w *Words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(w))
}
