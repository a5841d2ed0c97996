package learnings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hone/internal/model/entry"
	"hone/internal/model/lesson"
)

// reader gathers one entry from its block.
type reader struct {
	entry    entry.Entry
	result   *Result
	loose    []line  // prose under no label
	prose    []field // sections and labelled passages, in order
	nested   []field // labelled passages inside a section, used where no section says the same
	statuses []field
	category entry.Kind
	promoted bool
	skill    string
}

func readEntry(b block, kind entry.Kind, result *Result) {
	raw := make([]string, len(b.lines))
	for i, l := range b.lines {
		raw[i] = l.raw
	}
	imported := &entry.Imported{Line: b.lines[0].number, Raw: strings.TrimRight(strings.Join(raw, "\n"), " \t")}
	r := reader{result: result, entry: entry.Entry{Origin: entry.FromImport, Imported: imported}}
	for _, section := range splitSections(b.body) {
		r.readSection(section)
	}
	e := &r.entry
	if e.At.IsZero() && len(r.statuses) > 0 && strings.Count(r.statuses[0].value(), "|") > 1 {
		result.skipBoilerplate(imported.Line, "a template: "+b.text)
		return
	}

	title, statusInTitle := cutTrailingStatus(b.title)
	if statusInTitle != "" {
		r.statuses = append(r.statuses, field{number: imported.Line, lines: []line{{text: statusInTitle}}})
	}
	if e.Kind = cmp.Or(kindOfID(b.id), kind); e.Kind == entry.Learning {
		var category entry.Kind
		category, title = cutCategory(title)
		e.Kind = cmp.Or(category, r.category, e.Kind)
	}
	if b.id != "" {
		e.Aliases = []string{b.id}
	}
	e.At = cmp.Or(e.At, b.at, e.FirstSeen, b.group.at)
	imported.Undated = e.At.IsZero()
	e.Priority = cmp.Or(e.Priority, entry.Medium)
	r.setStatus(b.group.status)
	r.setProse(title)
	if isUnfilled(e) {
		result.skipBoilerplate(imported.Line, "a template that was not filled in: "+b.text)
		return
	}
	if b.group.watchlist {
		e.Source = cmp.Or(e.Source, entry.Watchlist)
	}
	e.Text = cmp.Or(e.Text, b.text, strings.TrimSpace(imported.Raw))
	e.Title = cmp.Or(title, firstLine(e.Text))
	restore(e)
	result.Entries = append(result.Entries, *e)
}

func (r *reader) readSection(section field) {
	switch {
	case section.level == 0, section.role == metadataRole:
		fields, loose := splitFields(section.lines, section.role == metadataRole)
		for _, f := range fields {
			r.readField(f)
		}
		if section.level == 0 {
			r.loose = loose
		} else {
			r.keep(section.label, joinLines(loose))
		}
	case section.role == resolutionRole:
		r.readResolution(section)
	case section.role == maintenanceRole:
		r.readMaintenance(section)
	case section.role == promotedRole:
		r.readPromotion(section)
	case section.role.holdsValue():
		r.readField(section)
	default:
		section.lines = r.readWithin(section)
		r.prose = append(r.prose, section)
	}
}

// readWithin reads the fields inside a section of prose and returns the lines that are left.
func (r *reader) readWithin(section field) []line {
	taken := map[int]bool{}
	fields, _ := splitFields(section.lines, false)
	for _, f := range fields {
		_, _, isStatus := cutKeyword(f.value(), statusWords())
		mayBeOutput := !f.bold && section.role == errorRole
		isHeaderField := f.bold && (f.role == priorityRole || (f.role == statusRole && isStatus))
		switch {
		case f.role == commandRole:
			r.entry.Command = cmp.Or(r.entry.Command, command(f))
		case f.role.holdsProse() && !mayBeOutput:
			r.nested = append(r.nested, f)
		case f.role.hasUniqueLabel() && !mayBeOutput, isHeaderField:
			r.readField(f)
			for _, l := range trimLines(f.lines) {
				taken[l.number] = true
			}
			taken[f.number] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(section.lines), func(l line) bool { return taken[l.number] })
}

// keep holds on to a value that has no place of its own in an entry.
func (r *reader) keep(label, value string) {
	if value != "" {
		r.entry.Imported.Extra = append(r.entry.Imported.Extra, entry.Field{Name: label, Value: value})
	}
}

// setStatus takes the first status, which is the header's, and reports later ones that disagree.
func (r *reader) setStatus(ofGroup entry.Status) {
	e := &r.entry
	for i, f := range r.statuses {
		written := firstLine(f.value())
		status, note, known := cutKeyword(written, statusWords())
		known = known && !listsStatuses(note)
		switch {
		case i == 0 && !known:
			e.Status = entry.Unknown
			e.Imported.Status = written
			r.result.warn(f.number, fmt.Sprintf("status %q is not one that hone knows; it was read as unknown", written))
		case i == 0:
			e.Status = status
			e.Imported.Status = written
			if status == entry.Promoted {
				e.PromotedTo = cmp.Or(e.PromotedTo, r.skill, promotionTarget(note))
			}
		case known && status != e.Status:
			r.result.warn(f.number, fmt.Sprintf("status %q conflicts with %q on line %d, which was kept",
				written, e.Imported.Status, r.statuses[0].number))
			fallthrough
		case !known:
			r.keep("Status", written)
		}
	}
	if r.promoted {
		e.Status = entry.Promoted
	}
	e.Status = cmp.Or(e.Status, ofGroup, entry.Unknown)
}

// sweepAdvice opens the stock text that the session sweep puts under Suggested Fix.
const sweepAdvice = "Triage this entry:"

func (r *reader) setProse(title string) {
	e := &r.entry
	summary, _ := r.take(summaryRole)
	details, _ := r.take(detailsRole)
	e.Context, _ = r.take(contextRole)
	e.Cause, _ = r.take(causeRole)
	// A lesson is worded for the future, where a plain fix often tells what was done once.
	e.Fix, _ = r.take(suggestionRole, lessonRole, fixRole)
	if text, lines := r.take(errorRole); text != "" {
		e.Output = code(lines)
	}
	loose := joinLines(r.loose)
	e.Details = strings.TrimSpace(loose + "\n\n" + details)

	var other string
	for _, f := range r.prose {
		r.keep(f.label, f.value())
		if f.role == noRole && f.level > 0 {
			other = cmp.Or(other, f.label)
		} else {
			other = cmp.Or(other, firstProse(f.value()))
		}
	}
	if isSlug(title) {
		other = cmp.Or(title, other)
		title = ""
	}
	e.Text = cmp.Or(summary, title, firstProse(loose), firstProse(details), firstProse(e.Output), firstProse(e.Fix),
		firstProse(e.Cause), firstProse(e.Context), other)
	if e.Details == e.Text {
		e.Details = ""
	}
}

// take removes and returns the passage that best fills one of the roles. A section
// goes before a line inside another, then an exact label before a likely one,
// then an earlier role before a later one.
func (r *reader) take(roles ...role) (string, []line) {
	places := []*[]field{&r.prose, &r.nested}
	if roles[0] == summaryRole || roles[0] == detailsRole {
		places = places[:1] // "Request: GET /" in a context is no summary
	}
	for _, passages := range places {
		for _, exact := range []bool{true, false} {
			for _, wanted := range roles {
				at := slices.IndexFunc(*passages, func(f field) bool {
					return f.role == wanted && exact == (roleOf(f.label) == wanted) && saysSomething(f.value())
				})
				if at >= 0 {
					f := (*passages)[at]
					*passages = slices.Delete(*passages, at, at+1)
					return f.value(), f.lines
				}
			}
		}
	}
	return "", nil
}

func saysSomething(value string) bool {
	return !isBlankValue(value) && !strings.HasPrefix(value, sweepAdvice)
}

// isSlug recognises a title like npm_install, which names a thing and says nothing about it.
func isSlug(title string) bool {
	return !strings.ContainsFunc(title, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
}

func firstProse(text string) string {
	for l := range strings.Lines(text) {
		if _, isFence := parseFence(l); !isFence && strings.ContainsFunc(l, isWordRune) {
			l, _ = cutBullet(strings.TrimSpace(l))
			return l
		}
	}
	return ""
}

// isUnfilled recognises a template that was copied with a real id, and has only its own prompts for text.
func isUnfilled(e *entry.Entry) bool {
	isWritten := func(text string) bool { return text != "" && !lesson.IsTemplateText(text) }
	return lesson.IsTemplateText(e.Text) && !slices.ContainsFunc([]string{e.Fix, e.Details, e.Context, e.Output, e.Cause}, isWritten)
}
