package export

import (
	"fmt"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/text/sanitize"
)

const reportTitle = "# Learnings export\n"

func renderReport(view *review.View, records []*entry.Record) []byte {
	text := fmt.Appendf(nil, "%s\nExported: %s\n\nTotal learnings: %d\n",
		reportTitle, view.W.Now.Format("2006-01-02 15:04 -0700"), len(records))
	for i, s := range view.Active() {
		if i == 0 {
			text = append(text, "\n## Guidance in force\n\n"...)
		}
		text = fmt.Appendf(text, "- %s (%s, since %s; verdict: %s)\n",
			sanitize.Quote(s.Text), sanitize.Quote(s.Target), s.Applied.Committed.Format(time.DateOnly), s.Finding().Verdict)
	}
	for i, r := range records {
		title, _, _ := strings.Cut(strings.TrimSpace(r.Text), "\n")
		text = fmt.Appendf(text, "\n## %d. %s\n\n", i+1, sanitize.Quote(title))
		field := func(label, value string) {
			if value = sanitize.Quote(value); value != "" {
				text = fmt.Appendf(text, "- **%s**: %s\n", label, value)
			}
		}
		field("Category", string(r.Kind))
		field("Date", r.At.Format(time.DateOnly))
		field("Content", r.Text+" "+r.Details)
		field("Command", r.Command)
		field("Cause", r.Cause)
		field("Fix", r.Fix)
		if r.Occurrences() > 1 {
			field("Seen", fmt.Sprintf("%d times, last on %s", r.Occurrences(), r.LastOccurred().Format(time.DateOnly)))
		}
		field("Status", fmt.Sprintf("%s, %s priority", r.Status, r.Priority))
		field("Project", r.Project)
		field("Id", r.ID)
	}
	return text
}
