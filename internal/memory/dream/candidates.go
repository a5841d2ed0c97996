package dream

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/claim"
	"hone/internal/loop/review"
	"hone/internal/memory/dream/extract"
	"hone/internal/memory/journal"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/text/sanitize"
	"hone/internal/text/secret"
)

// mostEntries bounds what one dream reads of the ledger.
const mostEntries = 500

// candidate is something that may become an item.
type candidate struct {
	change.Item
	statement extract.Statement
	// section is the headings over its first source.
	section string
	// isWaiting means that the open dream has it.
	isWaiting bool
	// reworded names the waiting items that a model's item takes the place of.
	reworded []string
	// onlyRewords means that a model's item cites nothing new, and only merges or shortens others.
	onlyRewords bool
}

func candidateOf(item change.Item) candidate {
	return candidate{Item: item, statement: extract.StatementOf(item.Gist())}
}

// passageHash identifies a passage by its words, wherever and however often it is logged.
func passageHash(text string) string {
	return event.SourceID(strings.ToLower(strings.TrimRight(text, ".。")))[:12]
}

// isRequested reports whether the user asked in so many words to have it remembered.
func (c candidate) isRequested() bool { return !c.Worded && c.Worth >= extract.WorthRequested }

func withRealDates(text, day string) string {
	written, _ := time.Parse(time.DateOnly, day) // It is a log's or an entry's own date.
	return extract.WithRealDates(text, written)
}

// gathered is what the logs and the ledger hold.
type gathered struct {
	view  *review.View
	known progress

	selected []candidate
	// doubtful passages are marked but fell short. A model may judge them better.
	doubtful []candidate
	skipped  []Skip
	// withdrawn holds the hashes of the passages whose last mention is struck out or marked as wrong.
	withdrawn map[string]bool
	// written means that a log holds something that hone did not write.
	written bool
}

// sighting says where and when a note was made, and by whom.
type sighting struct {
	source, day, conversation string
	origin                    entry.Origin
	// topic, if set, is put before the note's text.
	topic string
}

func (g *gathered) add(note extract.Note, seen sighting) {
	const longestDoubtful = 2 * extract.MaxLength
	mark := passageHash(note.Text)
	if note.Reason == "" || note.Reason == extract.Withdrawn {
		g.withdrawn[mark] = note.Reason != ""
	}
	_, _, _, inLog := parsePlace(seen.source)
	isDoubtful := note.Category != "" && note.Text != "" && (note.Reason == extract.Fragment || note.Reason == extract.TooLong || !inLog)
	if note.Reason != "" && !isDoubtful {
		return
	}
	item := change.Item{
		Text: sanitize.Rule(withRealDates(note.Text, seen.day)), Category: string(note.Category), Sources: []string{seen.source},
		Origin: seen.origin, Worth: note.Worth, Seen: seen.day, Marks: []string{mark},
		Conversations: []string{passageHash(seen.conversation)}, Night: today(g.view.W),
	}
	if seen.topic != "" {
		item.Topic = sanitize.Rule(seen.topic)
		item.Text = item.Topic + ": " + item.Text
	}
	c := candidateOf(item)
	c.section = sanitize.Clip(note.Section, extract.MaxLength/2)
	if note.Reason != "" {
		c.Text = sanitize.Clip(c.Text, longestDoubtful)
		g.doubtful = append(g.doubtful, c)
		return
	}
	// What the user asked for must land where the agent reads it.
	if file := g.view.FileFor(lesson.Principle); c.isRequested() && file != change.Memory {
		c.Target = file
	}
	g.selected = append(g.selected, c)
}

// skipNote reports a note that is not kept. What someone wrote on purpose is never counted as noise.
func (g *gathered) skipNote(note extract.Note, source string) {
	skip := Skip{Source: source, Reason: string(note.Reason), Noise: !note.Deliberate}
	if note.Deliberate {
		skip.Text = change.Summary(g.view.W.Secrets.Redact(sanitize.Line(note.Text)))
	}
	g.skipped = append(g.skipped, skip)
}

func (g *gathered) readLogs(logs []dailyLog) {
	w := g.view.W
	for _, log := range logs {
		text, err := readLog(w, log.name)
		switch {
		case !log.hasSafeName(w):
			g.skipped = append(g.skipped, Skip{Source: w.Secrets.Redact(sanitize.Line(log.name)), Reason: "its name holds a secret or odd characters"})
		case err != nil:
			g.skipped = append(g.skipped, Skip{Source: log.name, Reason: "it cannot be read: " + err.Error()})
		default:
			isNoted := func(line string) bool { return g.known.noted[journal.NoteKey(log.day, line)] }
			g.readLog(log, extract.Read(text, isNoted), w.Secrets.Find(text))
		}
	}
}

func (g *gathered) readLog(log dailyLog, notes []extract.Note, secrets []secret.Finding) {
	scanner := g.view.W.Secrets
	var run extract.Note // Neighbours that are skipped for one reason are reported together.
	for _, note := range notes {
		source := place(log.name, note.First, note.Last)
		g.written = g.written || note.Reason != extract.Generated
		// A secret may show only in its lines, or only once their markup is gone.
		inLines := slices.ContainsFunc(secrets, func(s secret.Finding) bool { return note.First <= s.Line && s.Line <= note.Last })
		if inLines || (note.Category != "" && len(scanner.Find(note.Text)) > 0) {
			g.skipped = append(g.skipped, Skip{Source: source, Reason: "it holds what looks like a secret"})
			run = extract.Note{}
			continue
		}
		if len(secrets) > 0 && scanner.Redact(note.Section) != note.Section {
			note.Section = ""
		}
		g.add(note, sighting{source: source, day: log.day, conversation: log.day, origin: entry.FromAgent})
		switch {
		case note.Reason == "":
			run = note
		case note.Reason == run.Reason && !note.Deliberate && !run.Deliberate:
			g.skipped[len(g.skipped)-1].Source = place(log.name, run.First, note.Last)
		default:
			g.skipNote(note, source)
			run = note
		}
	}
}

// readLedger takes what the user asked to have remembered and, with lessons set, the facts and insights that were logged.
// Errors and other corrections are for `promote`, which wants them to recur.
func (g *gathered) readLedger(since time.Time, lessons bool) error {
	w := g.view.W
	records, err := w.Index.Recent(since, mostEntries, entry.Learning, entry.Insight, entry.KnowledgeGap, entry.BestPractice, entry.Correction)
	if err != nil {
		return err
	}
	proposed := proposedEntries(g.view)
	for _, record := range slices.Backward(records) {
		if record.Origin == entry.FromTool || !record.Status.Open() || proposed[record.ID] {
			continue
		}
		if _, isRequest := requestIn(record); !isRequest && (!lessons || record.Kind == entry.Correction) {
			continue
		}
		if doubt := record.Doubt(); doubt != "" {
			g.skipped = append(g.skipped, Skip{Source: record.ID, Reason: doubt})
			continue
		}
		note, _ := noteOf(record)
		if strings.Contains(note.Text, secret.MarkerOpen) {
			g.skipped = append(g.skipped, Skip{Source: record.ID, Reason: "it held a secret"})
			continue
		}
		day := record.At.In(w.Now.Location()).Format(time.DateOnly)
		seen := sighting{source: record.ID, day: day, conversation: cmp.Or(record.Session, day), origin: record.Origin}
		if record.Project != "" && w.Config.Kind == config.Personal {
			seen.topic = "In " + record.Project
		}
		g.add(note, seen)
		if note.Reason != "" {
			g.skipNote(note, record.ID)
		}
	}
	return nil
}

func requestIn(record *entry.Record) (note extract.Note, isRequest bool) {
	if record.Origin != entry.FromUser {
		return note, false
	}
	return extract.ReadRequest(record.Text)
}

// noteOf reads the lesson of an entry, in the words of its claim if that was revised.
func noteOf(record *entry.Record) (note extract.Note, revised bool) {
	category := extract.Lesson
	if record.Kind == entry.KnowledgeGap {
		category = extract.Fact
	}
	if wording, found := claim.Revised(pattern.Pattern{Entries: []*entry.Record{record}}); found {
		return extract.ReadStatement(wording.Text, category), true
	}
	if request, isRequest := requestIn(record); isRequest {
		return request, false
	}
	if wordings := lesson.Candidates([]*entry.Entry{&record.Entry}); len(wordings) > 0 {
		return extract.ReadStatement(wordings[0].Text, category), false
	}
	return extract.Note{Text: record.Text, Category: category, Reason: extract.Fragment}, false
}

// proposedEntries are those that a rule or a preference was proposed from, whatever came of it.
func proposedEntries(view *review.View) map[string]bool {
	proposed := map[string]bool{}
	for _, record := range view.Records {
		if record.Kind != change.Dream && record.Withdrawn == nil {
			for _, id := range record.Evidence {
				proposed[id] = true
			}
		}
	}
	return proposed
}
