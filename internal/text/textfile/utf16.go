package textfile

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

const (
	littleEndian = unicode.LittleEndian
	bigEndian    = unicode.BigEndian

	// sniffLength is how much of a file decides its encoding.
	sniffLength = 4096
)

// sniffUTF16 recognises UTF-16 by its byte order mark or, without one, by the
// zero bytes that ASCII characters leave on one side of each pair.
func sniffUTF16(data []byte) (unicode.Endianness, bool) {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return littleEndian, true
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return bigEndian, true
	}
	head := data[:min(len(data), sniffLength)]
	var little, big, narrow int
	for i := 0; i+1 < len(head); i += 2 {
		first := head[i]
		second := head[i+1]
		switch {
		case isText(first) && second == 0:
			little++
		case first == 0 && isText(second):
			big++
		case isText(first) && isText(second) && little+big == 0:
			narrow++
		}
	}
	// A long opening in plain ASCII belongs to an 8-bit file, whatever follows.
	const longOpening = 4
	wide := max(little, big)
	pairs := len(head) / 2
	if narrow >= longOpening || wide < 2 || wide*10 < pairs || min(little, big)*4 > wide {
		return littleEndian, false
	}
	if big > little {
		return bigEndian, true
	}
	return littleEndian, true
}

func isText(b byte) bool {
	return (b >= ' ' && b <= '~') || b == '\n' || b == '\r' || b == '\t'
}

// appendedUTF16 finds the line at which an 8-bit file goes on in little-endian
// UTF-16. It returns 0 if there is none.
func appendedUTF16(data []byte) int {
	zero := bytes.IndexByte(data, 0)
	if zero < 1 || !bytes.HasSuffix(data, []byte("\n\x00")) {
		return 0
	}
	at := bytes.LastIndexByte(data[:zero-1], '\n') + 1
	if (len(data)-at)%2 != 0 {
		at = zero - 1
	}
	if order, ok := sniffUTF16(data[at:]); !ok || order != littleEndian {
		return 0
	}
	return at
}

func decodeUTF16(data []byte, order unicode.Endianness) string {
	text, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	if err != nil {
		return Repair(string(data))
	}
	return string(text)
}
