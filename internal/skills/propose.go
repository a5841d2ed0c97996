package skills

import (
	"bytes"
	"cmp"
	"errors"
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
	"hone/internal/problem"
	"hone/internal/procedure"
	"hone/internal/review"
	"hone/internal/skilldoc"
	"hone/internal/textdiff"
	"hone/internal/textfile"
	"hone/internal/wording"
)

// place is a skill that exists, or that a proposal would have made.
type place struct {
	// path is that of its SKILL.md.
	path string
	doc  *skilldoc.Document
}

func (p place) name() string { return path.Base(path.Dir(p.path)) }

// places lists the skills on disk, then the ones that are or were proposed, latest first.
func places(d *review.Desk, skills []*Skill, wanted func(*change.Record) bool) (all []place) {
	for _, skill := range skills {
		all = append(all, place{skill.Path, skill.doc})
	}
	for _, r := range slices.Backward(d.Book) {
		if r.Kind == change.Skill && wanted(r) && len(r.Edits) > 0 && r.Edits[0].Creates {
			content, _ := textdiff.Apply(nil, r.Edits[0].Hunks)
			all = append(all, place{r.Target, skilldoc.Parse(string(content))})
		}
	}
	return all
}

// twinOf finds the skill that does what a draft does, or else says what it says.
func twinOf(dr *draft, all []place) (place, bool) {
	keys, said := dr.keys(), wording.Of(cmp.Or(gist(dr.description), dr.Goal))
	for _, p := range all {
		theirs := keysOf(p.doc)
		// One shared command says little, unless the two are named alike as well.
		if procedure.Alike(keys, theirs) && (len(keys) > 1 || p.name() == skilldoc.Slug(dr.Name)) {
			return p, true
		}
	}
	for _, p := range all {
		theirs := keysOf(p.doc)
		overlap := len(keys) == 0 || len(theirs) == 0 || slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(theirs, key) })
		if overlap && (p.name() == skilldoc.Slug(dr.Name) || wording.Similarity(said, wording.Of(gist(p.doc.Description))) >= wording.Same) {
			return p, true
		}
	}
	return place{}, false
}

// gist is the first sentence of a description, which says what the skill does.
func gist(description string) string {
	first, _, _ := strings.Cut(description, ". ")
	return first
}

// freePath is where a new skill can go under its name, or under a numbered one if that is taken.
func freePath(folder, name string, all []place) string {
	const roomForNumber = 4
	free := name
	for n := 2; free == skilldoc.OwnName || slices.ContainsFunc(all, func(p place) bool { return p.name() == free }); n++ {
		free = fmt.Sprint(strings.TrimRight(name[:min(len(name), skilldoc.MaxName-roomForNumber)], "-"), "-", n)
	}
	return path.Join(folder, free, skilldoc.FileName)
}

// proposal works out what a draft makes of the skill at a path. It fails with guidance.ErrNoChange if that is nothing.
func proposal(d *review.Desk, dr *draft, target string) (*change.Proposal, error) {
	p := &change.Proposal{
		Kind: change.Skill, Trigger: dr.trigger, Target: target, Motivation: dr.why, Evidence: dr.evidence, Origin: dr.origin,
		WordedBy: dr.wordedBy, Impact: change.Medium, Hypothesis: "The next such task takes fewer attempts.",
	}
	name, scriptFile := place{path: target}.name(), path.Join(path.Dir(target), scriptPath)
	file, err := readFile(d, target, dr.builtOn)
	if err != nil {
		return nil, err
	}
	runner, err := readFile(d, scriptFile, dr.builtOn)
	if err != nil {
		return nil, err
	}
	if earlier := dr.builtOn; earlier != nil {
		p.Evidence, p.WordedBy, p.Revises = slices.Concat(earlier.Evidence, p.Evidence), cmp.Or(p.WordedBy, earlier.WordedBy), earlier.ID
		if earlier.Origin == entry.FromTool {
			p.Origin = earlier.Origin
		}
	}
	// A script that someone else put there stays as it is.
	if runner.old != nil && !wroteFile(d, runner.path) {
		dr.Steps = slices.Clone(dr.Steps)
		for i := range dr.Steps {
			dr.Steps[i].Manual = true
		}
	}
	doc, verb, rewritten := skilldoc.Parse(file.text), "Update", dr.document == nil
	if file.text == "" || dr.document != nil {
		dr.created = cmp.Or(createdOn(doc), dr.created)
		doc = dr.newDocument(name)
	} else {
		if dr.description != "" {
			doc.Name = name
		}
		rewritten = dr.update(doc, ownsProcedure(d, target, doc))
	}
	if file.text = doc.String(); rewritten && (runner.old == nil || wroteFile(d, runner.path)) {
		runner.text = script(&dr.Procedure)
	}
	if file.old == nil {
		verb = "Add"
	}
	if problems := doc.Problems(name); len(problems) > 0 && (file.old == nil || dr.document != nil || dr.description != "") {
		return nil, problem.Usage("the skill %s would not be valid: %s", name, problems[0]).Next("give a --description of what it does and when to use it")
	}
	if err := errors.Join(file.addTo(d, p), runner.addTo(d, p)); err != nil {
		return nil, err
	}
	if len(p.Edits) == 0 {
		return nil, problem.Refused("%w: the skill %s says all that already", guidance.ErrNoChange, name).Next("see `hone skill show %s`", name)
	}
	p.Text, p.Warnings = verb+" the skill "+name+": "+inert.Line(doc.Description), slices.Compact(slices.Sorted(slices.Values(p.Warnings)))
	p.ID = d.Book.UnusedID(d.W.Config.Ledger, *p)
	return p, nil
}

func createdOn(doc *skilldoc.Document) time.Time {
	day, _ := textfile.ParseTime(doc.Created())
	return day
}

// update brings a skill up to a draft, and reports whether it replaced the procedure.
// One run is no reason to do that, and hone never does it unasked to steps that a person wrote.
func (d *draft) update(doc *skilldoc.Document, owned bool) (rewritten bool) {
	before := doc.String()
	differs := !slices.Equal(d.keys(), keysOf(doc)) || len(d.Parameters) > doc.CountItems(skilldoc.Parameters)
	asked := procedure.Strength(d.trigger) > procedure.Strength(procedure.Remembered)
	if rewritten = len(d.Steps) > 0 && (asked || (owned && differs && procedure.Strength(d.trigger) >= procedure.Strength(procedure.Repeated))); rewritten {
		d.setProcedure(doc)
	}
	if d.addTo(doc); doc.String() != before {
		d.cite(doc)
	}
	return rewritten
}

// ownsProcedure reports whether every line of a skill's procedure came from hone's own drafts.
func ownsProcedure(d *review.Desk, target string, doc *skilldoc.Document) bool {
	var drafted []byte
	for _, s := range d.Changes {
		if s.Kind == change.Skill && s.Target == target && len(s.Edits) > 0 && procedure.Strength(s.Trigger) <= procedure.Strength(procedure.Remembered) {
			for _, hunk := range s.Edits[0].Hunks {
				drafted = append(drafted, hunk.Added...)
			}
		}
	}
	section := doc.Section(skilldoc.Procedure)
	return section != "" && !slices.ContainsFunc(strings.Split(section, "\n"), func(line string) bool { return !bytes.Contains(drafted, []byte(line)) })
}

func wroteFile(d *review.Desk, name string) bool {
	return len(d.Book.Where(func(r *change.Record) bool {
		return r.IsChange() && r.Kind == change.Skill && slices.ContainsFunc(r.Edits, func(e change.Edit) bool { return e.Path == name })
	})) > 0
}

// improves reports whether a proposal is worth a fresh review in place of one that waits. One more source is not.
func improves(d *review.Desk, p *change.Proposal, waiting *change.Record) bool {
	newer, newErr := readFile(d, p.Target, &change.Record{Proposal: *p})
	older, oldErr := readFile(d, waiting.Target, waiting)
	if newErr != nil || oldErr != nil || d.View(waiting).Stale != "" {
		return true
	}
	next, last := skilldoc.Parse(newer.text), skilldoc.Parse(older.text)
	gains := func(heading string) bool { return next.CountItems(heading) > last.CountItems(heading) }
	return !slices.Equal(keysOf(next), keysOf(last)) || gains(skilldoc.Parameters) || gains(skilldoc.Pitfalls)
}

// submit opens a proposal in place of any that is open for the skill. If that one does the same, it stays, and isNew is false.
func submit(d *review.Desk, p *change.Proposal) (record *change.Record, isNew bool, err error) {
	var withdrawals []event.Event
	if waiting := Pending(d, place{path: p.Target}.name()); waiting != nil {
		plan, err := d.W.Editor.Plan(guidance.Request{Edits: p.Edits})
		if err != nil || (plan.Digest == waiting.Digest && d.View(waiting).Stale == "") {
			return waiting, false, err
		}
		withdrawals = append(withdrawals, review.Withdrawal(waiting.ID, "proposal "+p.ID+" takes its place"))
	}
	record, err = d.Submit(p, withdrawals...)
	return record, err == nil, err
}
