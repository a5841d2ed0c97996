package dream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hone/internal/memory/dream/extract"
	"hone/internal/memory/journal"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// citation is a source that was found to be real.
type citation struct {
	source, day, text string
	marks             []string
}

// checker verifies sources, and reads each log once.
type checker struct {
	*inputs
	logs  []dailyLog
	notes map[string][]extract.Note
}

func (c *checker) cite(source string) (found citation, err error) {
	const longestRange = 50
	name, first, last, isPlace := parsePlace(strings.TrimSpace(source))
	if !isPlace {
		return c.citeEntry(strings.TrimSpace(source))
	}
	at := slices.IndexFunc(c.logs, func(log dailyLog) bool { return log.name == name || log.name == journal.Folder+"/"+name })
	if at < 0 {
		return found, errors.New("there is no such daily log")
	}
	name = c.logs[at].name
	if c.notes[name] == nil {
		text, err := readLog(c.view.W, name)
		if err != nil {
			return found, err
		}
		c.notes[name] = extract.ReadAll(text)
	}
	if first < 1 || last < first || last-first >= longestRange {
		return found, fmt.Errorf("a source is 1 to %d lines", longestRange)
	}
	found = citation{source: place(name, first, last), day: c.logs[at].day}
	for _, note := range c.notes[name] {
		if note.First <= last && first <= note.Last && note.Reason != extract.Generated {
			found.text += " " + note.Text
			found.marks = append(found.marks, passageHash(cmp.Or(note.Text, found.source)))
		}
	}
	if len(found.marks) == 0 {
		return found, errors.New("the log has nothing of its own on that line")
	}
	return found, nil
}

func (c *checker) citeEntry(id string) (citation, error) {
	records, err := c.view.W.Index.EntriesCalled([]string{id})
	if err != nil || len(records) == 0 || records[0].Forgotten {
		return citation{}, cmp.Or(err, errors.New("it is neither FILE:LINE nor the id of an entry"))
	}
	record := records[0]
	if doubt := record.Doubt(); doubt != "" {
		return citation{}, errors.New(doubt)
	}
	found := citation{
		source: id,
		day:    record.At.Format(time.DateOnly),
		text:   record.Text + " " + record.Fix,
		marks:  []string{passageHash(id)},
	}
	for _, known := range slices.Concat(c.waiting, c.selected, c.doubtful) {
		if slices.Contains(known.Sources, id) {
			found.marks = append(found.marks, known.Marks...)
		}
	}
	return found, nil
}

// check makes a candidate of an agent's item, or says why it is refused.
func (c *checker) check(w Wording) (candidate, error) {
	// An agent's choice gets a high worth, so that a line which hone picks later does not displace it.
	const worth = 75
	item := change.Item{
		Text:      strings.TrimPrefix(sanitize.Rule(w.Text), "- "),
		Origin:    entry.FromAgent,
		Worth:     worth,
		Worded:    true,
		Obsoletes: w.Replaces,
	}
	category, err := problem.Choose("category", w.Category, extract.Categories)
	item.Category = string(cmp.Or(category, extract.Fact))
	switch {
	case err != nil:
		return candidate{}, err
	case item.Text == "":
		return candidate{}, errors.New("it has no text")
	case utf8.RuneCountInString(item.Text) > extract.MaxLength:
		return candidate{}, fmt.Errorf("it is over %d characters", extract.MaxLength)
	case len(c.view.W.Secrets.Find(item.Text)) > 0:
		return candidate{}, errors.New("it holds what looks like a secret")
	case len(w.Sources) == 0:
		return candidate{}, errors.New("it cites no source")
	}
	for _, id := range w.Replaces {
		if !slices.ContainsFunc(c.lines, func(l line) bool { return l.ID == id && l.replaceable() }) {
			return candidate{}, fmt.Errorf("%.20q is not a line that a dream may replace", id)
		}
	}
	cited := ""
	for _, source := range w.Sources {
		found, err := c.cite(source)
		if err != nil {
			return candidate{}, fmt.Errorf("it cites %.80q, which is no real source: %w", source, err)
		}
		item.Sources = union(item.Sources, []string{found.source})
		item.Marks = union(item.Marks, found.marks)
		item.Seen = max(item.Seen, found.day)
		cited += found.text
	}
	made := candidateOf(item)
	if !made.statement.Touches(extract.StatementOf(cited)) {
		made.Doubt = "it has no word in common with the prose of its source"
	}
	return made, nil
}
