// Package slot reads and edits hone's managed block in a guidance file. It
// works on bytes and leaves every byte outside its own lines as it was.
package slot

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/text/markdown"
)

// BeginMarker opens a block.
const BeginMarker = "<!-- hone:begin -->"

const (
	endMarker     = "<!-- hone:end -->"
	rulesHeading  = "## Learned rules"
	notesHeading  = "## Learned notes"
	byteOrderMark = "\xef\xbb\xbf"
)

// PairSize is the number of characters that the markers of one rule take.
const PairSize = len("<!-- hone:k3x9f2 -->\n<!-- /hone:k3x9f2 -->\n")

// IsHeading reports whether a line is a heading that hone gives its block.
func IsHeading(line string) bool { return line == rulesHeading || line == notesHeading }

func openMarker(id string) string  { return "<!-- hone:" + id + " -->" }
func closeMarker(id string) string { return "<!-- /hone:" + id + " -->" }

// DamageError says where the markers stop making sense.
type DamageError struct {
	Line   int
	Reason string
}

func (e *DamageError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Slot is one pair of markers.
type Slot struct {
	ID string
	// Body is the text between the markers, with LF between its lines and none at the end.
	Body string
	// Open and Close are the markers' line numbers, from 1.
	Open, Close int
}

type block struct{ begin, end int } // line numbers

// File is a parsed guidance file.
type File struct {
	Slots []Slot

	places        map[string]int // of each slot in Slots, by id
	bom           bool
	lines         [][]byte // with their endings
	blocks        []block
	fenced        []bool
	unclosedFence bool
	plainLines    []string // the lines without their formatting, once FindUnmarked has needed them
}

// Parse finds the block and its slots. Marker-like text in a code fence is ordinary text.
func Parse(content []byte) (*File, error) {
	file := newFile(content)
	// A fence with no closer means that none as long closes later, which keeps the scan linear.
	neverClosed := map[byte]int{}
	for i := 0; i < len(file.lines); i++ {
		text := file.text(i)
		if fence, opens := markdown.ParseFence(text); opens {
			if shortest, known := neverClosed[fence.Marks[0]]; known && len(fence.Marks) >= shortest {
				continue
			}
			if end := file.skipFence(i, fence); end > i {
				i = end
			} else {
				neverClosed[fence.Marks[0]] = len(fence.Marks)
				file.unclosedFence = true
			}
			continue
		}
		if text == BeginMarker {
			end, err := file.parseBlock(i)
			if err != nil {
				return nil, err
			}
			i = end
		} else if _, _, isMarker := markerID(text); isMarker {
			return nil, &DamageError{i + 1, text + " has no " + BeginMarker + " before it"}
		}
	}
	return file, nil
}

func newFile(content []byte) *File {
	content, bom := bytes.CutPrefix(content, []byte(byteOrderMark))
	lines := splitLines(content)
	return &File{bom: bom, lines: lines, places: map[string]int{}, fenced: make([]bool, len(lines))}
}

// splitLines cuts content as git does, at LF. If an editor saved the block with a bare CR after each line, those end lines too.
func splitLines(content []byte) (lines [][]byte) {
	_, after, _ := bytes.Cut(content, []byte(BeginMarker+"\r"))
	if len(after) == 0 || bytes.HasPrefix(bytes.TrimLeft(after, "\r"), []byte("\n")) {
		return slices.Collect(bytes.Lines(content))
	}
	start := 0
	for i, c := range content {
		if rest := content[i+1:]; c == '\n' || len(rest) == 0 || (c == '\r' && rest[0] != '\n') {
			lines = append(lines, content[start:i+1])
			start = i + 1
		}
	}
	return lines
}

// text is a line without the white space that editors add or drop. A line
// indented as code keeps its indent, and so is never a marker.
func (f *File) text(i int) string {
	line := withoutTrailingSpace(f.lines[i])
	if trimmed := strings.TrimLeft(line, " "); len(line)-len(trimmed) < 4 {
		return trimmed
	}
	return line
}

func withoutTrailingSpace(line []byte) string {
	return string(bytes.TrimRightFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }))
}

func opensFence(line string) bool {
	_, opens := markdown.ParseFence(line)
	return opens
}

func (f *File) skipFence(start int, fence markdown.Fence) (end int) {
	for i := start + 1; i < len(f.lines); i++ {
		if fence.ClosedBy(string(f.lines[i])) {
			for inside := start; inside <= i; inside++ {
				f.fenced[inside] = true
			}
			return i
		}
	}
	return start
}

func markerID(line string) (id string, closes, ok bool) {
	inner, opened := strings.CutPrefix(line, "<!-- ")
	inner, ended := strings.CutSuffix(inner, " -->")
	inner, closes = strings.CutPrefix(inner, "/")
	id, ours := strings.CutPrefix(inner, "hone:")
	invalidInID := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' }
	return id, closes, opened && ended && ours && id != "" && !strings.ContainsFunc(id, invalidInID)
}

func (f *File) parseBlock(begin int) (end int, err error) {
	var open *Slot
	var body []string
	for i := begin + 1; i < len(f.lines); i++ {
		text := f.text(i)
		id, closes, isMarker := markerID(text)
		switch {
		case strings.HasPrefix(text, "<<<<<<<") || strings.HasPrefix(text, ">>>>>>>") || text == "=======":
			return 0, &DamageError{i + 1, "a merge left conflict markers in hone's block"}
		case !isMarker:
			body = append(body, withoutTrailingSpace(f.lines[i]))
		case open != nil && closes && id == open.ID:
			open.Body = strings.Trim(strings.Join(body, "\n"), "\n")
			open.Close = i + 1
			f.places[id] = len(f.Slots)
			f.Slots = append(f.Slots, *open)
			open = nil
		case open != nil:
			return 0, &DamageError{open.Open, openMarker(open.ID) + " has no " + closeMarker(open.ID) + " after it"}
		case text == endMarker:
			f.blocks = append(f.blocks, block{begin + 1, i + 1})
			return i, nil
		case closes || text == BeginMarker:
			return 0, &DamageError{i + 1, text + " is out of place"}
		default:
			if _, repeated := f.Find(id); repeated {
				return 0, &DamageError{i + 1, text + " appears twice"}
			}
			open = &Slot{ID: id, Open: i + 1}
			body = body[:0]
		}
	}
	return 0, &DamageError{begin + 1, BeginMarker + " has no " + endMarker + " after it"}
}

// Find returns the slot with an id.
func (f *File) Find(id string) (Slot, bool) {
	if place, found := f.places[id]; found {
		return f.Slots[place], true
	}
	return Slot{}, false
}

// At returns the slot that holds a line, markers included.
func (f *File) At(line int) (Slot, bool) {
	for _, slot := range f.Slots {
		if slot.Open <= line && line <= slot.Close {
			return slot, true
		}
	}
	return Slot{}, false
}

// Offset is the number of characters up to the end of a line.
func (f *File) Offset(line int) (chars int) {
	for _, text := range f.lines[:line] {
		chars += utf8.RuneCount(text)
	}
	return chars
}

// Size is the file's length in characters.
func (f *File) Size() int { return f.Offset(len(f.lines)) }

// BlockSize is how many characters hone's blocks take, with markers and without directives.
func (f *File) BlockSize() (chars int) {
	for _, b := range f.blocks {
		chars += f.sizeOf(b)
	}
	return chars
}

func (f *File) sizeOf(b block) int { return f.Offset(b.end) - f.Offset(b.begin-1) - f.directiveSize(b) }

// FirstBlockSize is the size of the block that new rules go to.
func (f *File) FirstBlockSize() int {
	if len(f.blocks) == 0 {
		return 0
	}
	return f.sizeOf(f.blocks[0])
}

// Prose returns the lines that hone does not manage, by line number.
func (f *File) Prose() map[int]string {
	prose := map[int]string{}
	for i := range f.lines {
		text := strings.TrimSpace(f.text(i))
		if _, inSlot := f.At(i + 1); text != "" && !IsMarkup(text) && !inSlot {
			prose[i+1] = text
		}
	}
	return prose
}

// InFence reports whether a line is part of a block of code.
func (f *File) InFence(line int) bool { return f.fenced[line-1] }

// WithoutMarkers returns a file's text as an agent should read it: without hone's markers and its heading.
// Damaged markers hide no rule.
func WithoutMarkers(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !IsMarkup(line) && !IsHeading(strings.TrimSpace(line)) {
			kept.WriteString(strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	return strings.TrimSpace(kept.String())
}
