package guard

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"hone/internal/text/shell"
)

// wording is a rule's text in plain lower case, in which each code span is replaced by a mark such as §0.
type wording struct {
	text  string
	spans []string
}

// Parts of the expressions that read a wording.
const (
	spanMark  = `§\d+`
	separator = `(?:,? (?:or|and|nor) |, | ?/ ?)`
	spanList  = spanMark + `(?:` + separator + spanMark + `)*`
	never     = `(?:never|do not|don't|must not|must never|should never)`
)

var (
	codeSpan   = lazyRegexp("`+([^`]+)`+")
	anyMark    = lazyRegexp(spanMark)
	decoration = lazyRegexp(`[*_\p{So}\x{FE0F}]+`)
	// bareName finds the programs and branches that people name without backticks.
	bareName = lazyRegexp(`(^|[ (/])(npm|npx|yarn|pnpm|bun|pip3?|poetry|uv|sudo|main|master)\b([^-\w]|$)`)
	// bareGit finds the git commands and flags that people write without backticks.
	bareGit = lazyRegexp(`\bgit (?:stash|reset|clean|rebase|push|commit|add|checkout|restore|merge|pull)(?: --?[A-Za-z][a-z-]*)*|--no-verify`)
	// sentenceEnd also finds the dashes that set off a remark.
	sentenceEnd = lazyRegexp(`[.!;](?: |$)| ?[—–] ?| --? `)
	clauseStart = lazyRegexp(`(?:(?:,|,? and|,? but|,? so) | \()(` + never + `|always) `)
	condition   = lazyRegexp(`^(?:if|when|whenever|while|during|for|in|on|inside|after|once|until|with|to)\b`)
	label       = lazyRegexp(`^(?:[^ :§]+ ){0,2}[^ :§]+: `)
	subject     = lazyRegexp(`^(?:please |you |we |agents |claude )`)
)

func newWording(text string) wording {
	var w wording
	mark := func(span string) string {
		w.spans = append(w.spans, strings.TrimSpace(span))
		return "§" + strconv.Itoa(len(w.spans)-1)
	}
	text = listMarker().ReplaceAllString(strings.ReplaceAll(text, "§", ""), "")
	text = codeSpan().ReplaceAllStringFunc(text, func(span string) string { return mark(strings.Trim(span, "`")) })
	text = bareGit().ReplaceAllStringFunc(text, mark)
	text = strings.ToLower(decoration().ReplaceAllString(text, ""))
	text = strings.NewReplacer("’", "'", "e.g.", "like", "etc.", "etc").Replace(strings.Join(strings.Fields(text), " "))
	for {
		at := bareName().FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		text = text[:at[4]] + mark(text[at[4]:at[5]]) + text[at[5]:]
	}
	w.text = text
	return w
}

// clauses returns the parts of the text that may each be an order. One that depends on a condition stays with it.
func (w wording) clauses() (clauses []string) {
	for _, sentence := range sentenceEnd().Split(w.text, -1) {
		if !condition().MatchString(sentence) {
			sentence = clauseStart().ReplaceAllString(withoutLabel(sentence), "\n$1 ")
		}
		for clause := range strings.SplitSeq(sentence, "\n") {
			clauses = append(clauses, subject().ReplaceAllString(strings.TrimSpace(clause), ""))
		}
	}
	return clauses
}

// withoutLabel drops an opening such as "important: ", but not "never run: " or "before committing: ".
func withoutLabel(sentence string) string {
	found := label().FindString(sentence)
	first, _, _ := strings.Cut(strings.TrimSuffix(found, ": "), " ")
	if among(first, "never do don't always before") {
		return sentence
	}
	return sentence[len(found):]
}

// spansIn returns the code spans that are marked in a part of the text.
func (w wording) spansIn(part string) (spans []string) {
	for _, mark := range anyMark().FindAllString(part, -1) {
		if number, err := strconv.Atoi(strings.TrimPrefix(mark, "§")); err == nil && number < len(w.spans) {
			spans = append(spans, w.spans[number])
		}
	}
	return spans
}

// commandsIn returns the patterns for the spans in a part of the text, or nil unless all of them are commands.
// After a verb such as "run", any name that could be a program's is taken for one.
func (w wording) commandsIn(part string, areRun bool) (patterns []string) {
	spans := w.spansIn(part)
	areRun = areRun || slices.ContainsFunc(spans, isCommand)
	for _, span := range spans {
		first, _, _ := strings.Cut(span, " ")
		mayBeProgram := shell.IsPlainWord(first) && !strings.Contains(first, ":")
		pattern := patternOf(span)
		if pattern == "" || (!isCommand(span) && (!areRun || !mayBeProgram)) {
			return nil
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

func isCommand(span string) bool {
	first, _, _ := strings.Cut(span, " ")
	return shell.IsKnownProgram(first) || shell.LooksLikeCommand(span)
}

var placeholder = lazyRegexp(` (?:-m )?(?:<[^>]*>|\[[^\]]*\]|"[^"]*"|(?:\./)?\.\.\.|…)(?:\.\.\.)?`)

// patternOf drops the placeholders from a command as a rule shows it. It returns "" for more than one simple command.
func patternOf(span string) string {
	pattern := placeholder().ReplaceAllString(strings.TrimPrefix(span, "$ "), "")
	if strings.ContainsAny(pattern, "|&;<>()$'\"") || validateCommand(pattern) != nil {
		return ""
	}
	return pattern
}

// pathsIn returns the patterns for the spans in a part of the text, or nil unless all of them are paths.
func (w wording) pathsIn(part string) (patterns []string) {
	namesKind := strings.Contains(w.text, part+" files")
	for _, span := range w.spansIn(part) {
		if !IsPath(span) && !among(span, "node_modules dist vendor") {
			return nil
		}
		namesFileType := namesKind && strings.HasPrefix(span, ".") && !strings.Contains(span, "/")
		if namesFileType || isDoubleExtension(span) {
			span = "*" + span
		}
		patterns = append(patterns, span)
	}
	return patterns
}

// isDoubleExtension tells ".d.ts", the end of a name, from ".env.local", a whole one.
func isDoubleExtension(span string) bool {
	return strings.HasPrefix(span, ".") && strings.Count(span, ".") == 2 && among(path.Ext(span), ".ts .go .txt .dart .cs")
}

// IsPath reports whether a code span has the form of a path or a glob, with no placeholder in it.
func IsPath(span string) bool {
	isOther := strings.ContainsAny(span, " <>()[]{}$=:@#,\"'\\") || strings.Contains(span, "..") || isFlag(span)
	extension := strings.TrimPrefix(path.Ext(span), ".")
	return !isOther && strings.Trim(span, "./*") != "" && (strings.Contains(span, "/") || shell.IsPlainWord(extension))
}
