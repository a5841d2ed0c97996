package dream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/memory/dream/extract"
)

// citation is a source that was found to be real.
type citation struct {
	source, day, text string
	marks             []string
	// whole is all the text around it, and standing means that some of it is not withdrawn.
	whole    string
	standing bool
}

// checker verifies sources, and reads each log once.
type checker struct {
	*inputs
	logs  []dailyLog
	notes map[string][]extract.Note
	texts map[string][]string
}

func (c *checker) cite(source string) (found citation, err error) {
	const longestRange = 400
	name, first, last, isPlace := parsePlace(strings.TrimSpace(source))
	if !isPlace {
		return c.citeEntry(strings.TrimSpace(source))
	}
	at := slices.IndexFunc(c.logs, func(log dailyLog) bool { return log.isCalled(name) && log.hasSafeName(c.view.W) })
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
		c.texts[name] = strings.Split(text, "\n")
	}
	if first < 1 || last < first || last-first >= longestRange {
		return found, fmt.Errorf("a source is 1 to %d lines", longestRange)
	}
	lines := c.texts[name]
	last = max(min(last, len(lines)), first)
	found = citation{source: place(name, first, last), day: c.logs[at].day, whole: strings.Join(lines, "\n")}
	for _, note := range c.notes[name] {
		if note.First <= last && first <= note.Last && note.Reason != extract.Generated {
			found.text += " " + strings.Join(lines[note.First-1:note.Last], " ")
			found.standing = found.standing || note.Reason != extract.Withdrawn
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
		source:   id,
		day:      record.At.Format(time.DateOnly),
		text:     record.Text + " " + record.Fix,
		whole:    strings.Join([]string{record.Text, record.Fix, record.Details, record.Command}, " "),
		marks:    []string{passageHash(id)},
		standing: true,
	}
	for _, known := range slices.Concat(c.waiting, c.selected, c.doubtful) {
		if slices.Contains(known.Sources, id) {
			found.marks = append(found.marks, known.Marks...)
		}
	}
	return found, nil
}
