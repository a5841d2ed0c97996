package textdiff

import (
	"fmt"
	"strconv"
	"strings"
)

// File is one file's part of a patch, ready to be drawn.
type File struct {
	Path             string
	Created, Deleted bool
	Added, Removed   int
	Sections         []Section
}

// ChangedLines returns the lines that are added or removed.
func (f File) ChangedLines() (lines []Line) {
	for _, section := range f.Sections {
		for _, line := range section.Lines {
			if line.Sign != Context {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Section is one hunk of a patch, with its context.
type Section struct {
	Header string // "@@ -1,3 +1,4 @@"
	Lines  []Line
}

// Sign is the first column of a line in a patch.
type Sign byte

// The signs.
const (
	Context Sign = ' '
	Added   Sign = '+'
	Removed Sign = '-'
)

// Line is a line of a patch, without its sign or its ending.
type Line struct {
	Sign Sign
	// Old and New are its numbers in each version, or 0 where it is not in that one.
	Old, New  int
	Parts     []Part
	NoNewline bool
}

// Part is a stretch of a line. It is Changed if the line is a rewording of another, which differs here.
type Part struct {
	Text    string
	Changed bool
}

// Text is the whole line.
func (l Line) Text() string {
	var text strings.Builder
	for _, part := range l.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Display reads a patch that Unified wrote, and marks the words that changed. The text is not made safe to print.
func Display(unified string) []File {
	var files []File
	var oldLine, newLine int
	for _, text := range bareLines(split([]byte(unified))) {
		if paths, starts := strings.CutPrefix(text, "diff --git "); starts {
			files = append(files, File{Path: pathIn(paths)})
			continue
		}
		if len(files) == 0 || text == "" {
			continue
		}
		file := &files[len(files)-1]
		switch {
		case strings.HasPrefix(text, "@@ -"):
			from, to, _ := strings.Cut(text[len("@@ -"):], " +")
			_, _ = fmt.Sscanf(from, "%d", &oldLine)
			_, _ = fmt.Sscanf(to, "%d", &newLine)
			file.Sections = append(file.Sections, Section{Header: text})
		case len(file.Sections) == 0:
			file.Created = file.Created || strings.HasPrefix(text, "new file")
			file.Deleted = file.Deleted || strings.HasPrefix(text, "deleted file")
		default:
			file.take(text, &oldLine, &newLine)
		}
	}
	for i := range files {
		markRewordings(&files[i])
	}
	return files
}

// take adds a line to the last section, and moves the line numbers on.
func (f *File) take(text string, oldLine, newLine *int) {
	section := &f.Sections[len(f.Sections)-1]
	line := Line{Sign: Sign(text[0]), Parts: []Part{{Text: text[1:]}}}
	switch line.Sign {
	case Added:
		f.Added++
	case Removed:
		f.Removed++
	case Context:
	default:
		if last := len(section.Lines) - 1; last >= 0 && text[0] == '\\' {
			section.Lines[last].NoNewline = true
		}
		return
	}
	if line.Sign != Added {
		line.Old = *oldLine
		*oldLine++
	}
	if line.Sign != Removed {
		line.New = *newLine
		*newLine++
	}
	section.Lines = append(section.Lines, line)
}

// pathIn reads "a/PATH b/PATH". Unified never renames, so the two halves are of one length.
func pathIn(paths string) string {
	path := paths[:len(paths)/2]
	if unquoted, err := strconv.Unquote(path); err == nil {
		path = unquoted
	}
	return strings.TrimPrefix(path, "a/")
}

// Row is one row of a side-by-side diff. A side with no line there is nil.
type Row struct{ Old, New *Line }

// Rows sets the section's two versions side by side.
func (s Section) Rows() (rows []Row) {
	unmatched := 0 // the first row whose new side is still free
	for i := range s.Lines {
		switch line := &s.Lines[i]; {
		case line.Sign == Context:
			rows = append(rows, Row{line, line})
			unmatched = len(rows)
		case line.Sign == Removed:
			rows = append(rows, Row{Old: line})
		case unmatched < len(rows):
			rows[unmatched].New = line
			unmatched++
		default:
			rows = append(rows, Row{New: line})
			unmatched++
		}
	}
	return rows
}
