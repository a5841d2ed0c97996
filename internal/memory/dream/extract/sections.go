package extract

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/text/strutil"
)

// Bounds on what a model is shown of a log.
const (
	// A section is cut at a subheading once it has usualSectionBytes, and anywhere at longestSectionBytes.
	usualSectionBytes   = 3000
	longestSectionBytes = 8000
	longestLineBytes    = 2000
	mostCodeLines       = 25
)

// Line is a line of a log, with the number that an editor shows.
type Line struct {
	Number int
	Text   string
}

// Section is a stretch of a log under one main heading.
type Section struct {
	// Heading is the headings over its first line, and that line if it is one.
	Heading string
	Lines   []Line

	size    int
	hasBody bool
}

// Numbered is the section's text, each line after its number.
func (s Section) Numbered() string {
	numbered := make([]string, len(s.Lines))
	for i, line := range s.Lines {
		numbered[i] = fmt.Sprintf("%d| %s", line.Number, line.Text)
	}
	return strings.Join(numbered, "\n")
}

// Text is the section's lines without their numbers.
func (s Section) Text() string {
	var text strings.Builder
	for _, line := range s.Lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

// Sections cuts a whole log up for a model. It leaves out only what is surely noise: what hone or the host's dreaming
// wrote, a channel's metadata, bare heartbeats, empty sections and the rest of a long block of code.
func Sections(log string) (sections []Section) {
	lines := linesOf(log)
	var current Section
	cut := func() {
		if current.hasBody {
			sections = append(sections, current)
		}
		current = Section{}
	}
	passages := outline(log)
	for i, p := range passages {
		if p.form == Generated || isMetadata(p, lines) || (p.form == Code && i > 0 && isMetadata(passages[i-1], lines)) {
			continue
		}
		isMain := p.isHeading && !strings.HasPrefix(strings.TrimSpace(lines[p.first-1]), "###")
		if isMain || (p.isHeading && current.hasBody && current.size >= usualSectionBytes) {
			cut()
		}
		for _, line := range p.shownLines(lines) {
			if current.size >= longestSectionBytes {
				cut()
			}
			if len(current.Lines) == 0 {
				current.Heading = p.headings()
			}
			current.Lines = append(current.Lines, line)
			current.size += len(line.Text) + len("1000| \\n")
			current.hasBody = current.hasBody || !p.isHeading
		}
	}
	cut()
	return sections
}

// isMetadata reports whether a passage introduces the details of a chat message, which OpenClaw puts in a block of code.
func isMetadata(p passage, lines []string) bool {
	return p.first == p.last && strings.Contains(lines[p.first-1], "(untrusted metadata)")
}

func (p passage) headings() string {
	const longest = 200
	titles := slices.Clone(p.over)
	if p.isHeading {
		titles = append(titles, p.text)
	}
	for i, title := range titles {
		titles[i] = strutil.ClipBytes(title, longest)
	}
	return strings.Join(titles, " > ")
}

func (p passage) shownLines(lines []string) (shown []Line) {
	for number := p.first; number <= p.last; number++ {
		text := strings.TrimRight(lines[number-1], " \t")
		if bare := strings.Trim(text, "-*` "); bare == "HEARTBEAT_OK" || bare == "NO_REPLY" || text == "" {
			continue
		}
		if p.form == Code && len(shown) == mostCodeLines && number < p.last {
			return append(shown, Line{p.last, "[the rest of this block is left out]"})
		}
		// A paragraph that was saved as one very long line is shown in parts.
		for text != "" {
			part := text[:wholeRunes(text, longestLineBytes)]
			shown = append(shown, Line{number, part})
			text = text[len(part):]
			if p.form == Code {
				break
			}
		}
	}
	return shown
}

// wholeRunes is the length of the longest start of a text that ends between runes and has at most so many bytes.
func wholeRunes(text string, most int) int {
	for at := range text {
		if at > most-utf8.UTFMax {
			return at
		}
	}
	return len(text)
}
