package learnings

import (
	"reflect"
	"slices"
	"strings"

	"hone/internal/model/entry"
)

// readMaintenance turns a Maintenance block into claims, one for each Claim line.
func (r *reader) readMaintenance(section field) {
	_, name, _ := cutKeyword(section.label, roleWords())
	name = strings.Trim(name, separators+"()（）[]`")
	var claims []entry.Claim
	var claim entry.Claim
	stated := false
	fields, loose := splitFields(section.lines, true)
	for _, f := range fields {
		if normalise(f.label) == "claim" {
			if stated {
				claims = append(claims, claim)
				claim = entry.Claim{}
			}
			stated = true
		}
		if !isTemplateWording(f.value()) && !readClaimField(&claim, f) {
			r.readField(f)
		}
	}
	for _, c := range append(claims, claim) {
		if !reflect.ValueOf(c).IsZero() {
			c.Name = name
			r.entry.Claims = append(r.entry.Claims, c)
		}
	}
	r.keep(section.label, joinLines(loose))
}

// readClaimField reports whether the field belongs to a claim and could be read.
func readClaimField(c *entry.Claim, f field) bool {
	value := f.value()
	switch normalise(withoutBracketed(f.label)) {
	case "claim":
		c.Text = unlessUnknown(value)
	case "scope":
		c.Scope = unlessUnknown(value)
	case "authority":
		c.Authority = unlessUnknown(value)
	case "revalidate", "trigger":
		c.Trigger = unlessUnknown(value)
	case "guidance":
		c.Guidance = unlessUnknown(value)
	case "decay":
		readDecay(c, value)
	case "validation":
		validation, _, ok := cutTerm(value, entry.Validations)
		if ok {
			c.Validation = validation
		}
		return ok || unlessUnknown(value) == ""
	case "disposition":
		disposition, reason, ok := cutTerm(value, entry.Dispositions)
		if ok {
			c.Disposition = disposition
			c.Reason = reason
		}
		return ok || unlessUnknown(value) == ""
	case "evidence":
		c.Evidence = append(c.Evidence, evidence(f.lines)...)
	default:
		// A later review is a note under its date.
		at := dateIn(f.label + " " + firstLine(value))
		if at.IsZero() || (!strings.HasPrefix(normalise(f.label), "review") && dateIn(f.label).IsZero()) {
			return false
		}
		c.Evidence = append(c.Evidence, entry.ClaimEvidence{At: at, Text: f.label + ": " + value})
	}
	return true
}

// readDecay reads "reality + dependency / fast", passing over any remark in brackets.
func readDecay(c *entry.Claim, value string) {
	depth := 0
	words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		return depth > 0 || !isWordRune(r)
	})
	for _, word := range words {
		if rate := entry.DecayRate(word); slices.Contains(entry.DecayRates, rate) {
			c.Rate = rate
			return
		}
		if cause := entry.DecayCause(word); slices.Contains(entry.DecayCauses, cause) && !slices.Contains(c.Causes, cause) {
			c.Causes = append(c.Causes, cause)
		}
	}
}

// evidence makes one record of the field's own line and one of each bullet under it.
func evidence(lines []line) []entry.ClaimEvidence {
	var items [][]string
	for _, l := range trimLines(lines) {
		text, isItem := cutBullet(strings.TrimSpace(l.text))
		if isItem || items == nil {
			items = append(items, nil)
		}
		items[len(items)-1] = append(items[len(items)-1], text)
	}
	var records []entry.ClaimEvidence
	for _, item := range items {
		if text := unlessUnknown(strings.TrimSpace(strings.Join(item, " "))); text != "" {
			records = append(records, entry.ClaimEvidence{At: dateIn(text), Text: text})
		}
	}
	return records
}

// cutTerm reads the term that opens a value, and what follows it.
func cutTerm[T ~string](value string, terms []T) (term T, rest string, ok bool) {
	words := map[string]T{}
	for _, t := range terms {
		words[string(t)] = t
	}
	term, rest, ok = cutKeyword(value, words)
	return term, trimSeparators(strings.TrimLeft(rest, "*`.")), ok
}

// unlessUnknown empties "unknown" and "none yet", with or without a remark after them.
func unlessUnknown(value string) string {
	head, _, _ := strings.Cut(withoutBracketed(value), " - ")
	if at := strings.IndexAny(head, "—–;,"); at > 0 {
		head = head[:at]
	}
	if isBlankValue(head) {
		return ""
	}
	return value
}

// isTemplateWording recognises a Maintenance line that was copied and not filled in.
func isTemplateWording(value string) bool {
	for _, opening := range []string{
		"reusable inference", "applicable project/task", "source path/section", "event/cadence", "none, or target",
		"reality | decision", "pending | verified", "retain | revise",
	} {
		if strings.HasPrefix(value, opening) {
			return true
		}
	}
	return strings.HasPrefix(value, "<") && strings.HasSuffix(value, ">")
}
