package learnings

import (
	"strings"
	"unicode/utf8"
)

// field is a labelled line with the lines that continue it, or a section under its heading.
type field struct {
	label  string
	role   role
	number int
	bold   bool
	bullet bool
	level  int    // of the heading; 0 for a labelled line
	lines  []line // the value, starting with the rest of the label's own line
}

func (f field) value() string {
	return joinLines(f.lines)
}

// parseLabel reads "Label: value" with or without a bullet, bold marks or a full-width colon.
func parseLabel(l line) (field, bool) {
	const longestLabel = 40
	if l.kind != proseLine {
		return field{}, false
	}
	f := field{number: l.number}
	text := strings.TrimSpace(l.text)
	text, f.bullet = cutBullet(strings.TrimPrefix(text, "> "))
	text = trimEmoji(text)
	var value string
	var ok bool
	f.bold = strings.HasPrefix(text, "**") || strings.HasPrefix(text, "__")
	if f.bold {
		f.label, value, ok = cutBoldLabel(text)
	} else {
		f.label, value, ok = cutColon(text)
		ok = ok && !strings.HasPrefix(value, "//")
	}
	f.label = strings.TrimSpace(f.label)
	if !ok || f.label == "" || utf8.RuneCountInString(f.label) > longestLabel {
		return field{}, false
	}
	if f.role = roleOf(f.label); f.role == noRole && f.bold {
		f.role = likelyRole(f.label)
	}
	f.lines = []line{{number: l.number, text: strings.TrimSpace(value)}}
	return f, true
}

func cutBoldLabel(text string) (label, value string, ok bool) {
	inside, after, closed := strings.Cut(text[2:], text[:2])
	if !closed {
		return "", "", false
	}
	if between, value, found := cutColon(after); found && strings.TrimSpace(between) == "" {
		return inside, value, true
	}
	if label, value, found := cutColon(inside); found {
		return label, value + after, true
	}
	return inside, "", after == "" && roleOf(inside) != noRole
}

func cutColon(s string) (before, after string, found bool) {
	at := strings.IndexAny(s, ":：")
	if at < 0 {
		return s, "", false
	}
	_, size := utf8.DecodeRuneInString(s[at:])
	return s[:at], s[at+size:], true
}

// splitFields parts lines into labelled fields and loose prose. An unknown label
// counts only in bold, unless anyLabel says that the lines are a list of fields.
func splitFields(lines []line, anyLabel bool) (fields []field, loose []line) {
	open := false
	for _, l := range lines {
		f, labelled := parseLabel(l)
		labelled = labelled && (anyLabel || f.bold || f.role != noRole)
		if open {
			last := &fields[len(fields)-1]
			if last.takes(l, f, labelled) {
				last.lines = append(last.lines, l)
				continue
			}
		}
		open = labelled
		if labelled {
			fields = append(fields, splitRow(f)...)
		} else {
			loose = append(loose, l)
		}
	}
	return fields, loose
}

// takes reports whether l continues the field. If labelled, l could also open the field next.
func (f *field) takes(l line, next field, labelled bool) bool {
	startsEmpty := f.lines[0].text == ""
	runsOn := !f.role.holdsValue() && (startsEmpty || (!f.bullet && f.role != noRole))
	switch {
	case l.isRule():
		return false
	case labelled && next.role.hasUniqueLabel():
		return false
	case l.indented() && (!labelled || next.role == noRole || startsEmpty), l.blank():
		return true
	case labelled:
		return runsOn && !f.bullet && next.bullet && (next.role == noRole || !next.bold)
	case runsOn:
		return true
	}
	_, isItem := cutBullet(l.text)
	return (startsEmpty && !f.bullet && isItem) || (l.kind != proseLine && (startsEmpty || !f.role.holdsValue()))
}

// splitRow parts "**Priority**: high | **Status**: open" into its fields.
func splitRow(f field) []field {
	if !f.role.holdsValue() {
		return []field{f}
	}
	cells := strings.Split(f.lines[0].text, " | ")
	row := []field{f}
	for _, cell := range cells[1:] {
		next, ok := parseLabel(line{number: f.number, text: cell})
		if !ok || (!next.bold && next.role == noRole) {
			return []field{f}
		}
		row = append(row, next)
	}
	f.lines[0].text = cells[0]
	return row
}

// splitSections parts the body of an entry at its headings. The first section has no label.
func splitSections(body []line) []field {
	sections := []field{{}}
	for _, l := range body {
		last := &sections[len(sections)-1]
		next, ok := parseSection(l)
		subsection := last.role.holdsProse() && next.level > last.level && roleOf(next.label) == noRole
		if ok && !subsection {
			sections = append(sections, next)
		} else {
			last.lines = append(last.lines, l)
		}
	}
	return sections
}

func parseSection(l line) (field, bool) {
	if l.kind != proseLine {
		return field{}, false
	}
	h, ok := parseHeading(l.text)
	if !ok {
		// A bold line may stand in for the heading of a list of fields.
		f, ok := parseLabel(l)
		f.level = 3
		holdsFields := f.role == metadataRole || f.role == resolutionRole || f.role == maintenanceRole
		return f, ok && holdsFields && f.bold && !f.bullet && f.value() == ""
	}
	section := field{label: h.text, role: likelyRole(h.text), number: l.number, level: h.level}
	if label, value, _ := cutColon(h.text); roleOf(label) != noRole && section.role != maintenanceRole {
		section.label = label
		section.role = roleOf(label)
		section.lines = []line{{number: l.number, text: strings.TrimSpace(value)}}
	}
	// An unknown first-level heading inside an entry is a shell comment that lost its fence.
	return section, h.level > 1 || section.role != noRole
}
