package skills

import (
	"slices"

	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
)

// leftToARule says why a procedure should be a rule and not a skill, or "". One lesson should not be reviewed, and
// loaded, twice.
func leftToARule(view *review.View, found procedure.Found) string {
	keys := procedure.Keys(procedure.Commands(found.Steps))
	hasOtherSteps := slices.ContainsFunc(found.Steps, func(step procedure.Step) bool { return step.Command == "" })
	if found.Trigger == procedure.Remembered || len(keys) == 0 || hasOtherSteps {
		return ""
	}
	namesEveryStep := func(named []string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(named, key) })
	}
	if len(found.Pitfalls) == 1 && found.Pitfalls[0].Entry != "" {
		pitfall := found.Pitfalls[0]
		if len(pitfall.Fixes) <= 1 &&
			namesEveryStep(procedure.Keys(append([]string{pitfall.Tried, pitfall.Worked}, pitfall.Fixes...))) {
			return "it is one failure and its fix, which a rule can say: hone promote " + pitfall.Entry
		}
	}
	for _, rule := range view.Rules() {
		if namesEveryStep(keysIn(rule.Body)) {
			return "rule " + rule.ID + " has its steps"
		}
	}
	return ""
}
