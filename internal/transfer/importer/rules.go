package importer

import (
	"path"
	"slices"
	"strings"

	"hone/internal/external/legacy"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/text/sanitize"
	"hone/internal/text/textfile"
)

// wasInForce reports whether an old change was still in its guidance file. The trail's own labels are unreliable, so
// they decide only when that file is missing.
func (run *importRun) wasInForce(r *parsedFile, old legacy.Change) bool {
	if old.Outcome != "" && old.Outcome != legacy.GivenUp && !old.Verified {
		return false
	}
	content, err := run.source.read(r.besideMemory(path.Base(old.Target)))
	if err != nil {
		return old.Promotion && old.Outcome != legacy.GivenUp
	}
	return lineOf(linesOf([]byte(textfile.Decode(content))), old.Text) >= 0
}

func (run *importRun) proposeRule(tx *review.Tx, r *parsedFile, old legacy.Change, evidence []string) {
	run.proposeOnce(tx, r.at(old.Line), &run.report.Rules, event.SourceID("rule", old.Text), func() (*change.Record, error) {
		target, err := run.target(old.Target)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(change.GuidanceFiles, path.Base(target)) || !guidance.IsProse(target) {
			return nil, problem.Refused("%s is not a guidance file, so its rule was not proposed", target)
		}
		p := &change.Proposal{
			Kind:       change.Promotion,
			Trigger:    change.Import,
			Origin:     entry.FromImport,
			Impact:     change.Medium,
			Target:     target,
			Evidence:   evidence,
			Text:       strings.TrimPrefix(sanitize.Rule(old.Text), "- "),
			Motivation: provenance(old),
			Hypothesis: sanitize.Line(old.Hypothesis),
			Warnings:   sanitize.Flags(old.Text),
		}
		if run.hasRule(tx.View, old.Text, p.Text) {
			return nil, nil
		}
		if old.Outcome == legacy.GivenUp {
			p.Warnings = append(p.Warnings, "the older system gave up on it for want of evidence, but left it in the file")
		}
		p.ID = tx.Records.UnusedID(run.w.Config.Ledger, *p)
		p.Edits = []change.Edit{{Path: target, Slots: []slot.Edit{{ID: p.ID, To: change.Bullet(p.Text)}}}}
		return tx.Submit(p)
	})
}

func (run *importRun) hasRule(view *review.View, written, asRule string) bool {
	return slices.ContainsFunc(view.Records, func(r *change.Record) bool { return r.IsRule() && r.Text == asRule }) ||
		slices.ContainsFunc(view.GuidanceFiles(), func(name string) bool {
			content, _ := run.w.Editor.OnDisk(name)
			return lineOf(linesOf(content), written) >= 0
		})
}
