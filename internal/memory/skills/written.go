package skills

import (
	"slices"
	"strings"
	"time"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/text/sanitize"
)

// Propose opens a proposal for a skill that a model wrote, unless it breaks the specification, or a skill or a decision
// has dealt with it.
func (Author) Propose(tx *review.Tx, skill reflection.Skill, cited []reflection.Procedure, warnings []string) (id, refusal string, err error) {
	name := skilldoc.Slug(skill.Name)
	if name == "" || name == skilldoc.OwnName {
		return "", "it needs a name of its own, in lower-case English words joined by hyphens", nil
	}
	dr := &draft{
		Procedure:   procedure.Procedure{Name: name, Steps: writtenSteps(skill.Steps), Checks: writtenSteps(skill.Checks)},
		description: sanitize.Rule(skill.Description), warnings: nonBlank(skill.Pitfalls), doubts: warnings,
		trigger: change.Reflection, origin: entry.FromAgent, why: "Your model wrote it. " + cited[0].Why,
	}
	dr.description += dr.onlyOnRequest()
	for _, p := range cited {
		dr.sources = append(dr.sources, p.Sources...)
		dr.runs = append(dr.runs, p.Runs...)
	}
	slices.SortFunc(dr.runs, time.Time.Compare)
	dr.created = tx.W.Now
	dr.latest = dr.runs[len(dr.runs)-1]

	s := newSuggester(tx, Search{})
	switch err := s.offer(dr, onDisk(tx.W), map[string]bool{}); {
	case err != nil:
		return "", "", err
	case len(s.Proposals) == 0:
		return "", s.Skipped[0].Source + ": " + s.Skipped[0].Reason, nil
	}
	return s.Proposals[0].ID, "", nil
}

// writtenSteps reads a model's steps. They get no script, since nobody has run them as they are written.
func writtenSteps(texts []string) (steps []procedure.Step) {
	for _, text := range nonBlank(texts) {
		if number, rest, found := strings.Cut(text, ". "); found && strings.Trim(number, "0123456789") == "" {
			text = rest
		}
		step := procedure.StepOf(text)
		step.Manual = true
		steps = append(steps, step)
	}
	return steps
}
