package slot

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Edit changes the body of one slot. An empty From fills it and an empty To empties it.
type Edit struct {
	ID   string `json:"id"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Unmarked lets an edit that empties a slot take the text out where it stands without its markers.
	Unmarked bool `json:"unmarked,omitempty"`
}

// Inverse undoes the edit.
func (e Edit) Inverse() Edit { return Edit{ID: e.ID, From: e.To, To: e.From} }

// MismatchError means that a slot holds neither side of an edit.
type MismatchError struct{ Slot Slot }

func (e *MismatchError) Error() string {
	return fmt.Sprintf("lines %d-%d: rule %s was edited by hand", e.Slot.Open, e.Slot.Close, e.Slot.ID)
}

// Layout is the housekeeping that goes before a change, in a commit of its own:
// git can revert a rule in any order only if the lines around it are not part of its commit.
type Layout struct {
	Reserve []string `json:"reserve,omitempty"` // slots to create, empty
	Prune   []string `json:"prune,omitempty"`   // slots to remove if they are empty
	// Within, if set, is the offset in characters past which a host may not read.
	Within int    `json:"within,omitempty"`
	Writer Writer `json:"writer,omitzero"`
	// Notes means that the block holds facts too, so its heading must not call them rules.
	Notes bool `json:"notes,omitempty"`
}

// Arrange applies a layout. Doing so twice changes nothing more.
func Arrange(content []byte, layout Layout) ([]byte, error) {
	file, err := Parse(content)
	if err != nil {
		return nil, err
	}
	var pairs []string
	for _, id := range layout.Reserve {
		if _, exists := file.Find(id); !exists {
			pairs = append(pairs, openMarker(id), closeMarker(id))
		}
	}
	if len(pairs) > 0 {
		if file, err = Parse(file.withDirectives()); err != nil {
			return nil, err
		}
		if file, err = Parse(file.withPairs(pairs, layout)); err != nil {
			return nil, err
		}
		if layout.Notes {
			file.headAsNotes()
		}
	}
	for _, slot := range slices.Backward(file.Slots) {
		if slot.Body == "" && slices.Contains(layout.Prune, slot.ID) && !slices.Contains(layout.Reserve, slot.ID) {
			file.lines = slices.Delete(file.lines, slot.Open-1, slot.Close)
		}
	}
	return file.bytes(), nil
}

// headAsNotes changes the heading of each block, unless the user has reworded it.
func (f *File) headAsNotes() {
	for _, b := range f.blocks {
		for i := b.begin; i < b.end; i++ {
			if _, inSlot := f.At(i + 1); !inSlot && f.text(i) == rulesHeading {
				f.lines[i] = bytes.Replace(f.lines[i], []byte(rulesHeading), []byte(notesHeading), 1)
			}
		}
	}
}

func (f *File) withPairs(pairs []string, layout Layout) []byte {
	if len(f.blocks) > 0 && (layout.Within == 0 || f.Offset(f.blocks[0].end) <= layout.Within) {
		at := f.placeFor(layout.Writer, f.blocks[0])
		return f.splice(at, at, pairs, ending(f.lines[at-1]))
	}
	added := newBlock(pairs)
	eol := f.usualEnding()
	at := len(f.lines)
	// At the end of a file with an unclosed fence, the block would be read as code.
	if layout.Within > 0 || f.unclosedFence {
		at = f.nearTop()
	} else if old := f.findHeading(); old >= 0 && len(f.blocks) == 0 {
		added[slices.Index(added, rulesHeading)] = f.text(old)
		f.lines = slices.Delete(f.lines, old, old+1)
		at = old
	}
	if at > 0 && !bytes.HasSuffix(f.lines[at-1], []byte("\n")) {
		f.lines[at-1] = slices.Concat(f.lines[at-1], []byte(eol))
	}
	if at > 0 && f.text(at-1) != "" {
		added = slices.Insert(added, 0, "")
	}
	if at < len(f.lines) && f.text(at) != "" {
		added = append(added, "")
	}
	return f.splice(at, at, added, eol)
}

// findHeading returns the index of hone's heading, which stays behind when the markers are dropped, or -1.
func (f *File) findHeading() int {
	eol := f.usualEnding()
	for i, line := range f.lines {
		if !f.fenced[i] && IsHeading(strings.TrimSuffix(string(line), eol)) {
			return i
		}
	}
	return -1
}

// nearTop is before the first section if that comes early, so that no
// introduction falls under hone's heading, and else just below the title.
func (f *File) nearTop() int {
	const earlyBytes = 1000
	top := f.frontMatterEnd()
	if top < len(f.lines) && strings.HasPrefix(f.text(top), "# ") {
		top++
	}
	for i, passed := top, 0; i < len(f.lines) && passed < earlyBytes; i++ {
		text := f.text(i)
		if !f.fenced[i] && (opensFence(text) || strings.HasPrefix(text, "<!--")) {
			break // an unclosed fence, or what may be another tool's block
		}
		if !f.fenced[i] && strings.HasPrefix(text, "## ") {
			return i
		}
		passed += len(f.lines[i])
	}
	return top
}

func (f *File) frontMatterEnd() int {
	if len(f.lines) == 0 || f.text(0) != "---" {
		return 0
	}
	for i := 1; i < len(f.lines); i++ {
		if text := f.text(i); text == "---" {
			return i + 1
		} else if text == BeginMarker || opensFence(text) {
			break
		}
	}
	return 0
}

// Fill applies edits to slots. A slot that already holds the result is left alone.
func Fill(content []byte, edits []Edit) ([]byte, error) {
	for _, edit := range edits {
		file, err := Parse(content)
		if err != nil {
			return nil, err
		}
		slot, exists := file.Find(edit.ID)
		switch {
		case edit.Unmarked && edit.To == "" && slot.Body == "":
			content = file.withoutUnmarked(edit.From)
			continue
		case slot.Body == edit.To:
			continue
		case !exists:
			return nil, fmt.Errorf("the markers of rule %s are gone", edit.ID)
		case !SameRule(slot.Body, edit.From) && slot.Body != "":
			return nil, &MismatchError{slot}
		}
		var body []string
		if edit.To != "" {
			body = strings.Split(edit.To, "\n")
		}
		content = file.splice(slot.Open, slot.Close-1, body, ending(file.lines[slot.Open-1]))
		if !readsBack(content, edit) {
			return nil, fmt.Errorf("the text of rule %s would not read back as written", edit.ID)
		}
	}
	return content, nil
}

// readsBack guards against a body that imitates a marker or closes a fence opened above the block.
func readsBack(content []byte, edit Edit) bool {
	file, err := Parse(content)
	if err != nil {
		return false
	}
	slot, exists := file.Find(edit.ID)
	return exists && slot.Body == edit.To
}

func (f *File) splice(from, to int, lines []string, eol string) []byte {
	added := make([][]byte, len(lines))
	for i, line := range lines {
		added[i] = []byte(line + eol)
	}
	f.lines = slices.Replace(f.lines, from, to, added...)
	return f.bytes()
}

func (f *File) bytes() []byte {
	content := []byte{}
	if f.bom {
		content = append(content, byteOrderMark...)
	}
	return append(content, bytes.Join(f.lines, nil)...)
}

func ending(line []byte) string {
	for _, eol := range []string{"\r\n", "\r"} {
		if bytes.HasSuffix(line, []byte(eol)) {
			return eol
		}
	}
	return "\n"
}

func (f *File) usualEnding() string {
	lead := 0
	for _, line := range f.lines {
		if ending(line) == "\r\n" {
			lead++
		} else if bytes.HasSuffix(line, []byte("\n")) {
			lead--
		}
	}
	if lead > 0 {
		return "\r\n"
	}
	return "\n"
}
