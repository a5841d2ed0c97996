package legacy

import (
	"cmp"
	"strings"

	"hone/internal/model/entry"
)

// store reads one of the files in self-improver's learnings/ folder. A row's keys tell what it is.
func (r Reader) store(text string, c *Contents) {
	rows := r.rows(scanRows(text, c), c)
	// The error hook writes a second row, with the same timestamp, that only repeats the first.
	timestamps := map[string]bool{}
	for _, row := range rows {
		if row.fields["type"] != "error_avoidance" {
			timestamps[row.text("timestamp")] = true
		}
	}
	figures := 0
	for _, row := range rows {
		has := func(key string) bool {
			_, found := row.fields[key]
			return found
		}
		switch {
		case row.text("type") == "error_avoidance" && timestamps[row.text("timestamp")]:
		case !r.Samples && isSample(row):
			c.skip(row.line, "a test row that the package ships with; --samples imports it")
		case has("error_message") || has("error_type"):
			storedError(row)
		case has("recovery_method"):
			written := row.text("timestamp")
			method := row.text("recovery_method")
			e := entry.Entry{
				Kind: entry.Recovery,
				Text: "Recovered (" + cmp.Or(method, "method unknown") + ")",
				At:   row.parseTime(written),
			}
			row.add(e, "recovery", written, method)
		case has("success_patterns") || has("session_id") || has("metric_type"):
			if !storedSession(row) {
				figures++
			}
		default:
			storedLearning(row)
		}
	}
	if figures > 0 {
		c.skip(0, "rows that hold only durations and counts, and no lesson: %d", figures)
	}
}

// isSample recognises the test rows that the package ships with.
func isSample(r *row) bool {
	written := textOf(r.fields["timestamp"])
	// Every recovery has the same text, so only the date tells the package's test rows from a user's.
	if textOf(r.fields["recovery_method"]) == "automatic_recovery" {
		return strings.HasPrefix(written, "2026-03-15")
	}
	return strings.HasPrefix(written, "2026-03") && strings.HasPrefix(textOf(r.fields["error_message"]), "Test error:")
}

func storedError(r *row) {
	written := r.text("timestamp")
	class := r.text("error_type")
	message := r.text("error_message")
	e := entry.Entry{
		Kind:   entry.Error,
		Text:   cmp.Or(firstLine(message), class),
		Title:  class,
		At:     r.parseTime(written),
		Source: "error",
	}
	context := r.child("context")
	if e.Output = context.text("traceback"); len(context.fields) == 1 && e.Output != "" {
		r.ignore("context")
	}
	// With no exception in flight, Python's traceback is this.
	if e.Output == "" || e.Output == "NoneType: None" {
		e.Output = strings.Trim(class+": "+message, ": ")
	}
	e.Command = context.text("command")
	if prevention := r.text("prevention"); !strings.HasPrefix(prevention, "Avoid "+firstLine(message)) {
		e.Fix = prevention
	}
	r.add(e, "error", written, class, message)
}

// storedSession reports whether a session names something that worked, beyond the stock word for having ended.
func storedSession(r *row) (hasLesson bool) {
	written := r.text("timestamp")
	session := strings.TrimSuffix(r.text("session_id"), "unknown")
	for _, pattern := range r.list("success_patterns") {
		if pattern != "successful_completion" {
			r.add(entry.Entry{
				Kind:    entry.BestPractice,
				Text:    pattern,
				At:      r.parseTime(written),
				Session: session,
			}, "session", written, pattern)
			hasLesson = true
		}
	}
	return hasLesson
}

func storedLearning(r *row) {
	id := r.text("id")
	written := r.text("date", "timestamp")
	title := r.text("title")
	content := r.text("content", "description", "summary", "text")
	e := entry.Entry{
		Kind: KindOf(r.text("type"), r.text("category")),
		Text: cmp.Or(title, content),
		Area: r.text("category"),
		At:   r.parseTime(written),
	}
	if title != "" {
		e.Title = title
		e.Details = content
	}
	r.read["type"] = e.Kind != entry.Learning // A type that names no kind is kept.
	if id == "" {
		r.add(e, "learning", written, e.Text)
		return
	}
	e.Aliases = []string{id}
	r.add(e, "learning", written, id)
}
