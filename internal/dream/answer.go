package dream

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/inert"
	"hone/internal/journal"
	"hone/internal/keeper"
	"hone/internal/problem"
	"hone/internal/textfile"
)

// MaxAnswerBytes bounds an agent's answer.
const MaxAnswerBytes = 4 << 20

// Answer is an agent's choice of items, in its own words.
type Answer struct {
	Items []Wording `json:"items"`
	// shown holds the marks that the agent was asked about, where that is known.
	shown []string
}

// Wording is one item of an answer.
type Wording struct {
	Text string `json:"text"`
	// Sources are lines of daily logs, as "memory/2026-03-02.md:14" or ":14-16", or the ids of entries.
	Sources  []string `json:"sources"`
	Category string   `json:"category,omitempty"`
	// Replaces names lines of earlier dreams.
	Replaces []string `json:"replaces,omitempty"`
}

// ParseAnswer reads {"items": [...]}, a bare list, or a Brief whose candidates were edited. Models like to
// wrap JSON in a code fence, and to write "source" for one source.
func ParseAnswer(content []byte, from string) (*Answer, error) {
	if len(content) > MaxAnswerBytes {
		return nil, problem.Refused("%s is over %d MB", from, MaxAnswerBytes>>20).Next("give only the items to remember")
	}
	text := strings.TrimSpace(textfile.Decode(content))
	if _, fenced, found := strings.Cut(text, "```"); found && !json.Valid([]byte(text)) {
		_, fenced, _ = strings.Cut(fenced, "\n")
		text, _, _ = strings.Cut(fenced, "\n```")
	}
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "[") {
		text = `{"items":` + text + "}"
	}
	type given struct {
		Wording
		Source string `json:"source"`
	}
	var whole struct{ Items, Candidates []given }
	err := json.Unmarshal([]byte(text), &whole)
	if whole.Items == nil {
		whole.Items = whole.Candidates
	}
	if err == nil && whole.Items == nil {
		err = errors.New(`it has no "items"`)
	}
	if err != nil {
		return nil, problem.Failed("cannot read %s: %w", from, err).Next(`write it as {"items": [{"text": "...", "sources": ["memory/2026-03-02.md:14"]}]}`)
	}
	answer := &Answer{}
	for _, item := range whole.Items {
		if item.Source != "" {
			item.Sources = append(item.Sources, item.Source)
		}
		answer.Items = append(answer.Items, item.Wording)
	}
	return answer, nil
}

func parsePlace(source string) (name string, first, last int, ok bool) {
	at := strings.LastIndexByte(source, ':')
	if at < 0 {
		return "", 0, 0, false
	}
	from, to, isRange := strings.Cut(source[at+1:], "-")
	first, err := strconv.Atoi(from)
	if last = first; isRange && err == nil {
		last, err = strconv.Atoi(to)
	}
	return path.Clean(filepath.ToSlash(source[:at])), first, last, err == nil
}

// citation is a source that was found to be real.
type citation struct {
	source, day, text string
	marks             []string
}

// checker verifies sources, and reads each log once.
type checker struct {
	*night
	logs  []dailyLog
	notes map[string][]keeper.Note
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
	if name = c.logs[at].name; c.notes[name] == nil {
		text, err := readLog(c.d.W, name)
		if err != nil {
			return found, err
		}
		c.notes[name] = keeper.ReadAll(text)
	}
	if first < 1 || last < first || last-first >= longestRange {
		return found, fmt.Errorf("a source is 1 to %d lines", longestRange)
	}
	found = citation{source: place(name, first, last), day: c.logs[at].day}
	for _, note := range c.notes[name] {
		if note.First <= last && first <= note.Last && note.Reason != keeper.Generated {
			found.text, found.marks = found.text+" "+note.Text, append(found.marks, markOf(cmp.Or(note.Text, found.source)))
		}
	}
	if len(found.marks) == 0 {
		return found, errors.New("the log has nothing of its own on that line")
	}
	return found, nil
}

func (c *checker) citeEntry(id string) (citation, error) {
	records, err := c.d.W.Index.EntriesCalled([]string{id})
	if err != nil || len(records) == 0 || records[0].Forgotten {
		return citation{}, cmp.Or(err, errors.New("it is neither FILE:LINE nor the id of an entry"))
	}
	record := records[0]
	found := citation{source: id, day: record.At.Format(time.DateOnly), text: record.Text + " " + record.Fix, marks: []string{markOf(id)}}
	for _, known := range slices.Concat(c.waiting, c.keepers, c.doubtful) {
		if slices.Contains(known.Sources, id) {
			found.marks = append(found.marks, known.Marks...)
		}
	}
	return found, nil
}

// check makes a candidate of an agent's item, or says why it is refused.
func (c *checker) check(w Wording) (candidate, error) {
	// An agent's choice counts as a strong one, and so does not lose its place to the next line with a cue word.
	const worth = 75
	item := change.Item{Text: strings.TrimPrefix(inert.Rule(w.Text), "- "), Origin: entry.FromAgent, Worth: worth, Worded: true, Obsoletes: w.Replaces}
	category, err := entry.Choose("category", w.Category, keeper.Categories)
	switch item.Category = string(cmp.Or(category, keeper.Fact)); {
	case err != nil:
		return candidate{}, err
	case item.Text == "":
		return candidate{}, errors.New("it has no text")
	case utf8.RuneCountInString(item.Text) > keeper.MaxLength:
		return candidate{}, fmt.Errorf("it is over %d characters", keeper.MaxLength)
	case len(c.d.W.Secrets.Find(item.Text)) > 0:
		return candidate{}, errors.New("it holds what looks like a secret")
	case len(w.Sources) == 0:
		return candidate{}, errors.New("it cites no source")
	}
	for _, id := range w.Replaces {
		if !slices.ContainsFunc(c.lines, func(l line) bool { return l.ID == id && l.yields() }) {
			return candidate{}, fmt.Errorf("%.20q is not a line that a dream may replace", id)
		}
	}
	cited := ""
	for _, source := range w.Sources {
		found, err := c.cite(source)
		if err != nil {
			return candidate{}, fmt.Errorf("it cites %.80q, which is no real source: %w", source, err)
		}
		item.Sources, item.Marks = union(item.Sources, []string{found.source}), union(item.Marks, found.marks)
		item.Seen, cited = max(item.Seen, found.day), cited+found.text
	}
	made := candidateOf(item)
	if !made.said.Touches(keeper.StatementOf(cited)) {
		made.Doubt = "it has no word in common with the prose of its source"
	}
	return made, nil
}

// heed returns the candidates that an answer leaves, and the event that sets aside what it left out.
func (n *night) heed(answer *Answer) (candidates []candidate, events []event.Event, err error) {
	c := checker{night: n, notes: map[string][]keeper.Note{}}
	if c.logs, err = listLogs(n.d.W); err != nil {
		return nil, nil, err
	}
	var refused []Skip
	var given change.Item // Its marks are those of every line that the answer meant to keep.
	for i, wording := range answer.Items {
		made, err := c.check(wording)
		if err != nil {
			refused = append(refused, Skip{Source: fmt.Sprintf("item %d", i+1), Reason: "refused: " + err.Error(), Text: change.Summary(n.d.W.Secrets.Redact(wording.Text))})
			continue
		}
		candidates, given.Marks = append(candidates, made), append(given.Marks, made.Marks...)
	}
	if err := n.d.W.Clean(&refused); err != nil {
		return nil, nil, err
	}
	// An answer that is all wrong says nothing about what it left out.
	if len(refused) > 0 && len(candidates) == 0 {
		if n.skipped = append(n.skipped, refused...); answer.shown != nil {
			n.d.W.Warn("hone's own wording is used, because every item from dream.command was " + refused[0].Reason)
			return slices.Concat(n.waiting, n.keepers), nil, nil
		}
		return nil, nil, problem.Refused("no item could be used; the first was %s", refused[0].Reason).Next("nothing was changed; take the sources from `hone dream --prepare`")
	}
	worded, picks, doubtful := n.offers()
	n.skipped = append(n.skipped, refused...)
	candidates = append(slices.DeleteFunc(worded, func(w candidate) bool { return sharesMark(w.Item, given) }), candidates...)
	var left passing
	for i, offered := range slices.Concat(picks, doubtful) {
		switch isPick := i < len(picks); {
		case answer.shown != nil && !slices.Contains(answer.shown, offered.Marks[0]):
			n.unasked = true
		case sharesMark(offered.Item, given):
			left.Marks = append(left.Marks, offered.Marks...)
		default:
			if left.Marks = append(left.Marks, offered.Marks...); isPick {
				n.skip(offered, "the answer left it out")
			}
		}
	}
	if len(left.Marks) > 0 {
		events = append(events, event.New(event.DreamPassed, "", entry.FromAgent, left))
	}
	return candidates, events, nil
}
