package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"

	"hone/internal/text/jsonedit"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
	"hone/internal/text/textdiff"
)

// style is a terminal colour.
type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// printer writes a command's result. It holds the output until the command has let go of its
// locks, so that a slow reader stops nobody. All text is made inert on the way out.
type printer struct {
	destination    io.Writer
	pending        bytes.Buffer
	asJSON, colour bool
}

func newPrinter(destination io.Writer, asJSON bool) *printer {
	colour := drawsOn(destination) && os.Getenv("NO_COLOR") == ""
	return &printer{destination: destination, asJSON: asJSON, colour: colour}
}

func (p *printer) flush() error {
	_, err := p.pending.WriteTo(p.destination)
	return err
}

// result prints value as JSON, or has forPeople print it.
func (p *printer) result(value any, forPeople func()) error {
	if !p.asJSON {
		forPeople()
		return nil
	}
	encoded, err := jsonedit.Encode(value, "  ")
	if err != nil {
		return err
	}
	// The encoder escapes only the first 32 controls, and a terminal acts on the others too.
	for _, r := range string(encoded) + "\n" {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&p.pending, `\u%04x`, r)
		} else {
			p.pending.WriteRune(r)
		}
	}
	return nil
}

func (p *printer) say(format string, args ...any) { p.sayIn(plain, format, args...) }

func (p *printer) sayIn(colour style, format string, args ...any) {
	p.pending.WriteString(p.paint(colour, fmt.Sprintf(format, args...)) + "\n")
}

func (p *printer) paint(colour style, text string) string {
	text = sanitize.Terminal(text)
	if p.colour && colour != plain {
		return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
	}
	return text
}

// sayMarked prints a line of a diff, with its changed words in reverse.
func (p *printer) sayMarked(colour style, sign string, parts []textdiff.Part) {
	if !slices.ContainsFunc(parts, func(part textdiff.Part) bool { return part.Changed }) {
		p.sayIn(colour, "%s%s", sign, strings.TrimRight(textdiff.Line{Parts: parts}.Text(), "\r"))
		return
	}
	p.pending.WriteString(p.paint(colour, sign))
	for _, part := range parts {
		marking := colour
		if part.Changed {
			marking += ";7"
		}
		p.pending.WriteString(p.paint(marking, part.Text))
	}
	p.pending.WriteString("\n")
}

// field prints a labelled value, unless it is empty. Its later lines are indented, so that none can pass for another field.
func (p *printer) field(label string, value any) {
	const indent = "\n              "
	if text := strings.TrimSpace(fmt.Sprint(value)); text != "" {
		p.say("  %-11s %s", label, strings.ReplaceAll(text, "\n", indent))
	}
}

func (p *printer) diff(unified string) {
	var marked []textdiff.Line
	for _, file := range textdiff.Display(unified) {
		for _, section := range file.Sections {
			marked = append(marked, section.Lines...)
		}
	}
	inHunk := false
	for line := range strings.Lines(unified) {
		line = strings.TrimRight(line, "\r\n")
		inHunk = strings.HasPrefix(line, "@@ -") || (inHunk && !strings.HasPrefix(line, "diff --git "))
		switch {
		case !inHunk:
			p.sayIn(bold, "%s", line)
		case strings.HasPrefix(line, "@"):
			p.sayIn(cyan, "%s", line)
		case line == "" || line[0] == '\\' || len(marked) == 0:
			p.say("%s", line)
		default:
			p.sayMarked(map[byte]style{'+': green, '-': red}[line[0]], line[:1], marked[0].Parts)
			marked = marked[1:]
		}
	}
}

// table lines columns up by their width on screen. The first row is the heading.
func (p *printer) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = sanitize.Terminal(sanitize.Line(row[i]))
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	colour := bold
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+2))
		}
		p.sayIn(colour, "%s", strings.TrimRight(line.String(), " "))
		colour = plain
	}
}

// shortLine cuts text to fit the last column of a table.
func shortLine(text string) string { return cut(text, 72) }

// cut shortens text to one line of so many columns.
func cut(text string, width int) string {
	text = sanitize.Line(strutil.ClipBytes(text, 16*width))
	for graphemes, used := uniseg.NewGraphemes(text), 0; graphemes.Next(); {
		if used += graphemes.Width(); used > width {
			start, _ := graphemes.Positions()
			return text[:start] + "…"
		}
	}
	return text
}

func date(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format(time.DateOnly)
}

// shellWord quotes a path if a shell would split or expand it.
func shellWord(path string) string {
	return shell.Path(sanitize.Line(path))
}

func join[T ~string](values []T) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return strings.Join(words, ", ")
}

func (c *call) sayDryRun() { c.say("That was a dry run; nothing was written.") }

// tense picks the wording for what was done or, in a dry run, would be.
func (c *call) tense(done, planned string) string {
	if c.Bool("dry-run") {
		return planned
	}
	return done
}
