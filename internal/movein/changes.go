package movein

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/guidance"
	"hone/internal/inert"
	"hone/internal/legacy"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/slot"
	"hone/internal/textdiff"
	"hone/internal/textfile"
	"hone/internal/verdict"
)

// addChanges records each change of a trail, and proposes the rules that were in force there and are missing here.
func (m *move) addChanges(d *review.Desk) error {
	for _, r := range m.readings {
		if len(r.Changes)+len(r.Principles) == 0 {
			continue
		}
		evidence, err := m.newIDs(r)
		if err != nil {
			return err
		}
		if err := m.recordChanges(d, r, evidence); err != nil {
			return err
		}
		for _, old := range r.Changes {
			if m.wasInForce(r, old) && d.Book.Find(old.ID) == nil {
				m.offerRule(d, r, old, evidence[old.Entry])
			}
		}
		for _, text := range r.Principles {
			// Each promotion is listed as a principle too.
			if !slices.ContainsFunc(r.Changes, func(old legacy.Change) bool { return old.Text == text }) {
				m.offerRule(d, r, legacy.Change{Target: change.Memory, Text: text}, nil)
			}
		}
	}
	return nil
}

// newIDs gives, for each old id in a file, the entries that had it.
func (m *move) newIDs(r *reading) (map[string][]string, error) {
	keys := map[string]bool{}
	for _, e := range r.Entries {
		keys[e.Imported.Key] = true
	}
	records, err := m.w.Index.Imported()
	ids := map[string][]string{}
	for _, record := range records {
		if keys[record.Imported.Key] && !record.Forgotten && len(record.Aliases) > 0 {
			ids[record.Aliases[0]] = append(ids[record.Aliases[0]], record.ID)
		}
	}
	return ids, err
}

// lineOf finds the list item that says text, and returns its index among the lines, or -1.
func lineOf(lines []string, text string) int {
	return slices.IndexFunc(lines, func(line string) bool {
		return strings.TrimLeft(strings.TrimSpace(textfile.Decode([]byte(line))), "-*+ ") == strings.TrimLeft(text, "-*+ ")
	})
}

func linesOf(content []byte) []string { return slices.Collect(strings.Lines(string(content))) }

// wasInForce goes by the guidance beside the trail where there is any, since the trail's labels are not to be trusted.
func (m *move) wasInForce(r *reading, old legacy.Change) bool {
	if old.Outcome != "" && old.Outcome != "auto_reverted" && !old.Verified {
		return false
	}
	content, err := m.source.read(path.Join(path.Dir(path.Dir(r.path)), path.Base(old.Target)))
	if err != nil {
		return old.Promotion && old.Outcome != "auto_reverted"
	}
	return lineOf(linesOf([]byte(textfile.Decode(content))), old.Text) >= 0
}

func (m *move) recordChanges(d *review.Desk, r *reading, evidence map[string][]string) error {
	var events []event.Event
	book := slices.Clone(d.Book)
	for _, old := range r.Changes {
		if known, err := m.w.Index.Knows(old.Key); err != nil {
			return err
		} else if known || book.Find(old.ID) != nil {
			m.report.Changes.Known++
			continue
		}
		p, err := m.recorded(old, book)
		if err != nil {
			m.report.Fail(r.at(old.Line), err)
			continue
		}
		if len(p.Edits[0].Hunks) > 0 {
			p.Evidence = evidence[old.Entry]
		}
		book = append(book, &change.Record{Proposal: *p})
		at := cmp.Or(old.At, m.w.Now)
		told := []event.Event{
			event.New(event.ProposalOpened, p.ID, entry.FromImport, p),
			event.New(event.ProposalApplied, p.ID, entry.FromImport, change.Approval{Via: change.ByImport, Committed: at}),
		}
		told[1].By = "self-improvement-llm"
		if old.Outcome == "reverted" {
			told = append(told, event.New(event.ChangeUndone, p.ID, entry.FromImport, change.Undoing{Committed: cmp.Or(old.RevertedAt, at)}))
		} else if old.Verified {
			finding := change.Finding{Verdict: verdict.Effective, Evidence: cmp.Or(strings.Join(old.Evidence, "; "), "Marked as verified in the learning trail.")}
			told = append(told, event.New(event.ChangeJudged, p.ID, entry.FromImport, finding))
		}
		for i := range told {
			told[i].ID = event.SourceID(old.Key, string(told[i].Type))
		}
		told[0].ID = old.Key
		events = append(events, told...)
		m.report.Changes.Added++
	}
	return d.Record("Import the trail's changes", events...)
}

// recorded describes an old change. Where the workspace has its line, that line is the patch, so hone can revert it.
func (m *move) recorded(old legacy.Change, book change.Book) (*change.Proposal, error) {
	key := old.Key
	if err := m.w.Clean(&old); err != nil {
		return nil, err
	}
	target, err := m.target(old.Target)
	if err != nil {
		return nil, err
	}
	p := &change.Proposal{
		Kind: change.Recorded, Trigger: change.Import, Origin: entry.FromImport, Impact: change.Medium, Target: target,
		Text: inert.Line(old.Text), Hypothesis: inert.Line(old.Hypothesis), Motivation: provenance(old), Edits: []change.Edit{{Path: target}},
	}
	p.ID = book.UnusedID(m.w.Config.Ledger+key, *p)
	content, err := m.w.Editor.OnDisk(target)
	lines := linesOf(content)
	owned := slices.ContainsFunc(book, func(other *change.Record) bool {
		return other.Text == p.Text && len(other.Edits) > 0 && len(other.Edits[0].Hunks)+len(other.Edits[0].Slots) > 0
	})
	if at := lineOf(lines, old.Text); at >= 0 && old.Outcome != "reverted" && !owned && m.w.Secrets.Redact(lines[at]) == lines[at] {
		// The lines around it are the user's own, and may hold anything.
		p.Edits[0].Hunks = []textdiff.Hunk{{Line: at + 1, Added: []byte(lines[at])}}
		p.Patch = textdiff.Unified(target, []byte{}, []byte(lines[at]))
	}
	p.Grade()
	return p, err
}

func (m *move) target(written string) (string, error) {
	// Some agents gave the whole path of their own machine.
	if name := path.Base(strings.ReplaceAll(written, `\`, "/")); slices.Contains(change.GuidanceFiles, name) {
		written = name
	}
	return m.w.Editor.Resolve(written)
}

func provenance(old legacy.Change) string {
	if old.ID == "" && old.At.IsZero() {
		return "Imported from the learning trail."
	}
	text := "Imported from the learning trail: " + cmp.Or(inert.Line(old.ID), "a change")
	if !old.At.IsZero() {
		text += ", of " + old.At.Format(time.DateOnly)
	}
	if old.Outcome != "" {
		text += fmt.Sprintf(", marked %.40s", inert.Line(old.Outcome))
	}
	return text + "."
}

func (m *move) offerRule(d *review.Desk, r *reading, old legacy.Change, evidence []string) {
	m.offer(d, r.at(old.Line), &m.report.Rules, event.SourceID("rule", old.Text), func() (*change.Record, error) {
		target, err := m.target(old.Target)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(change.GuidanceFiles, path.Base(target)) || !guidance.IsProse(target) {
			return nil, problem.Refused("%s is not a guidance file, so its rule was not proposed", target)
		}
		p := &change.Proposal{
			Kind: change.Promotion, Trigger: change.Import, Origin: entry.FromImport, Impact: change.Medium, Target: target, Evidence: evidence,
			Text: strings.TrimPrefix(inert.Rule(old.Text), "- "), Motivation: provenance(old), Hypothesis: inert.Line(old.Hypothesis), Warnings: inert.Flags(old.Text),
		}
		if m.hasRule(d, old.Text, p.Text) {
			return nil, nil
		}
		if old.Outcome == "auto_reverted" {
			p.Warnings = append(p.Warnings, "the older system gave up on it for want of evidence, but left it in the file")
		}
		p.ID = d.Book.UnusedID(m.w.Config.Ledger, *p)
		p.Edits = []change.Edit{{Path: target, Slots: []slot.Edit{{ID: p.ID, To: change.Bullet(p.Text)}}}}
		return d.Submit(p)
	})
}

func (m *move) hasRule(d *review.Desk, written, asRule string) bool {
	return slices.ContainsFunc(d.Book, func(r *change.Record) bool { return r.Kind == change.Promotion && r.Text == asRule }) ||
		slices.ContainsFunc(d.GuidanceFiles(), func(name string) bool {
			content, _ := m.w.Editor.OnDisk(name)
			return lineOf(linesOf(content), written) >= 0
		})
}

// offer opens a proposal once: one that was rejected or reverted does not come back with the next import.
// open returns nil if the workspace has that guidance already.
func (m *move) offer(d *review.Desk, place string, tally *Tally, id string, open func() (*change.Record, error)) {
	known, err := m.w.Index.Knows(id)
	var record *change.Record
	if err == nil && !known {
		record, err = open()
	}
	if err == nil && record != nil {
		mark := event.New(event.Offered, record.ID, entry.FromImport, nil)
		mark.ID = id
		_, err = d.W.Append("Note the import of "+record.ID, mark)
	}
	switch {
	case err != nil:
		m.report.Fail(place, err)
	case record == nil:
		tally.Known++
	default:
		tally.Added++
		m.report.Proposals = append(m.report.Proposals, Opened{record.ID, record.Target, record.Text})
	}
}
