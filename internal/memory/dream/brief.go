package dream

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/memory/dream/extract"
	"hone/internal/model/brief"
	"hone/internal/model/change"
	"hone/internal/model/lesson"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/index"
	"hone/internal/text/strutil"
	"hone/internal/text/textfile"
	"hone/templates"
)

// The lists of a brief, in the order in which they fill its pages.
const (
	candidatesList = "candidates"
	doubtfulList   = "doubtful"
	waitingList    = "waiting"
	memoryList     = "memory"
	declinedList   = "declined"
	writtenList    = "written"
	sectionsList   = "sections"
)

// Bounds on what a model has to read.
const (
	maxBriefBytes  = 200_000
	mostOffers     = 40
	mostDeclined   = 30
	mostMemoryText = 20_000 // bytes of MEMORY.md
	mostOtherText  = 6_000  // and of each other file
)

const reminder = "A further page of the brief. Follow the instructions on page 1, and answer once, after the last page."

// Offer is a passage that may be worth remembering, or an item that waits.
type Offer struct {
	// ID is set for a waiting item.
	ID       string   `json:"id,omitempty"`
	Text     string   `json:"text"`
	Sources  []string `json:"sources"`
	Category string   `json:"category"`
	Section  string   `json:"section,omitempty"`
	// Requested means that the user asked to have it remembered.
	Requested bool `json:"requested,omitempty"`
}

// MemoryLine is a line that an earlier dream wrote.
type MemoryLine struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Target string `json:"target"`
}

// Written is a part of a file that the agent loads.
type Written struct {
	File string `json:"file"`
	Text string `json:"text"`
}

// LogSection is a section of a daily log as a model reads it.
type LogSection struct {
	File    string `json:"file"`
	Date    string `json:"date"`
	Heading string `json:"heading"`
	Lines   string `json:"lines"`
	// Text has each line after its number.
	Text string `json:"text"`
}

// draft is a brief before it is cut into pages.
type draft struct {
	layout brief.Layout
	lines  []brief.Line
	known  progress
}

// Prepare returns one page of a brief. It stores nothing but a cached note of what the page showed.
func Prepare(view *review.View, request Request, number int) (brief.Page, error) {
	d, err := newDraft(view, request, maxBriefBytes)
	if err != nil {
		return brief.Page{}, err
	}
	pages := d.layout.Pages(d.lines)
	if number < 1 || number > len(pages) {
		return brief.Page{}, problem.Usage("the brief has no page %d", number).Next("give a page from 1 to %d", len(pages))
	}
	index.Store(view.W.Index, d.known.pageKey(number), printedPage{today(view.W), pages[number-1].Keys()})
	return pages[number-1], nil
}

// printedPage is only cached: if it is lost, an answer marks less as read, and the rest is shown again.
type printedPage struct {
	Day  string
	Keys []string
}

// pageKey finds a page until the next answer. Pages have one each, since agents fetch them side by side.
func (p progress) pageKey(number int) index.Key {
	return index.NewKey("dream.page."+strconv.Itoa(number), p.answers)
}

// printedKeys names what was on the pages that were printed with the first. It is nil if none was.
func (in *inputs) printedKeys() (keys []string) {
	const mostPages = 2 * maxBriefBytes / brief.PageBytes
	first, found := index.Load[printedPage](in.view.W.Index, in.pageKey(1))
	if !found {
		return nil
	}
	keys = append([]string{}, first.Keys...)
	for number := 2; number <= mostPages; number++ {
		if page, _ := index.Load[printedPage](in.view.W.Index, in.pageKey(number)); page.Day >= first.Day {
			keys = append(keys, page.Keys...)
		}
	}
	return keys
}

// newDraft fills a brief up to so many bytes. The sections that do not fit are left for the next.
func newDraft(view *review.View, request Request, budget int) (d draft, err error) {
	win, err := windowOf(view.W, request)
	if err != nil {
		return d, err
	}
	in, err := readInputs(view, win, request.Routine)
	if err != nil {
		return d, err
	}
	b, err := in.readBlock(change.Memory)
	if err != nil {
		return d, err
	}
	d.known = in.progress
	if d.lines, err = in.offerLines(); err != nil {
		return d, err
	}
	d.lines = slices.Concat(d.lines, in.memoryLines(), in.writtenLines(budget))
	sections := sectionsOf(view.W, win.logs)
	if !request.Everything {
		sections = in.unread(sections)
	}
	const frameBytes = 1000 // the fields' names, and the escapes in the instructions
	room := budget - brief.Size(d.lines...) - len(templates.Dream) - frameBytes
	shown := d.addSections(sections, room)
	d.layout = brief.Layout{
		Lists:        []string{candidatesList, doubtfulList, waitingList, memoryList, declinedList, writtenList, sectionsList},
		Instructions: templates.Dream,
		Reminder:     reminder,
		Fields: []brief.Line{
			brief.NewLine("target", change.Memory),
			brief.NewLine("room", max(b.Free+b.reclaimable, 0)),
			brief.NewLine("item_cost", slot.PairSize+len("- \n")),
			brief.NewLine("sections_left", len(sections)-shown),
		},
	}
	return d, nil
}

// addSections adds those that fit, and counts them. New ones come first, so that none waits behind one that was shown before.
func (d *draft) addSections(sections []section, room int) (count int) {
	lines := make([]brief.Line, len(sections))
	for _, wantNew := range []bool{true, false} {
		for i, s := range sections {
			if d.known.isNew(s.key) != wantNew || room <= 0 {
				continue
			}
			shown := LogSection{s.log.name, s.log.day, s.Heading, lineRange(s.first(), s.last()), s.Numbered()}
			line := brief.NewLine(sectionsList, shown, s.key)
			if room -= brief.Size(line); room >= 0 {
				lines[i] = line
			}
		}
	}
	lines = slices.DeleteFunc(lines, func(line brief.Line) bool { return line.JSON == nil })
	d.lines = append(d.lines, lines...)
	return len(lines)
}

// offers splits the candidates into those that a model has worded already, hone's picks, and the doubtful ones.
func (in *inputs) offers() (worded, picks, doubtful []candidate) {
	for _, c := range in.waiting {
		if c.Worded {
			worded = append(worded, c)
		} else {
			picks = append(picks, c)
		}
	}
	picks = in.distinct(append(picks, in.selected...))
	slices.SortStableFunc(picks, byWorth)
	seen := map[string]bool{}
	doubtful = slices.DeleteFunc(slices.Clone(in.doubtful), func(c candidate) bool {
		repeated := seen[c.Marks[0]]
		seen[c.Marks[0]] = true
		return repeated
	})
	slices.SortStableFunc(doubtful, byWorth)
	return worded, picks, doubtful[:min(len(doubtful), mostOffers/2)]
}

func (in *inputs) offerLines() (lines []brief.Line, err error) {
	worded, picks, doubtful := in.offers()
	for _, list := range []struct {
		name       string
		candidates []candidate
	}{{candidatesList, picks[:min(len(picks), mostOffers)]}, {doubtfulList, doubtful}, {waitingList, worded}} {
		for _, c := range list.candidates {
			offer := Offer{
				Text: c.Text, Sources: c.Sources, Category: cmp.Or(c.Category, string(extract.Fact)),
				Section: c.section, Requested: c.isRequested(),
			}
			keys := c.Marks
			if c.Worded {
				offer.ID = c.ID
				keys = nil
			}
			// A heading may hold a secret that only shows once its markup is gone.
			if err := in.view.W.Clean(&offer); err != nil {
				return nil, err
			}
			lines = append(lines, brief.NewLine(list.name, offer, keys...))
		}
	}
	return lines, nil
}

func (in *inputs) memoryLines() (lines []brief.Line) {
	secrets := in.view.W.Secrets
	for _, l := range in.lines {
		if l.replaceable() {
			lines = append(lines, brief.NewLine(memoryList, MemoryLine{l.ID, secrets.Redact(l.item.Text), l.item.File()}))
		}
	}
	declined := slices.DeleteFunc(slices.Clone(in.refusals), func(r refusal) bool { return r.until != "" })
	for _, r := range declined[max(len(declined)-mostDeclined, 0):] {
		lines = append(lines, brief.NewLine(declinedList, secrets.Redact(r.item.Text)))
	}
	return lines
}

// writtenLines quotes the start of each file that a dream may add to. A small brief has less of them.
func (in *inputs) writtenLines(budget int) (lines []brief.Line) {
	w := in.view.W
	var quoted []string
	for _, name := range []string{change.Memory, change.User, in.view.FileFor(lesson.Workflow), change.Tools, change.Soul} {
		path, err := w.Editor.Resolve(name)
		if err != nil || slices.Contains(quoted, path) {
			continue
		}
		quoted = append(quoted, path)
		content, _ := w.Editor.OnDisk(path) // A file that cannot be read says nothing.
		text := slot.WithoutMarkers(textfile.Decode(content)) + "\n"
		for _, l := range in.lines {
			if l.replaceable() {
				text = strings.Replace(text, l.Body+"\n", "", 1)
			}
		}
		limit := mostOtherText
		if name == change.Memory {
			limit = mostMemoryText
		}
		text = strutil.ClipBytes(strings.TrimSpace(w.Secrets.Redact(text)), limit*budget/maxBriefBytes)
		for text != "" {
			part := strutil.ClipBytes(text, mostOtherText)
			lines = append(lines, brief.NewLine(writtenList, Written{name, part}))
			text = text[len(part):]
		}
	}
	return lines
}
