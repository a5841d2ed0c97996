package lesson

import (
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/text/failure"
	"hone/internal/text/shell"
)

// varies stands in a command for the words that differ from one occasion to the next.
const varies = "..."

// generalised gives entries whose observed fixes made one change to different commands the fix that
// they share: `pnpm add zod` and `pnpm add axios` teach `pnpm add ...`. The entries passed in are not changed.
func generalised(entries []*entry.Entry) []*entry.Entry {
	if len(entries) < 2 {
		return entries
	}
	alike := map[string][]int{}
	for i, e := range entries {
		if e.Recovered() && !strings.ContainsAny(e.Fix, "\n`") {
			program, _, _ := strings.Cut(e.Fix, " ")
			key := program + " " + strings.Join(newWords(e), " ")
			alike[key] = append(alike[key], i)
		}
	}
	general := slices.Clone(entries)
	for _, group := range alike {
		var fixes, commands []string
		for _, i := range group {
			fixes = append(fixes, entries[i].Fix)
			commands = append(commands, entries[i].Command)
		}
		fix := sharedShape(fixes)
		command := sharedShape(commands)
		lost := func(word string) bool { return !slices.Contains(strings.Fields(fix), word) }
		if fix == fixes[0] || fix == command || slices.ContainsFunc(newWords(entries[group[0]]), lost) || !shell.LooksLikeCommand(fix) {
			continue
		}
		for _, i := range group {
			e := *entries[i]
			e.Fix = fix
			if culpritCall(&e).Program == culpritCall(&entry.Entry{Command: command, Output: e.Output}).Program {
				e.Command = command
			}
			general[i] = &e
		}
	}
	return general
}

// newWords are the words of a fix that come from neither the failed command nor its output.
func newWords(e *entry.Entry) []string {
	old := strings.Fields(e.Command)
	return slices.DeleteFunc(strings.Fields(e.Fix), func(word string) bool {
		return slices.Contains(old, word) || (len(word) > 2 && strings.Contains(e.Output, word))
	})
}

// sharedShape keeps the words that commands share at either end.
func sharedShape(commands []string) string {
	if !slices.ContainsFunc(commands, func(c string) bool { return c != commands[0] }) {
		return commands[0]
	}
	first := strings.Fields(commands[0])
	head := len(first)
	tail := len(first)
	shortest := len(first)
	for _, command := range commands[1:] {
		words := strings.Fields(command)
		shortest = min(shortest, len(words))
		head = min(head, shortest)
		tail = min(tail, shortest)
		for !slices.Equal(words[:head], first[:head]) {
			head--
		}
		for !slices.Equal(words[len(words)-tail:], first[len(first)-tail:]) {
			tail--
		}
	}
	tail = min(tail, shortest-head)
	// A quoted argument varies as a whole.
	for splitsQuote(first[:head]) {
		head--
	}
	for splitsQuote(first[len(first)-tail:]) {
		tail--
	}
	return strings.Join(slices.Concat(first[:head], []string{varies}, first[len(first)-tail:]), " ")
}

func splitsQuote(words []string) bool {
	text := strings.Join(words, " ")
	return strings.Count(text, `"`)%2 == 1 || strings.Count(text, "'")%2 == 1
}

// symptom says which failure an observed fix is for, in hone's own words and not the output's.
// Another program in the failed one's place needs none.
func symptom(e *entry.Entry, fix []string) string {
	if !e.Recovered() {
		return ""
	}
	d := failure.Diagnose(e.Command, e.Output)
	same := slices.ContainsFunc(shell.Significant(fix[0]), func(c shell.Call) bool { return c.Program == d.Culprit.Program })
	if failure.GenericKey(d.Label) || (!same && verbFor(e.Command, fix[0]) == "use") {
		return ""
	}
	_, name, _ := strings.Cut(d.Label, ".")
	return " (" + strings.ReplaceAll(name, "-", " ") + ")"
}
