package skills

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/text/sanitize"
	"hone/internal/text/textfile"
)

// proposal works out what a draft makes of the skill at a path. It fails with guidance.ErrNoChange if that is nothing.
func proposal(view *review.View, dr *draft, target string) (*change.Proposal, error) {
	name := nameAt(target)
	skillFile, err := readFile(view, target, dr.builtOn)
	if err != nil {
		return nil, err
	}
	scriptFile, err := readFile(view, path.Join(path.Dir(target), scriptPath), dr.builtOn)
	if err != nil {
		return nil, err
	}
	// A script that someone else put there stays as it is.
	ownsScript := scriptFile.old == nil || wroteFile(view, scriptFile.path)
	if !ownsScript {
		dr.markStepsManual()
	}
	doc, newSteps := dr.applyTo(view, target, skillFile.text)
	skillFile.text = doc.String()
	if newSteps && ownsScript {
		scriptFile.text = script(&dr.Procedure)
	}
	// A skill that was invalid before may still gain a pitfall.
	setsFrontMatter := skillFile.old == nil || dr.document != nil || dr.description != ""
	if problems := doc.Problems(name); len(problems) > 0 && setsFrontMatter {
		return nil, problem.Usage("the skill %s would not be valid: %s", name, problems[0]).
			Next("give a --description of what it does and when to use it")
	}
	p := dr.emptyProposal(target)
	if err := errors.Join(skillFile.addTo(view, p), scriptFile.addTo(view, p)); err != nil {
		return nil, err
	}
	if len(p.Edits) == 0 {
		return nil, problem.Refused("%w: the skill %s says all that already", guidance.ErrNoChange, name).
			Next("see `hone skill show %s`", name)
	}
	if newSteps {
		p.Warnings = append(p.Warnings, hazards(dr.Steps)...)
	}
	verb := "Update"
	if skillFile.old == nil {
		verb = "Add"
	}
	p.Text = verb + " the skill " + name + ": " + sanitize.Line(doc.Description)
	p.Warnings = slices.Compact(slices.Sorted(slices.Values(p.Warnings)))
	p.ID = view.Records.UnusedID(view.W.Config.Ledger, *p)
	return p, nil
}

// emptyProposal has the draft's reasons and evidence, and no edits yet.
func (d *draft) emptyProposal(target string) *change.Proposal {
	p := &change.Proposal{
		Kind: change.Skill, Trigger: d.trigger, Target: target, Motivation: d.why, Evidence: d.evidence, Origin: d.origin,
		WordedBy: d.wordedBy, Impact: change.Medium, Hypothesis: "The next such task takes fewer attempts.",
		Warnings: slices.Clone(d.doubts),
	}
	if earlier := d.builtOn; earlier != nil {
		p.Evidence = slices.Concat(earlier.Evidence, p.Evidence)
		p.WordedBy = cmp.Or(p.WordedBy, earlier.WordedBy)
		p.Revises = earlier.ID
		if earlier.Origin == entry.FromTool {
			p.Origin = earlier.Origin
		}
	}
	return p
}

func (d *draft) markStepsManual() {
	d.Steps = slices.Clone(d.Steps)
	for i := range d.Steps {
		d.Steps[i].Manual = true
	}
}

// applyTo returns what the draft makes of a SKILL.md, which may be empty, and whether that has the draft's steps.
func (d *draft) applyTo(view *review.View, target, text string) (doc *skilldoc.Document, newSteps bool) {
	doc = skilldoc.Parse(text)
	if text == "" || d.document != nil {
		d.created = cmp.Or(createdOn(doc), d.created)
		return d.newDocument(nameAt(target)), d.document == nil
	}
	owned := ownsProcedure(view, target, doc, d.trigger)
	if d.trigger == change.Reflection && !owned {
		// A model may add pitfalls to what a person wrote, and no more.
		d.description = ""
	}
	if d.description != "" {
		doc.Name = nameAt(target)
	}
	return doc, d.update(doc, owned)
}

func createdOn(doc *skilldoc.Document) time.Time {
	day, _ := textfile.ParseTime(doc.Created())
	return day
}

// update merges the draft into an existing skill, and reports whether it replaced the procedure. It does that on
// request, or when hone wrote the old steps and has seen the new ones repeatedly.
func (d *draft) update(doc *skilldoc.Document, owned bool) (rewritten bool) {
	before := doc.String()
	differs := !slices.Equal(d.keys(), keysOf(doc)) || len(d.Parameters) > doc.CountItems(skilldoc.Parameters)
	seenRepeatedly := procedure.Strength(d.trigger) >= procedure.Strength(procedure.Repeated)
	rewritten = len(d.Steps) > 0 && (wasRequested(d.trigger) || (owned && differs && seenRepeatedly))
	if rewritten {
		d.setProcedure(doc)
	}
	d.addTo(doc)
	if doc.String() != before {
		d.cite(doc)
	}
	return rewritten
}

// wasRequested tells a skill that was requested or imported from one that hone found by itself.
func wasRequested(trigger change.Trigger) bool {
	return procedure.Strength(trigger) > procedure.Strength(procedure.Remembered)
}

// ownsProcedure reports whether every line of a skill's procedure came from hone's own drafts.
// The steps that a model wrote count only for another of its answers, so that a replay never takes their place.
func ownsProcedure(view *review.View, target string, doc *skilldoc.Document, asking change.Trigger) bool {
	var drafted []byte
	for _, s := range view.Changes {
		replaceable := !wasRequested(s.Trigger) && (s.Trigger != change.Reflection || asking == change.Reflection)
		if s.Kind == change.Skill && s.Target == target && len(s.Edits) > 0 && replaceable {
			for _, hunk := range s.Edits[0].Hunks {
				drafted = append(drafted, hunk.Added...)
			}
		}
	}
	section := doc.Section(skilldoc.Procedure)
	return section != "" && !slices.ContainsFunc(strings.Split(section, "\n"), func(line string) bool {
		return !bytes.Contains(drafted, []byte(line))
	})
}

func wroteFile(view *review.View, name string) bool {
	return len(view.Records.Where(func(r *change.Record) bool {
		return r.IsChange() && r.Kind == change.Skill && slices.ContainsFunc(r.Edits, func(e change.Edit) bool {
			return e.Path == name
		})
	})) > 0
}

// improves reports whether a proposal differs enough from the open one to replace it. One more source is not enough.
func improves(view *review.View, p *change.Proposal, waiting *change.Record) bool {
	newer, newErr := readFile(view, p.Target, &change.Record{Proposal: *p})
	older, oldErr := readFile(view, waiting.Target, waiting)
	if newErr != nil || oldErr != nil || view.ViewProposal(waiting).Stale != "" {
		return true
	}
	next := skilldoc.Parse(newer.text)
	last := skilldoc.Parse(older.text)
	gains := func(heading string) bool { return next.CountItems(heading) > last.CountItems(heading) }
	return !slices.Equal(keysOf(next), keysOf(last)) || gains(skilldoc.Parameters) || gains(skilldoc.Pitfalls)
}

// submit opens a proposal in place of any that is open for the skill. If that one does the same, it stays, and isNew is false.
func submit(tx *review.Tx, p *change.Proposal) (record *change.Record, isNew bool, err error) {
	var withdrawals []event.Event
	if waiting := Pending(tx.View, nameAt(p.Target)); waiting != nil {
		plan, err := tx.W.Editor.Plan(guidance.Request{Edits: p.Edits})
		if err != nil || (plan.Digest == waiting.Digest && tx.ViewProposal(waiting).Stale == "") {
			return waiting, false, err
		}
		withdrawals = append(withdrawals, review.Withdrawal(waiting.ID, "proposal "+p.ID+" takes its place"))
	}
	record, err = tx.Submit(p, withdrawals...)
	return record, err == nil, err
}
