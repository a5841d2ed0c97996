package guard

import (
	"cmp"
	"slices"
	"strings"
)

// Derive makes a check from a rule's words, and returns false unless they leave no doubt. It knows a few plain
// forms of sentence, and each must account for its whole clause. A rule with an exception gets Once.
func Derive(rule Rule) (Check, bool) {
	w := newWording(inContext(rule))
	var check Check
	for _, clause := range w.clauses() {
		found, ok := w.readClause(clause)
		if ok {
			check = merged(check, found)
		}
	}
	if check.Validate() != nil {
		return Check{}, false
	}
	if check.Instead == "" && len(check.Run) > 0 && len(check.After) == 0 {
		check.Instead = cmp.Or(w.alternative(), runnerIn(rule.Next))
	}
	if check.forbidsItsAlternative() {
		return Check{}, false
	}
	check.Once = check.Once || hasException(w, rule)
	return check, true
}

var (
	startsWithSpans = lazyRegexp(`^` + spanList + `(?:$|[.:]| ?[-—–(])`)
	bareProhibition = lazyRegexp(`^(?:` + never + `|don'ts|things to never do)(?: do)?(?: this| these| the following)?:?$`)
	forbiddenList   = lazyRegexp(`^(?:forbidden|prohibited|banned|disallowed)\b.*\b(?:commands|operations)\b`)
	listedObjects   = lazyRegexp(never + ` (?:manually |directly )?(run|use|edit|modify|commit)` +
		`(?: any of)?(?: these| the following)?(?: files| commands| paths| directories)?(?: directly| manually| by hand)?[.:]?$`)
	beforeHeading = lazyRegexp(`^` + beforeEvent + `(?: \(required\)|:)?$`)
	beforeLeadIn  = lazyRegexp(`^` + always + `(?:run (?:these |the following |all )?(?:commands |checks )?)?` + beforeEvent +
		`(?:,? ` + always + `run(?: these| the following)?(?: commands| checks)?)?:$`)
)

// inContext words a rule as one that stands alone: "`a`" in a list of forbidden commands becomes "never run `a`".
func inContext(rule Rule) string {
	text := listMarker().ReplaceAllString(rule.Text, "")
	item := newWording(text)
	for _, above := range []string{rule.LeadIn, rule.Heading} {
		context := newWording(above).text
		listed := listedObjects().FindStringSubmatch(context)
		spans := item.spansIn(startsWithSpans().FindString(item.text))
		switch {
		case len(spans) > 0 && listed != nil:
			return "never " + listed[1] + " " + joinCode(spans, "or") + ". " + text
		case len(spans) > 0 && (forbiddenList().MatchString(context) || bareProhibition().MatchString(context)):
			return "never use " + joinCode(spans, "or") + ". " + text
		case bareProhibition().MatchString(context):
			return "never " + text
		}
	}
	return withCode(rule, text)
}

// withCode completes a rule whose commands are in the block of code after it.
func withCode(rule Rule, text string) string {
	commands := rule.codeLines()
	own := newWording(text).text
	event := beforeHeading().FindStringSubmatch(newWording(rule.Heading).text)
	if found := beforeLeadIn().FindStringSubmatch(own); found != nil {
		event = found
	}
	switch {
	case len(commands) > 0 && event != nil && !condition().MatchString(own):
		return "before " + event[1] + ", run `" + strings.Join(commands, " && ") + "`. " + text
	case len(commands) == 1:
		return strings.TrimRight(text, ":* ") + " `" + commands[0] + "`"
	}
	return text
}

// remark is an example, a reason or an alternative in brackets. Other words in brackets may be a condition.
const remark = `\((?:` + spanMark + `|like |use |it |it's |they |they're |these |auto-generated|generated)[^)]*\)`

var (
	// nounAfterSpan says what a code span is, as in "the `vendor/` directory".
	nounAfterSpan = lazyRegexp(`^ (?:files?|folders?|director(?:y|ies)|commands?|flag|branch(?:es)?)\b`)
	// plainEnding may follow an order without changing it: a stress, an example or a reason.
	plainEnding = lazyRegexp(`^\)?(?:,? (?:directly|manually|by hand|yourself|ever|again|at all|instead|here|first|locally|only|exclusively|` +
		`in commands|to git|to (?:the|this) repo(?:sitory)?|to version control|(?:in|for) this (?:repo|repository|project|codebase)|` +
		`under any circumstances|or (?:other )?(?:secrets|credentials)|` + remark + `))*` +
		`(?::?$|,? (?:because|since|as (?:the|it|they|this|these))\b|[,:] (?:it|they|which|use|run|always)\b)`)
	// exceptionEnding leaves the matter to the user, or to a fact that a call does not show.
	exceptionEnding = lazyRegexp(`^(?: directly| manually| yourself| automatically| changes| code| anything| ` + remark + `)*,? \(?` +
		`(?:unless|until|on your own|without (?:\w+ ){0,3}(?:asking|asked|approval|permission|confirmation|consent|request)|` +
		`(?:on |to )?(?:shared|collaborative))\b`)
	exception     = lazyRegexp(`\b(?:unless|except|exceptions?|only (?:if|when)|(?:is|are) (?:allowed|fine|ok|okay|acceptable))\b`)
	exceptionNext = lazyRegexp(`^(?:the only |one )?(?:exceptions?|except|unless|however|but)\b`)
	useInstead    = lazyRegexp(`^(?:always |only |instead,? )?(?:use|run) (?:the |[a-z ]+ (?:with|via|through) )?(` + spanMark + `)`)
)

// readClause tries each form of sentence on a clause.
func (w wording) readClause(clause string) (Check, bool) {
	for _, form := range sentenceForms() {
		parts := form.expression.FindStringSubmatch(clause)
		if parts == nil {
			continue
		}
		check := form.check(w, parts)
		ending := clause[len(parts[0]):]
		if anyMark().MatchString(parts[0]) {
			ending = nounAfterSpan().ReplaceAllString(ending, "")
		}
		conditional := exceptionEnding().MatchString(ending)
		check.Once = check.Once || conditional
		if check.Validate() == nil && (conditional || plainEnding().MatchString(ending)) {
			return check, true
		}
	}
	return Check{}, false
}

// merged joins what two clauses forbid. Conditions apply to all the commands of a check, so commands under
// different conditions cannot be joined, and the first stand.
func merged(a, b Check) Check {
	switch {
	case len(a.Run) == 0:
		b.Write, b.Commit = union(a.Write, b.Write), union(a.Commit, b.Commit)
		b.Once = a.Once || b.Once
		return b
	case !a.hasConditions() && !b.hasConditions():
		a.Run = union(a.Run, b.Run)
	}
	a.Write, a.Commit = union(a.Write, b.Write), union(a.Commit, b.Commit)
	a.Once = a.Once || b.Once
	return a
}

func union(a, b List) List {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// alternative returns the command that the rule tells the agent to use, or "".
func (w wording) alternative() string {
	for _, clause := range w.clauses() {
		for part := range strings.SplitSeq(clause, ", ") {
			if parts := useInstead().FindStringSubmatch(part); parts != nil && w.commandsIn(parts[1], true) != nil {
				return w.spansIn(parts[1])[0]
			}
		}
	}
	return ""
}

// runnerIn returns a runner such as "uv run" that a text recommends, through which a forbidden program is allowed.
func runnerIn(text string) string {
	words := strings.Fields(newWording(text).alternative())
	if len(words) < 2 || !among(words[0], "uv poetry pipenv pdm bundle") || !among(words[1], "run exec") {
		return ""
	}
	return words[0] + " " + words[1]
}

// forbidsItsAlternative finds a rule that was misread, as "never run `pytest` alone; run `pytest -x`" would be.
func (c Check) forbidsItsAlternative() bool {
	return c.Stops(Parse(Call{Command: patternOf(c.Instead)}))
}

func hasException(w wording, rule Rule) bool {
	text := strings.NewReplacer("no exceptions", "", "without exception", "").Replace(w.text)
	leadIn := newWording(rule.LeadIn).text
	conditionalLeadIn := strings.HasSuffix(leadIn, ":") && (condition().MatchString(leadIn) || exception().MatchString(leadIn))
	return exception().MatchString(text) || exceptionNext().MatchString(newWording(rule.Next).text) ||
		conditionalLeadIn || condition().MatchString(newWording(rule.Heading).text)
}
