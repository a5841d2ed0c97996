package textfile

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// NewReader drops a leading byte order mark from r and turns UTF-16 into UTF-8.
// Any other content, line endings included, passes through unchanged.
func NewReader(r io.Reader) io.Reader {
	return &reader{source: r}
}

type reader struct {
	source  io.Reader
	decoded io.Reader // chosen at the first Read, so that NewReader never blocks
}

func (r *reader) Read(p []byte) (int, error) {
	if r.decoded == nil {
		r.decoded = chooseDecoder(r.source)
	}
	return r.decoded.Read(p)
}

func chooseDecoder(source io.Reader) io.Reader {
	head, err := readOpening(source)
	if err != nil {
		source = endedReader{err}
	}
	if order, ok := sniffUTF16(head); ok {
		whole := io.MultiReader(bytes.NewReader(head), source)
		return unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(whole)
	}
	return io.MultiReader(bytes.NewReader(bytes.TrimPrefix(head, []byte(byteOrderMark))), source)
}

// readOpening reads enough to tell the encoding. It does not wait for a full
// buffer, which would stall a pipe whose writer expects an answer.
func readOpening(source io.Reader) ([]byte, error) {
	const enough = 4
	head := make([]byte, 0, sniffLength)
	for len(head) < enough {
		n, err := source.Read(head[len(head):cap(head)])
		head = head[:len(head)+n]
		if err != nil {
			return head, err
		}
	}
	return head, nil
}

// endedReader repeats the error that ended a source.
type endedReader struct{ err error }

func (r endedReader) Read([]byte) (int, error) { return 0, r.err }
