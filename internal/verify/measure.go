// Package verify measures each change against its commit, and reverts those that failed.
package verify

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"hone/internal/entry"
	"hone/internal/pattern"
	"hone/internal/session"
	"hone/internal/shell"
	"hone/internal/verdict"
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

func subjectOf(p pattern.Pattern, ruleText, project string) subject {
	s := subject{failures: map[string]bool{}, project: project, words: map[string]bool{}}
	advice := strings.Split(ruleText, "`")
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
	for word := range strings.FieldsFuncSeq(ruleText, func(c rune) bool { return c > unicode.MaxASCII || strings.ContainsRune(" `'\",.:;()", c) }) {
		s.words[word] = true
	}
	s.failing, s.advised = compact(s.failing), compact(s.advised)
	return s
}

func compact(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// Programs whose names are everyday words, so that a rule's prose does not tell whether it means them.
var everydayWords = []string{"make", "find", "test", "go", "sort", "file", "which", "open", "cut", "diff", "patch", "time", "install", "set", "env", "date", "head", "cat", "touch"}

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

// visit is what one session shows.
type visit struct {
	start time.Time
	// watched means that capture was on: runs, or the user's turns, were recorded whether or not anything failed.
	watched             bool
	chance, failed      bool
	otherwiseFailed     bool
	inScope, outOfScope bool
}

func (s subject) visits(moments []session.Moment, now time.Time) []*visit {
	var visits []*visit
	byKey := map[string]*visit{}
	for _, m := range moments {
		if m.At.After(now) || m.Reset || (m.Imported && !s.failures[m.Event]) {
			continue
		}
		v := byKey[m.Session.Key]
		if v == nil {
			v = &visit{start: m.Session.Start}
			byKey[m.Session.Key], visits = v, append(visits, v)
		}
		if s.project != "" && m.Project != "" && m.Project != s.project {
			v.outOfScope = true
			continue
		}
		v.inScope, v.failed = true, v.failed || s.failures[m.Event]
		switch {
		case s.aboutRuns && m.Ran:
			v.watched = true
			if s.concerns(m) {
				v.chance, v.otherwiseFailed = true, v.otherwiseFailed || (m.Failure != "" && !s.failures[m.Failure])
			}
		case !s.aboutRuns && m.Attended:
			v.watched, v.chance = true, true
		}
	}
	return slices.DeleteFunc(visits, func(v *visit) bool { return v.outOfScope && !v.inScope })
}

// tally counts the sessions of one period.
type tally struct {
	watched verdict.Window // opportunities that capture saw
	others  verdict.Window // the same, with the command's other failures
	// unwatched is the sessions in which entries were logged by hand and capture was off.
	unwatched verdict.Window
}

// count takes the sessions that began after from and no later than until.
func count(visits []*visit, from, until time.Time) (t tally) {
	add := func(window *verdict.Window, failed bool) {
		if window.Opportunities++; failed {
			window.Failures++
		}
	}
	for _, v := range visits {
		switch {
		case !v.start.After(from) || v.start.After(until):
		case !v.watched:
			add(&t.unwatched, v.failed)
		case v.chance || v.failed:
			add(&t.watched, v.failed)
			add(&t.others, v.otherwiseFailed)
		}
	}
	return t
}

// baselineStart is one window before the last failure that preceded the commit, however long the approval took.
func baselineStart(visits []*visit, committed time.Time, days int) time.Time {
	var last time.Time
	for _, v := range visits {
		if v.failed && !v.start.After(committed) && v.start.After(last) {
			last = v.start
		}
	}
	return cmp.Or(last, committed).AddDate(0, 0, -days).Add(-time.Second)
}

// A silence longer than this is a holiday.
const holiday = 7*24*time.Hour + 12*time.Hour

// timeInUse is how long the agent has been in use since a moment. Holidays do not count.
func timeInUse(moments []session.Moment, since, now time.Time) (used time.Duration) {
	last := since
	for _, m := range moments {
		if m.Imported || !m.At.After(last) || m.At.After(now) {
			continue
		}
		if gap := m.At.Sub(last); gap <= holiday {
			used += gap
		}
		last = m.At
	}
	if last.After(since) {
		used += min(now.Sub(last), 24*time.Hour)
	}
	return used
}
