package index

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"maps"
	"slices"
	"strings"
)

const (
	// blockSize is how many documents share one stored list of a term's postings. An edit rewrites only its own block.
	blockSize = 8192
	// maxBufferedPostings is how many postings are buffered before they are written.
	maxBufferedPostings = 1 << 20
)

// Document is one thing that a search can find.
type Document struct {
	// Values gives each of its terms a number, such as how often it occurs. No term has a line break.
	Values  map[string]int64
	Outline Outline
	// Body is what packed.Encode wrote.
	Body []byte
}

// Posting is a term's value in one document. Document numbers depend on the order of indexing, so no answer may.
type Posting struct {
	Document int
	Value    int64
}

type postingEdit struct {
	removed map[int]bool
	added   []Posting
}

func (s *Search) edit(term string) *postingEdit {
	if s.pending[term] == nil {
		s.pending[strings.Clone(term)] = &postingEdit{}
	}
	s.held++
	return s.pending[term]
}

// Replace makes these the only documents of a source.
func (s *Search) Replace(source string, documents ...Document) {
	if !s.mayWrite() {
		return
	}
	old := rowsOf(s.store, scanKeyed[int], `SELECT number, terms FROM documents WHERE source = ?`, source)
	for _, row := range old {
		for term := range strings.SplitSeq(string(s.verifyChecksum(row.value)), "\n") {
			edit := s.edit(term)
			if edit.removed == nil {
				edit.removed = map[int]bool{}
			}
			edit.removed[row.key] = true
			edit.added = slices.DeleteFunc(edit.added, func(p Posting) bool { return p.Document == row.key })
		}
		s.setOutline(row.key, nil)
		s.store.exec(`DELETE FROM documents WHERE number = ?`, row.key)
	}
	for i, document := range documents {
		var reused any // Keeps the numbers dense however often a file is edited.
		if i < len(old) {
			reused = old[i].key
		}
		terms := strings.Join(slices.Collect(maps.Keys(document.Values)), "\n")
		for _, number := range rowsOf(s.store, scanValue[int], `INSERT INTO documents VALUES (?, ?, ?, ?) RETURNING number`,
			reused, source, withChecksum([]byte(terms)), document.Body) {
			s.setOutline(number, document.Outline.bytes())
			for term, value := range document.Values {
				edit := s.edit(term)
				edit.added = append(edit.added, Posting{number, value})
			}
		}
	}
	if s.held > maxBufferedPostings {
		s.flush()
	}
}

func (s *Search) flush() {
	if len(s.pending) > 1000 {
		s.store.exec(`PRAGMA cache_size = -16000`)
	}
	for _, term := range slices.Sorted(maps.Keys(s.pending)) {
		edit := s.pending[term]
		blocks := map[int][]Posting{}
		for number := range edit.removed {
			blocks[number/blockSize] = nil
		}
		for _, p := range edit.added {
			blocks[p.Document/blockSize] = append(blocks[p.Document/blockSize], p)
		}
		for block, added := range blocks {
			kept := s.block(term, block)
			kept = append(slices.DeleteFunc(kept, func(p Posting) bool { return edit.removed[p.Document] }), added...)
			if len(kept) == 0 {
				s.store.exec(`DELETE FROM postings WHERE term = ? AND block = ?`, term, block)
			} else {
				s.store.exec(`INSERT OR REPLACE INTO postings VALUES (?, ?, ?)`, term, block, withChecksum(packPostings(kept)))
			}
		}
	}
	clear(s.pending)
	s.held = 0
}

// Postings yields each document that has a term, with its value.
func (s *Search) Postings(term string) iter.Seq2[int, int64] {
	s.flush()
	lists := rowsOf(s.store, scanValue[[]byte], `SELECT list FROM postings WHERE term = ? ORDER BY block`, term)
	return s.unpack(lists...)
}

// Holders returns the documents that have each of several rare terms.
func (s *Search) Holders(terms []string) map[string][]int {
	s.flush()
	holders := map[string][]int{}
	const query = `SELECT term, list FROM postings WHERE term IN (SELECT value FROM json_each(?))`
	for _, row := range rowsOf(s.store, scanKeyed[string], query, string(encode(terms))) {
		for number := range s.unpack(row.value) {
			holders[row.key] = append(holders[row.key], number)
		}
	}
	return holders
}

// Completions returns the first few terms that start with prefix.
func (s *Search) Completions(prefix string, limit int) []string {
	s.flush()
	return rowsOf(s.store, scanValue[string],
		`SELECT DISTINCT term FROM postings WHERE term > ?1 AND term < ?1 || char(0x10FFFF) ORDER BY term LIMIT ?2`, prefix, limit)
}

// Body reads a document's body, which was stored as a T.
func Body[T any](s *Search, number int) (body T) {
	bodies := rowsOf(s.store, scanPacked[T], `SELECT CAST(body AS TEXT) FROM documents WHERE number = ?`, number)
	if len(bodies) == 0 {
		s.store.fail(errSearchDamaged)
		return body
	}
	return bodies[0]
}

func (s *Search) block(term string, block int) (postings []Posting) {
	lists := rowsOf(s.store, scanValue[[]byte], `SELECT list FROM postings WHERE term = ? AND block = ?`, term, block)
	for number, value := range s.unpack(lists...) {
		postings = append(postings, Posting{number, value})
	}
	return postings
}

func (s *Search) unpack(lists ...[]byte) iter.Seq2[int, int64] {
	for i, stored := range lists {
		lists[i] = s.verifyChecksum(stored)
	}
	return func(yield func(int, int64) bool) {
		for _, list := range lists {
			for number := 0; len(list) > 0; {
				step, stepSize := binary.Uvarint(list)
				value, valueSize := binary.Varint(list[max(stepSize, 0):])
				if stepSize <= 0 || valueSize <= 0 {
					s.store.fail(errSearchDamaged)
					return
				}
				number += int(step)
				list = list[stepSize+valueSize:]
				if !yield(number, value) {
					return
				}
			}
		}
	}
}

func packPostings(postings []Posting) (list []byte) {
	slices.SortFunc(postings, func(a, b Posting) int { return cmp.Compare(a.Document, b.Document) })
	last := 0
	for _, p := range postings {
		list = binary.AppendVarint(binary.AppendUvarint(list, uint64(p.Document-last)), p.Value)
		last = p.Document
	}
	return list
}

// withChecksum appends a checksum, since SQLite does not notice damage inside a value.
func withChecksum(value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, crc32.ChecksumIEEE(value))
}

func (s *Search) verifyChecksum(stored []byte) []byte {
	end := len(stored) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(stored[end:]) != crc32.ChecksumIEEE(stored[:end]) {
		s.store.fail(errSearchDamaged)
		return nil
	}
	return stored[:end]
}
