package learnings

import (
	"slices"
	"strings"
)

// node is a heading with what stands under it.
type node struct {
	heading
	start    int    // index of the heading's line
	body     []line // down to the next heading of any level
	children []*node
}

// outline lists the headings of a file in order, each linked to its children.
func outline(lines []line) []*node {
	var nodes, ancestors []*node
	for i := range lines {
		h, ok := headingAt(lines, i)
		if !ok {
			continue
		}
		n := &node{heading: h, start: i, body: lines[i+1:]}
		if len(nodes) > 0 {
			previous := nodes[len(nodes)-1]
			previous.body = lines[previous.start+1 : i]
		}
		for len(ancestors) > 0 && ancestors[len(ancestors)-1].level >= h.level {
			ancestors = ancestors[:len(ancestors)-1]
		}
		if len(ancestors) > 0 {
			parent := ancestors[len(ancestors)-1]
			parent.children = append(parent.children, n)
		}
		nodes = append(nodes, n)
		ancestors = append(ancestors, n)
	}
	return nodes
}

// headingAt also takes an id on a line of its own for a second-level heading.
func headingAt(lines []line, i int) (heading, bool) {
	l := lines[i]
	if l.kind != proseLine || l.blank() {
		return heading{}, false
	}
	if h, ok := parseHeading(l.text); ok {
		return h, true
	}
	if !leadingDatedID().MatchString(strings.TrimPrefix(l.text, "**")) {
		return heading{}, false
	}
	h := parseTitle(l.text)
	h.level = 2
	before := neighbour(lines, i, -1)
	after := neighbour(lines, i, +1)
	previous, underLabel := parseLabel(before)
	if section, ok := parseSection(before); (ok && section.role != noRole) || (underLabel && previous.value() == "") {
		return heading{}, false // the id is that section's content
	}
	next, _ := parseLabel(after)
	opensFields := next.role == loggedRole || next.role == summaryRole || next.role == priorityRole
	setApart := i == 0 || lines[i-1].blank()
	startsSection := before.isRule() || before.number == 0
	looksLikeHeading := setApart && (h.title == "" || l.text[0] == '[')
	return h, opensFields || h.dateLeads || startsSection || looksLikeHeading
}

// neighbour is the nearest line in a direction that is not blank, or the zero line.
func neighbour(lines []line, i, step int) line {
	for i += step; i >= 0 && i < len(lines); i += step {
		if !lines[i].blank() {
			return lines[i]
		}
	}
	return line{}
}

func (n *node) hasBody() bool {
	return len(trimLines(n.body)) > 0
}

// hasFields reports whether the text right under the heading has the labels of an entry.
func (n *node) hasFields() bool {
	return slices.ContainsFunc(n.body, func(l line) bool {
		f, _ := parseLabel(l)
		return f.role == loggedRole || (f.role.holdsProse() && (f.bold || !f.bullet)) || (f.bold && f.role.holdsValue())
	})
}

// parts counts the subheadings that name a part of an entry, such as Cause or Fix.
func (n *node) parts() int {
	count := 0
	for _, child := range n.children {
		if child.isPart() {
			count++
		}
	}
	return count
}

func (n *node) isPart() bool {
	if n.id != "" || (n.dateLeads && n.title == "") {
		return false
	}
	if r := roleOf(n.title); r != noRole {
		return r.holdsProse() || r == metadataRole || r == resolutionRole
	}
	// "Problem 2: the proxy" with its own fields or parts is an entry.
	return !n.marked() && likelyRole(n.title).holdsProse() && !n.hasFields() && n.parts() == 0
}

// isList reports whether the heading has bullets under it and nothing else.
func (n *node) isList() bool {
	return n.hasBody() && len(n.children) == 0 && !n.hasFields() && !slices.ContainsFunc(n.body, func(l line) bool {
		_, isItem := cutBullet(l.text)
		return !isItem && !l.blank() && !l.isRule() && !l.indented()
	})
}

// leadsEntries reports whether the first subheading is itself an entry with an id or a date.
func (n *node) leadsEntries() bool {
	return len(n.children) > 0 && n.children[0].marked() && !n.children[0].isPart()
}

// isEntryByDate tells a dated entry from a date that stands over several entries.
func (n *node) isEntryByDate() bool {
	if n.leadsEntries() {
		isFileTitle := n.level == 1 && !n.hasFields()
		isBareDate := n.title == "" && n.children[0].id != ""
		if !n.hasBody() || isFileTitle || isBareDate {
			return false
		}
	}
	if n.level == 1 && (n.title == "" || purposeOf(n.title) == namesLog) {
		return n.parts() > 0 || n.hasFields()
	}
	if n.title != "" || n.hasBody() {
		return true
	}
	wholeEntries := !slices.ContainsFunc(n.children, func(child *node) bool {
		return child.isPart() || (!child.hasFields() && child.parts() == 0)
	})
	return !wholeEntries
}

// isReport reports whether a first-level heading with no date opens one incident, not a log.
func (n *node) isReport() bool {
	if slices.ContainsFunc(n.children, func(child *node) bool { return child.marked() && !child.isPart() }) {
		return false
	}
	if purposeOf(n.title) == titlesEntry {
		return n.parts() > 1 || (n.parts() == 1 && len(n.children) <= 3) || (len(n.children) == 0 && n.hasFields())
	}
	return n.parts() > 1 && slices.ContainsFunc(n.children, func(child *node) bool {
		return child.isPart() && likelyRole(child.title) == causeRole
	})
}
