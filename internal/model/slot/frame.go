package slot

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The directives tell Prettier and markdownlint to leave a block alone. A rule is one line of any length,
// a formatter's fix can change its meaning, and a line added beside it makes `git revert` conflict.
const (
	prettierOff = "<!-- prettier-ignore-start -->"
	lintOff     = "<!-- markdownlint-capture --><!-- markdownlint-disable -->"
	lintOn      = "<!-- markdownlint-restore -->"
	prettierOn  = "<!-- prettier-ignore-end -->"
)

// closingDirectives has blank lines, without which Prettier 2 and 3.0 do not see the end of what to ignore.
func closingDirectives() []string { return []string{lintOn, "", prettierOn, ""} }

func isDirective(line string) bool {
	return line == prettierOff || line == lintOff || line == lintOn || line == prettierOn
}

// IsMarkup reports whether a line is a comment of the kind that hone writes around rules.
func IsMarkup(line string) bool {
	line = strings.TrimSpace(line)
	_, _, isMarker := markerID(line) // The block's own markers have that form too.
	return isMarker || isDirective(line)
}

// newBlock returns the lines of a block that holds some pairs of markers.
func newBlock(pairs []string) []string {
	opening := []string{BeginMarker, prettierOff, lintOff, rulesHeading}
	return slices.Concat(opening, pairs, closingDirectives(), []string{endMarker})
}

// withDirectives adds the directives to each block that has none, as format 1 wrote them.
func (f *File) withDirectives() []byte {
	for _, b := range slices.Backward(f.blocks) {
		if f.directiveSize(b) == 0 {
			eol := ending(f.lines[b.begin-1])
			f.splice(b.end-1, b.end-1, closingDirectives(), eol)
			f.splice(b.begin, b.begin, []string{prettierOff, lintOff}, eol)
		}
	}
	return f.bytes()
}

func (f *File) directiveSize(b block) (chars int) {
	for i := b.begin; i < b.end; i++ {
		blankAfterDirective := f.text(i) == "" && isDirective(f.text(i-1))
		if isDirective(f.text(i)) || blankAfterDirective {
			chars += utf8.RuneCount(f.lines[i])
		}
	}
	return chars
}

// DirectiveSize is how many characters the directives take. They count against a host's cap, but not a block's budget.
func (f *File) DirectiveSize() (chars int) {
	for _, b := range f.blocks {
		chars += f.directiveSize(b)
	}
	return chars
}

// inside returns the range of line indexes that lies between a block's markers and its directives.
func (f *File) inside(b block) (from, to int) {
	from = b.begin
	to = b.end - 1
	for i := b.begin; i < b.end-1; i++ {
		switch f.text(i) {
		case prettierOff, lintOff:
			from = i + 1
		case lintOn, prettierOn:
			to = min(to, i)
		}
	}
	return min(from, to), to
}
