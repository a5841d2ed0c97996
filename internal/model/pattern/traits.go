// Package pattern groups the entries that are the same lesson, and says when a group is ready.
package pattern

import (
	"cmp"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/text/ansi"
	"hone/internal/text/failure"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// Traits are what grouping needs to know of an entry.
type Traits struct {
	// Key is an explicit key. An entry that has one joins that key's pattern and no other.
	Key string `json:"key,omitempty"`
	// Seeks are exact marks by which the entry joins a pattern, strongest first.
	Seeks []string `json:"seeks,omitempty"`
	// Offers are further marks by which later entries may join this one.
	Offers []string `json:"offers,omitempty"`
	// Text is the wording to compare, among entries of one Family.
	Text   string `json:"text,omitempty"`
	Family string `json:"family,omitempty"`
	// Program keeps apart errors that read alike but come from different programs.
	Program string `json:"program,omitempty"`
	// Diagnosed means that the failure is known exactly, so similar wording must not override it.
	Diagnosed bool `json:"diagnosed,omitempty"`
}

// Only the start of a long text is compared, which bounds the cost of grouping.
const comparedBytes = 1000

// TraitsOf works out an entry's traits.
func TraitsOf(record *entry.Record) Traits {
	traits := Traits{Key: foldKey(record.PatternKey)}
	if traits.Key != "" && record.Alone {
		return traits
	}
	text := ansi.Strip(record.Text)
	traits.Text = strutil.ClipBytes(text, comparedBytes)
	switch record.Kind {
	case entry.Error:
		traits.Family = "error"
		traits.addFailure(record)
	case entry.Feature:
		traits.Family = "feature"
	default:
		traits.Family = "lesson"
	}
	if traits.Text == "" {
		return traits
	}
	same := mark("text", traits.Family, traits.Program, text)
	if traits.Diagnosed {
		traits.Offers = append(traits.Offers, same)
	} else {
		traits.Seeks = append(traits.Seeks, same)
	}
	return traits
}

func (t *Traits) addFailure(record *entry.Record) {
	diagnosis := Diagnose(&record.Entry)
	t.Program = cmp.Or(diagnosis.Culprit.Program, record.Tool)
	t.Diagnosed = diagnosis.Recognised
	captured := record.Origin == entry.FromTool
	if diagnosis.Recognised {
		t.Seeks = append(t.Seeks, mark("failure", diagnosis.Signature))
	} else if captured || (record.Output != "" && diagnosis.Headline != "") {
		t.Seeks = append(t.Seeks, mark("failure", record.Tool, diagnosis.Signature))
	}
	if captured {
		t.Text = "" // It is only the diagnosis again.
	}
	// A recovery is seen after its failure was grouped, and must not move it.
	if t.Program == "" || record.Fix == "" || record.Recovered() {
		return
	}
	// One command with one remedy is one lesson, however the failure was described.
	remedy := mark("remedy", cmp.Or(diagnosis.Culprit.Name(), record.Tool), record.Fix)
	if t.Diagnosed {
		t.Offers = append(t.Offers, remedy)
	} else {
		t.Seeks = append(t.Seeks, remedy)
	}
}

// Diagnose reads an error entry's output or, if it has none, its text.
func Diagnose(e *entry.Entry) failure.Diagnosis {
	return failure.Diagnose(e.Command, cmp.Or(e.Output, e.Text))
}

// Uses names the commands, such as "npm install", or the tool that a call involves.
func Uses(command, tool string) (names []string) {
	if command == "" && tool != "" {
		return []string{tool}
	}
	for _, call := range shell.Significant(command) {
		names = append(names, call.Name())
	}
	return names
}

func mark(parts ...string) string {
	return entry.Code(strings.ToLower(strings.Join(strings.Fields(strings.Join(parts, " \x00 ")), " ")), 20)
}

func foldKey(key string) string {
	key = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(key), "_", "-"))
	if failure.GenericKey(key) {
		return ""
	}
	return key
}
