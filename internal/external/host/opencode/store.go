package opencode

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"time"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/text/textfile"
)

// store is opencode's database. It also holds credentials, so only session, message and part are ever asked.
type store struct{ db *sql.DB }

func openStore(db *sql.DB) (transcript.Store, error) { return store{db}, nil }

// Close releases the database.
func (s store) Close() { _ = s.db.Close() }

// Conversations lists the sessions. A subagent's counts as part of the one that started it.
func (s store) Conversations() (all []transcript.Conversation, err error) {
	rows, err := s.db.Query(`SELECT id, coalesce(parent_id, ''), directory, parts, last
		FROM (SELECT session_id AS id, count(*) AS parts, max(time_updated) AS last FROM part GROUP BY 1)
		JOIN session USING (id) ORDER BY last, id`)
	if err != nil {
		return nil, problem.Failed("it is not an opencode store that hone can read: %w", err).Next("a newer hone may know its layout")
	}
	defer rows.Close()
	for rows.Next() {
		var c transcript.Conversation
		var parent, dir string
		var last int64
		if err := rows.Scan(&c.ID, &parent, &dir, &c.Rows, &last); err != nil {
			return nil, err
		}
		c.Last = time.UnixMilli(last)
		c.Reader = transcript.NewReader(cmp.Or(parent, c.ID))
		c.Reader.Dir = dir
		c.Reader.Delegated = parent != ""
		all = append(all, c)
	}
	return all, rows.Err()
}

// Has holds only while no part has changed, since opencode rewrites a call's part when the call ends.
func (s store) Has(session string, row transcript.Row) bool {
	var last int64
	err := s.db.QueryRow(`SELECT max(time_updated) FROM part WHERE session_id = ?`, session).Scan(&last)
	return err == nil && last == row.Created
}

// Rows gives the parts in order. Each row's Created is when any part of the session last changed.
func (s store) Rows(session string, after int64) iter.Seq2[transcript.Row, error] {
	return func(yield func(transcript.Row, error) bool) {
		rows, err := s.db.Query(`SELECT (SELECT max(time_updated) FROM part WHERE session_id = ?1), p.id, p.time_created,
			CASE WHEN json_valid(m.data) THEN coalesce(m.data ->> 'role', '') ELSE '' END,
			CASE WHEN octet_length(p.data) <= ?2 THEN p.data END
			FROM part p JOIN message m ON m.id = p.message_id
			WHERE p.session_id = ?1 ORDER BY m.time_created, m.id, p.id LIMIT -1 OFFSET ?3`, session, textfile.MaxLineBytes, after+1)
		if err != nil {
			yield(transcript.Row{}, err)
			return
		}
		defer rows.Close()
		for seq := after + 1; rows.Next(); seq++ {
			row := transcript.Row{Seq: seq}
			var id, role string
			var created int64
			var data []byte
			if err = rows.Scan(&row.Created, &id, &created, &role, &data); err != nil {
				break
			}
			if data == nil {
				row.Damage = fmt.Errorf("the part is empty, or over the limit of %d MB", textfile.MaxLineBytes>>20)
			}
			row.Line = fmt.Appendf(nil, `{"id":%q,"role":%q,"created":%d,"part":%s}`, id, role, created, data)
			if !yield(row, nil) {
				return
			}
		}
		if err = errors.Join(err, rows.Err()); err != nil {
			yield(transcript.Row{}, err)
		}
	}
}

// storeRow is a part with what its row and its message add, as Rows writes it.
type storeRow struct {
	ID, Role string
	Created  transcript.Timestamp
	Part     part
}

func readRow(r *transcript.Reader, text []byte) error {
	var row storeRow
	if err := transcript.Decode(text, &row); err != nil {
		return err
	}
	p := row.Part
	r.At = cmp.Or(p.State.Time.End.Time, row.Created.Time, r.At)
	switch {
	case row.Role == "user" && p.typed() != "":
		r.Prompt(row.ID, p.typed(), transcript.User)
	case row.Role == "assistant" && p.Type == "text":
		r.Before = cmp.Or(p.Text, r.Before)
	case p.State.Status == "completed" || p.State.Status == "error":
		call := step.Step{Kind: step.Call, ID: p.CallID, Action: p.action()}
		p.setOutcome(&call)
		r.Emit(call)
		r.Before = call.String()
		if words := p.feedback(); words != "" {
			r.Prompt(p.CallID, words, transcript.User)
		}
	}
	return nil
}
