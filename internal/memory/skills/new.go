package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// Request asks for a skill, or for a change to one. What it spells out is added to what its source gives.
type Request struct {
	Name, Description string
	Triggers          []string
	// AutoTrigger is nil to leave it as it is, which for a new skill is on.
	AutoTrigger                           *bool
	Steps, Pitfalls, Checks, Files, Notes []string

	// At most one source: an entry or pattern, the last task of a session, or a whole SKILL.md.
	From, Session, Document string

	// Folder takes the place of the one that the host loads.
	Folder string
	// KeepBoth adds the skill even though a similar one exists.
	KeepBoth bool
	Evidence []string
	Origin   entry.Origin
	Created  time.Time
}

// New opens a proposal for a skill. One of the same name, or a similar one, is updated instead.
// It fails with guidance.ErrNoChange if that skill says it all already.
func New(tx *review.Tx, request Request) (*change.Record, error) {
	if err := cmp.Or(tx.W.Editor.Settled(), tx.W.Clean(&request)); err != nil {
		return nil, err
	}
	dr, err := request.source(tx.View)
	if err != nil {
		return nil, err
	}
	request.addTo(dr, tx.W.Now)
	name := skilldoc.Slug(cmp.Or(request.Name, dr.Name, nameFrom(dr.description)))
	if name == "" || name == skilldoc.OwnName {
		return nil, problem.Usage("the skill needs a name of its own, in Latin letters").
			Next("give one: hone skill new deploy-shop ...")
	}
	skills := onDisk(tx.W)
	dr.Name = name
	target := request.target(tx.View, dr, places(tx.View, skills, (*change.Record).Open))
	exists := slices.ContainsFunc(skills, func(s *Skill) bool { return s.Path == target })
	if waiting := Pending(tx.View, nameAt(target)); waiting != nil && waiting.Target == target {
		dr.builtOn = waiting
	} else if err := dr.checkNotEmpty(); err != nil && !exists {
		return nil, err
	}
	p, err := proposal(tx.View, dr, target)
	if err != nil {
		return nil, err
	}
	record, _, err := submit(tx, p)
	return record, err
}

// target is the SKILL.md that a request is for: in the named folder, or else an existing skill with the same name or
// content, or else a new one.
func (r *Request) target(view *review.View, dr *draft, all []place) string {
	if r.Folder != "" {
		return path.Join(strings.ReplaceAll(r.Folder, `\`, "/"), dr.Name, skilldoc.FileName)
	}
	if at := slices.IndexFunc(all, func(p place) bool { return p.name() == dr.Name }); at >= 0 {
		return all[at].path
	}
	if similar, found := findSimilar(dr, all); found && !r.KeepBoth && dr.document == nil {
		view.W.Warn("the skill " + similar.name() + " is similar, so this updates it; --keep-both adds a second")
		return similar.path
	}
	return path.Join(view.W.SkillFolder(), dr.Name, skilldoc.FileName)
}

func (r *Request) source(view *review.View) (*draft, error) {
	switch sources := slices.DeleteFunc([]string{r.From, r.Session, r.Document}, func(s string) bool { return s == "" }); {
	case len(sources) > 1:
		return nil, problem.Usage("a skill has one source").Next("give only one of --from, --session and --document")
	case r.Document != "":
		doc := skilldoc.Parse(strings.TrimSpace(sanitize.Terminal(r.Document)) + "\n")
		return &draft{document: doc, Procedure: procedure.Procedure{Name: doc.Name}}, nil
	case r.From != "":
		found, named, err := view.W.Pattern(r.From)
		if err != nil {
			return nil, err
		}
		if named != nil && len(stepsOf(named)) > 0 {
			found = found.Where(func(record *entry.Record) bool { return record.ID == named.ID })
		}
		if len(found.Entries) == 0 {
			return nil, problem.Refused("%s was forgotten", r.From).Next("choose another entry")
		}
		return draftFromEntries(found), nil
	case r.Session != "":
		return lastTask(view, r.Session)
	}
	return &draft{}, nil
}

// lastTask drafts from the last task of a session that did something.
func lastTask(view *review.View, session string) (*draft, error) {
	var all seen
	if err := all.read(view.W, session, time.Unix(0, 0)); err != nil {
		return nil, err
	}
	reason := "the ledger shows nothing that it did"
	for _, task := range slices.Backward(all.tasks) {
		if !task.Acted() {
			continue
		}
		var found procedure.Found
		if found, reason = procedure.Of(task); reason == "" {
			return draftOf(found), nil
		}
		break
	}
	return nil, problem.Refused("no skill can be drafted from the session %.60q: %s", session, reason).
		Next("spell the steps out with --step")
}

func (r *Request) addTo(dr *draft, now time.Time) {
	dr.trigger = change.Requested
	dr.why = "Requested."
	dr.origin = cmp.Or(r.Origin, dr.origin, entry.FromAgent)
	if r.Origin == entry.FromImport {
		dr.trigger = change.Import
		dr.why = "Imported from another system."
	}
	dr.created = cmp.Or(r.Created, dr.created, now)
	dr.description = sanitize.Quote(r.Description)
	dr.autoTrigger = r.AutoTrigger
	dr.evidence = append(dr.evidence, r.Evidence...)
	dr.files = append(dr.files, nonBlank(r.Files)...)
	dr.notes = append(dr.notes, nonBlank(r.Notes)...)
	dr.warnings = append(dr.warnings, nonBlank(r.Pitfalls)...)
	for _, trigger := range nonBlank(r.Triggers) {
		dr.triggers = append(dr.triggers, sanitize.Rule(trigger))
	}
	for _, text := range nonBlank(r.Steps) {
		dr.Steps = append(dr.Steps, procedure.StepOf(text))
	}
	for _, text := range nonBlank(r.Checks) {
		dr.Checks = append(dr.Checks, procedure.StepOf(text))
	}
}

func nonBlank(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.TrimSpace(text) == "" })
}

// checkNotEmpty refuses a new skill that would be a heading and nothing else.
func (d *draft) checkNotEmpty() error {
	noSteps := d.document == nil && len(d.Steps)+len(d.files)+len(d.notes) == 0
	switch {
	case d.document != nil && strings.TrimSpace(d.document.Body) == "":
		return problem.Usage("the document has no instructions").Next("write them below its front matter")
	case noSteps && d.wordedBy != "":
		return problem.Usage("the skill has no steps, since %s names none", d.wordedBy).Next("give --step for each")
	case noSteps:
		return problem.Usage("the skill has no steps").
			Next("give --step for each, or a source: --session ID, --from ID or --document FILE")
	case d.document == nil && d.description == "" && d.Goal == "":
		return problem.Usage("the skill has no description").Next("give a --description of what it does and when to use it")
	}
	return nil
}
