package journal

import (
	"fmt"
	"path"
	"strings"
	"time"

	"hone/internal/text/strutil"
)

// Sections are the parts of a summary, one line an item.
type Sections struct {
	Tasks     []string `json:"tasks"`
	Learnings []string `json:"learnings"`
	Skills    []string `json:"skills"`
	Feedback  []string `json:"feedback"`
	Open      []string `json:"open_items"`
}

type section struct {
	heading string
	items   *[]string
}

func (s *Sections) each() []section {
	return []section{
		{"Tasks Completed", &s.Tasks}, {"Learnings", &s.Learnings}, {"Skills Generated", &s.Skills},
		{"User Feedback", &s.Feedback}, {"Open Items", &s.Open},
	}
}

func (s *Sections) empty() bool {
	return len(s.Tasks)+len(s.Learnings)+len(s.Skills)+len(s.Feedback)+len(s.Open) == 0
}

// Summary is one file of memory/sessions.
type Summary struct {
	// ID is the file's name without its ending, as in 2026-03-02-001.
	ID   string `json:"id"`
	Path string `json:"path"`
	// Session, From and Until say what it covers. They are empty in a summary that hone did not write.
	Session string    `json:"session"`
	From    time.Time `json:"from,omitzero"`
	Until   time.Time `json:"until,omitzero"`
	Sections
}

const (
	coverageMark     = "<!-- hone:session "
	coverageFormat   = coverageMark + "%s %s %q -->"
	digestItemLength = 160
	nothing          = "None."
)

// Markdown is the text of the summary's file.
func (s *Summary) Markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# Session Summary: %s\n\n", s.ID)
	fmt.Fprintf(&text, coverageFormat+"\n", s.From.Format(time.RFC3339Nano), s.Until.Format(time.RFC3339Nano), s.Session)
	for _, part := range s.each() {
		body := nothing
		if len(*part.items) > 0 {
			body = "- " + strings.Join(*part.items, "\n- ")
		}
		fmt.Fprintf(&text, "\n## %s\n\n%s\n", part.heading, body)
	}
	return text.String()
}

// digest is a heading and three or four bullets for the daily log.
func (s *Summary) digest() string {
	const most = 3
	lines := []string{digestBegin, "## " + s.Until.Format("15:04") + " - Session summary"}
	bullets := 0
	for _, part := range []section{
		{"Tasks", &s.Tasks}, {"Feedback", &s.Feedback}, {"Learned", &s.Learnings}, {"Open", &s.Open}, {"Skills", &s.Skills},
	} {
		if items := *part.items; len(items) > 0 && bullets < most {
			line := "- " + part.heading + ": " + strutil.ClipRunes(items[0], digestItemLength)
			if len(items) > 1 {
				line += fmt.Sprintf(" (and %d more)", len(items)-1)
			}
			lines = append(lines, line)
			bullets++
		}
	}
	if bullets == 1 {
		lines = append(lines, "- Covers "+s.From.Format("15:04")+" to "+s.Until.Format("15:04"))
	}
	return strings.Join(append(lines, "- In full: "+s.Path, digestEnd), "\n") + "\n"
}

// Headline is the first thing that the summary says.
func (s *Summary) Headline() string {
	for _, part := range s.each() {
		if len(*part.items) > 0 {
			return (*part.items)[0]
		}
	}
	return ""
}

// parseSummary also reads the summaries that agents and older tools wrote.
func parseSummary(name, text string) Summary {
	s := Summary{ID: strings.TrimSuffix(path.Base(name), ".md"), Path: name}
	for _, part := range s.each() {
		*part.items = []string{}
	}
	var items *[]string
	for line := range strings.Lines(text) {
		var from, until string
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, coverageMark):
			if _, err := fmt.Sscanf(line, coverageFormat, &from, &until, &s.Session); err == nil {
				s.From, _ = time.Parse(time.RFC3339Nano, from)
				s.Until, _ = time.Parse(time.RFC3339Nano, until)
			}
		case strings.HasPrefix(line, "#"):
			items = s.under(line)
		case items != nil && (strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")):
			*items = append(*items, strings.TrimSpace(line[2:]))
		}
	}
	return s
}

func (s *Sections) under(heading string) *[]string {
	heading = strings.ToLower(heading)
	for _, known := range []struct {
		word  string
		items *[]string
	}{
		{"task", &s.Tasks}, {"learnings", &s.Learnings}, {"insight", &s.Learnings}, {"skill", &s.Skills},
		{"feedback", &s.Feedback}, {"open", &s.Open}, {"error", &s.Open},
	} {
		if strings.Contains(heading, known.word) {
			return known.items
		}
	}
	return nil
}
