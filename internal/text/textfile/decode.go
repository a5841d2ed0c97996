// Package textfile reads text as people and their editors save it: in several encodings, with any line ending, and
// with timestamps in many shapes.
package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

const byteOrderMark = "\uFEFF"

// Decode returns the content of a file as valid UTF-8 with LF line endings and no byte order marks. It reads UTF-8,
// UTF-16, GBK and Windows-1252.
func Decode(data []byte) string {
	text := strings.ReplaceAll(toUTF8(data), byteOrderMark, "")
	// CR CR LF is what a CRLF file becomes when it is converted a second time.
	for _, ending := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, ending, "\n")
	}
	return text
}

// toUTF8 is not one library call because none reads all that users were promised. unicode.BOMOverride,
// html/charset and chardet each garble GBK logs, UTF-16 with no mark, and UTF-8 with one stray byte.
// Do not teach it more encodings.
func toUTF8(data []byte) string {
	if order, ok := sniffUTF16(data); ok {
		return decodeUTF16(data, order)
	}
	// Windows PowerShell's >> appends UTF-16 whatever the file held before.
	if at := appendedUTF16(data); at > 0 {
		return fromBytes(data[:at]) + decodeUTF16(data[at:], littleEndian)
	}
	return fromBytes(data)
}

func fromBytes(data []byte) string {
	if !utf8.Valid(data) && looksLikeGBK(data) {
		text, err := simplifiedchinese.GB18030.NewDecoder().Bytes(data)
		if err == nil && !bytes.ContainsRune(text, utf8.RuneError) {
			return string(text)
		}
	}
	return Repair(string(data))
}

// Repair makes s valid UTF-8 by reading each stray byte as Windows-1252.
// It changes nothing else.
func Repair(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(s[0])
		}
		out.WriteRune(r)
		s = s[size:]
	}
	return out.String()
}

// looksLikeGBK tells GBK from damaged UTF-8 and from Windows-1252, either of
// which may also decode as GBK without an error.
func looksLikeGBK(data []byte) bool {
	// Everyday Chinese has both bytes of a pair in the GB 2312 range, while an
	// accented letter is nearly always followed by ASCII.
	pairs := 0
	everyday := 0
	for i := 0; i+1 < len(data); i++ {
		if data[i] < utf8.RuneSelf {
			continue
		}
		pairs++
		if data[i] >= 0xA1 && data[i+1] >= 0xA1 {
			everyday++
		}
		i++
	}
	// Some GBK is UTF-8 by chance, but far less of it than of a UTF-8 file.
	stray := len(data) - len(bytes.ToValidUTF8(data, nil))
	return everyday >= 2 && everyday*4 >= pairs*3 && stray*2 >= pairs
}
