package openclaw

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/klauspost/compress/zstd"

	"hone/internal/external/transcript"
	"hone/internal/problem"
	"hone/internal/text/textfile"
)

// store is OpenClaw's database of transcripts. It also holds credentials, so only two tables are ever asked.
type store struct {
	db      *sql.DB
	decoder *zstd.Decoder
}

func openStore(db *sql.DB) (transcript.Store, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(textfile.MaxLineBytes))
	return &store{db, decoder}, err
}

// Close releases the database.
func (s *store) Close() {
	s.decoder.Close()
	_ = s.db.Close()
}

// Conversations lists the sessions, the least recent first.
func (s *store) Conversations() (all []transcript.Conversation, err error) {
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
		var c transcript.Conversation
		var key string
		var group bool
		var last int64
		if err := rows.Scan(&c.ID, &key, &group, &c.Rows, &last); err != nil {
			return nil, err
		}
		c.Last = time.UnixMilli(last)
		c.Reader = transcript.NewReader(c.ID)
		SetKey(c.Reader, key)
		c.Reader.Group = c.Reader.Group || group
		all = append(all, c)
	}
	return all, rows.Err()
}

// Has reports whether a row that was read before is still in its place. OpenClaw may rewrite a transcript.
func (s *store) Has(session string, row transcript.Row) bool {
	return s.db.QueryRow(`SELECT 1 FROM transcript_events WHERE session_id = ? AND seq = ? AND coalesce(created_at, 0) = ?`,
		session, row.Seq, row.Created).Scan(new(int)) == nil
}

// Rows gives the events of a conversation that follow one. An error is the last item.
func (s *store) Rows(session string, after int64) iter.Seq2[transcript.Row, error] {
	return func(yield func(transcript.Row, error) bool) {
		rows, err := s.db.Query(`SELECT seq, coalesce(created_at, 0), event_json IS NULL,
			CASE WHEN octet_length(coalesce(event_json, event_zstd)) <= ? THEN coalesce(event_json, event_zstd) END
			FROM transcript_events WHERE session_id = ? AND seq > ? ORDER BY seq`, textfile.MaxLineBytes, session, after)
		if err != nil {
			yield(transcript.Row{}, err)
			return
		}
		defer rows.Close()
		var buffer []byte
		for err == nil && rows.Next() {
			var row transcript.Row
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
			yield(transcript.Row{}, err)
		}
	}
}
