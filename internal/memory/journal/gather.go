package journal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/memory/procedure"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/store/index"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// The bounds of what the ledger adds to a summary. What the agent passes in is kept whole.
const (
	mostItems   = 12
	itemLength  = 240
	namesListed = 4
)

// gather says what the ledger knows of a stretch of a session. Agents load these files unreviewed,
// so no word of a tool's output goes into them: a failure is named by its command.
func gather(activities []index.Activity) (s Sections) {
	worked := map[string]int{} // the last place at which each command succeeded
	for i, activity := range activities {
		if activity.Type == event.Run && activity.Exit == 0 {
			worked[callName(activity.Command, activity.Tool)] = i
		}
	}
	seen := map[string]bool{}
	for i, activity := range activities {
		if activity.Type != event.EntryAdded || seen[activity.Entry.Pattern] {
			continue
		}
		e := activity.Entry
		seen[e.Pattern] = e.Pattern != ""
		name := callName(e.Command, e.Tool)
		if items, text := s.itemFor(e, name, worked[name] > i); items != nil {
			*items = append(*items, strutil.ClipRunes(sanitize.Quote(text), itemLength)+" ("+e.ID+")")
		}
	}
	// Summaries are committed, so they take no words from the store of turns.
	s.addTasks(Tasks(activities, nil))
	for _, part := range s.each() {
		if extra := len(*part.items) - mostItems; extra > 0 {
			*part.items = append((*part.items)[:mostItems], fmt.Sprintf("And %d more, in the ledger.", extra))
		}
	}
	return s
}

// itemFor words an entry and picks its section, which is nil if it is not worth a line. name is that of its command or tool.
func (s *Sections) itemFor(e *entry.Record, name string, workedLater bool) (items *[]string, text string) {
	switch {
	case e.Kind == entry.Error && e.Fix != "" && e.Origin != entry.FromTool:
		return &s.Learnings, describe(e, name) + ": " + e.Fix
	case e.Kind == entry.Error && e.Recovered() && e.Command != "":
		return &s.Learnings, describeRecovery(e)
	case e.Kind == entry.Error && (!e.Status.Open() || e.Incidental() || workedLater):
		return nil, ""
	case e.Kind == entry.Error:
		return &s.Open, describe(e, name)
	case e.Origin == entry.FromTool && e.Kind == entry.Recovery && name != "":
		return &s.Learnings, "Found a way past a failure of `" + name + "`"
	case e.Origin == entry.FromTool:
		return nil, ""
	case e.Kind == entry.Correction:
		return &s.Feedback, e.Text
	case e.Kind == entry.Feature && e.Status.Open():
		return &s.Open, "Asked for: " + e.Text
	case e.Kind == entry.Feature:
		return &s.Feedback, "Asked for: " + e.Text
	}
	return &s.Learnings, e.Text
}

// describeRecovery fits a fix that took the command's place, and one that only cleared its way, such as a login.
func describeRecovery(e *entry.Record) string {
	const commandLength = itemLength / 3
	fix := e.Fix
	// A fix that quotes its commands is a sentence already. Any other has one command a line.
	if !strings.Contains(fix, "`") {
		commands := strings.Split(fix, "\n")
		for i, command := range commands {
			commands[i] = "`" + strutil.ClipRunes(command, commandLength) + "`"
		}
		fix = strings.Join(commands, ", then ")
	}
	return "`" + strutil.ClipRunes(e.Command, commandLength) + "` failed. What got past it: " + fix
}

func callName(command, tool string) string { return strings.Join(pattern.Uses(command, tool), ", ") }

func describe(e *entry.Record, name string) string {
	if e.Origin != entry.FromTool {
		return strings.TrimRight(e.Text, ". ")
	}
	return "`" + cmp.Or(pattern.Diagnose(&e.Entry).Culprit.Name(), name, "a tool") + "` failed"
}

// addTasks gives a line to each task that has a name, and one to all the other calls.
func (s *Sections) addTasks(tasks []*procedure.Task) {
	var others []*procedure.Call
	for i, task := range tasks {
		line := taskName(task)
		if line == "" {
			others = append(others, task.Calls...)
			continue
		}
		// What an earlier task left failing, a later one may have mended.
		if reason := task.Unfinished(); reason != "" && i == len(tasks)-1 {
			s.Open = append(s.Open, line+" (unfinished: "+sanitize.Quote(reason)+")")
		} else {
			s.Tasks = append(s.Tasks, line+" ("+tally(task.Calls)+")")
		}
	}
	if len(others) > 0 {
		s.Tasks = append(s.Tasks, "Made "+tally(others))
	}
}

// taskName is a task's request if the ledger has it, or else the files that the task changed, or "".
func taskName(task *procedure.Task) string {
	if task.Request != "" {
		return requestLine(task.Request)
	}
	var files []string
	for _, call := range task.Calls {
		if !call.Edits() || call.Failed || call.Input == "" {
			continue
		}
		for file := range strings.SplitSeq(call.Input, ", ") {
			if name := shell.BaseName(file); !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	if len(files) == 0 {
		return ""
	}
	if more := len(files) - namesListed; more > 0 {
		files = append(files[:namesListed], fmt.Sprintf("and %d more", more))
	}
	return requestLine("Changed " + strings.Join(files, ", "))
}

// tally counts calls, and names the programs that they used most.
func tally(calls []*procedure.Call) string {
	uses := map[string]int{}
	for _, call := range calls {
		for _, name := range pattern.Uses(call.Command, call.Tool) {
			uses[name]++
		}
	}
	names := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
	return strutil.Plural(len(calls), "tool call") + ": " + strutil.ClipRunes(sanitize.Quote(strings.Join(names[:min(len(names), namesListed)], ", ")), itemLength/2)
}

// worthSummarising tells work from a heartbeat or a greeting.
func worthSummarising(activities []index.Activity, steps int) bool {
	count := map[event.Type]int{}
	for _, activity := range activities {
		count[activity.Type]++
	}
	return count[event.EntryAdded] > 0 || count[event.Run] >= steps || (count[event.Run] > 0 && count[event.Turn] > 0)
}

// skillsOf lists the skills that were proposed while a session went on, or drafted from it since.
func skillsOf(view *review.View, sess Session, from time.Time) (lines []string) {
	source := Source(sess.Activities[0].Session, sess.End())
	for _, r := range view.Records {
		during := !r.Opened.At.Before(from) && !r.Opened.At.After(sess.Over) && r.Trigger == change.Requested
		if r.Kind == change.Skill && r.Withdrawn == nil && r.Rejected == nil && (during || strings.Contains(r.Patch, "+- "+source)) {
			lines = append(lines, r.Target+" (proposal "+r.ID+")")
		}
	}
	return lines
}

// Source is how a skill cites the session that it was drafted from.
func Source(session string, at time.Time) string {
	if session == "" {
		return "A task on " + at.Format(time.DateOnly)
	}
	return "Session `" + sanitize.Quote(strings.ReplaceAll(session, "`", "'")) + "` on " + at.Format(time.DateOnly)
}
