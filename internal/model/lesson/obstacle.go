package lesson

import (
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/session"
	"hone/internal/text/failure"
	"hone/internal/text/shell"
)

// Obstacle is a call that failed and was worked around. Once that call succeeds, the workaround is out of date.
// The zero Obstacle is none.
type Obstacle struct {
	// Words are what makes a call the same one. The first is the program as it was typed, or a tool.
	Words []string
	// Workaround holds the words that show a call to be the way round, and not the call that failed.
	Workaround []string
	// Use is the name under which the index files such a call.
	Use     string
	Project string
	// Since is the time of the failure, in microseconds.
	Since int64
	// Reported means that the failure is recorded even where a pipe hides its status.
	Reported bool
}

// String is the call in a few words.
func (o Obstacle) String() string { return strings.Join(o.Words, " ") }

// After is when a success starts to count.
func (o Obstacle) After() time.Time { return time.UnixMicro(o.Since) }

// ObstacleOf finds what the captured failures of a pattern ran into. A failure that is mended by a
// step before it is no obstacle, since its call is meant to succeed afterwards. Nor is one with a stated fix.
func ObstacleOf(entries []*entry.Entry) Obstacle {
	captured := capturedFailures(entries)
	hasStatedFix := slices.ContainsFunc(entries, func(e *entry.Entry) bool { return e.Fix != "" && !e.Recovered() })
	if len(captured) == 0 || hasStatedFix {
		return Obstacle{}
	}
	all := make([]occasion, len(captured))
	for i, e := range captured {
		all[i] = occasionOf(e)
	}
	latest := all[len(all)-1]
	since := latest.entry.At
	if fixed, _ := commonest(all, occasion.fixKey); fixed != nil {
		latest = fixed[len(fixed)-1]
		if latest.instead == nil && (conversations(fixed) >= leastConversations || len(all) == 1) {
			return Obstacle{}
		}
	}
	o := Obstacle{Use: latest.diagnosis.Culprit.Name(), Project: latest.entry.Project, Since: since.UnixMicro(), Reported: true}
	fact := latest.diagnosis.Fact
	switch fact.Kind {
	case failure.NoSkill:
		o.Use = latest.entry.Tool
		o.Words = []string{latest.entry.Tool, fact.Name}
	case failure.NoProgram:
		o.Use = shell.ProgramName(fact.Name)
		o.Words = []string{fact.Name}
		if latest.diagnosis.Culprit.Typed != fact.Name { // The index does not file wrappers such as timeout.
			o.Use = ""
		}
	case failure.NoSubcommand, failure.NoFlag, failure.NoField:
		o.Words = append(strings.Fields(commandName([]shell.Statement{fact.Statement})), fact.Name)
		o.Words = slices.Compact(o.Words)
	case "":
		if _, o.Workaround = latest.change(); latest.instead == nil {
			return Obstacle{}
		}
		o.Words = slices.DeleteFunc(lastingWords(latest.failed), shell.IsAssignment)
		o.Reported = false
	}
	return o
}

// IsClearedBy reports whether a run with no failure recorded shows that the call works now.
func (o Obstacle) IsClearedBy(run session.Activity) bool {
	elsewhere := run.Project != o.Project && run.Project != "" && o.Project != ""
	if len(o.Words) == 0 || run.Exit != 0 || elsewhere {
		return false
	}
	if run.Command == "" {
		return slices.Equal(o.Words, []string{run.Tool, run.Input})
	}
	mayHideFailure := strings.Contains(run.Command, "/dev/null") || strings.Contains(run.Command, "||") ||
		(!o.Reported && strings.ContainsAny(run.Command, "|;\n"))
	changesPath := strings.Contains(run.Command, "PATH=") || strings.Contains(run.Command, "activate")
	return !mayHideFailure && !changesPath && slices.ContainsFunc(shell.Statements(run.Command), o.isSameCall)
}

func (o Obstacle) isSameCall(s shell.Statement) bool {
	words := slices.Concat(s, strings.FieldsFunc(s.String(), func(c rune) bool { return strings.ContainsRune(" ,=", c) }))
	usesWorkaround := len(o.Workaround) > 0 && len(without(o.Workaround, s)) == 0
	return s.First() == o.Words[0] && len(without(o.Words, words)) == 0 && !usesWorkaround
}
