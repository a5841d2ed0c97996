package lesson

import (
	"slices"
	"strings"

	"hone/internal/text/failure"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
)

const globRule = "The shell is zsh, which does not run a command if one of its globs matches nothing. " +
	"Quote URLs and other arguments that hold `*`, `?` or `[`, and look for files with `find`."

// factKey is equal for occasions that prove the same fact, and "" for one that proves none.
func (o occasion) factKey() string {
	fact := o.diagnosis.Fact
	switch {
	case fact.Kind == failure.UnmatchedGlob:
		return string(fact.Kind)
	case fact.Kind == "", isOneOff(shell.Statement{fact.Name}, 0):
		return ""
	}
	return string(fact.Kind) + " " + fact.Name
}

// fromFact words a fact that two conversations met, and the way round it if their fixes agree.
func fromFact(all []occasion) (Lesson, bool) {
	met, _ := commonest(all, occasion.factKey)
	if conversations(met) < leastConversations {
		return Lesson{}, false
	}
	latest := met[len(met)-1]
	fact := latest.diagnosis.Fact
	name := sanitize.CodeSpan(fact.Name)
	l := Lesson{Entry: latest.entry.ID, Basis: MachineFact, Terms: []string{fact.Name}}
	command := ""
	if fact.Statement != nil {
		command = commandName(statementsOf(met, func(o occasion) shell.Statement { return o.diagnosis.Fact.Statement }))
	}
	var states, avoid string
	switch fact.Kind {
	case failure.UnmatchedGlob:
		l.Text = globRule
		l.Terms = []string{"zsh", "glob"}
		return l, true
	case failure.IgnoredPath:
		l.Text = name + " is git-ignored: leave it out of `git add`."
		l.Terms = append(l.Terms, "git")
		return l, true
	case failure.NoSkill:
		l.Text = "There is no skill named " + name + ". Do not call it; do that work directly."
		l.Terms = append(l.Terms, "skill")
		return l, true
	case failure.NoProgram:
		states = name + " is not on the PATH here."
		avoid = "Do not call it directly."
	case failure.NoSubcommand:
		command, _, _ = strings.Cut(command+" ", " "+fact.Name+" ")
		command = strings.TrimSpace(command)
		states = sanitize.CodeSpan(command) + " has no " + name + " subcommand here."
		avoid = "Do not call it directly."
	case failure.NoFlag:
		states = sanitize.CodeSpan(command) + " has no " + name + " option here."
		avoid = "Do not pass it."
	case failure.NoField:
		states = sanitize.CodeSpan(command) + " has no JSON field " + name + "."
		avoid = "Do not ask for it."
	}
	subject := command
	if fact.Kind == failure.NoProgram {
		subject = "PATH"
	}
	if agreed := agreeing(met, occasion.wayRound); agreed != nil {
		latest = agreed[len(agreed)-1]
		l.Entry = latest.entry.ID
		avoid = latest.wayRound()
		if spans := strings.Split(avoid, "`"); fact.Kind == failure.NoProgram && len(spans) > 1 {
			subject = spans[1]
		}
	}
	l.Terms = append(l.Terms, subject)
	l.Text = states + " " + avoid
	return l, true
}

// wayRound says how one occasion got past a fact, without that occasion's own arguments; or is "".
func (o occasion) wayRound() string {
	fact := o.diagnosis.Fact
	if fact.Kind == failure.NoFlag {
		return o.otherFlags()
	}
	if fact.Kind != failure.NoProgram && fact.Kind != failure.NoSubcommand {
		return ""
	}
	switch {
	case o.instead == nil && o.fixKey() != "" && len(o.before) > 0:
		return "Run " + spelledOut(stepsBefore([]occasion{o})) + " first."
	case o.instead == nil:
		return ""
	case o.dropsWrapper() && fact.Kind == failure.NoProgram:
		return "Run commands without it."
	case o.dropsWrapper():
		return "Run " + sanitize.CodeSpan(o.instead.First()) + " directly, without " + sanitize.CodeSpan(o.failed.First()) + "."
	}
	start := o.instead[:o.lengthOfNewStart()]
	if len(start) == 0 || len(lastingWords(start)) < len(start) {
		return ""
	}
	return "Use " + sanitize.CodeSpan(start.String()) + " instead."
}

// dropsWrapper reports whether what worked is a program that the failed one was given to run.
func (o occasion) dropsWrapper() bool {
	first := o.instead.First()
	return first != o.failed.First() && slices.Contains(o.failed, first) && !slices.Contains(o.instead, o.failed.First())
}

// lengthOfNewStart counts the words of what worked that stand for the missing program or subcommand.
func (o occasion) lengthOfNewStart() int {
	const mostWords = 6
	words := o.instead[:min(len(o.instead), mostWords)]
	// A runner names what it runs last: `mise x jq -- jq`.
	for i, word := range slices.Backward(words) {
		if word == o.diagnosis.Fact.Name {
			return i + 1
		}
	}
	if o.diagnosis.Fact.Kind == failure.NoSubcommand {
		return max(slices.IndexFunc(words, func(word string) bool { return !slices.Contains(o.failed, word) })+1, 0)
	}
	length := slices.Index(words, o.instead.First()) + 1
	if sub := o.instead.Call().Sub; sub != "" && !slices.Contains(o.failed, sub) && o.diagnosis.Culprit.Sub == "" {
		length++ // `docker compose` for `docker-compose`
	}
	return min(length, len(words))
}

// otherFlags names the flags that took the place of an unknown one.
func (o occasion) otherFlags() string {
	_, added := o.change()
	added = slices.DeleteFunc(added, func(word string) bool { return !isFlag(word) })
	if len(added) != 1 || o.instead.Call().Program != o.diagnosis.Culprit.Program {
		return ""
	}
	return "Use " + sanitize.CodeSpan(added[0]) + " instead."
}
