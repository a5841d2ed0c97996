package skills

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/external/skilldoc"
	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

// draftFromEntries drafts a skill from the entry of a pattern that spells out the most steps.
func draftFromEntries(p pattern.Pattern) *draft {
	const mostCited = 10
	best := p.Latest()
	var steps []procedure.Step
	for _, record := range slices.Backward(p.Entries) {
		if found := stepsOf(record); len(found) > len(steps) {
			best = record
			steps = found
		}
	}
	goal, _, _ := strings.Cut(cmp.Or(best.Title, best.Text), "\n")
	goal, _, _ = strings.Cut(goal, ": ")
	goal = strings.TrimRight(change.Summary(goal), ".。:：")
	if best.Kind == entry.Error {
		goal = "Fix “" + goal + "”"
	}
	dr := &draft{
		Procedure: procedure.Procedure{Name: nameFrom(goal), Goal: goal, Steps: steps, Project: p.Scope()},
		files:     best.Files, trigger: procedure.BestPractice, origin: best.Origin, wordedBy: best.ID,
		created: best.At, latest: p.Latest().At, evidence: []string{best.ID},
	}
	if commands := procedure.Commands(steps); dr.Name == "" && len(commands) > 0 {
		dr.Name = "run " + strings.Join(pattern.Uses(commands[len(commands)-1], ""), " ")
	}
	for _, record := range slices.Backward(p.Entries) {
		dr.runs = append(dr.runs, record.At)
		if record != best && len(dr.evidence) < mostCited {
			dr.evidence = append(dr.evidence, record.ID)
		}
	}
	for _, text := range []string{best.Fix, best.Details, best.Cause} {
		if text != "" && len(procedure.StepsIn(text)) == 0 {
			dr.notes = append(dr.notes, sanitize.Line(text))
		}
	}
	return dr
}

func stepsOf(record *entry.Record) (steps []procedure.Step) {
	texts := []string{record.Fix, record.Details, record.Text}
	if record.Kind != entry.Error {
		texts = append(texts, record.Command)
	}
	for _, text := range texts {
		found := procedure.StepsIn(text)
		if len(found) == 0 {
			for _, command := range procedure.CommandsIn("- " + sanitize.Line(text)) {
				found = append(found, procedure.Step{Command: command})
			}
		}
		if len(found) > len(steps) {
			steps = found
		}
	}
	return steps
}

// nameFrom keeps the first few telling words of a sentence.
func nameFrom(text string) string {
	const mostWords = 5
	words := slices.DeleteFunc(strings.Split(skilldoc.Slug(text), "-"), func(word string) bool {
		return strutil.HasWord("a an the always first of for to and or in on with is are it this that by when", word)
	})
	return strings.Join(words[:min(len(words), mostWords)], "-")
}

// practices drafts a skill for each best practice that is a procedure and has proved itself.
func practices(view *review.View, s seen, repeats int) (drafts []*draft, err error) {
	done := map[string]bool{}
	for _, record := range slices.Backward(s.practices) {
		if done[record.Pattern] || len(stepsOf(record)) == 0 || record.Dismissed() {
			continue
		}
		done[record.Pattern] = true
		patterns, err := view.W.Index.Patterns(record.Pattern)
		if err != nil {
			return nil, err
		}
		for _, p := range patterns {
			if slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return r.Doubt() != "" }) {
				continue
			}
			dr := draftFromEntries(p.Where(func(r *entry.Record) bool { return r.Kind == entry.BestPractice }))
			if !procedure.Substantial(procedure.CommandsIn(renderSteps(dr.Steps))) {
				continue
			}
			if dr.why = whyProven(view, p, dr.keys(), s.tasks, repeats); dr.why != "" {
				drafts = append(drafts, dr)
			}
		}
	}
	return drafts, nil
}

// whyProven says how a practice has proved itself, or "".
func whyProven(view *review.View, p pattern.Pattern, keys []string, tasks []*procedure.Task, repeats int) string {
	for _, s := range view.Changes {
		if s.Status == history.Active && s.Finding().Verdict == verdict.Effective && slices.Contains(p.IDs(), s.WordedBy) {
			return "Rule " + s.ID + ", which states this practice, was measured as effective."
		}
	}
	if p.Count() >= repeats && p.SessionCount() >= view.W.Config.Sessions {
		return fmt.Sprintf("This best practice was logged %d times in %s.", p.Count(), strutil.Plural(p.SessionCount(), "session"))
	}
	worked := 0
	for _, task := range tasks {
		if task.Ran(keys) {
			worked++
		}
	}
	if worked+1 >= repeats {
		return "This best practice has worked in " + strutil.Plural(worked, "task") + "."
	}
	return ""
}
