package brief

import (
	"bytes"
	"fmt"

	"hone/internal/text/jsonedit"
)

// PageBytes bounds a page, since agents' shells cut longer output. Counting bytes keeps it within any count of characters.
const PageBytes = 28_000

// Line is one element of one of a page's lists.
type Line struct {
	List string
	JSON []byte
	// Keys name the evidence that a reader of the line has seen.
	Keys []string
}

// NewLine encodes a value as an element of a list.
func NewLine(list string, value any, keys ...string) Line {
	encoded, err := jsonedit.Encode(value, "")
	if err != nil {
		panic(fmt.Sprintf("a line of the list %q is not plain data: %v", list, err))
	}
	return Line{List: list, JSON: encoded, Keys: keys}
}

// Size is the room that lines take on a page.
func Size(lines ...Line) (size int) {
	for _, line := range lines {
		size += len(line.JSON) + len(",\n")
	}
	return size
}

// Layout is what the pages of one kind of brief have in common.
type Layout struct {
	// Lists names the arrays that every page has, in order.
	Lists []string
	// Instructions stand on the first page, and Reminder on each later one.
	Instructions, Reminder string
	// Fields are single values that every page has, each under the name of its List.
	Fields []Line
}

// Page is one page of a brief.
type Page struct {
	Number, Of int
	Lines      []Line

	layout Layout
}

// Pages spreads lines over as few pages as hold them, in order. There is always at least one.
func (l Layout) Pages(lines []Line) []Page {
	const widestNumber = 9999
	emptySize := func(number int) int {
		return len(Page{Number: number, Of: widestNumber, layout: l}.JSON()) + len(l.Lists)*len("\n\n")
	}
	pages := []Page{{Number: 1, layout: l}}
	size := emptySize(1)
	for _, line := range lines {
		if size+Size(line) > PageBytes {
			pages = append(pages, Page{Number: len(pages) + 1, layout: l})
			size = emptySize(widestNumber)
		}
		last := &pages[len(pages)-1]
		last.Lines = append(last.Lines, line)
		size += Size(line)
	}
	for i := range pages {
		pages[i].Of = len(pages)
	}
	return pages
}

// Whole is all the lines as one page of any length, for a model that is sent the brief at once.
func (l Layout) Whole(lines []Line) Page { return Page{Number: 1, Of: 1, Lines: lines, layout: l} }

// Keys names the evidence that a reader of the page has seen.
func (p Page) Keys() (keys []string) {
	for _, line := range p.Lines {
		keys = append(keys, line.Keys...)
	}
	return keys
}

// JSON is the page as one object, with each element on a line of its own.
func (p Page) JSON() []byte {
	instructions := p.layout.Reminder
	if p.Number == 1 {
		instructions = p.layout.Instructions
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\"page\":%d,\"pages\":%d,\n\"instructions\":%s", p.Number, p.Of, NewLine("", instructions).JSON)
	for _, field := range p.layout.Fields {
		fmt.Fprintf(&out, ",\n%q:%s", field.List, field.JSON)
	}
	for _, list := range p.layout.Lists {
		fmt.Fprintf(&out, ",\n%q:[", list)
		separator := "\n"
		for _, line := range p.Lines {
			if line.List == list {
				out.WriteString(separator)
				out.Write(line.JSON)
				separator = ",\n"
			}
		}
		out.WriteString("]")
	}
	out.WriteString("}\n")
	return out.Bytes()
}
