package slot

import (
	"bytes"
	"slices"
	"strings"

	"hone/internal/text/markdown"
)

// FindUnmarked finds a rule's text on lines of its own outside every slot, as an agent leaves it
// when it rewrites a file and drops the comments. Open and Close are the lines above and below it.
func (f *File) FindUnmarked(body string) (Slot, bool) {
	if f.plainLines == nil {
		f.plainLines = make([]string, len(f.lines))
		for i := range f.lines {
			if _, inSlot := f.At(i + 1); !inSlot && !f.fenced[i] {
				// The line may end inside a code span, where spaces would count.
				f.plainLines[i] = unformatted(strings.ReplaceAll(f.text(i), "`", ""))
			}
		}
	}
	want := unformatted(strings.ReplaceAll(body, "`", ""))
	for first := range f.lines {
		var lines []string
		read := ""
		for i := first; i < len(f.lines) && f.plainLines[i] != ""; i++ {
			if read += f.plainLines[i]; !strings.HasPrefix(want, read) {
				break
			}
			lines = append(lines, withoutTrailingSpace(f.lines[i]))
			if read == want {
				return Slot{Body: strings.Join(lines, "\n"), Open: first, Close: i + 2}, true
			}
		}
	}
	return Slot{}, false
}

// withoutUnmarked deletes the lines that FindUnmarked finds, and a blank line that would be left over.
func (f *File) withoutUnmarked(body string) []byte {
	found, exists := f.FindUnmarked(body)
	if !exists {
		return f.bytes()
	}
	from := found.Open
	to := found.Close - 1
	if from > 0 && f.text(from-1) == "" && (to == len(f.lines) || f.text(to) == "") {
		from--
	}
	return f.splice(from, to, nil, "")
}

// Restore puts rules back in their slots, and mends damaged markers. A rule's text that stands
// in the file without markers moves into its slot. Doing so twice changes nothing more.
func Restore(content []byte, rules []Edit, layout Layout) ([]byte, error) {
	content, err := mend(content)
	if err != nil {
		return nil, err
	}
	for _, rule := range rules {
		file, err := Parse(content)
		if err != nil {
			return nil, err
		}
		if found, _ := file.Find(rule.ID); found.Body != "" {
			continue
		}
		layout.Reserve = []string{rule.ID}
		if content, err = Arrange(file.withoutUnmarked(rule.To), layout); err != nil {
			return nil, err
		}
		if content, err = Fill(content, []Edit{rule}); err != nil {
			return nil, err
		}
	}
	return content, nil
}

// mend takes out whatever is left of a damaged block's markers, and makes a new block of the slots that are whole.
func mend(content []byte) ([]byte, error) {
	file, damage := Parse(content)
	if damage == nil && len(file.blocks) > 0 {
		return content, nil
	}
	if damage != nil && bytes.Contains(content, []byte("\n<<<<<<<")) {
		return nil, damage
	}
	file = newFile(content)
	var kept [][]byte
	var whole []Loose
	for i := 0; i < len(file.lines); {
		read := max(file.leftoverLines(i), 1)
		if fence, opens := markdown.ParseFence(file.text(i)); opens {
			read = file.skipFence(i, fence) - i + 1
			kept = append(kept, file.lines[i:i+read]...)
		} else if slot, isWhole := file.wholeSlot(i); isWhole {
			read = slot.Close - i
			if !slices.ContainsFunc(whole, func(other Loose) bool { return other.ID == slot.ID }) {
				whole = append(whole, Loose{ID: slot.ID, Body: slot.Body, Line: 1})
			}
		} else if file.leftoverLines(i) == 0 {
			kept = append(kept, file.lines[i])
		}
		i += read
	}
	file.lines = kept
	return Attach(file.bytes(), whole)
}

// leftoverLines counts the lines from i on that are one of hone's markers, or its directives as it writes them.
func (f *File) leftoverLines(i int) int {
	if _, _, isMarker := markerID(f.text(i)); isMarker {
		return 1
	}
	for _, directives := range [][]string{{prettierOff, lintOff}, closingDirectives()} {
		matches := func(line []byte, text string) bool { return withoutTrailingSpace(line) == text }
		if slices.EqualFunc(f.lines[i:min(i+len(directives), len(f.lines))], directives, matches) {
			return len(directives)
		}
	}
	return 0
}

// wholeSlot reads the slot that opens on line i, if the next marker closes it.
func (f *File) wholeSlot(i int) (Slot, bool) {
	id, closes, isMarker := markerID(f.text(i))
	if !isMarker || closes {
		return Slot{}, false
	}
	var body []string
	for end := i + 1; end < len(f.lines); end++ {
		if IsMarkup(f.text(end)) {
			slot := Slot{ID: id, Body: strings.Trim(strings.Join(body, "\n"), "\n"), Open: i + 1, Close: end + 1}
			return slot, f.text(end) == closeMarker(id)
		}
		body = append(body, withoutTrailingSpace(f.lines[end]))
	}
	return Slot{}, false
}
