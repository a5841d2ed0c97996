package textdiff

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// Unified returns a patch that git apply accepts, or "" if nothing changed.
// A nil version is a file that does not exist; an empty one is an empty file.
func Unified(path string, before, after []byte) string {
	if bytes.Equal(before, after) && (before == nil) == (after == nil) {
		return ""
	}
	var out strings.Builder
	from := quotePath("a/" + path)
	to := quotePath("b/" + path)
	fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
	if strings.Contains(path, " ") { // the tab tells patch tools where the name ends
		from += "\t"
		to += "\t"
	}
	switch {
	case before == nil:
		from = "/dev/null"
		out.WriteString("new file mode 100644\n")
	case after == nil:
		to = "/dev/null"
		out.WriteString("deleted file mode 100644\n")
	}

	a := split(before)
	b := split(after)
	edits := diff(a, b)
	if len(edits) > 0 {
		fmt.Fprintf(&out, "--- %s\n+++ %s\n", from, to)
	}
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && edits[n].old.from-edits[n-1].old.to <= 2*contextLines {
			n++
		}
		writeHunk(&out, a, b, edits[:n])
		edits = edits[n:]
	}
	return out.String()
}

// writeHunk prints edits that are close enough to share their context.
func writeHunk(out *strings.Builder, a, b []string, edits []edit) {
	first := edits[0]
	last := edits[len(edits)-1]
	above := min(contextLines, first.old.from)
	below := min(contextLines, len(a)-last.old.to)
	fmt.Fprintf(out, "@@ -%s +%s @@\n",
		formatRange(first.old.from-above, last.old.to+below),
		formatRange(first.new.from-above, last.new.to+below))
	at := first.old.from - above
	for _, e := range edits {
		writeLines(out, ' ', a[at:e.old.from])
		writeLines(out, '-', e.old.of(a))
		writeLines(out, '+', e.new.of(b))
		at = e.old.to
	}
	writeLines(out, ' ', a[at:at+below])
}

func formatRange(from, to int) string {
	switch to - from {
	case 0:
		return fmt.Sprintf("%d,0", from)
	case 1:
		return strconv.Itoa(from + 1)
	}
	return fmt.Sprintf("%d,%d", from+1, to-from)
}

func writeLines(out *strings.Builder, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		out.WriteString(line)
		if ending(line) == "" {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// quotePath quotes as git does with core.quotePath off, so CJK names stay readable.
func quotePath(path string) string {
	var escaped strings.Builder
	for _, c := range []byte(path) {
		switch {
		case c == '"' || c == '\\':
			escaped.Write([]byte{'\\', c})
		case c < ' ' || c == 0x7f:
			fmt.Fprintf(&escaped, `\%03o`, c)
		default:
			escaped.WriteByte(c)
		}
	}
	if escaped.Len() == len(path) {
		return path
	}
	return `"` + escaped.String() + `"`
}
