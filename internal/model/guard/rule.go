package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/text/markdown"
	"hone/internal/text/shell"
)

// Rule is a paragraph or a list item of an instruction file, with the lines around it that may change its meaning.
type Rule struct {
	Text string
	// Heading is that of the rule's section.
	Heading string
	// LeadIn is the paragraph or the item that introduces the list that the rule is in.
	LeadIn string
	// Next is the paragraph or item after the rule, which may hold an exception.
	Next string
	// Code holds the lines of the block of code that follows the rule.
	Code []string
	// Line and LastLine are where the rule's text stands in its file, from 1.
	Line, LastLine int
	// LastCodeLine is where Code ends, or 0.
	LastCodeLine int
}

var listMarker = lazyRegexp(`^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?`)

// Rules splits a Markdown file into its paragraphs, list items and table rows. Whether each is an order is not known.
func Rules(text string) []Rule {
	var (
		reader    ruleReader
		fences    markdown.Scanner
		inComment bool
	)
	lines := strings.Split(strings.ReplaceAll(text, "\u00a0", " "), "\n")
	for i := frontMatterLines(lines); i < len(lines); i++ {
		line := strings.TrimRight(lines[i], " \t\r")
		if fences.Open.Marks == "" && (inComment || strings.HasPrefix(strings.TrimSpace(line), "<!--")) {
			inComment = !strings.Contains(line, "-->")
			reader.open = false
			continue
		}
		switch fences.Scan(line) {
		case markdown.Prose:
			reader.readProse(line, i+1)
		case markdown.Opening:
			reader.startCode(i + 1)
		case markdown.Code:
			last := &reader.rules[len(reader.rules)-1]
			last.Code = append(last.Code, strings.TrimSpace(line))
			last.LastCodeLine = i + 1
		case markdown.Closing:
		}
	}
	return reader.finish()
}

// RuleAt returns the rule that covers a line of a Markdown file, with its text or its block of code.
func RuleAt(text string, line int) (Rule, bool) {
	for _, rule := range Rules(text) {
		if rule.Line <= line && line <= max(rule.LastLine, rule.LastCodeLine) {
			return rule, true
		}
	}
	return Rule{}, false
}

// Commands returns a pattern for each code span and line of code that may be a command to run,
// less those that the rule advises against.
func (r Rule) Commands() (patterns []string) {
	lines := r.codeLines()
	parts := strings.Split(r.Text, "`")
	for i := len(parts) - 2; i > 0; i -= 2 {
		if !shell.AdvisesAgainst(parts[i-1]) {
			lines = slices.Insert(lines, 0, parts[i])
		}
	}
	for _, line := range lines {
		for command := range strings.SplitSeq(line, " && ") {
			if pattern := patternOf(strings.TrimSpace(command)); pattern != "" {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}

// codeLines returns Code without its comments and empty lines.
func (r Rule) codeLines() (lines []string) {
	for _, line := range r.Code {
		if code, _, _ := strings.Cut(" "+line, " #"); strings.TrimSpace(code) != "" {
			lines = append(lines, strings.TrimSpace(code))
		}
	}
	return lines
}

func frontMatterLines(lines []string) int {
	if strings.TrimSpace(lines[0]) != "---" {
		return 0
	}
	for i, line := range lines[1:] {
		if strings.TrimSpace(line) == "---" {
			return i + 2
		}
	}
	return 0
}

type ruleReader struct {
	rules       []Rule
	heading     string
	headingLine int
	// parents are the rules that a new list item may belong to, outermost first.
	parents []parent
	// open means that the next line of text continues the last rule.
	open bool
}

type parent struct{ indent, rule int }

func (r *ruleReader) readProse(line string, number int) {
	text := strings.TrimSpace(strings.TrimLeft(line, "> "))
	marker := listMarker().FindString(line)
	switch {
	case strings.Trim(text, "-=*_|: ") == "":
		r.open = false
	case strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
		r.heading, r.headingLine = strings.Trim(text, "# "), number
		r.parents, r.open = nil, false
	case marker != "":
		r.start(line[len(marker):], number, len(line)-len(strings.TrimLeft(line, " \t")))
	case r.open && !strings.HasPrefix(text, "|") && !strings.HasPrefix(text, "**"):
		last := &r.rules[len(r.rules)-1]
		last.Text += " " + text
		last.LastLine = number
	default:
		r.start(text, number, -1)
	}
}

// start adds a rule. A paragraph has the indent -1, so that the list after it belongs to it.
func (r *ruleReader) start(text string, number, indent int) {
	for len(r.parents) > 0 && r.parents[len(r.parents)-1].indent >= indent {
		r.parents = r.parents[:len(r.parents)-1]
	}
	rule := Rule{Text: text, Heading: r.heading, Line: number, LastLine: number}
	if len(r.parents) > 0 {
		rule.LeadIn = r.rules[r.parents[len(r.parents)-1].rule].Text
	}
	r.parents = append(r.parents, parent{indent, len(r.rules)})
	r.rules = append(r.rules, rule)
	r.open = true
}

// startCode makes the heading a rule if a block of code is the first thing under it.
func (r *ruleReader) startCode(number int) {
	switch {
	case r.headingLine > 0 && (len(r.rules) == 0 || r.rules[len(r.rules)-1].Line < r.headingLine):
		r.start(r.heading, r.headingLine, -1)
	case len(r.rules) == 0:
		r.start("(code)", number, -1)
	}
	r.open = false
}

func (r *ruleReader) finish() []Rule {
	for i := 1; i < len(r.rules); i++ {
		if r.rules[i-1].Heading == r.rules[i].Heading {
			r.rules[i-1].Next = r.rules[i].Text
		}
	}
	return r.rules
}

// lazyRegexp compiles an expression at its first use, so that a hook does not pay for it.
func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
