package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"

	"hone/internal/inert"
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
	p := &printer{destination: destination, asJSON: asJSON}
	if file, isFile := destination.(*os.File); isFile && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		info, err := file.Stat()
		p.colour = err == nil && info.Mode()&os.ModeCharDevice != 0
	}
	return p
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
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	// The encoder escapes only the first 32 controls, and a terminal acts on the others too.
	for _, r := range encoded.String() {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&p.pending, `\u%04x`, r)
		} else {
			p.pending.WriteRune(r)
		}
	}
	return err
}

func (p *printer) say(format string, args ...any) { p.sayIn(plain, format, args...) }

func (p *printer) sayIn(colour style, format string, args ...any) {
	line := inert.Terminal(fmt.Sprintf(format, args...))
	if p.colour && colour != plain {
		line = "\x1b[" + string(colour) + "m" + line + "\x1b[0m"
	}
	p.pending.WriteString(line + "\n")
}

// field prints a labelled value, unless it is empty. Its later lines are indented, so that none can pass for another field.
func (p *printer) field(label string, value any) {
	const indent = "\n              "
	if text := strings.TrimSpace(fmt.Sprint(value)); text != "" {
		p.say("  %-11s %s", label, strings.ReplaceAll(text, "\n", indent))
	}
}

func (p *printer) diff(unified string) {
	for line := range strings.Lines(unified) {
		colour := plain
		switch {
		case strings.HasPrefix(line, "diff ") || strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- "):
			colour = bold
		case line[0] == '+':
			colour = green
		case line[0] == '-':
			colour = red
		case line[0] == '@':
			colour = cyan
		}
		p.sayIn(colour, "%s", strings.TrimRight(line, "\r\n"))
	}
}

// table lines columns up by their width on screen. The first row is the heading.
func (p *printer) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = inert.Terminal(inert.Line(row[i]))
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

// brief cuts text to fit the last column of a table.
func brief(text string) string { return cut(text, 72) }

// cut shortens text to one line of so many columns.
func cut(text string, width int) string {
	text = inert.Line(strings.ToValidUTF8(text[:min(len(text), 16*width)], ""))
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
