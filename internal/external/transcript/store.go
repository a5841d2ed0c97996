package transcript

import (
	"iter"
	"time"
)

// Store is a host's database of conversations. It may also hold credentials, so only the tables of conversations are ever asked.
type Store interface {
	// Conversations lists them, the least recent first.
	Conversations() ([]Conversation, error)
	// Has reports whether a row that was read before is still in its place, so that reading can go on after it.
	Has(session string, row Row) bool
	// Rows gives the rows of a conversation that follow one. An error is the last item.
	Rows(session string, after int64) iter.Seq2[Row, error]
	// Close releases the database.
	Close()
}

// Conversation is one session in a store.
type Conversation struct {
	ID   string
	Rows int
	Last time.Time
	// Reader is for its first row, and knows what the store says of the session.
	Reader *Reader
}

// Row is one event of a conversation.
type Row struct {
	Seq, Created int64
	// Line is good until the next row. Damage says why there is none.
	Line   []byte
	Damage error
}
