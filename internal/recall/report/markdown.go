package report

import (
	"fmt"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

const quotedLength = 100

// Markdown formats the report with no tables or headings, which chat programs do not all draw.
func (report Report) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "**hone report, %s to %s**\n", report.Since.Format(time.DateOnly), report.Until.Format(time.DateOnly))
	if report.Learned.Total+report.Worked.Total+report.Reverted.Total == 0 {
		out.WriteString("\nNo rule was added, confirmed or reverted.\n")
	}
	write(&out, "Learned", "hone changes", report.Learned, func(c review.ChangeView) string {
		return fmt.Sprintf("%s (%s, `%s`)", quote(c.Text), quote(c.Target), c.Commit.Short())
	})
	write(&out, "Worked", "hone verify", report.Worked, Success.line)
	write(&out, "Prevented", "hone guard --list", report.Prevented, Prevention.line)
	write(&out, "Reverted", "hone changes", report.Reverted, Reversal.line)
	write(&out, "Waiting for you", "hone proposals", report.Waiting, waitingLine)
	write(&out, "Most asked for", "hone list --kind feature", report.Features, func(f Feature) string {
		return fmt.Sprintf("%s (%s, last on %s)", quote(f.Text), strutil.Plural(f.Count, "time"), f.LastAsked.Format(time.DateOnly))
	})
	if report.Waiting.Total > 0 {
		out.WriteString("\nTo decide: `hone review` or `hone ui`.\n")
	} else {
		out.WriteString("\nNothing is waiting for review.\n")
	}
	return out.String()
}

func write[T any](out *strings.Builder, title, command string, section Section[T], line func(T) string) {
	if section.Total > 0 {
		fmt.Fprintf(out, "\n**%s (%d)**\n", title, section.Total)
	}
	for _, item := range section.Items {
		fmt.Fprintf(out, "- %s\n", line(item))
	}
	if more := section.Total - len(section.Items); more > 0 {
		fmt.Fprintf(out, "- and %d more: `%s`\n", more, command)
	}
}

func (s Success) line() string {
	if s.Judgement != "" {
		return fmt.Sprintf("%s (judged: %s)", quote(s.Text), quote(s.Judgement))
	}
	return fmt.Sprintf("%s (failed in %d of %s before, %d of %d after)", quote(s.Text),
		s.Before.Failures, strutil.Plural(s.Before.Opportunities, "session"), s.After.Failures, s.After.Opportunities)
}

func (r Reversal) line() string {
	how := ""
	if r.Automatic {
		how = "automatically; "
	}
	return fmt.Sprintf("%s (%s%s)", quote(r.Text), how, quote(strings.TrimSuffix(r.Reason, ".")))
}

func waitingLine(p review.ProposalView) string {
	action := ""
	facts := []string{quote(p.Target)}
	if p.Kind == change.Revert {
		action = "Revert: "
	}
	switch {
	case p.Stale != "":
		facts = append(facts, "stale")
	case p.Due != nil:
		facts = append(facts, "**applies on "+p.Due.Format(time.DateOnly)+" unless you reject it**")
	case p.Risk == change.High:
		facts = append(facts, "high risk")
	}
	// "No." keeps a forge from linking the number to an issue, and Markdown from reading it as a heading.
	return fmt.Sprintf("No. %d: %s%s (%s)", p.Number, action, quote(p.Text), strings.Join(facts, ", "))
}

// quote shortens captured text, and keeps it from making a tag, a link, a picture or a call to everyone in the chat.
func quote(text string) string {
	text = strutil.ClipRunes(sanitize.Line(text), quotedLength)
	if strings.Count(text, "`")%2 == 1 {
		text = strings.ReplaceAll(text, "`", "'")
	}
	// A chat program may act on these even inside a code span.
	return strings.NewReplacer("](", "] (", "]:", "] :", "<!", "‹!", "<@", "‹@",
		"@everyone", "＠everyone", "@here", "＠here", "@channel", "＠channel", "@all", "＠all").Replace(sanitize.Quote(text))
}
