package index

import (
	"database/sql"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"unsafe"
)

// Outline is what ranking needs of every document that matches, before any is read.
type Outline struct {
	Words uint32
	// Time is in seconds since 1970.
	Time int64
	// Identity breaks ties, and Wording is the same in documents that repeat one another.
	Identity, Wording uint32
	// Marks are the caller's own flags.
	Marks uint32
}

// An outline is stored at a fixed width, so that it is read in place. Its first field is 0 where there is no document.
const outlineBytes = 24

func (o Outline) bytes() []byte {
	order := binary.LittleEndian
	stored := order.AppendUint64(order.AppendUint32(nil, o.Words+1), uint64(o.Time))
	return order.AppendUint32(order.AppendUint32(order.AppendUint32(stored, o.Identity), o.Wording), o.Marks)
}

// Outlines holds the outline of every document, by number, in blocks.
type Outlines [][]byte

// Size is more than any document's number.
func (all Outlines) Size() int {
	if len(all) == 0 {
		return 0
	}
	return (len(all)-1)*blockSize + len(all[len(all)-1])/outlineBytes
}

// Of returns the outline of a document that exists.
func (all Outlines) Of(number int) (outline Outline) {
	block := number / blockSize
	start := number % blockSize * outlineBytes
	if block < len(all) && start+outlineBytes <= len(all[block]) {
		outline, _ = outlineAt(all[block][start:])
	}
	return outline
}

// All yields every document's outline.
func (all Outlines) All() iter.Seq[Outline] {
	return func(yield func(Outline) bool) {
		for _, block := range all {
			for ; len(block) >= outlineBytes; block = block[outlineBytes:] {
				if outline, exists := outlineAt(block); exists && !yield(outline) {
					return
				}
			}
		}
	}
}

func outlineAt(stored []byte) (Outline, bool) {
	order := binary.LittleEndian
	words := order.Uint32(stored)
	return Outline{
		Words:    words - 1,
		Time:     int64(order.Uint64(stored[4:])),
		Identity: order.Uint32(stored[12:]),
		Wording:  order.Uint32(stored[16:]),
		Marks:    order.Uint32(stored[20:]),
	}, words > 0
}

// Outlines returns the outlines as they are now. They hold until the next Replace.
func (s *Search) Outlines() Outlines {
	if s.outlines == nil {
		s.outlines = Outlines{}
		for _, row := range rowsOf(s.store, scanLarge, `SELECT block, CAST(list AS TEXT) FROM outlines ORDER BY block`) {
			if row.key != len(s.outlines) {
				s.store.fail(errSearchDamaged)
			}
			s.outlines = append(s.outlines, s.verifyChecksum(row.value))
		}
	}
	return s.outlines
}

// scanLarge reads a value as a string, which the driver copies once and not twice. The bytes must not be written to.
func scanLarge(rows *sql.Rows) (row keyed[int], err error) {
	var text string
	err = rows.Scan(&row.key, &text)
	row.value = unsafe.Slice(unsafe.StringData(text), len(text))
	return row, err
}

// setOutline takes the bytes of an outline, or none for a document that is gone.
func (s *Search) setOutline(number int, outline []byte) {
	block := number / blockSize
	start := number % blockSize * outlineBytes
	for len(s.Outlines()) <= block {
		s.outlines = append(s.outlines, nil)
	}
	if !s.editedOutlines[block] {
		s.outlines[block] = slices.Clone(s.outlines[block])
		s.editedOutlines[block] = true
	}
	if missing := start + outlineBytes - len(s.outlines[block]); missing > 0 {
		s.outlines[block] = append(s.outlines[block], make([]byte, missing)...)
	}
	ledgerPosition := s.outlines[block][start : start+outlineBytes]
	clear(ledgerPosition)
	copy(ledgerPosition, outline)
}

func (s *Search) saveOutlines() {
	for _, block := range slices.Sorted(maps.Keys(s.editedOutlines)) {
		s.store.exec(`INSERT OR REPLACE INTO outlines VALUES (?, ?)`, block, withChecksum(slices.Clone(s.outlines[block])))
	}
}
