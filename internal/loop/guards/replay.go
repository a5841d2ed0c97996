package guards

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/pastcalls"
	"hone/internal/model/change"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

const mostExamples = 3

// replay judges the recorded calls of the rule's project.
func replay(w *workspace.Workspace, g Guard) (result change.Replay, err error) {
	type example struct {
		change.RunRef
		at time.Time
	}
	latest := map[string]example{} // by conversation
	err = pastcalls.Each(w, time.Time{}, func(call pastcalls.Call) {
		if !g.Rule.holdsIn(w, call.Project) {
			return
		}
		result.Calls++
		if !g.Check.Stops(call.Parsed) {
			return
		}
		result.Stopped++
		if call.Exit == 0 {
			result.Succeeded++
		}
		latest[call.Conversation.Key] = example{change.RunRef{Event: call.Event, Offset: offsetOf(g.Check.Judge(call.Parsed).Part, call.Command)}, call.At}
	})
	result.Sessions = len(latest)
	newestFirst := func(a, b example) int { return cmp.Or(b.at.Compare(a.at), cmp.Compare(a.Event, b.Event)) }
	for _, e := range slices.SortedFunc(maps.Values(latest), newestFirst)[:min(len(latest), mostExamples)] {
		result.Examples = append(result.Examples, e.RunRef)
	}
	return result, err
}

// offsetOf finds a part by its first words, since it has lost its quotes.
func offsetOf(part, command string) int {
	words := strings.Fields(part)
	for count := min(len(words), 3); count > 0; count-- {
		if at := strings.Index(command, strings.Join(words[:count], " ")); at >= 0 {
			return at
		}
	}
	return 0
}

func describeReplay(r change.Replay) string {
	recorded := strutil.Plural(r.Calls, "recorded call")
	switch {
	case r.Calls == 0:
		return "No call is recorded yet to replay it on; `hone ingest` reads past conversations."
	case r.Stopped == 0:
		return "Replayed on " + recorded + ", it would have stopped none."
	}
	return fmt.Sprintf("Replayed on %s, it would have stopped %d in %s; %d of those had succeeded.",
		recorded, r.Stopped, strutil.Plural(r.Sessions, "conversation"), r.Succeeded)
}

func replayWarnings(r change.Replay) []string {
	const manyCalls, largePercent = 20, 5
	if r.Succeeded < manyCalls || 100*r.Succeeded < largePercent*r.Calls {
		return nil
	}
	return []string{fmt.Sprintf("%d%% of all recorded calls worked and would have been stopped; make sure that the rule means them", 100*r.Succeeded/r.Calls)}
}
