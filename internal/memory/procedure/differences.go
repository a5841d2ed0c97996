package procedure

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An atom is a whole version, date or address, a run of letters and digits, or any other single character.
var atomShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)v?\d+(?:[.-]\d+)+|[\pL\pN]+|.`) })

// atomsOf cuts a text into atoms. A version's "v" is one by itself, since a tag has it and an image does not.
func atomsOf(text string) (atoms []string) {
	for _, atom := range atomShape().FindAllString(text, -1) {
		if atom[0] == 'v' && strings.Contains(atom, ".") {
			atoms = append(atoms, "v")
			atom = atom[1:]
		}
		atoms = append(atoms, atom)
	}
	return atoms
}

// difference is a part of a word in the first run, and what each run had there.
type difference struct {
	at     span
	values []string
}

// newDifferences compares forms part by part if they are built alike, else as what lies between a common start and end.
func newDifferences(forms []string) (found []difference) {
	atoms := make([][]string, len(forms))
	shortest := len(forms[0])
	alike := true
	for i, form := range forms {
		atoms[i] = atomsOf(form)
		shortest = min(shortest, len(atoms[i]))
		alike = alike && len(atoms[i]) == len(atoms[0])
	}
	// between is what each form has after its first head atoms and before its last tail.
	between := func(head, tail int) (d difference) {
		for _, form := range atoms {
			d.values = append(d.values, strings.Join(form[head:len(form)-tail], ""))
		}
		from := len(strings.Join(atoms[0][:head], ""))
		return difference{span{from, from + len(d.values[0])}, d.values}
	}
	agree := func(at func(form []string) string) bool {
		return !slices.ContainsFunc(atoms, func(form []string) bool { return at(form) != at(atoms[0]) })
	}
	for i := 0; alike && i < shortest; i++ {
		if !agree(func(form []string) string { return form[i] }) {
			found = append(found, between(i, shortest-i-1))
			alike = !slices.ContainsFunc(found[len(found)-1].values, func(value string) bool {
				return len(plainWords(value)) == 0 && len(value) == 1
			})
		}
	}
	if !alike || len(found) > 2 {
		head := 0
		tail := 0
		for head < shortest-1 && agree(func(form []string) string { return form[head] }) {
			head++
		}
		for head+tail < shortest-1 && agree(func(form []string) string { return form[len(form)-1-tail] }) {
			tail++
		}
		found = []difference{between(head, tail)}
	}
	// A value with shell syntax in it would not survive being a variable.
	return slices.DeleteFunc(found, func(d difference) bool {
		return slices.ContainsFunc(d.values, func(value string) bool { return strings.ContainsAny(value, "\"'`$*~\\\n") })
	})
}

// occurrences finds a value where it starts and ends with an atom.
func occurrences(text, value string) (found []span) {
	if !strings.Contains(text, value) {
		return nil
	}
	bounds := []int{0}
	for _, atom := range atomsOf(text) {
		bounds = append(bounds, bounds[len(bounds)-1]+len(atom))
	}
	for _, from := range bounds {
		overlaps := len(found) > 0 && from < found[len(found)-1].to
		if !overlaps && value != "" && strings.HasPrefix(text[from:], value) && slices.Contains(bounds, from+len(value)) {
			found = append(found, span{from, from + len(value)})
		}
	}
	return found
}
