package secret

import (
	"sort"
	"strings"

	"hone/internal/text/ansi"
)

// plainView is a text without its escapes, or without its colour codes, which grep puts even inside a token.
type plainView struct {
	text string
	cuts []cut
}

// cut is a removed code: its offset in the view, and the bytes removed up to and including it.
type cut struct{ at, removed int }

func withoutColour(text string) plainView {
	var view plainView
	var out strings.Builder
	done := 0
	for start, end := range ansi.ColourCodes(text) {
		out.WriteString(text[done:start])
		done = end
		view.cuts = append(view.cuts, cut{out.Len(), done - out.Len()})
	}
	view.text = out.String() + text[done:]
	return view
}

// original moves a match to the offsets of the coloured text, keeping the codes at its edges.
func (v plainView) original(m match) match {
	return match{v.offset(m.from), v.offset(m.to-1) + 1, m.kind}
}

// offset returns where a byte of the view stands in the text that it was made from.
func (v plainView) offset(at int) int {
	if n := sort.Search(len(v.cuts), func(i int) bool { return v.cuts[i].at > at }); n > 0 {
		return at + v.cuts[n-1].removed
	}
	return at
}

// spaced returns the coloured text with spaces in place of its codes.
func (v plainView) spaced() string {
	var out strings.Builder
	var last cut
	for _, c := range v.cuts {
		out.WriteString(v.text[last.at:c.at] + strings.Repeat(" ", c.removed-last.removed))
		last = c
	}
	return out.String() + v.text[last.at:]
}
