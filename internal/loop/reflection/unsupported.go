package reflection

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/model/session"
	"hone/internal/store/workspace"
)

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<[^<>]*>|\{[^{}]*\}|‹[^‹›]*›|\.\.\.|…|\bv?[A-Z](?:\.[A-Z])+\b`)
	})
	// nameInCode matches a program, a flag or a path.
	nameInCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w@~./-]*[A-Za-z][\w@./-]*`) })
	// pathInProse matches an address, a path from a root, or a path to a file with an extension.
	pathInProse = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`https?://[^\s)]+|(?:^|\s)(?:~|\.{1,2})?/[\w.-]+/[\w./-]+|(?:\./|[\w.-]+/)[\w./-]*\w\.[a-z]{1,5}\b`)
	})
)

// unsupportedIn returns the commands and paths of a rule that have a word which no source holds.
func unsupportedIn(rule string, holds func(word string) bool) (unsupported []string) {
	prose := codeSpan().ReplaceAllString(rule, " ")
	for _, named := range slices.Concat(codeSpan().FindAllString(rule, -1), pathInProse().FindAllString(prose, -1)) {
		named = strings.Trim(named, "` ")
		words := nameInCode().FindAllString(placeholder().ReplaceAllString(named, " "), -1)
		lacking := func(word string) bool { return !holds(strings.Trim(strings.TrimPrefix(word, "~"), "./")) }
		if slices.ContainsFunc(words, lacking) && !slices.Contains(unsupported, named) {
			unsupported = append(unsupported, named)
		}
	}
	return unsupported
}

// sourceText gathers, in lower case, the cited evidence and every call of the conversations that it comes from.
func sourceText(w *workspace.Workspace, cited []*group) (string, error) {
	const maxConversations = 12
	var text strings.Builder
	read := map[string]bool{}
	for _, member := range slices.Backward(membersOf(cited...)) {
		text.WriteString(member.text + "\n")
		var stream string
		if member.turn != nil {
			text.WriteString(member.turn.Before + "\n")
			stream = session.Stream(member.turn.Session, member.at)
		} else {
			text.WriteString(strings.Join([]string{member.entry.Command, member.entry.Tool, member.entry.Output, member.entry.Fix, ""}, "\n"))
			stream = session.Stream(member.entry.Session, member.at)
		}
		if read[member.session.Key] || len(read) == maxConversations {
			continue
		}
		read[member.session.Key] = true
		runs, err := runsBetween(w, stream, member.at.Add(-session.Silence), member.at.Add(session.Silence))
		if err != nil {
			return "", err
		}
		for _, run := range runs {
			text.WriteString(run.Command + " " + run.Tool + " " + run.Input + "\n")
		}
	}
	return strings.ToLower(text.String()), nil
}
