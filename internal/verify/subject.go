package verify

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"hone/internal/entry"
	"hone/internal/history"
	"hone/internal/pattern"
	"hone/internal/session"
	"hone/internal/shell"
)

// subject says which sessions could have shown a change's failure, and which did.
type subject struct {
	failures map[string]bool // the pattern's entries, by event id
	project  string
	// aboutRuns is false for a rule about behaviour, whose opportunities are sessions with the user in them.
	aboutRuns bool
	failing   []string        // the commands or tools that failed
	advised   []string        // the commands that the rule advises instead
	words     map[string]bool // the rule's words, which may name such a program in prose
}

// wordingOf is what the agent reads of a change: its rule as it now stands, or the lines that an edit added.
func wordingOf(s history.Standing) string {
	parts := []string{cmp.Or(s.Body, s.Text)}
	for _, edit := range s.Edits {
		for _, hunk := range edit.Hunks {
			parts = append(parts, string(hunk.Added))
		}
	}
	return strings.Join(parts, "\n")
}

func subjectOf(p pattern.Pattern, ruleText, project string) subject {
	s := subject{failures: map[string]bool{}, project: project, words: map[string]bool{}}
	advice := strings.FieldsFunc(ruleText, func(c rune) bool { return c == '`' || c == '\n' })
	for _, record := range p.Entries {
		s.failures[record.Event] = true
		uses := pattern.Uses(record.Command, record.Tool)
		if record.Kind == entry.Error {
			if culprit := pattern.Diagnose(&record.Entry).Culprit.Name(); culprit != "" {
				uses = []string{culprit}
			}
		}
		s.aboutRuns = s.aboutRuns || record.Kind == entry.Error || record.Kind == entry.Recovery || (len(uses) > 0 && record.Kind != entry.Correction)
		s.failing, advice = append(s.failing, uses...), append(advice, record.Fix)
	}
	for _, text := range compact(advice) {
		if shell.LooksLikeCommand(text) {
			s.advised = append(s.advised, pattern.Uses(text, "")...)
		}
	}
	for word := range strings.FieldsFuncSeq(ruleText, func(c rune) bool { return c > unicode.MaxASCII || strings.ContainsRune(" \r\n`'\",.:;()", c) }) {
		s.words[word] = true
	}
	s.failing, s.advised = compact(s.failing), compact(s.advised)
	return s
}

func compact(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// Programs whose names are everyday words, so that a rule's prose does not tell whether it means them.
var everydayWords = []string{"make", "find", "test", "go", "sort", "file", "which", "open", "cut", "diff", "patch", "time", "install", "set", "env", "date", "head", "cat", "touch"}

// describe says in words what counts as an opportunity.
func (s subject) describe() string {
	switch {
	case !s.aboutRuns:
		return "a session with the user in it"
	case len(s.failing) == 0:
		return "a session in which the agent ran anything"
	}
	names := "`" + strings.Join(compact(slices.Concat(s.failing, s.advised)), "`, `") + "`"
	if last := strings.LastIndex(names, "`, `"); last >= 0 {
		names = names[:last] + "` or " + names[last+len("`, "):]
	}
	return "a session that used " + names
}

// concerns reports whether a run could have failed in the rule's way, or followed the rule instead.
func (s subject) concerns(run session.Moment) bool {
	if len(s.failing) == 0 {
		return true // The error names no command, so any work might have met it.
	}
	return slices.ContainsFunc(run.Uses, func(name string) bool {
		program, _, _ := strings.Cut(name, " ")
		sameProgram := slices.ContainsFunc(s.failing, func(failing string) bool { return strings.HasPrefix(failing+" ", program+" ") })
		return slices.Contains(s.failing, name) || slices.Contains(s.advised, name) ||
			(s.words[program] && !sameProgram && !slices.Contains(everydayWords, program))
	})
}
