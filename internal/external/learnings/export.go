package learnings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/text/sanitize"
)

// Log is one of the three files of a .learnings folder.
type Log struct{ Name, Title string }

// Logs lists them.
func Logs() []Log {
	return []Log{{"LEARNINGS.md", "Learnings"}, {"ERRORS.md", "Errors"}, {"FEATURE_REQUESTS.md", "Feature Requests"}}
}

// LogOf is the file that entries of a kind go in.
func LogOf(kind entry.Kind) Log {
	switch kind {
	case entry.Error:
		return Logs()[1]
	case entry.Feature:
		return Logs()[2]
	}
	return Logs()[0]
}

// refLabel marks an entry that hone wrote.
// It repeats the heading's id, so an entry that someone copied as a template is not taken for it.
const refLabel = "Hone-Ref"

type writer struct{ strings.Builder }

// Format writes an entry in the usual template, so that Parse reads it back with ref as its Imported.Key.
func Format(e *entry.Entry, ref string) string {
	var w writer
	heading := string(e.Kind)
	summary := "Summary"
	context := "Context"
	fix := "Suggested Action"
	switch e.Kind {
	case entry.Error:
		heading = cmp.Or(e.Label, e.Tool, heading)
		fix = "Suggested Fix"
	case entry.Feature:
		summary = "Requested Capability"
		context = "User Context"
		fix = "Suggested Implementation"
	}
	fmt.Fprintf(&w, "## [%s] %s\n\n", e.ID, sanitize.Line(heading))
	w.line("**Logged**", stamp(e.At))
	w.line("**Priority**", string(e.Priority))
	if e.Status != entry.Unknown {
		w.line("**Status**", string(e.Status))
	}
	w.line("**Area**", e.Area)
	if e.Status == entry.Promoted {
		w.line("**Promoted**", e.PromotedTo)
	}
	w.prose(summary, e.Text)
	w.prose("Details", e.Details)
	w.code("Command", e.Command)
	w.code("Error", e.Output)
	w.prose(context, e.Context)
	w.prose("Cause", e.Cause)
	w.prose(fix, e.Fix)
	w.prose("Complexity Estimate", sanitize.Line(e.Complexity))
	w.metadata(e, ref)
	if r := e.Resolution; r != nil {
		w.WriteString("\n### Resolution\n")
		w.line("- **Resolved**", stamp(r.At))
		w.line("- **Commit/PR**", r.Ref)
		w.line("- **Notes**", r.Notes)
	}
	for _, claim := range e.Claims {
		w.claim(claim)
	}
	return w.String() + "\n---\n\n"
}

func (w *writer) metadata(e *entry.Entry, ref string) {
	w.WriteString("\n### Metadata\n")
	w.line("- Source", e.Source)
	w.line("- Reproducible", e.Reproducible)
	w.line("- Frequency", e.Frequency)
	w.line("- Related Features", strings.Join(e.RelatedFeatures, ", "))
	w.line("- Related Files", strings.Join(e.Files, ", "))
	w.line("- Tags", strings.Join(e.Tags, ", "))
	w.line("- See Also", strings.Join(e.SeeAlso, ", "))
	w.line("- Pattern-Key", e.PatternKey)
	if e.Recurrence > 0 {
		w.line("- Recurrence-Count", strconv.Itoa(e.Recurrence))
	}
	w.line("- First-Seen", stamp(e.FirstSeen))
	w.line("- Last-Seen", stamp(e.LastSeen))
	w.line("- Title", e.Title)
	w.line("- Tool", e.Tool)
	w.line("- Session", e.Session)
	w.line("- Project", e.Project)
	w.line("- Aliases", strings.Join(e.Aliases, ", "))
	w.line("- "+refLabel, ref+" "+e.ID+" "+string(e.Kind))
}

func (w *writer) claim(c entry.Claim) {
	w.WriteString(strings.TrimSuffix("\n### Maintenance: "+sanitize.Line(c.Name), ": ") + "\n")
	w.line("- Claim", c.Text)
	w.line("- Scope", c.Scope)
	w.line("- Authority", c.Authority)
	causes := make([]string, len(c.Causes))
	for i, cause := range c.Causes {
		causes[i] = string(cause)
	}
	w.line("- Decay", cmp.Or(strings.Join(causes, " + "), "unknown")+" / "+cmp.Or(string(c.Rate), "unknown"))
	w.line("- Revalidate", c.Trigger)
	w.line("- Validation", string(c.Validation))
	for _, evidence := range c.Evidence {
		if day := evidence.At.Format(time.DateOnly); !evidence.At.IsZero() && !strings.Contains(evidence.Text, day) {
			evidence.Text = day + ": " + evidence.Text
		}
		w.line("- Evidence", evidence.Text)
	}
	w.line("- Disposition", strings.Trim(string(c.Disposition)+" - "+c.Reason, " -"))
	w.line("- Guidance", c.Guidance)
}

func stamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format(time.RFC3339Nano)
}

func (w *writer) line(label, value string) {
	if value = sanitize.Line(value); value != "" {
		fmt.Fprintf(w, "%s: %s\n", label, value)
	}
}

// prose goes in a fence if any of it could pass for the log's own structure, or for HTML.
func (w *writer) prose(heading, text string) {
	misleads := func(l line) bool {
		f, _ := parseLabel(l)
		return needsEscape(l.text) || l.isRule() || f.bold || f.role != noRole || strings.Contains(l.text, "<") ||
			strings.HasPrefix(strings.TrimSpace(l.text), "#") || anyID().MatchString(l.text)
	}
	if text = strings.TrimSpace(text); slices.ContainsFunc(splitLines(text), misleads) {
		w.code(heading, text)
	} else if text != "" {
		fmt.Fprintf(w, "\n### %s\n%s\n", heading, text)
	}
}

// needsEscape reports whether a line would be misread even inside a fence. It then gets a backslash before it.
func needsEscape(text string) bool {
	bare := strings.TrimLeft(visibleText(text), " \t\\")
	_, isFence := parseFence(bare)
	return isFence || strings.Contains(bare, "## [") || strings.HasPrefix(bare, "##") || strings.HasPrefix(bare, "**Logged")
}

func (w *writer) code(heading, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	fmt.Fprintf(w, "\n### %s\n```\n", heading)
	for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Trim(text, "\n")), "\n") {
		if needsEscape(line) {
			w.WriteString(`\`)
		}
		w.WriteString(line + "\n")
	}
	w.WriteString("```\n")
}

// restore undoes what Format did to an entry, if it wrote this one.
func restore(e *entry.Entry) {
	own := map[string]string{}
	for _, extra := range e.Imported.Extra {
		own[extra.Name] = extra.Value
	}
	ref := strings.Fields(own[refLabel])
	if len(ref) != 3 || !slices.Contains(e.Aliases, ref[1]) || !slices.Contains(entry.Kinds, entry.Kind(ref[2])) {
		return
	}
	e.Imported.Key = ref[0]
	e.Kind = entry.Kind(ref[2])
	e.Aliases = append(e.Aliases, splitList(own["Aliases"])...)
	e.Title = own["Title"]
	e.Tool = own["Tool"]
	e.Session = own["Session"]
	e.Project = own["Project"]
	e.Imported.Extra = slices.DeleteFunc(e.Imported.Extra, func(extra entry.Field) bool {
		return slices.Contains([]string{refLabel, "Aliases", "Title", "Tool", "Session", "Project"}, extra.Name)
	})
	e.Command = unescaped(e.Command)
	e.Output = unescaped(e.Output)
	for _, text := range []*string{&e.Text, &e.Details, &e.Context, &e.Cause, &e.Fix} {
		if inner, fenced := strings.CutPrefix(*text, "```\n"); fenced && strings.HasSuffix(inner, "\n```") {
			*text = unescaped(strings.TrimSuffix(inner, "\n```"))
		}
	}
}

func unescaped(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if needsEscape(line) {
			lines[i] = strings.TrimPrefix(line, `\`)
		}
	}
	return strings.Join(lines, "\n")
}
