package lesson

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/model/entry"
	"hone/internal/text/failure"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
)

const (
	// selfExplaining is how many words make a fix name its own subject.
	selfExplaining = 9
	// longestSummary is the most characters of a summary that may go in front of a fix.
	longestSummary = 130
)

// standsAlone reports whether a fix makes sense to a reader who has not seen the entry.
func standsAlone(fix statement, e *entry.Entry) bool {
	if dangles(fix.sentences[0]) || fix.mood == narration {
		return false
	}
	p := Read(fix.text())
	if p.Starts(retries) && !p.Has("when|if") {
		return false
	}
	program := culpritCall(e).Program
	namesProgram := program != "" && p.Length() > 4 && strings.Contains(plain(fix.text()), plain(program))
	return p.Has(scopes) || p.Starts(conditions) || p.Length() >= selfExplaining || namesProgram
}

// inContext puts what failed, or else the entry's summary, in front of a fix.
func inContext(e *entry.Entry, summary, fix statement) (string, bool) {
	text := fix.text()
	failed := culprit(e)
	for _, vague := range []string{"When this happens, ", "If this happens, ", "In this case, "} {
		text = strings.TrimPrefix(text, vague)
	}
	advice := e.Kind != entry.Error && e.Kind != entry.Recovery && summary.mood >= fact && !pointsElsewhere(summary)
	switch {
	case advice && strings.Contains(plain(summary.text()), plain(text)):
		return summary.text(), true
	case advice && strings.Contains(plain(text), plain(summary.text())):
		return text, true
	case advice:
		return joined(summary.text(), capitalised(text)), true
	case failed != "" && isChinese(text):
		return failed + " 失败时，" + text, true
	case failed != "" && Read(text).Starts(imperatives):
		return "When " + failed + " fails, " + continuing(text), true
	case failed != "":
		return "When " + failed + " fails: " + continuing(text), true
	case isSummary(e, summary):
		return followedBy(summary.sentences[0], continuing(text)), true
	}
	return "", false
}

func followedBy(sentence, rest string) string {
	if isChinese(sentence) {
		return terminated(unterminated(sentence) + "：" + rest)
	}
	return terminated(unterminated(sentence) + ": " + rest)
}

// isSummary reports whether the entry's text is a short account by its author, and not captured output.
func isSummary(e *entry.Entry, s statement) bool {
	return s.mood != noise && e.Origin != entry.FromTool && utf8.RuneCountInString(s.sentences[0]) <= longestSummary &&
		!copiedFrom(e.Output, s.sentences[0]) && !pointsElsewhere(s)
}

// readsAsFailure catches output that has no telltale shape, such as "Cannot find module 'x'".
func readsAsFailure(text string) bool {
	p := Read(text)
	return p.Starts("cannot|could not|couldnt|unable to|failed to|no module named|无法|找不到") ||
		(p.Length() < selfExplaining && !p.Has("needs|need|requires|means") && failure.Diagnose("", withoutCode(text, "")).Recognised)
}

func culpritCall(e *entry.Entry) shell.Call {
	if e.Command == "" {
		return shell.Call{}
	}
	return failure.Diagnose(e.Command, e.Output).Culprit
}

// culprit names the command or tool that failed, as code.
func culprit(e *entry.Entry) string {
	name := e.Tool
	if call := culpritCall(e); call.Program != "" {
		// A rule about one script or task is no rule about what runs it.
		name = typedName(call)
		if call.Target() != "" && !strings.ContainsAny(call.Target(), " \n(") && namesItsTask(call) {
			name += " " + call.Target()
		}
	}
	if name = strings.Join(lines(name), " "); name == "" {
		return ""
	}
	return sanitize.CodeSpan(name)
}

func typedName(c shell.Call) string { return strings.TrimSpace(c.Typed + " " + c.Sub) }

func namesItsTask(c shell.Call) bool {
	return (c.Sub == "" && path.Ext(c.Target()) != "") || slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "npx", "bunx", "make", "just"}, c.Program)
}

// replacedBy returns the failed command, as code, if some commands do its job in another way; or "".
func replacedBy(e *entry.Entry, commands []string) string {
	o := failureOf(e).mendedBy(strings.Join(commands, "\n"))
	if removed, added := o.change(); len(commands) > 1 || len(removed)+len(added) == 0 {
		return ""
	}
	return sanitize.CodeSpan(sharedShape([]shell.Statement{o.failed}))
}
