package openclaw

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/klauspost/compress/zstd"

	"hone/internal/problem"
	"hone/internal/text/textfile"
)

// StoreMagic is how a SQLite file starts.
const StoreMagic = "SQLite format 3\x00"

// Store is OpenClaw's database of transcripts. It also holds credentials, so only two tables are ever asked.
type Store struct {
	db      *sql.DB
	decoder *zstd.Decoder
}

// Conversation is one session in a store.
type Conversation struct {
	ID, Key string
	Group   bool
	Rows    int
	Last    time.Time
}

// Row is one event of a conversation.
type Row struct {
	Seq, Created int64
	// Line is good until the next row. Damage says why there is none.
	Line   []byte
	Damage error
}

// NewStore reads from a database, which Close closes.
func NewStore(db *sql.DB) (*Store, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(textfile.MaxLineBytes))
	return &Store{db, decoder}, err
}

// Close releases the database.
func (s *Store) Close() {
	s.decoder.Close()
	_ = s.db.Close()
}

// Conversations lists the sessions, the least recent first.
func (s *Store) Conversations() (all []Conversation, err error) {
	windows := `session_windows`
	if s.db.QueryRow(`SELECT count(session_key), count(chat_type) FROM session_windows`).Scan(new(int), new(int)) != nil {
		windows = `(SELECT NULL AS session_id, NULL AS session_key, NULL AS chat_type)`
	}
	rows, err := s.db.Query(`SELECT session_id, coalesce(session_key, ''), coalesce(chat_type, '') IN ('group', 'channel'), events, last
		FROM (SELECT session_id, count(*) AS events, coalesce(max(created_at), 0) AS last FROM transcript_events GROUP BY 1)
		LEFT JOIN ` + windows + ` USING (session_id) ORDER BY last, session_id`)
	if err != nil {
		return nil, problem.Failed("it is not an OpenClaw store that hone can read: %w", err).Next("the store is agents/NAME/agent/openclaw-agent.sqlite")
	}
	defer rows.Close()
	for rows.Next() {
		var c Conversation
		var last int64
		if err := rows.Scan(&c.ID, &c.Key, &c.Group, &c.Rows, &last); err != nil {
			return nil, err
		}
		c.Last = time.UnixMilli(last)
		all = append(all, c)
	}
	return all, rows.Err()
}

// Has reports whether a row that was read before is still in its place. OpenClaw may rewrite a transcript.
func (s *Store) Has(session string, row Row) bool {
	return s.db.QueryRow(`SELECT 1 FROM transcript_events WHERE session_id = ? AND seq = ? AND coalesce(created_at, 0) = ?`,
		session, row.Seq, row.Created).Scan(new(int)) == nil
}

// Rows gives the events of a conversation that follow one. An error is the last item.
func (s *Store) Rows(session string, after int64) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		rows, err := s.db.Query(`SELECT seq, coalesce(created_at, 0), event_json IS NULL,
			CASE WHEN octet_length(coalesce(event_json, event_zstd)) <= ? THEN coalesce(event_json, event_zstd) END
			FROM transcript_events WHERE session_id = ? AND seq > ? ORDER BY seq`, textfile.MaxLineBytes, session, after)
		if err != nil {
			yield(Row{}, err)
			return
		}
		defer rows.Close()
		var buffer []byte
		for err == nil && rows.Next() {
			var row Row
			var compressed bool
			if err = rows.Scan(&row.Seq, &row.Created, &compressed, &row.Line); err != nil {
				break
			}
			if row.Line == nil {
				row.Damage = fmt.Errorf("the event is empty, or over the limit of %d MB", textfile.MaxLineBytes>>20)
			} else if compressed {
				if buffer, row.Damage = s.decoder.DecodeAll(row.Line, buffer[:0]); row.Damage != nil {
					row.Damage = fmt.Errorf("cannot decompress the event: %w", row.Damage)
				}
				row.Line = buffer
			}
			if !yield(row, nil) {
				return
			}
		}
		if err = errors.Join(err, rows.Err()); err != nil {
			yield(Row{}, err)
		}
	}
}
