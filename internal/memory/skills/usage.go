package skills

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// Usage counts a skill's uses and successes.
type Usage struct {
	Uses      int        `json:"uses"`
	Successes int        `json:"successes"`
	LastUsed  *time.Time `json:"last_used"`
}

func usageByName(w *workspace.Workspace) (map[string]Usage, error) {
	events, err := w.Index.Events(event.Skills)
	uses := map[string][]payload.SkillUse{}
	for _, e := range events {
		if use, err := event.Payload[payload.SkillUse](e); err == nil && e.Type == event.SkillUsed {
			uses[e.Subject] = append(uses[e.Subject], use)
		}
	}
	usage := map[string]Usage{}
	for name, ofSkill := range uses {
		usage[name] = tally(ofSkill)
	}
	return usage, err
}

func tally(uses []payload.SkillUse) (usage Usage) {
	// An agent that loads a skill and then reports on it has used it once.
	const sameUse = time.Hour
	reported := slices.DeleteFunc(slices.Clone(uses), func(u payload.SkillUse) bool { return u.Observed || u.Carried != nil })
	carried := 0
	for _, use := range uses {
		if !use.At.IsZero() && (usage.LastUsed == nil || use.At.After(*usage.LastUsed)) {
			usage.LastUsed = &use.At
		}
		switch {
		case use.Carried != nil:
			carried = max(carried, *use.Carried)
		case use.Observed && slices.ContainsFunc(reported, func(r payload.SkillUse) bool {
			return r.At.Sub(use.At).Abs() <= sameUse
		}):
		case use.Failed:
			usage.Uses++
		default:
			usage.Uses++
			usage.Successes++
		}
	}
	usage.Uses += carried
	usage.Successes += carried
	return usage
}

// Used records that a skill was followed, and returns it.
func Used(tx *review.Tx, name, session string, failed bool) (*Skill, error) {
	skill, err := Show(tx.View, name)
	if err != nil {
		return nil, err
	}
	use := payload.SkillUse{At: tx.W.Now, Session: sanitize.Line(session), Failed: failed}
	if err := tx.W.Clean(&use); err != nil {
		return nil, err
	}
	if _, err := tx.W.Append("Use the skill "+sanitize.Line(skill.Name),
		event.New(event.SkillUsed, skill.Name, entry.FromAgent, use)); err != nil {
		return nil, err
	}
	usage, err := usageByName(tx.W)
	skill.Usage = usage[skill.Name]
	skill.Text = ""
	return skill, err
}

// CarryOver records another system's count of a skill's successes. The highest count given stands.
func CarryOver(w *workspace.Workspace, name string, successes int, lastUsed time.Time) error {
	name = skilldoc.Slug(name)
	e := event.New(event.SkillUsed, name, entry.FromImport, payload.SkillUse{At: lastUsed, Carried: new(max(successes, 0))})
	e.ID = event.SourceID("skill carried", name, strconv.Itoa(successes), lastUsed.UTC().Format(time.RFC3339))
	return appendNew(w, "Carry over the uses of "+name, []event.Event{e})
}

func appendNew(w *workspace.Workspace, subject string, events []event.Event) error {
	var fresh []event.Event
	for _, e := range events {
		if known, err := w.Index.Knows(e.ID); err != nil {
			return err
		} else if !known {
			fresh = append(fresh, e)
		}
	}
	_, err := w.Append(subject, fresh...)
	return err
}

// noteUses records the tasks in which the agent loaded a skill or ran its script.
func noteUses(w *workspace.Workspace, skills []*Skill, tasks []*procedure.Task) error {
	var events []event.Event
	for _, task := range tasks {
		for _, skill := range skills {
			if call := firstLoad(task, skill.Name); call != nil {
				use := payload.SkillUse{At: call.At, Session: task.Session, Failed: task.Unfinished() != "", Observed: true}
				e := event.New(event.SkillUsed, skill.Name, entry.FromAgent, use)
				e.ID = event.SourceID("skill used", skill.Name, task.Session, call.At.UTC().Format(time.RFC3339Nano))
				events = append(events, e)
			}
		}
	}
	return appendNew(w, "Note the use of skills", events)
}

func firstLoad(task *procedure.Task, name string) (first *procedure.Call) {
	folder := "skills/" + name + "/"
	for _, call := range task.Calls {
		touches := strings.Contains(call.Input, folder) || strings.Contains(call.Command, folder)
		readsOrRuns := touches && !strings.HasPrefix(call.Command, "git ")
		invokes := strings.EqualFold(call.Tool, "skill") && call.Input == name
		switch {
		case touches && call.Edits():
			return nil // It was being written, not followed.
		case first == nil && (readsOrRuns || invokes):
			first = call
		}
	}
	return first
}
