package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/text/shell"
)

// sentenceForm is one way to word a rule that can be checked. Its expression matches the start of a clause.
type sentenceForm struct {
	expression *regexp.Regexp
	// check gets the expression's groups. It returns an empty check if they are not what the form needs.
	check func(w wording, parts []string) Check
}

// Parts of the forms' expressions.
const (
	neverDo     = never + ` (?:ever |manually |directly )?`
	always      = `(?:always |must |only |make sure to )?`
	edit        = `(?:hand-edit|edit|modify|change|touch|write to)(?: or (?:edit|modify|delete|create))?`
	pullRequest = `(?:an? |new |all )?(?:prs?|pull requests?)`
	beforeEvent = `before (?:every |each |any |a |you )?(commit(?:ting|s)?|push(?:ing)?|(?:opening|creating|submitting) ` + pullRequest + `)`
	// pathList is a list of paths, after words that do not narrow it, such as "generated files in".
	pathList = `(?:the |any |your )?(?:(?:[a-z-]+ )?(?:files?|docs|code|artifacts|anything) (?:(?:in|under|inside|matching) (?:the )?|\()?)?(` + spanList + `)`
	// conventionalStart is how a conventional commit's message starts.
	conventionalStart = `[a-z]+(\(.+\))?!?: `
)

var sentenceForms = sync.OnceValue(func() []sentenceForm {
	form := func(expression string, check func(wording, []string) Check) sentenceForm {
		return sentenceForm{regexp.MustCompile(`^(?:` + expression + `)`), check}
	}
	fixed := func(expression string, check Check) sentenceForm {
		return form(expression, func(wording, []string) Check { return check })
	}
	return []sentenceForm{
		form(neverDo+`(?:use|run) (`+spanMark+`) (with|without) (?:the )?(`+spanList+`)`, flagOfCommand),
		form(neverDo+`(use|pass) (?:the )?(`+spanMark+`)(?: flag)? (?:when committing|to (?:skip|bypass) [a-z -]*hooks?)`, forbiddenCommands),
		form(`avoid (?:using |running )?()(`+spanList+`)`, func(w wording, parts []string) Check {
			return Check{Run: forbiddenCommands(w, parts).Run, Once: true}
		}),
		form(neverDo+`(use|run|execute|invoke|call|pass):? (?:the |bare |plain |raw )?(`+spanList+`)`, forbiddenCommands),
		form(`(`+never+`|no):? (`+spanList+`)`, forbiddenCommands),
		form(`()(`+spanList+`) (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed|never allowed)`, forbiddenCommands),
		form(always+`(?:use|run) (`+spanMark+`),? \(?(?:instead of|rather than|not|never) (`+spanList+`)\)?`, replacedCommands),
		form(always+`use (`+spanMark+`) for (?:all )?(?:\w+ )?(?:package|dependenc)[a-z ]*,? \(?(?:instead of|not) (`+spanList+`)\)?`, replacedCommands),
		form(`always use (`+spanMark+`)`, commandWithFlag),
		form(`ensure (`+spanMark+`) is used,? \(?not (`+spanList+`)\)?`, replacedCommands),
		form(always+`use (?:[^§]{1,20} and )?(`+spanMark+`)(?: (?:for|as|to) (?:all |the |our )?(?:package|dependenc|install|everything)[a-z ]*)?`, onlyPackageManager),
		form(`always (?:use|pass|add|include) (?:the )?(`+spanMark+`)(?: flag)? (?:with|to|for|when running) (`+spanMark+`)`, requiredFlag),
		form(`always run (`+spanMark+`) with (?:the )?(`+spanMark+`)`, func(w wording, parts []string) Check {
			return requiredFlag(w, []string{"", parts[2], parts[1]})
		}),
		form(always+`run:? (`+spanList+`)(?: locally)? `+beforeEvent, func(w wording, parts []string) Check {
			return requiredBefore(w, parts[1], parts[2])
		}),
		form(always+beforeEvent+`[,:]? `+always+`run:? (`+spanList+`)`, func(w wording, parts []string) Check {
			return requiredBefore(w, parts[2], parts[1])
		}),

		form(neverDo+edit+`:? `+pathList, protectedPaths),
		form(`(?:the )?(?:files (?:in|under) )?(`+spanList+`)(?: files)? (?:must|should) (?:not|never) be (?:hand-|manually )?(?:edited|modified)`, protectedPaths),
		form(neverDo+edit+`(?:ed)?(?: (?:it|them|(?:this|that|these|those)(?: files?)?))?`, protectedEarlierPaths),
		form(neverDo+`(?:commit|check in|stage):? (?:(?:secrets|credentials)`+separator+`)*`+pathList, func(w wording, parts []string) Check {
			return Check{Commit: w.pathsIn(parts[1])}
		}),

		form(neverDo+`(force[- ]push|commit or push|push or commit|push|commit)(?: code)?(?: changes)?(?: directly| straight)? `+
			`(?:to|on|into) (?:the )?(`+spanList+`)`, protectedBranches),
		form(neverDo+`(?:open|create) `+pullRequest+` against (?:the )?(`+spanMark+`)`, func(w wording, parts []string) Check {
			return Check{Run: List{"gh pr create --base " + w.spansIn(parts[1])[0]}}
		}),
		form(`(?:`+neverDo+`(?:use )?|no )force[- ]push(?:ing|es)?`, forcePush),
		fixed(neverDo+`amend(?: commits| a commit)?`, Check{Run: List{"git commit --amend"}}),
		fixed(neverDo+`(?:skip|bypass) (?:the )?(?:git |pre-commit |commit )?hooks?`, Check{Run: skipsHooks}),
		fixed(neverDo+`(?:commit (?:or|and) push)`, Check{Run: List{"git commit", "git push"}}),
		fixed(neverDo+`(?:commit|create commits)`, Check{Run: List{"git commit"}}),
		fixed(neverDo+`push(?: to (?:the )?remote)?`, Check{Run: List{"git push"}}),
		fixed(neverDo+`(?:open|create) `+pullRequest, Check{Run: List{"gh pr create"}}),
		fixed(neverDo+`merge `+pullRequest, Check{Run: List{"gh pr merge"}}),
		fixed(neverDo+`(?:open|create) (?:an |new )?issues?`, Check{Run: List{"gh issue create"}}),
		fixed(always+`(?:open|create) `+pullRequest+` (?:as (?:a )?drafts?|in draft mode)`, Check{Run: List{"gh pr create"}, Needs: List{"--draft"}}),
		form(`(?:`+neverDo+`(?:add|include|use)|no) (.*)`, coAuthorTrailer),
		fixed(neverDo+`use conventional commits`, Check{Run: List{"git commit"}, Text: "^" + conventionalStart}),
		fixed(`(?:(?:all )?commit(?:s| messages)(?: and pr titles)? (?:must|should) |`+always+`)(?:use|follow) (?:the )?`+
			`conventional commits?(?: format| messages| style| specification)?(?: for (?:all )?commit(?:s| messages))?`,
			Check{Run: List{"git commit"}, NeedsText: "^(" + conventionalStart + "|Merge |Revert |fixup! )"}),
	}
})

var skipsHooks = List{"git commit --no-verify", "git push --no-verify"}

func forbiddenCommands(w wording, parts []string) Check {
	spans := w.spansIn(parts[2])
	if slices.Equal(spans, []string{"--no-verify"}) {
		return Check{Run: skipsHooks}
	}
	// A name such as "build:web" is a script for the runner that the rule names beside it.
	runner, _, runsScript := strings.Cut(w.alternative(), " run ")
	if runsScript && len(spans) == 1 && shell.IsPlainWord(spans[0]) && strings.Contains(spans[0], ":") {
		return Check{Run: List{runner + " run " + spans[0]}}
	}
	return Check{Run: w.commandsIn(parts[2], among(parts[1], "run execute"))}
}

// forcePush leaves the safer flag alone if the rule speaks of it, since that is mostly to recommend it.
func forcePush(w wording, _ []string) Check {
	if strings.Contains(w.text+strings.Join(w.spans, " "), "force-with-lease") {
		return Check{Run: List{"git push --force"}}
	}
	return Check{Run: List{"git push --force*"}}
}

func flagOfCommand(w wording, parts []string) Check {
	flags := w.spansIn(parts[3])
	if slices.ContainsFunc(flags, func(span string) bool { return !isFlag(span) }) {
		return Check{}
	}
	if parts[2] == "with" {
		return Check{Run: w.commandsIn(parts[1], true), With: flags}
	}
	return Check{Run: w.commandsIn(parts[1], true), Needs: flags}
}

func requiredFlag(w wording, parts []string) Check {
	return flagOfCommand(w, []string{"", parts[2], "without", parts[1]})
}

// commandWithFlag reads "always use `git commit -s`": a subcommand, one flag and nothing else.
func commandWithFlag(w wording, parts []string) Check {
	words := strings.Fields(w.spansIn(parts[1])[0])
	if len(words) != 3 || shell.ParseCall(words).Sub != words[1] || !isFlag(words[2]) {
		return Check{}
	}
	return Check{Run: List{words[0] + " " + words[1]}, Needs: words[2:]}
}

func replacedCommands(w wording, parts []string) Check {
	instead := w.spansIn(parts[1])[0]
	return Check{Run: w.commandsIn(parts[2], isCommand(instead)), Instead: instead}
}

// onlyPackageManager forbids installing with the other package managers for JavaScript, which would write a second lock file.
func onlyPackageManager(w wording, parts []string) Check {
	const managers = "npm pnpm yarn bun"
	chosen := w.spansIn(parts[1])[0]
	if !among(chosen, managers) {
		return Check{}
	}
	check := Check{Except: List{"--global"}, Instead: chosen}
	for other := range strings.FieldsSeq(managers) {
		namesIt := slices.ContainsFunc(w.spans, func(span string) bool { return strings.HasPrefix(span+" ", other+" ") })
		switch {
		case namesIt:
		case other == "npm":
			check.Run = append(check.Run, "npm install", "npm ci")
		default:
			check.Run = append(check.Run, other+" install", other+" add")
		}
	}
	return check
}

func requiredBefore(w wording, commands, event string) Check {
	var required List
	for _, span := range w.spansIn(commands) {
		for command := range strings.SplitSeq(span, " && ") {
			pattern := patternOf(strings.TrimSpace(command))
			if pattern == "" || strings.HasPrefix(pattern, "git ") || shell.ParseCall(strings.Fields(pattern)).Routine() {
				return Check{}
			}
			required = append(required, pattern)
		}
	}
	if strings.Contains(commands, " or ") || strings.Contains(commands, "/") {
		required = List{strings.Join(required, alternativeSeparator)}
	}
	switch {
	case strings.HasPrefix(event, "commit"):
		return Check{Run: List{"git commit"}, After: required}
	case strings.HasPrefix(event, "push"):
		return Check{Run: List{"git push"}, After: required}
	}
	return Check{Run: List{"gh pr create"}, After: required}
}

func protectedPaths(w wording, parts []string) Check { return Check{Write: w.pathsIn(parts[1])} }

var pathsFirst = lazyRegexp(`(?:^|\. )(?:the )?(?:files? )?(?:(?:in|under) )?(` + spanList + `)(?: files?)?(?: (?:is|are) |:| [-—–] )`)

// protectedEarlierPaths reads "`a` is generated; do not edit it". The paths must open a sentence, and no other may follow.
func protectedEarlierPaths(w wording, parts []string) Check {
	first := pathsFirst().FindStringSubmatch(withoutLabel(w.text))
	if first == nil {
		return Check{}
	}
	_, rest, _ := strings.Cut(w.text, first[0])
	before, _, follows := strings.Cut(rest, parts[0])
	if !follows || slices.ContainsFunc(w.spansIn(before), IsPath) {
		return Check{}
	}
	return Check{Write: w.pathsIn(first[1])}
}

func protectedBranches(w wording, parts []string) Check {
	branches := w.spansIn(parts[2])
	if slices.ContainsFunc(branches, func(name string) bool { return !shell.IsPlainWord(name) || among(name, "origin upstream") }) {
		return Check{}
	}
	if parts[1] == "commit" {
		return Check{Run: List{"git commit"}, Branch: branches}
	}
	command := "git push "
	if strings.HasPrefix(parts[1], "force") {
		command += "--force* "
	}
	var check Check
	for _, branch := range branches {
		check.Run = append(check.Run, command+branch)
	}
	return check
}

// coAuthorTrailer forbids the trailer if the clause names it first, or names it as an AI's.
func coAuthorTrailer(w wording, parts []string) Check {
	words := anyMark().ReplaceAllStringFunc(parts[1], func(mark string) string { return strings.Join(w.spansIn(mark), "") })
	before, _, named := strings.Cut(strings.ToLower(words), "co-author")
	const mostWordsBefore = 4
	if !named || len(strings.Fields(before)) > mostWordsBefore {
		return Check{}
	}
	return Check{Run: List{"git commit"}, Text: "(?i)co-authored-by:"}
}
