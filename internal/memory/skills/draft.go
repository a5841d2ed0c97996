package skills

import (
	"cmp"
	"strings"
	"time"

	"hone/internal/external/skilldoc"
	"hone/internal/memory/journal"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/text/sanitize"
)

// draft is the content of a skill before it is compared with the skills that exist.
type draft struct {
	procedure.Procedure
	// description and triggers are set where someone worded them.
	description  string
	triggers     []string
	autoTrigger  *bool
	files, notes []string
	// warnings are pitfalls in someone's own words.
	warnings []string
	// doubts are for the reviewer, and are not in the skill.
	doubts []string
	// document takes the place of all of the above.
	document *skilldoc.Document
	sources  []string
	// builtOn is an open proposal that the draft adds to.
	builtOn *change.Record

	trigger  change.Trigger
	why      string
	origin   entry.Origin
	evidence []string
	// wordedBy is the id of the entry that the skill was written from, if there is one.
	wordedBy string
	// created and latest are when the evidence starts and ends.
	created, latest time.Time
	// runs holds when each run of the procedure ended.
	runs []time.Time
	// remembered is when the last run ended that the user asked to have kept.
	remembered time.Time
}

func draftOf(found procedure.Found) *draft {
	const mostListed = 5
	d := &draft{
		Procedure: found.Procedure, trigger: found.Trigger, why: found.Why, origin: entry.FromAgent,
		created: found.Tasks[0].End(), latest: found.Latest(),
	}
	for i, task := range found.Tasks {
		if task.Remember {
			d.remembered = task.End()
		}
		d.runs = append(d.runs, task.End())
		if i >= len(found.Tasks)-mostListed {
			d.sources = append(d.sources, sourceOf(task))
		}
	}
	if edited := found.Edited; len(edited) > 0 {
		d.notes = []string{"The run that this comes from also edited " + codes(edited[:min(len(edited), mostListed)], ", ") +
			" between the steps"}
	}
	for _, pitfall := range found.Pitfalls {
		if pitfall.Entry != "" {
			d.evidence = append(d.evidence, pitfall.Entry)
		}
		if pitfall.Symptom != "" {
			d.origin = entry.FromTool
		}
	}
	return d
}

func sourceOf(task *procedure.Task) string { return journal.Source(task.Session, task.End()) }

// keys identifies the commands of the draft's steps, for comparing two procedures.
func (d *draft) keys() []string {
	if d.document != nil {
		return keysOf(d.document)
	}
	return keysIn(renderSteps(d.Steps))
}

// keysOf leaves out the commands of a skill's pitfalls, which are the ones that failed.
func keysOf(doc *skilldoc.Document) []string {
	return keysIn(cmp.Or(doc.Section(skilldoc.Procedure), doc.Body))
}

func keysIn(markdown string) []string { return procedure.Keys(procedure.CommandsIn(markdown)) }

// describe words a description that says what the skill does and when to use it.
func (d *draft) describe() string {
	const mostTools = 3
	const longestGoal = 80
	if d.description != "" {
		return d.description
	}
	text := capitalised(sanitize.Clip(sanitize.Quote(d.Goal), longestGoal)) + ". Use when asked for this"
	if d.Project != "" && !strings.Contains(d.Goal, d.Project) {
		text += " in " + sanitize.Quote(d.Project)
	}
	text += "; it has the steps that worked"
	if len(d.Tools) > 0 {
		text += " (" + sanitize.Quote(strings.Join(d.Tools[:min(len(d.Tools), mostTools)], ", ")) + ")"
	}
	return text + "." + d.onlyOnRequest()
}

// onlyOnRequest ends the description of a skill with a hazardous step. The description is all that a host decides by.
func (d *draft) onlyOnRequest() string {
	if len(hazards(d.Steps)) == 0 {
		return ""
	}
	return " Never use it unless the user asks for this."
}

// newDocument writes the skill from nothing.
func (d *draft) newDocument(name string) *skilldoc.Document {
	doc := d.document
	if doc == nil {
		doc = &skilldoc.Document{Body: "\n# " + capitalised(cmp.Or(sanitize.Rule(d.Goal), strings.ReplaceAll(name, "-", " "))) +
			"\n"}
		doc.Description = d.describe()
		doc.AddTriggers(d.Requests...)
		if len(d.Requests)+len(d.triggers) == 0 {
			doc.AddTriggers(d.Goal)
		}
		d.setProcedure(doc)
	}
	doc.Conform()
	doc.Name = name
	if doc.Created() == "" {
		doc.SetCreated(d.created.Format(time.DateOnly))
	}
	doc.SetAutoTrigger(doc.AutoTrigger())
	d.addTo(doc)
	d.cite(doc)
	return doc
}

func (d *draft) setProcedure(doc *skilldoc.Document) {
	doc.SetSection(skilldoc.Parameters, renderParameters(d.Parameters))
	doc.SetSection(skilldoc.Procedure, renderProcedure(&d.Procedure))
	if len(hazards(d.Steps)) > 0 {
		doc.SetAutoTrigger(false)
	}
	checks := doc.Section(skilldoc.Verification)
	if len(d.Checks) > 0 || checks == "" || strings.HasPrefix(checks, noChecks) {
		doc.SetSection(skilldoc.Verification, renderChecks(&d.Procedure))
	}
}

// addTo adds what a skill lacks, and takes nothing away.
func (d *draft) addTo(doc *skilldoc.Document) {
	doc.Description = cmp.Or(d.description, doc.Description)
	doc.AddTriggers(d.triggers...)
	if d.autoTrigger != nil {
		doc.SetAutoTrigger(*d.autoTrigger)
	}
	for _, file := range d.files {
		doc.AddItems(skilldoc.Files, code(file))
	}
	for _, note := range d.notes {
		doc.AddItems(skilldoc.Notes, sentence(note))
	}
	for _, warning := range d.warnings {
		doc.AddItems(skilldoc.Pitfalls, sentence(warning))
	}
	known := doc.Body
	for _, pitfall := range d.Pitfalls {
		if !pitfall.ToldIn(known) {
			doc.AddItems(skilldoc.Pitfalls, renderPitfall(pitfall))
		}
	}
	if len(d.Steps) == 0 && len(d.Checks) > 0 {
		doc.AddItems(skilldoc.Verification, strings.Split(strings.TrimPrefix(renderChecks(&d.Procedure), "- "), "\n- ")...)
	}
}

func (d *draft) cite(doc *skilldoc.Document) {
	doc.AddItems(skilldoc.Sources, d.sources...)
	for _, id := range d.evidence {
		doc.AddItems(skilldoc.Sources, "Entry "+id)
	}
}
