package verify

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/store/history"
	"hone/internal/text/shell"
)

// failure is what a pattern's entries say of where the failure occurs.
type failure struct {
	// AboutRuns is false for a rule about behaviour, whose opportunities are sessions with the user in them.
	AboutRuns bool
	Failing   []string // the commands or tools that failed
	Advised   []string // the commands that are advised instead
}

// subject says which sessions could have shown a change's failure, and which did.
type subject struct {
	failure
	patterns []string
	project  string
	words    map[string]bool  // the rule's words, which may name an advised program in prose
	attempts []change.Attempt // the calls that the rule's guard stopped
}

// wordingOf is what the agent reads of a change: its rule as it now stands, or the lines that an edit added.
func wordingOf(s history.ChangeState) string {
	parts := []string{cmp.Or(s.Body, s.Text)}
	for _, edit := range s.Edits {
		for _, hunk := range edit.Hunks {
			parts = append(parts, string(hunk.Added))
		}
	}
	return strings.Join(parts, "\n")
}

func failureOf(p pattern.Pattern) (f failure) {
	var fixes []string
	diagnosed := map[string]bool{}
	for _, record := range p.Entries {
		fixes = append(fixes, record.Fix)
		// Diagnosis is slow, and the same command line gives the same result.
		key := string(record.Kind) + record.Tool + cmp.Or(record.Command, record.Text)
		if diagnosed[key] {
			continue
		}
		diagnosed[key] = true
		uses := pattern.Uses(record.Command, record.Tool)
		if record.Kind == entry.Error {
			if culprit := pattern.Diagnose(&record.Entry).Culprit.Name(); culprit != "" {
				uses = []string{culprit}
			}
		}
		isRun := record.Kind == entry.Error || record.Kind == entry.Recovery
		namesCommand := len(uses) > 0 && record.Kind != entry.Correction
		f.AboutRuns = f.AboutRuns || isRun || namesCommand
		f.Failing = append(f.Failing, uses...)
	}
	f.Failing = compact(f.Failing)
	f.Advised = commandsIn(fixes)
	return f
}

func commandsIn(advice []string) (names []string) {
	for _, text := range compact(advice) {
		if shell.LooksLikeCommand(text) {
			names = append(names, pattern.Uses(text, "")...)
		}
	}
	return compact(names)
}

func subjectOf(f failure, patterns []string, ruleText, project string) subject {
	s := subject{failure: f, patterns: patterns, project: project, words: map[string]bool{}}
	spans := strings.FieldsFunc(ruleText, func(c rune) bool { return c == '`' || c == '\n' })
	s.Advised = compact(slices.Concat(s.Advised, commandsIn(spans)))
	endsWord := func(c rune) bool { return c > unicode.MaxASCII || strings.ContainsRune(" \r\n`'\",.:;()", c) }
	for word := range strings.FieldsFuncSeq(ruleText, endsWord) {
		s.words[word] = true
	}
	return s
}

func compact(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// Programs whose names are everyday words, so that a rule's prose does not tell whether it means them.
var everydayWords = []string{
	"make", "find", "test", "go", "sort", "file", "which", "open", "cut", "diff", "patch", "time", "install", "set", "env",
	"date", "head", "cat", "touch",
}

// describe says in words what counts as an opportunity.
func (s subject) describe() string {
	switch {
	case !s.AboutRuns:
		return "a session with the user in it"
	case len(s.Failing) == 0:
		return "a session in which the agent ran anything"
	}
	names := "`" + strings.Join(compact(slices.Concat(s.Failing, s.Advised)), "`, `") + "`"
	if last := strings.LastIndex(names, "`, `"); last >= 0 {
		names = names[:last] + "` or " + names[last+len("`, "):]
	}
	return "a session that used " + names
}

// concerns reports whether a run could have failed in the rule's way, or followed the rule instead.
func (s subject) concerns(uses []string) bool {
	if len(s.Failing) == 0 {
		return true // The error names no command, so any work might have met it.
	}
	return slices.ContainsFunc(uses, func(name string) bool {
		return slices.Contains(s.Failing, name) || slices.Contains(s.Advised, name) || s.advisesInProse(name)
	})
}

// advisesInProse reports whether the rule's words name a command's program, and it is not the one that failed.
func (s subject) advisesInProse(command string) bool {
	program, _, _ := strings.Cut(command, " ")
	isFailing := func(failing string) bool { return strings.HasPrefix(failing+" ", program+" ") }
	return s.words[program] && !slices.Contains(everydayWords, program) && !slices.ContainsFunc(s.Failing, isFailing)
}
