package search

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"hone/internal/model/entry"
	"hone/internal/store/index"
	"hone/internal/store/index/packed"
	"hone/internal/text/sanitize"
	"hone/internal/text/tokenize"
)

// document is an entry, a rule, a file, or a part of a file that no longer holds.
type document struct {
	Kind Kind
	// Within is the further kind that it counts as: Entry, or that of a rule's file.
	Within Kind
	ID     string
	Path   string
	Line   int // the line of the file that Text starts on
	At     time.Time
	// Undated means that At is only when the file was last written.
	Undated bool
	Text    string
	// Summary is shown in place of a passage, and its words count twice.
	Summary   string
	Project   string
	Withdrawn string // why it no longer holds

	// Facets are indexed for filters, and are not stored.
	Facets []string
}

// facet is a term for a filter to look for. It starts with a space, as no word does.
func facet(name, value string) string {
	return " " + name + "=" + strings.ToLower(strings.Join(strings.Fields(value), " "))
}

func hash(parts ...string) uint32 {
	sum := fnv.New32a()
	sum.Write([]byte(strings.Join(parts, "\x00")))
	return sum.Sum32()
}

func (d document) indexed(cutter *tokenize.Cutter) index.Document {
	values := map[string]int64{}
	outline := index.Outline{Time: d.At.Unix(), Identity: hash(d.ID, d.Path, strconv.Itoa(d.Line)), Marks: d.marks()}
	for _, text := range []string{d.Text, d.Summary, d.label()} {
		for _, term := range cutter.Cut(text) {
			values[term.Text]++
			if term.Role == tokenize.Word {
				outline.Words++
			}
		}
	}
	if d.Path == "" && d.Withdrawn == "" {
		outline.Wording = hash(strings.FieldsFunc(d.Summary, unicode.IsDigit)...)
	}
	if d.Project != "" {
		values[facet("project", d.Project)] = 1
	}
	for _, name := range d.Facets {
		values[name] = 1
	}
	d.Facets = nil
	return index.Document{Values: values, Outline: outline, Body: packed.Encode(d)}
}

// label is indexed beside a file's text: its name, and its date in words.
func (d document) label() string {
	if d.ID != "" || d.Withdrawn != "" {
		return ""
	}
	// The top folder and the extension would make every file match "memory" and "md".
	name := strings.TrimSuffix(strings.TrimSuffix(d.Path[strings.Index(d.Path, "/")+1:], "/SKILL.md"), ".md")
	if d.Undated {
		return name
	}
	return name + d.At.Format(" 2 January 2006")
}

func entryDocument(r *entry.Record, redact func(string) string) document {
	lines := []string{r.Title, r.Text, r.Fix, r.Command, r.Tool, r.Cause, r.Context, r.Details, r.Output}
	if r.Resolution != nil {
		lines = append(lines, r.Resolution.Notes, r.Resolution.Ref)
	}
	for _, claim := range r.Claims {
		lines = append(lines, claim.Text)
	}
	if r.Imported != nil {
		for _, field := range r.Imported.Extra {
			lines = append(lines, field.Value)
		}
	}
	lines = append(lines, strings.Join(slices.Concat([]string{r.Area, r.PatternKey}, r.Tags, r.Files), " "))
	d := document{
		Kind:      Kind(r.Kind),
		Within:    Entry,
		ID:        r.ID,
		At:        r.At,
		Project:   redact(r.Project),
		Summary:   redact(Summary(r)),
		Withdrawn: Withdrawal(r),
		Text:      redact(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")),
		Facets:    []string{facet("id", r.ID)},
	}
	for _, alias := range r.Aliases {
		d.Facets = append(d.Facets, facet("id", alias))
	}
	for area := range strings.SplitSeq(redact(r.Area), ",") {
		d.Facets = append(d.Facets, facet("area", area))
	}
	return d
}

// Summary is what happened and, if the entry says, its fix.
func Summary(r *entry.Record) string {
	const beforeFix = 120
	text := cmp.Or(r.Text, r.Title)
	if r.Fix == "" || strings.Contains(text, r.Fix) {
		return text
	}
	return sanitize.Clip(text, beforeFix) + " | fix: " + r.Fix
}

// Withdrawal says why an entry must not be given as advice, or is "".
func Withdrawal(r *entry.Record) string {
	if r.Forgotten {
		return "forgotten"
	}
	return r.Disproof()
}
