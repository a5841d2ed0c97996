package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"iter"

	"hone/internal/problem"
)

// MaxLineBytes bounds one line of a stream.
const MaxLineBytes = 16 << 20

// Position is how far a stream has been read.
type Position struct {
	// Offset counts bytes after decoding, and Sum is their checksum.
	Offset int64
	Sum    uint32
	// Number is that of the last whole line.
	Number int
}

// Lines reads a stream of any size a line at a time.
type Lines struct {
	Position
	// Unfinished means that the line last given ends the stream without a line break.
	Unfinished bool

	reader *bufio.Reader
	line   []byte
	again  bool
	err    error
}

// NewLines decodes as NewReader does.
func NewLines(source io.Reader) *Lines {
	return &Lines{reader: bufio.NewReaderSize(NewReader(source), 256<<10)}
}

// SkipTo reads on to an earlier reader's position, and reports whether the stream is still the same up to there.
func (l *Lines) SkipTo(position Position) bool {
	sum := crc32.NewIEEE()
	_, err := io.CopyN(sum, l.reader, position.Offset)
	l.Position = position
	return err == nil && sum.Sum32() == position.Sum
}

// All gives each remaining line that is not blank, trimmed; the bytes are good until the next.
// A line that is too long gives a refusal, and is never held whole. Any other error is the last item.
func (l *Lines) All() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for l.again || l.err == nil {
			if !l.again && !l.next() {
				if !yield(nil, problem.Refused("the line is over the limit of %d MB", MaxLineBytes>>20).
					Next("shorten the output or image in it")) {
					return
				}
				continue
			}
			l.again = false
			if text := bytes.Trim(l.line, " \t\r\n\ufeff"); len(text) > 0 && !yield(text, nil) {
				return
			}
		}
		if !errors.Is(l.err, io.EOF) {
			yield(nil, l.err)
		}
	}
}

// Unread has the next call of All start with the line last given.
func (l *Lines) Unread() { l.again = true }

func (l *Lines) next() (fits bool) {
	size := 0
	l.line = l.line[:0]
	for l.err = bufio.ErrBufferFull; errors.Is(l.err, bufio.ErrBufferFull); {
		var piece []byte
		piece, l.err = l.reader.ReadSlice('\n')
		l.Sum = crc32.Update(l.Sum, crc32.IEEETable, piece)
		if size += len(piece); size <= MaxLineBytes {
			l.line = append(l.line, piece...)
		}
	}
	if size > 0 {
		l.Offset += int64(size)
		l.Number++
		l.Unfinished = l.err != nil
	}
	return size <= MaxLineBytes
}
