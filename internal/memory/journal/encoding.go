package journal

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// encoding is how a daily log was saved. Windows PowerShell writes UTF-16, and UTF-8 appended to that would be noise.
type encoding struct {
	// order is nil for UTF-8.
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
}

func savedAs(content []byte) encoding {
	switch {
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}), len(content) > 1 && content[0] != 0 && content[1] == 0:
		return encoding{binary.LittleEndian}
	case bytes.HasPrefix(content, []byte{0xfe, 0xff}), len(content) > 1 && content[0] == 0 && content[1] != 0:
		return encoding{binary.BigEndian}
	}
	return encoding{}
}

// decode keeps the line endings, which textfile.Decode does not.
func (e encoding) decode(content []byte) string {
	if e.order == nil {
		return string(content)
	}
	units := make([]uint16, len(content)/2)
	for i := range units {
		units[i] = e.order.Uint16(content[2*i:])
	}
	return string(utf16.Decode(units))
}

func (e encoding) encode(text string) (content []byte) {
	if e.order == nil {
		return []byte(text)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		content = e.order.AppendUint16(content, unit)
	}
	return content
}
