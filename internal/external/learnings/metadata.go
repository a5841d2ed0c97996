package learnings

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"hone/internal/model/entry"
)

// readField stores a labelled value, or keeps it as an extra if it has no place.
func (r *reader) readField(f field) {
	if f.role == noRole || f.role.holdsProse() {
		r.prose = append(r.prose, f)
	} else if value := f.value(); value != "" && !r.store(f, value) {
		r.keep(f.label, value)
	}
}

func (r *reader) store(f field, value string) bool {
	e := &r.entry
	switch f.role {
	case loggedRole, dateRole:
		at := dateIn(value)
		if at.IsZero() && f.role == loggedRole {
			r.result.warn(f.number, fmt.Sprintf("cannot tell the date %q; write it as YYYY-MM-DD", firstLine(value)))
		}
		return setOnce(&e.At, at)
	case firstSeenRole:
		return setOnce(&e.FirstSeen, dateIn(value))
	case lastSeenRole:
		at := dateIn(value)
		if e.LastSeen.IsZero() || at.After(e.LastSeen) {
			e.LastSeen = at
		}
		return !at.IsZero()
	case recurrenceRole, metadataRole: // "Recurrence" labels both a count and a section
		count, ok := leadingCount(value)
		if ok {
			e.Recurrence = max(e.Recurrence, count)
		}
		return ok
	case statusRole:
		r.statuses = append(r.statuses, f)
	case priorityRole:
		priority, _, _ := cutKeyword(value, priorityWords())
		return !isChoice(value) && setOnce(&e.Priority, priority)
	case categoryRole:
		category, _, _ := cutKeyword(value, categoryWords())
		return setOnce(&r.category, category)
	case areaRole:
		return setOnce(&e.Area, plain(value))
	case sourceRole:
		return setOnce(&e.Source, value)
	case commandRole:
		return setOnce(&e.Command, command(f))
	case reproducibleRole:
		return !isChoice(value) && setOnce(&e.Reproducible, plain(value))
	case complexityRole:
		return !isChoice(value) && setOnce(&e.Complexity, plain(value))
	case frequencyRole:
		return !isChoice(value) && setOnce(&e.Frequency, plain(value))
	case patternKeyRole:
		return setOnce(&e.PatternKey, unlessBlank(plain(withoutBracketed(firstLine(value)))))
	case tagsRole:
		e.Tags = append(e.Tags, tags(value)...)
	case filesRole:
		e.Files = append(e.Files, splitList(value)...)
	case relatedFeaturesRole:
		e.RelatedFeatures = append(e.RelatedFeatures, splitList(value)...)
	case seeAlsoRole:
		e.SeeAlso = append(e.SeeAlso, links(value)...)
	case promotedRole:
		return r.promote(value)
	case skillPathRole:
		r.skill = plain(value)
		return false
	case resolvedRole:
		at := dateIn(value)
		return !at.IsZero() && setOnce(&r.resolution().At, at)
	case resolutionRole:
		return setOnce(&r.resolution().Notes, value)
	default:
		return false
	}
	return true
}

// setOnce fills an empty place and reports whether it did.
func setOnce[T comparable](place *T, value T) bool {
	var zero T
	if *place != zero || value == zero {
		return false
	}
	*place = value
	return true
}

func (r *reader) resolution() *entry.Resolution {
	if r.entry.Resolution == nil {
		r.entry.Resolution = &entry.Resolution{}
	}
	return r.entry.Resolution
}

func (r *reader) readResolution(section field) {
	var at time.Time
	var ref string
	fields, loose := splitFields(section.lines, true)
	var notes []string
	if text := joinLines(loose); text != "" {
		notes = append(notes, text)
	}
	for _, f := range fields {
		value := f.value()
		switch {
		case (f.role == resolvedRole || f.role == dateRole) && setOnce(&at, dateIn(value)):
		case f.role == commitRole:
			ref = cmp.Or(ref, unlessBlank(strings.ReplaceAll(value, "`", "")))
		case f.role == statusRole || f.role.hasUniqueLabel():
			r.readField(f)
		case isNotes(f.label):
			notes = append(notes, value)
		case value != "":
			notes = append(notes, f.label+": "+value)
			r.nested = append(r.nested, f)
		}
	}
	found := entry.Resolution{At: cmp.Or(at, dateIn(section.label)), Ref: ref, Notes: strings.Join(notes, "\n")}
	if found != (entry.Resolution{}) && !setOnce(r.resolution(), found) {
		r.keep(section.label, section.value())
	}
}

func isNotes(label string) bool {
	switch normalise(label) {
	case "notes", "note", "备注", "说明":
		return true
	}
	return false
}

// readPromotion reads a Promoted section, whose target is a field or its first line.
func (r *reader) readPromotion(section field) {
	_, inHeading, _ := cutKeyword(section.label, roleWords())
	target := promotionTarget(inHeading)
	fields, _ := splitFields(section.lines, true)
	for _, f := range fields {
		switch normalise(f.label) {
		case "to", "target", "file", "location", "promotedto":
			target = cmp.Or(target, f.value())
		}
	}
	target = cmp.Or(target, firstProse(section.value()))
	if !r.promote(target) || strings.Contains(section.value(), "\n") {
		r.keep(section.label, section.value())
	}
}

// promote reports whether the value gave the entry its target.
func (r *reader) promote(value string) bool {
	if deniesPromotion(value) {
		return false
	}
	r.promoted = true
	if word := normalise(value); word == "yes" || word == "true" || word == "是" {
		return true
	}
	return setOnce(&r.entry.PromotedTo, promotionTarget(value))
}
