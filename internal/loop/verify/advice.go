package verify

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/model/guard"
	"hone/internal/text/shell"
)

var (
	codeSpan    = lazyPattern("`[^`]*`")
	onFailure   = lazyPattern(`\b(when|whenever|if|after)\b[^,;:]*\b(fails?|failed|errors (out|with)|(get|see|hit) .*error)\b|(失败|报错)[时后]`)
	prohibition = lazyPattern(`\b(not|never|no|avoid|instead of|rather than|without)\b|n['’]t\b|不|别|勿`)
	precedence  = lazyPattern(`\b(before|first)\b|先|之前`)
	clauseEnd   = lazyPattern(`[.,;:](\s|$)|[。，；\n]`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) })
}

// withoutCode blanks a rule's code spans and keeps its length.
func withoutCode(rule string) string {
	return codeSpan().ReplaceAllStringFunc(rule, func(span string) string { return strings.Repeat("_", len(span)) })
}

// isRemedy reports whether a rule is worded as "when X fails, do Y". Following it leaves X failing.
func isRemedy(rule string) bool {
	firstSentence, _, _ := strings.Cut(withoutCode(rule), ". ")
	return onFailure().MatchString(firstSentence)
}

// advice is what a rule tells the agent to run.
type advice struct {
	calls []shell.Call
	// first means that they are to be run before something else.
	first bool
	// check is what the rule forbids. It is empty if that is in doubt.
	check guard.Check
}

// adviceIn reads the commands that a rule quotes. It leaves out those that it forbids, and those that
// already failed before the rule was made, since running them does not show that it was followed.
func adviceIn(rule string, failedBefore []string) advice {
	prose := withoutCode(rule)
	a := advice{first: precedence().MatchString(prose)}
	for _, span := range codeSpan().FindAllStringIndex(rule, -1) {
		command := rule[span[0]+1 : span[1]-1]
		clauses := clauseEnd().Split(prose[:span[0]], -1)
		if !shell.LooksLikeCommand(command) || prohibition().MatchString(clauses[len(clauses)-1]) {
			continue
		}
		for _, call := range shell.Significant(command) {
			if !slices.ContainsFunc(failedBefore, func(line string) bool { return runs(line, call) }) {
				a.calls = append(a.calls, call)
			}
		}
	}
	return a
}

func (a advice) isFollowedBy(line string) bool {
	return slices.ContainsFunc(a.calls, func(call shell.Call) bool { return runs(line, call) })
}

// runs reports whether a command line has a call with the same name as another, and all of its flags.
func runs(line string, wanted shell.Call) bool {
	return slices.ContainsFunc(shell.Calls(line), func(call shell.Call) bool {
		isMissingFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") && !slices.Contains(call.Args, arg) }
		return call.Name() == wanted.Name() && !slices.ContainsFunc(wanted.Args, isMissingFlag)
	})
}
