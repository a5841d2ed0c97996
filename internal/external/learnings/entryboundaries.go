package learnings

import (
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
)

// block is the text of one entry.
type block struct {
	heading
	lines []line // all of it, the heading included
	body  []line
	group group
}

// group is what a heading says about the entries under it.
type group struct {
	level     int
	at        time.Time
	status    entry.Status
	explains  bool // its text is about the log, like a Format section
	watchlist bool // its entries name mistakes to look out for
}

// splitter walks the outline and cuts the file into blocks.
type splitter struct {
	lines  []line
	result *Result
	blocks []block
	groups []group // those around the current line, outermost first
	open   *node   // the entry or template being read

	hasMarked   bool // some heading has an id or a date and opens an entry
	hasTemplate bool // the file follows a template, so plain headings at its top are a preamble
}

func splitBlocks(lines []line, result *Result) []block {
	s := splitter{lines: lines, result: result, groups: []group{{}}, hasTemplate: len(result.Skipped) > 0}
	nodes := outline(lines)
	preamble := lines
	if len(nodes) > 0 {
		preamble = lines[:nodes[0].start]
	}
	for _, n := range nodes {
		s.hasTemplate = s.hasTemplate || n.datedID || n.placeholder
		s.hasMarked = s.hasMarked || n.id != "" || (!n.at.IsZero() && n.isEntryByDate())
	}
	s.readLoose(preamble)
	for _, n := range nodes {
		if s.open == nil || !s.continuesOpen(n) {
			s.closeOpen(n.start)
			s.begin(n)
		}
	}
	s.closeOpen(len(lines))
	if len(s.blocks) == 0 && len(result.Skipped) == 0 {
		s.reportUnread()
	}
	return s.blocks
}

// continuesOpen reports whether a heading is a section of the entry being read.
func (s *splitter) continuesOpen(n *node) bool {
	deeper := n.level > s.open.level
	afterRule := neighbour(s.lines, n.start, -1).isRule()
	switch {
	case n.datedID || n.placeholder:
		return false
	case n.id != "":
		return deeper && s.open.id != "" && !afterRule
	case n.marked():
		if s.open.level == 1 && n.level == 2 {
			return !n.dateLeads && likelyRole(n.title) != noRole
		}
		return deeper && !s.open.placeholder && (!afterRule || !n.dateLeads || n.isPart())
	case deeper:
		return true
	case n.level == 1 && s.open.level > 1:
		// "# text" with no blank line beside it is a shell comment outside a fence, not a heading.
		touches := (!s.lines[n.start-1].blank() && !s.lines[n.start-1].isRule()) || (len(n.body) > 0 && !n.body[0].blank())
		return touches && purposeOf(n.title) == titlesEntry && !n.isReport()
	}
	// Some entries have their sections at their own level.
	if afterRule || n.leadsEntries() || n.opensWithLogged() {
		return false
	}
	if n.level > 2 && n.level == s.open.level && s.open.datedID {
		return true
	}
	return roleOf(n.title) != noRole && (n.isPart() || n.level > 2 || purposeOf(n.title) == titlesEntry)
}

func (s *splitter) begin(n *node) {
	for s.group().level >= n.level {
		s.groups = s.groups[:len(s.groups)-1]
	}
	if s.opensEntry(n) {
		s.open = n
		return
	}
	g := s.group()
	g.level = n.level
	g.watchlist = g.watchlist || watchlistTitle().MatchString(n.title)
	purpose := purposeOf(n.title)
	if !n.at.IsZero() {
		g.at = n.at
	}
	if status, _, ok := cutKeyword(n.title, statusWords()); ok && n.level > 1 && purpose == namesLog {
		g.status = status
	}
	switch {
	case n.level == 1 || purpose == namesLog:
		g.explains = false
	case purpose == explainsLog || (s.inPreamble() && !n.marked()):
		g.explains = true
	}
	s.groups = append(s.groups, g)
	if n.level > 1 {
		s.result.skipBoilerplate(s.lines[n.start].number, "a heading of the log, not an entry: "+n.text)
	}
	s.readLoose(n.body)
}

func (s *splitter) opensEntry(n *node) bool {
	purpose := purposeOf(n.title)
	switch {
	case n.id != "" || n.placeholder:
		return true
	case purpose == explainsLog && !n.dateLeads:
		return false
	case n.marked():
		return n.isEntryByDate()
	case n.level == 1:
		return n.isReport()
	case s.group().explains || (n.leadsEntries() && !n.hasFields()):
		return false
	case purpose == namesLog:
		return n.parts() > 0 || (n.hasFields() && !n.opensWithLogged() && len(n.children) == 0 && s.hasMarked)
	case n.hasFields() || n.parts() > 0:
		return true
	case s.inPreamble():
		return false
	}
	// A word or two over a list or over subheadings is a topic. A sentence is a lesson.
	const topicWords = 3
	const topicBytes = 30
	topic := len(strings.Fields(n.title)) <= topicWords && len(n.title) <= topicBytes
	if len(n.children) > 0 {
		return n.hasBody() && !topic
	}
	return n.hasBody() && (s.hasMarked || !topic || !n.isList())
}

func (n *node) opensWithLogged() bool {
	f, _ := parseLabel(neighbour(n.body, -1, +1))
	return f.role == loggedRole
}

func (s *splitter) group() group {
	return s.groups[len(s.groups)-1]
}

func (s *splitter) inPreamble() bool {
	return s.hasTemplate && len(s.blocks) == 0
}

// closeOpen ends the entry being read before the line at index end.
func (s *splitter) closeOpen(end int) {
	if s.open == nil {
		return
	}
	n := s.open
	s.open = nil
	lines := s.lines[n.start:end]
	starts := untitledEntryStarts(lines, true)
	own := withoutFooter(lines[:starts[0]])
	if n.placeholder {
		s.result.skipBoilerplate(own[0].number, "a template: "+n.text)
	} else {
		s.blocks = append(s.blocks, block{heading: n.heading, lines: own, body: own[1:], group: s.group()})
	}
	s.addUntitled(lines, starts)
}

// readLoose finds the entries in text that belongs to no entry's heading.
func (s *splitter) readLoose(lines []line) {
	starts := untitledEntryStarts(lines, false)
	if !s.group().explains {
		s.addBullets(lines[:starts[0]])
	}
	s.addUntitled(lines, starts)
}

func (s *splitter) addUntitled(lines []line, starts []int) {
	for i, end := range starts[1:] {
		own := withoutFooter(lines[starts[i]:end])
		s.blocks = append(s.blocks, block{lines: own, body: own, group: s.group()})
	}
}

// untitledEntryStarts lists the indexes at which a Logged field opens an entry that has
// no heading, and then len(lines). If titled, the first line is a heading.
func untitledEntryStarts(lines []line, titled bool) []int {
	var starts []int
	logged := !titled
	written := false
	afterRule := -1 // where the run of short fields since the last separator began
	for i, l := range lines {
		f, _ := parseLabel(l)
		switch {
		case l.blank() || (titled && i == 0):
			continue
		case l.isRule():
			afterRule = i + 1
			continue
		case f.role == loggedRole && !dateIn(f.value()).IsZero():
			if afterRule >= 0 && written {
				starts = append(starts, afterRule)
			} else if logged && (!titled || (!f.bullet && !strings.HasPrefix(neighbour(lines, i, -1).text, "#"))) {
				starts = append(starts, i)
			}
			logged = true
			afterRule = -1
		case !f.role.holdsValue():
			afterRule = -1
		}
		written = written || afterRule < 0
	}
	return append(starts, len(lines))
}

// withoutFooter drops what closes an entry or the file, so that an entry's raw
// text stays the same when another is added below it.
func withoutFooter(lines []line) []line {
	lines = trimLines(lines)
	last := len(lines) - 1
	text := lines[last].text
	enclosed := len(text) > 2 && (text[0] == '*' || text[0] == '_') && text[len(text)-1] == text[0]
	italic := enclosed && text[1] != text[0] && text[1] != ' '
	if italic && neighbour(lines, last, -1).isRule() {
		return trimLines(lines[:last])
	}
	return lines
}

// reportUnread says so when a file with no entries holds more than a title and a description.
func (s *splitter) reportUnread() {
	const description = 3
	text := slices.DeleteFunc(slices.Clone(s.lines), func(l line) bool { return l.blank() || l.isRule() })
	if len(text) > 1+description {
		s.result.skip(text[0].number, "no entries recognised: give each a heading or a bullet")
	}
}
