package procedure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"hone/internal/model/change"
)

// What can lead to a skill.
const (
	NewTool      change.Trigger = "new_tool"
	BestPractice change.Trigger = "best_practice"
	ComplexTask  change.Trigger = "complex_task"
	Repeated     change.Trigger = "repeated_procedure"
	Remembered   change.Trigger = "remember"
)

// Strength ranks what led to a skill. A request outranks all that hone finds by itself.
func Strength(trigger change.Trigger) int {
	return slices.Index([]change.Trigger{
		NewTool, BestPractice, ComplexTask, Repeated, change.Reflection, Remembered, change.Import, change.Requested,
	}, trigger)
}

// Thresholds say what is worth a skill.
type Thresholds struct {
	// Calls make a task complex, and Repeats make a procedure a habit.
	Calls, Repeats int
}

// Found is a procedure, with the tasks that show it.
type Found struct {
	Procedure
	Trigger change.Trigger
	Why     string
	// Tasks are oldest first.
	Tasks []*Task
	// Calls are the steps and checks of the typical run as they were made, with no parameters.
	Calls []string
	// Tool is the program that was got to work, for NewTool.
	Tool string

	keys []string
}

// Miss is a sizeable task that gave no procedure.
type Miss struct {
	Task   *Task
	Reason string
}

// Past this many steps, or calls with their retries, a task is a day's work, not one procedure.
const (
	mostSteps = 40
	mostCalls = 5 * mostSteps
)

// Find returns the procedures in some tasks, best first.
func Find(tasks []*Task, limits Thresholds) (found []Found, missed []Miss) {
	tasks = slices.SortedStableFunc(slices.Values(tasks), func(a, b *Task) int { return a.End().Compare(b.End()) })
	miss := func(task *Task, reason string) {
		if len(task.Calls) >= limits.Calls || task.Remember {
			missed = append(missed, Miss{task, reason})
		}
	}
	var groups [][]*run
	for _, task := range tasks {
		r, reason := usable(task)
		if reason != "" {
			miss(task, reason)
			continue
		}
		at := slices.IndexFunc(groups, func(group []*run) bool { return r.repeats(group[len(group)-1]) })
		if at < 0 {
			at = len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], r)
	}
	for _, group := range groups {
		if one, reason := judge(group, limits); reason == "" {
			found = append(found, one)
		} else if one, ok := firstSuccess(group[0], tasks); ok {
			found = append(found, one)
		} else {
			miss(group[len(group)-1].task, reason)
		}
	}
	slices.SortStableFunc(found, func(a, b Found) int {
		return cmp.Or(Strength(b.Trigger)-Strength(a.Trigger), b.Latest().Compare(a.Latest()))
	})
	return found, missed
}

// Latest is when the procedure was last carried out.
func (f *Found) Latest() time.Time { return f.Tasks[len(f.Tasks)-1].End() }

// Of returns the procedure of one task, however plain it is, or else why there is none.
func Of(task *Task) (Found, string) {
	r, reason := usable(task)
	if reason != "" {
		return Found{}, reason
	}
	return newFound([]*run{r}, change.Requested, "Requested."), ""
}

// usable reduces a task to a run, or says why it can give no procedure.
func usable(task *Task) (*run, string) {
	if task.Remember && !task.Acted() {
		// The checks themselves must be what the user wants kept.
		for _, call := range task.Calls {
			if call.role == testOrLint {
				call.role = everyday
			}
		}
	}
	if !task.Acted() {
		return nil, "it only read, edited code or ran checks"
	}
	if task.count((*Call).counts) > mostCalls {
		return nil, "it is too long to be one procedure"
	}
	if reason := task.Unfinished(); reason != "" {
		return nil, reason
	}
	r := reduceToRun(task)
	switch {
	case len(r.steps) == 0:
		return nil, "none of its actions worked"
	case !slices.ContainsFunc(r.steps, (*Call).acts):
		return nil, "it only ran checks, and cleared up after one that failed"
	case len(r.steps) > mostSteps:
		return nil, "it is too long to be one procedure"
	}
	return r, ""
}

// repeats reports whether two runs are one procedure. They must share a notable step, since a deploy and a backup may
// share all their everyday ones.
func (r *run) repeats(earlier *run) bool {
	shared := slices.ContainsFunc(r.steps, func(c *Call) bool {
		return c.role == notable && slices.Contains(earlier.keys, c.key())
	})
	return (shared || r.distinct(notable)+earlier.distinct(notable) == 0) && Alike(r.keys, earlier.keys)
}

func judge(group []*run, limits Thresholds) (found Found, reason string) {
	latest := group[len(group)-1]
	if slices.ContainsFunc(group, func(r *run) bool { return r.task.Remember }) {
		return newFound(group, Remembered, "The user asked for it to be remembered."), ""
	}
	if len(group) >= limits.Repeats {
		found = newFound(group, Repeated, fmt.Sprintf("The same procedure worked %d times.", len(group)))
		varies := slices.ContainsFunc(found.Parameters, func(p Parameter) bool { return len(p.Seen) > 1 })
		// One notable command beside an everyday one is a rule at most.
		notables := max(latest.distinct(notable), latest.notableLines())
		several := latest.distinct(testOrLint) >= 3
		isTemplate := varies && latest.codeEdits() == 0
		if notables > 1 || (several && (notables == 1 || isTemplate)) {
			return found, ""
		}
	}
	for _, r := range slices.Backward(group) {
		if len(r.task.Calls) < limits.Calls {
			continue
		}
		if reason = r.tooPlain(limits); reason == "" {
			return newFound(group, ComplexTask, fmt.Sprintf("A task of %d tool calls succeeded.", len(r.task.Calls))), ""
		}
	}
	return found, cmp.Or(reason, "it is short, and has not been repeated enough")
}

func (r *run) codeEdits() int {
	return r.task.count(func(c *Call) bool { return c.role == codeEdit && !c.Failed })
}

// tooPlain says why one run is not enough to make a skill, or "".
func (r *run) tooPlain(limits Thresholds) string {
	const leastActions = 3
	switch actions := r.distinct(everyday); {
	case r.codeEdits() > actions:
		return "it was mostly edits to code, which differ every time"
	case r.distinct(notable) == 0:
		return "its steps are everyday ones"
	case max(actions, r.notableLines()) < min(leastActions, limits.Calls):
		return "too few of its calls did anything"
	}
	return ""
}

// notableLines counts the special steps, if they are varied enough: one program may do a whole job, a subcommand at a time.
func (r *run) notableLines() int {
	seen := map[string]bool{}
	for _, call := range r.steps {
		if operands := call.main().Operands(); call.role == notable && call.main().Target() == "" && len(operands) > 0 {
			seen[call.key()+" "+operands[0]+" "+operands[min(1, len(operands)-1)]] = true
		}
	}
	return len(seen)
}

// firstSuccess finds a program that the run got to work after it had only ever failed.
func firstSuccess(r *run, tasks []*Task) (Found, bool) {
	const leastFailures = 2
	for _, call := range r.steps {
		tool := call.main().Program
		if call.role != notable || call.Command == "" || call.main().Target() != "" {
			continue
		}
		failures, worked := failuresBefore(call, tasks)
		if worked || len(failures) < leastFailures || r.codeEdits() > 0 {
			continue
		}
		learned := r.narrowedTo(tool)
		for _, failure := range failures {
			if !slices.Contains(r.task.Calls, failure) && failure.text() != call.text() {
				learned.pitfalls = withPitfall(learned.pitfalls,
					Pitfall{
						Tried:   failure.text(),
						Worked:  call.text(),
						Symptom: failure.Symptom,
						Entry:   failure.Entry,
						key:     failure.key(),
					})
			}
		}
		// A retry that passed by luck teaches nothing.
		if slices.ContainsFunc(learned.pitfalls, func(p Pitfall) bool { return p.Worked != "" || len(p.Fixes) > 0 }) {
			found := newFound([]*run{learned}, NewTool,
				fmt.Sprintf("`%s` worked for the first time, after %d failures.", tool, len(failures)))
			found.Tool = tool
			found.Name = "use-" + tool
			found.Named = true
			return found, true
		}
	}
	return Found{}, false
}

func failuresBefore(success *Call, tasks []*Task) (failures []*Call, worked bool) {
	for _, task := range tasks {
		for _, call := range task.Calls {
			switch {
			case call == success:
				return failures, false
			case call.role != notable || call.main().Program != success.main().Program:
			case !call.Failed:
				return nil, true
			default:
				failures = append(failures, call)
			}
		}
	}
	return failures, false
}

// narrowedTo keeps the steps that run a program, and those that made it work.
func (r *run) narrowedTo(tool string) *run {
	narrow := &run{task: r.task, checks: r.checks}
	var fixes []string
	for _, pitfall := range r.pitfalls {
		if strings.Contains(pitfall.key, tool) {
			narrow.pitfalls = append(narrow.pitfalls, pitfall)
			fixes = append(fixes, pitfall.Fixes...)
		}
	}
	for _, call := range r.steps {
		if call.main().Program == tool || call.role == setting || slices.Contains(fixes, call.text()) {
			narrow.steps = append(narrow.steps, call)
		}
	}
	narrow.setKeys()
	return narrow
}

// SameJob reports whether two procedures are for one known job, or else share most of their commands in any order.
func (f *Found) SameJob(other *Found) bool {
	if f.Project != other.Project {
		return false
	}
	if f.Job != "" || other.Job != "" {
		return f.Job == other.Job
	}
	mine := f.distinctKeys()
	theirs := other.distinctKeys()
	shared := len(mine) + len(theirs) - len(distinct(slices.Concat(mine, theirs)))
	return shared > 0 && 3*shared >= len(mine)+len(theirs)
}

// distinctKeys parses the calls once, since each procedure is compared with many.
func (f *Found) distinctKeys() []string {
	if f.keys == nil {
		f.keys = append([]string{}, distinct(Keys(f.Calls))...)
	}
	return f.keys
}
