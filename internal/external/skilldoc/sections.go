package skilldoc

import (
	"slices"
	"strings"

	"hone/internal/text/markdown"
)

// The sections of a skill that hone drafts.
const (
	Parameters   = "Parameters"
	Procedure    = "Procedure"
	Files        = "Files"
	Notes        = "Notes"
	Pitfalls     = "Pitfalls"
	Verification = "Verification"
	Sources      = "Sources"
)

// orderedHeadings lists them in their order.
func orderedHeadings() []string {
	return []string{Parameters, Procedure, Files, Notes, Pitfalls, Verification, Sources}
}

// find returns where a section's heading starts, where its content starts, and where it ends.
func (d *Document) find(heading string) (start, content, end int, found bool) {
	offset := 0
	var fences markdown.Scanner
	for line := range strings.Lines(d.Body) {
		switch {
		case fences.Scan(line) != markdown.Prose:
		case !strings.HasPrefix(line, "## ") && !strings.HasPrefix(line, "# "):
		case found:
			return start, content, offset, true
		case strings.EqualFold(strings.TrimSpace(line[2:]), heading):
			start = offset
			content = offset + len(line)
			found = true
		}
		offset += len(line)
	}
	return start, content, offset, found
}

// Section returns what stands under a heading.
func (d *Document) Section(heading string) string {
	_, content, end, found := d.find(heading)
	if !found {
		return ""
	}
	return strings.Trim(d.Body[content:end], "\n")
}

// SetSection replaces a section, or adds it in its place among the others. With no content it removes it.
func (d *Document) SetSection(heading, content string) {
	if content == d.Section(heading) {
		return
	}
	start, _, end, found := d.find(heading)
	if !found {
		start = len(d.Body)
		for _, later := range slices.Backward(orderedHeadings()[slices.Index(orderedHeadings(), heading)+1:]) {
			if at, _, _, found := d.find(later); found {
				start = min(start, at)
			}
		}
		end = start
	}
	before := strings.TrimRight(d.Body[:start], "\n") + "\n"
	after := d.Body[end:]
	if content != "" {
		before += "\n## " + heading + "\n\n" + content + "\n"
	}
	if after != "" {
		before += "\n"
	}
	d.Body = before + after
}

// CountItems counts the bullets of a section.
func (d *Document) CountItems(heading string) int {
	return strings.Count("\n"+d.Section(heading), "\n- ")
}

// AddItems adds to a section the bullets that it does not have.
func (d *Document) AddItems(heading string, items ...string) {
	for _, item := range items {
		section := d.Section(heading)
		if slices.Contains(strings.Split(section, "\n"), "- "+item) {
			continue
		}
		if last := section[strings.LastIndexByte(section, '\n')+1:]; section != "" && !strings.HasPrefix(last, "- ") {
			section += "\n"
		}
		d.SetSection(heading, strings.TrimLeft(section+"\n- "+item, "\n"))
	}
}
