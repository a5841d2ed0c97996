package dream

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/claim"
	"hone/internal/loop/review"
	"hone/internal/memory/dream/extract"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/store/workspace"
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
}

func candidateOf(item change.Item) candidate {
	return candidate{Item: item, statement: extract.StatementOf(item.Gist())}
}

// passageHash identifies a passage by its words, wherever and however often it is logged.
func passageHash(text string) string {
	return event.SourceID(strings.ToLower(strings.TrimRight(text, ".。")))[:12]
}

// gathered is what the logs and the ledger hold.
type gathered struct {
	selected []candidate
	// doubtful passages fell short, but an agent may judge them better.
	doubtful []candidate
	skipped  []Skip
	// written means that a log holds something that hone did not write.
	written bool
}

func (g *gathered) add(note extract.Note, source, day string, origin entry.Origin) {
	const leastDoubtful = 25
	const longestDoubtful = 4 * extract.MaxLength
	if note.Reason != "" && (note.Worth < leastDoubtful || len(note.Text) > longestDoubtful) {
		return
	}
	item := change.Item{
		Text: sanitize.Rule(note.Text), Category: string(note.Category), Sources: []string{source},
		Origin: origin, Worth: note.Worth, Seen: day, Marks: []string{passageHash(note.Text)},
	}
	if note.Topic != "" {
		item.Topic = sanitize.Rule(note.Topic)
		item.Text = item.Topic + ": " + item.Text
	}
	c := candidateOf(item)
	c.section = sanitize.Line(note.Section)
	if note.Reason == "" {
		g.selected = append(g.selected, c)
	} else {
		g.doubtful = append(g.doubtful, c)
	}
}

func (g *gathered) readLogs(w *workspace.Workspace, logs []dailyLog) {
	for _, log := range logs {
		name := w.Secrets.Redact(sanitize.Line(log.name))
		text, err := readLog(w, log.name)
		switch {
		case name != log.name:
			g.skipped = append(g.skipped, Skip{Source: name, Reason: "its name holds a secret or odd characters"})
		case err != nil:
			g.skipped = append(g.skipped, Skip{Source: name, Reason: "it cannot be read: " + err.Error()})
		default:
			g.readLog(log, extract.Read(text), w.Secrets.Find(text), w.Secrets)
		}
	}
}

func (g *gathered) readLog(log dailyLog, notes []extract.Note, secrets []secret.Finding, scanner *secret.Scanner) {
	var run extract.Note // Neighbours that are skipped for one reason are reported together.
	for _, note := range notes {
		source := place(log.name, note.First, note.Last)
		g.written = g.written || note.Reason != extract.Generated
		// A secret may show only in its lines, or only once their markup is gone.
		inLines := slices.ContainsFunc(secrets, func(s secret.Finding) bool { return note.First <= s.Line && s.Line <= note.Last })
		if inLines || (note.Reason == "" && len(scanner.Find(note.Text)) > 0) {
			g.skipped = append(g.skipped, Skip{Source: source, Reason: "it holds what looks like a secret"})
			run = extract.Note{}
			continue
		}
		if len(secrets) > 0 && scanner.Redact(note.Section) != note.Section {
			note.Section = ""
			note.Topic = ""
		}
		g.add(note, source, log.day, entry.FromAgent)
		switch note.Reason {
		case "":
			run = note
		case run.Reason:
			g.skipped[len(g.skipped)-1].Source = place(log.name, run.First, note.Last)
		default:
			g.skipped = append(g.skipped, Skip{Source: source, Reason: string(note.Reason), Noise: true})
			run = note
		}
	}
}

// readLedger takes the facts and insights that were logged. Errors and corrections are for `promote`, which wants them to recur.
func (g *gathered) readLedger(view *review.View, since time.Time) error {
	records, err := view.W.Index.Recent(since, mostEntries, entry.Learning, entry.Insight, entry.KnowledgeGap, entry.BestPractice)
	if err != nil {
		return err
	}
	proposed := proposedEntries(view)
	for _, record := range slices.Backward(records) {
		if record.Origin == entry.FromTool || !record.Status.Open() || proposed[record.ID] {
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
		if record.Project != "" && view.W.Config.Kind == config.Personal {
			note.Topic = "In " + record.Project
		}
		g.add(note, record.ID, record.At.Format(time.DateOnly), record.Origin)
		if note.Reason != "" {
			g.skipped = append(g.skipped, Skip{Source: record.ID, Reason: string(note.Reason), Noise: true})
		}
	}
	slices.SortStableFunc(g.selected, func(a, b candidate) int { return cmp.Compare(a.Seen, b.Seen) })
	return nil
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
	if wordings := lesson.Candidates([]*entry.Entry{&record.Entry}); len(wordings) > 0 {
		return extract.ReadStatement(wordings[0].Text, category), false
	}
	return extract.Note{Reason: extract.Unremarkable}, false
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
