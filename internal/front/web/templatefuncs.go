package web

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"
	"unicode"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/slot"
	"hone/internal/store/gitrepo"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
	"hone/internal/text/textdiff"
)

func (s *Server) functions() template.FuncMap {
	return template.FuncMap{
		"link":     s.link,
		"spans":    spans,
		"sentence": sentence,
		"words":    spaced,
		"plural":   strutil.Plural,
		"join":     strings.Join,
		"contains": strings.Contains,
		"files":    textdiff.Display,
		"share":    share,
		"noun":     noun,
		"whose":    whose,
		"how":      how,
		"scope":    scopeWords,
		"clip":     func(chars int, text string) string { return sanitize.Clip(text, chars) },
		"short":    func(hash gitrepo.Hash) string { return hash.Short() },
		"date":     func(at time.Time) string { return at.Local().Format("2 Jan 2006") },
		"day":      func(at time.Time) string { return at.Local().Format("2 Jan") },
		"moment":   func(at time.Time) string { return at.Local().Format("2 Jan 2006, 15:04") },
		"side": func(sign textdiff.Sign) string {
			return map[textdiff.Sign]string{textdiff.Added: "added", textdiff.Removed: "removed", textdiff.Context: "same"}[sign]
		},
		"isMarker": slot.IsMarkup,
	}
}

// link is the path of a page.
func (s *Server) link(parts ...string) string {
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = url.PathEscape(part)
	}
	return "/" + s.token + "/" + strings.Join(escaped, "/")
}

// span is prose, or the code between two backticks. No other Markdown is drawn: a reviewer must see what the agent will read.
type span struct {
	Text string
	Code bool
}

func spans(text string) (all []span) {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return []span{{Text: text}}
	}
	for i, part := range parts {
		all = append(all, span{part, i%2 == 1})
	}
	return all
}

// sentence turns one of hone's messages into a sentence. One that starts with an id or a file keeps its case.
func sentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if text == "" {
		return ""
	}
	isPlainWord := !strings.ContainsFunc(first, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLower(r) })
	if first != "" && first != "hone" && isPlainWord {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

func spaced(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") }

// share is part of a whole as a length in a drawing.
func share(part, whole int) percent {
	return percent(100 * float64(min(part, whole)) / float64(max(whole, 1)))
}

func noun(kind change.Kind) string { return kind.Traits().Noun }

func whose(origin entry.Origin) string {
	return map[entry.Origin]string{
		entry.FromUser:   "the user",
		entry.FromAgent:  "the agent",
		entry.FromTool:   "tool output",
		entry.FromImport: "an imported file",
	}[origin]
}

func how(via change.Via) string {
	return map[change.Via]string{
		change.ByCommand:  "by command",
		change.ByTerminal: "at a terminal",
		change.ByPage:     "on this page",
		change.ByChat:     "in chat",
		change.ByGit:      "with git",
		change.ByImport:   "in an older system",
	}[via]
}
