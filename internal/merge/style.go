package merge

import (
	"bytes"
	"slices"
)

const byteOrderMark = "\xef\xbb\xbf"

// style is how an editor saved a file.
type style struct {
	bom, eol string
	mixed    bool
}

func styleOf(content []byte) style {
	s := style{eol: "\n"}
	if bytes.HasPrefix(content, []byte(byteOrderMark)) {
		s.bom = byteOrderMark
	}
	lines, crlf := bytes.Count(content, []byte("\n")), bytes.Count(content, []byte("\r\n"))
	if 2*crlf > lines {
		s.eol = "\r\n"
	}
	s.mixed = crlf > 0 && crlf < lines
	return s
}

// adapt drops a version's BOM and gives it the style's line endings. Mixed endings are somebody's intent, or nobody's, and stay.
func (s style) adapt(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte(byteOrderMark))
	if own := styleOf(content); len(content) > 0 && !s.mixed && !own.mixed && own.eol != s.eol {
		return bytes.ReplaceAll(content, []byte(own.eol), []byte(s.eol))
	}
	return content
}

func ended(content []byte, eol string) []byte {
	if len(content) == 0 || content[len(content)-1] == '\n' {
		return content
	}
	return slices.Concat(content, []byte(eol))
}
