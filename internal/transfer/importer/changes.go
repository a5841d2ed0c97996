package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"hone/internal/external/legacy"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/verdict"
	"hone/internal/text/sanitize"
	"hone/internal/text/textdiff"
	"hone/internal/text/textfile"
)

// addChanges records each change of a trail, and proposes the rules that were in force there and are missing here.
func (run *importRun) addChanges(tx *review.Tx) error {
	for _, r := range run.parsed {
		if len(r.Changes)+len(r.Principles) == 0 {
			continue
		}
		evidence, err := run.entryIDsByOldID(r)
		if err != nil {
			return err
		}
		if err := run.recordChanges(tx, r, evidence); err != nil {
			return err
		}
		for _, old := range r.Changes {
			if run.wasInForce(r, old) && tx.Records.Find(old.ID) == nil {
				run.proposeRule(tx, r, old, evidence[old.Entry])
			}
		}
		for _, text := range r.Principles {
			// Each promotion is listed as a principle too.
			if !slices.ContainsFunc(r.Changes, func(old legacy.Change) bool { return old.Text == text }) {
				run.proposeRule(tx, r, legacy.Change{Target: change.Memory, Text: text}, nil)
			}
		}
	}
	return nil
}

// entryIDsByOldID maps each id that a file used to the ids of the entries that were imported from it.
func (run *importRun) entryIDsByOldID(r *parsedFile) (map[string][]string, error) {
	keys := map[string]bool{}
	for _, e := range r.Entries {
		keys[e.Imported.Key] = true
	}
	records, err := run.w.Index.Imported()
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

func (run *importRun) recordChanges(tx *review.Tx, r *parsedFile, evidence map[string][]string) error {
	var events []event.Event
	records := slices.Clone(tx.Records)
	for _, old := range r.Changes {
		if known, err := run.w.Index.Knows(old.Key); err != nil {
			return err
		} else if known || records.Find(old.ID) != nil {
			run.report.Changes.Known++
			continue
		}
		p, err := run.proposalFor(old, records)
		if err != nil {
			run.report.Reject(r.at(old.Line), err)
			continue
		}
		if len(p.Edits[0].Hunks) > 0 {
			p.Evidence = evidence[old.Entry]
		}
		records = append(records, &change.Record{Proposal: *p})
		events = append(events, run.eventsOf(old, p)...)
		run.report.Changes.Added++
	}
	return tx.Record("Import the trail's changes", events...)
}

// eventsOf returns the events that record an old change and its outcome. Their ids are the same on every import.
func (run *importRun) eventsOf(old legacy.Change, p *change.Proposal) []event.Event {
	later := func(kind event.Type, payload any) event.Event {
		e := event.New(kind, p.ID, entry.FromImport, payload)
		e.ID = event.SourceID(old.Key, string(kind))
		return e
	}
	at := cmp.Or(old.At, run.w.Now)
	opened := event.New(event.ProposalOpened, p.ID, entry.FromImport, p)
	opened.ID = old.Key
	applied := later(event.ProposalApplied, change.Approval{Via: change.ByImport, Committed: at})
	applied.By = "self-improvement-llm"
	events := []event.Event{opened, applied}
	switch {
	case old.Outcome == legacy.Reverted:
		events = append(events, later(event.ChangeUndone, change.Undoing{Committed: cmp.Or(old.RevertedAt, at)}))
	case old.Verified:
		evidence := cmp.Or(strings.Join(old.Evidence, "; "), "Marked as verified in the learning trail.")
		events = append(events, later(event.ChangeJudged, change.Finding{Verdict: verdict.Effective, Evidence: evidence}))
	}
	return events
}

// proposalFor describes an old change as a proposal. If the workspace has the change's line, that line becomes the
// patch, so that hone can revert it.
func (run *importRun) proposalFor(old legacy.Change, records change.Records) (*change.Proposal, error) {
	key := old.Key
	if err := run.w.Clean(&old); err != nil {
		return nil, err
	}
	target, err := run.target(old.Target)
	if err != nil {
		return nil, err
	}
	p := &change.Proposal{
		Kind:       change.Recorded,
		Trigger:    change.Import,
		Origin:     entry.FromImport,
		Impact:     change.Medium,
		Target:     target,
		Text:       sanitize.Line(old.Text),
		Hypothesis: sanitize.Line(old.Hypothesis),
		Motivation: provenance(old),
		Edits:      []change.Edit{{Path: target}},
	}
	p.ID = records.UnusedID(run.w.Config.Ledger+key, *p)
	content, err := run.w.Editor.OnDisk(target)
	lines := linesOf(content)
	owned := slices.ContainsFunc(records, func(other *change.Record) bool {
		return other.Text == p.Text && len(other.Edits) > 0 && len(other.Edits[0].Hunks)+len(other.Edits[0].Slots) > 0
	})
	at := lineOf(lines, old.Text)
	inForce := at >= 0 && old.Outcome != legacy.Reverted
	if inForce && !owned && run.w.Secrets.Redact(lines[at]) == lines[at] {
		// The hunk has no context lines: those are the user's own text, and may hold a secret.
		p.Edits[0].Hunks = []textdiff.Hunk{{Line: at + 1, Added: []byte(lines[at])}}
		p.Patch = textdiff.Unified(target, []byte{}, []byte(lines[at]))
	}
	p.Grade()
	return p, err
}

func (run *importRun) target(written string) (string, error) {
	// Some agents gave the whole path of their own machine.
	if name := path.Base(strings.ReplaceAll(written, `\`, "/")); slices.Contains(change.GuidanceFiles, name) {
		written = name
	}
	return run.w.Editor.Resolve(written)
}

func provenance(old legacy.Change) string {
	if old.ID == "" && old.At.IsZero() {
		return "Imported from the learning trail."
	}
	text := "Imported from the learning trail: " + cmp.Or(sanitize.Line(old.ID), "a change")
	if !old.At.IsZero() {
		text += ", of " + old.At.Format(time.DateOnly)
	}
	if old.Outcome != "" {
		text += fmt.Sprintf(", marked %.40s", sanitize.Line(old.Outcome))
	}
	return text + "."
}
