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
	lines := bytes.Count(content, []byte("\n"))
	crlf := bytes.Count(content, []byte("\r\n"))
	if 2*crlf > lines {
		s.eol = "\r\n"
	}
	s.mixed = crlf > 0 && crlf < lines
	return s
}

// adapt drops a version's BOM and gives it the style's line endings. Mixed endings stay.
func (s style) adapt(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte(byteOrderMark))
	if own := styleOf(content); len(content) > 0 && !s.mixed && !own.mixed && own.eol != s.eol {
		return bytes.ReplaceAll(content, []byte(own.eol), []byte(s.eol))
	}
	return content
}

func withFinalEnding(content []byte, eol string) []byte {
	if len(content) == 0 || content[len(content)-1] == '\n' {
		return content
	}
	return slices.Concat(content, []byte(eol))
}

func withLF(content []byte) []byte {
	if len(content) == 0 {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

// withEndingsOf ends each line of text as the original ended it, and a new line with eol.
func withEndingsOf(original, text []byte, eol string) (restored []byte) {
	lines := map[string][][]byte{}
	for line := range bytes.Lines(original) {
		lines[string(withLF(line))] = append(lines[string(withLF(line))], line)
	}
	for line := range bytes.Lines(text) {
		if same := lines[string(line)]; len(same) > 0 {
			restored = append(restored, same[0]...)
			lines[string(line)] = same[1:]
		} else {
			restored = append(restored, bytes.Replace(line, []byte("\n"), []byte(eol), 1)...)
		}
	}
	return restored
}
