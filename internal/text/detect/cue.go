package detect

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// cue is a set of expressions. Compiling them all takes longer than a hook may, so each is
// compiled only once a text holds the plain words that it cannot match without.
type cue []expression

type expression struct {
	source   string
	compiled func() *regexp.Regexp
}

func anyOf(sources ...string) cue {
	c := make(cue, len(sources))
	for i, source := range sources {
		c[i] = expression{source, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
	}
	return c
}

func (c cue) matches(text string) bool {
	return slices.ContainsFunc(c, func(e expression) bool { return e.mayMatch(text) && e.compiled().MatchString(text) })
}

// replace applies the expressions in turn. The replacement may name their groups.
func (c cue) replace(text, replacement string) string {
	for _, e := range c {
		if e.mayMatch(text) {
			text = e.compiled().ReplaceAllString(text, replacement)
		}
	}
	return text
}

// first returns the bounds of the earliest match, or nil.
func (c cue) first(text string) (at []int) {
	for _, e := range c {
		if !e.mayMatch(text) {
			continue
		}
		if found := e.compiled().FindStringIndex(text); found != nil && (at == nil || found[0] < at[0]) {
			at = found
		}
	}
	return at
}

// mayMatch is false only if the expression cannot match.
func (e expression) mayMatch(text string) bool {
	possible, _ := hasLiterals(e.source, text)
	return possible
}

// hasLiterals reads an expression to the end of its group, and reports whether the text
// has every required literal of at least one alternative. It returns what follows the group.
func hasLiterals(source, text string) (possible bool, rest string) {
	for source != "" && source[0] != ')' && source[0] != '|' {
		found := true
		optional := false
		switch source[0] {
		case '(':
			if source[1] == '?' { // Flags may change what a literal matches.
				source = skipTo(source[1:], ')')[1:]
			} else {
				found, source = hasLiterals(source[1:], text)
			}
		case '[':
			source = afterClass(source)
		case '\\':
			source = afterEscape(source)
		case '.', '^', '$':
			source = source[1:]
		default:
			var literal string
			literal, source = cutLiteral(source)
			found = strings.Contains(text, literal)
		}
		if optional, source = cutRepetition(source); found || optional {
			continue
		}
		if source = skipTo(source, '|'); !strings.HasPrefix(source, "|") {
			return false, strings.TrimPrefix(source, ")")
		}
		source = source[1:]
	}
	return true, strings.TrimPrefix(skipTo(source, ')'), ")")
}

// skipTo returns the source from the next mark of this group, or from the group's end.
func skipTo(source string, mark byte) string {
	for depth := 0; source != ""; source = source[1:] {
		switch c := source[0]; {
		case depth == 0 && (c == mark || c == ')'):
			return source
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '\\':
			source = source[1:]
		case c == '[':
			source = source[len(source)-len(afterClass(source))-1:]
		}
	}
	return ""
}

// cutLiteral stops before a last character that a repetition applies to.
func cutLiteral(source string) (literal, rest string) {
	last := 0
	for i, r := range source {
		switch r {
		case '?', '*', '{', '+':
			if last > 0 {
				i = last
			}
			return source[:i], source[i:]
		case '(', ')', '[', '|', '\\', '.', '^', '$':
			return source[:i], source[i:]
		}
		last = i
	}
	return source, ""
}

func cutRepetition(source string) (optional bool, rest string) {
	switch {
	case source == "":
		return false, ""
	case source[0] == '{':
		return source[1] == '0', strings.TrimPrefix(source[strings.IndexByte(source, '}')+1:], "?")
	case source[0] == '?', source[0] == '*', source[0] == '+':
		return source[0] != '+', strings.TrimPrefix(source[1:], "?")
	}
	return false, source
}

func afterEscape(source string) string {
	if source[1] == 'p' {
		return source[strings.IndexByte(source, '}')+1:]
	}
	return source[2:]
}

func afterClass(source string) string {
	for source[0] != ']' {
		if source[0] == '\\' {
			source = source[1:]
		}
		source = source[1:]
	}
	return source[1:]
}
