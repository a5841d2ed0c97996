// Package secret finds credentials in text and replaces them with a marker.
// The built-in rules are hand-written scanners, so they cost nothing to set up.
package secret

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// MarkerOpen starts what stands in the place of a secret.
	MarkerOpen = "[REDACTED:"
	// custom is the kind of what a user's pattern finds.
	custom = "custom"
	// maxPasses bounds Redact, where one replacement can lay bare the edge of another secret.
	maxPasses = 8
)

// Scanner finds secrets. It is safe for concurrent use, and its zero value has the built-in rules.
type Scanner struct {
	patterns, exceptions []*regexp.Regexp
}

// Finding says where a secret starts and what it is, but never holds its value.
type Finding struct {
	Line int // 1-based
	Kind string
}

// match is a secret at the byte offsets [from, to).
type match struct {
	from, to int
	kind     string
}

// New returns a scanner that also redacts whatever the patterns match, and
// leaves alone any value in which an exception matches.
func New(patterns, exceptions []string) (*Scanner, error) {
	var s Scanner
	var err error
	if s.patterns, err = Compile(patterns); err != nil {
		return nil, fmt.Errorf("secret pattern %w", err)
	}
	if s.exceptions, err = Compile(exceptions); err != nil {
		return nil, fmt.Errorf("secret exception %w", err)
	}
	return &s, nil
}

// Earlier returns the scanner as it was before each of the user's patterns was added, if one of them has redacted the text.
func (s *Scanner) Earlier(text string) (scanners []*Scanner) {
	if len(s.patterns) == 0 || !strings.Contains(text, MarkerOpen+custom) {
		return nil
	}
	for count := range s.patterns {
		scanners = append(scanners, &Scanner{s.patterns[:count], s.exceptions})
	}
	return scanners
}

// Compile reads a user's patterns or exceptions.
func Compile(sources []string) ([]*regexp.Regexp, error) {
	var compiled []*regexp.Regexp
	for _, source := range sources {
		re, err := regexp.Compile(source)
		if err != nil {
			return nil, fmt.Errorf("%#q: %w", source, err)
		}
		if re.MatchString("") {
			return nil, fmt.Errorf("%#q matches empty text: make it require at least one character", source)
		}
		compiled = append(compiled, re)
	}
	return compiled, nil
}

// Redact replaces each secret with [REDACTED:kind] and keeps every other byte.
// Redacting the result again changes nothing.
func (s *Scanner) Redact(text string) string { return s.redact(text, false) }

// RedactKeepingLines is Redact that keeps the line breaks of a secret, so that later lines keep their numbers.
func (s *Scanner) RedactKeepingLines(text string) string { return s.redact(text, true) }

func (s *Scanner) redact(text string, keepLines bool) string {
	for range maxPasses {
		matches := s.scan(text)
		if len(matches) == 0 {
			break
		}
		var out strings.Builder
		done := 0
		for _, m := range matches {
			out.WriteString(text[done:m.from] + MarkerOpen + m.kind + "]")
			if keepLines {
				out.WriteString(strings.Repeat("\n", strings.Count(text[m.from:m.to], "\n")))
			}
			done = m.to
		}
		text = out.String() + text[done:]
	}
	return text
}

// Find lists the secrets in the text, in order.
func (s *Scanner) Find(text string) []Finding {
	var findings []Finding
	line := 1
	done := 0
	for _, m := range s.scan(text) {
		line += strings.Count(text[done:m.from], "\n")
		done = m.from
		findings = append(findings, Finding{line, m.kind})
	}
	return findings
}

// scan returns ordered matches that overlap neither each other nor a marker.
func (s *Scanner) scan(text string) []match {
	view := withoutColour(text)
	// The most specific rule comes first, since it names the kind.
	found := slices.Concat(findKeyBlocks(view.text), findTokens(view.text), findInURLs(view.text),
		findInCommands(view.text), findOnStandardInput(view.text), findLabelled(view.text), findEscaped(view.text),
		findByPosition(view.text), findUnlabelled(view.text))
	for _, re := range s.patterns {
		for _, at := range re.FindAllStringIndex(view.text, -1) {
			found = append(found, match{at[0], at[1], custom})
		}
	}
	found = s.withoutExceptions(view.text, found)
	if len(view.cuts) > 0 {
		for i, m := range found {
			found[i] = view.original(m)
		}
		// A colour code can also be all that parts a token from the word before it.
		spaced := view.spaced()
		found = append(found, s.withoutExceptions(spaced, findTokens(spaced))...)
	}
	return outsideMarkers(text, coalesce(found))
}

func (s *Scanner) withoutExceptions(text string, found []match) []match {
	return slices.DeleteFunc(found, func(m match) bool {
		return m.from >= m.to || slices.ContainsFunc(s.exceptions, func(re *regexp.Regexp) bool {
			return re.MatchString(text[m.from:m.to])
		})
	})
}

func coalesce(found []match) []match {
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(a.from, b.from) })
	var merged []match
	for _, m := range found {
		if last := len(merged) - 1; last >= 0 && m.from < merged[last].to {
			merged[last].to = max(merged[last].to, m.to)
		} else {
			merged = append(merged, m)
		}
	}
	return merged
}

// outsideMarkers cuts earlier redactions out of the matches.
func outsideMarkers(text string, found []match) []match {
	var kept []match
	from, to := nextMarker(text, 0)
	for _, m := range found {
		for from < m.to {
			if m.from < from {
				kept = append(kept, match{m.from, from, m.kind})
			}
			m.from = max(m.from, to)
			if to > m.to {
				break
			}
			from, to = nextMarker(text, to)
		}
		if m.from < m.to {
			kept = append(kept, m)
		}
	}
	return kept
}

// nextMarker returns the first marker at or after an offset, or an empty range at the end.
func nextMarker(text string, at int) (from, to int) {
	for i := range occurrences(text[at:], MarkerOpen) {
		end := skip(text, at+i+len(MarkerOpen), func(c byte) bool { return isLower(c) || c == '-' })
		if byteAt(text, end) == ']' {
			return at + i, end + 1
		}
	}
	return len(text), len(text)
}
