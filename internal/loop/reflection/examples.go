package reflection

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

const (
	maxExamples = 3
	// What worked next is looked for among so many later calls, within so long.
	laterCalls = 10
	laterTime  = 30 * time.Minute
)

// Example is one occasion of a failure.
type Example struct {
	Command string `json:"command,omitempty"`
	Output  string `json:"output,omitempty"`
	// Then holds the calls of the same tool that worked next.
	Then []string `json:"then,omitempty"`
	// Outcome is what hone saw become of the failure, where that suggests there is nothing to learn.
	Outcome string `json:"outcome,omitempty"`
}

// examplesOf shows a failure in its latest conversations, once for each.
func examplesOf(w *workspace.Workspace, g *group) (examples []Example, err error) {
	shown := map[string]bool{}
	for _, member := range slices.Backward(g.members) {
		failed := member.entry
		if shown[member.session.Key] || cmp.Or(failed.Command, failed.Tool, failed.Output) == "" {
			continue
		}
		shown[member.session.Key] = true
		command := cmp.Or(failed.Command, strings.TrimSpace(failed.Tool+" "+failed.Context))
		example := Example{Command: command, Output: outputAroundError(failed), Outcome: outcomeOf(failed)}
		if example.Then, err = workedNext(w, failed); err != nil {
			return nil, err
		}
		examples = append(examples, example)
		if len(examples) == maxExamples {
			break
		}
	}
	return examples, nil
}

func outputAroundError(failed *entry.Record) string {
	const chars = 400
	headline := strings.TrimSuffix(pattern.Diagnose(&failed.Entry).Headline, "…")
	return sanitize.Excerpt(failed.Output, max(strings.Index(failed.Output, headline), 0), chars)
}

func outcomeOf(failed *entry.Record) string {
	switch {
	case slices.Contains(failed.Tags, entry.TagTransient):
		return "a plain retry worked"
	case slices.Contains(failed.Tags, entry.TagWork):
		return "the agent went on to edit code"
	}
	return ""
}

// workedNext returns the next call that worked, and the next that used the same command, which is often the repair.
func workedNext(w *workspace.Workspace, failed *entry.Record) (calls []string, err error) {
	if failed.Recovered() {
		return strings.Split(failed.Fix, "\n"), nil
	}
	runs, err := runsBetween(w, session.Stream(failed.Session, failed.At), failed.At, failed.At.Add(laterTime))
	if err != nil {
		return nil, err
	}
	own := slices.IndexFunc(runs, func(run session.Activity) bool { return run.Failure == failed.Event })
	if own < 0 {
		return nil, nil
	}
	later := slices.DeleteFunc(runs[own+1:], func(run session.Activity) bool { return run.Exit != 0 || run.Tool != failed.Tool })
	failedUses := pattern.Uses(failed.Command, failed.Tool)
	for i, run := range later[:min(len(later), laterCalls)] {
		sameCommand := slices.ContainsFunc(pattern.Uses(run.Command, run.Tool), func(name string) bool {
			return slices.Contains(failedUses, name)
		})
		if i == 0 || sameCommand {
			calls = append(calls, cmp.Or(run.Command, run.Tool+" "+run.Input))
		}
		if sameCommand {
			break
		}
	}
	return calls, nil
}

func runsBetween(w *workspace.Workspace, stream string, from, until time.Time) (runs []session.Activity, err error) {
	steps, err := w.Index.Steps(stream, from, until)
	for _, e := range steps {
		if run, unreadable := event.Payload[session.Activity](e); e.Type == event.Run && unreadable == nil {
			runs = append(runs, run)
		}
	}
	return runs, err
}
