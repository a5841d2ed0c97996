package ingest

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/external/transcript"
	"hone/internal/loop/capture"
	"hone/internal/problem"
	"hone/internal/store/index"
)

// sqliteMagic is how a SQLite file starts.
const sqliteMagic = "SQLite format 3\x00"

// ownerOfStore tells a host's database by its tables, since a copy may have any name.
func ownerOfStore(db *sql.DB) (*host.Profile, error) {
	var stores []string
	for _, profile := range known.Hosts() {
		if profile.Database == nil {
			continue
		}
		err := db.QueryRow(`SELECT 1 FROM sqlite_schema WHERE name = ?`, profile.Database.Table).Scan(new(int))
		if err == nil {
			return profile, nil
		}
		if !errors.Is(err, sql.ErrNoRows) {
			return nil, capture.ReadFailure("the store", err)
		}
		stores = append(stores, profile.Database.FileName)
	}
	return nil, problem.Failed("it is not a store of conversations that hone can read").Next("a host's store is named %s", strings.Join(stores, " or "))
}

func isStoreName(name string) bool {
	return slices.ContainsFunc(known.Hosts(), func(p *host.Profile) bool { return p.Database != nil && p.Database.FileName == name })
}

func (j *job) readStore(s source) error {
	db, err := index.OpenForeign(s.path)
	if err != nil {
		return capture.ReadFailure(s.path, err)
	}
	owner, err := ownerOfStore(db)
	if err != nil {
		j.feed.Intake.Reject(s.path, err)
		return db.Close()
	}
	store, err := owner.Database.Open(db)
	if err != nil {
		return err
	}
	defer store.Close()
	conversations, err := store.Conversations()
	if err != nil {
		j.feed.Intake.Reject(s.path, err)
	}
	if j.Session != "" {
		conversations = slices.DeleteFunc(conversations, func(c transcript.Conversation) bool { return c.Reader.Session != j.Session })
	}
	var done, total int64
	for _, c := range conversations {
		total += int64(c.Rows)
	}
	for _, c := range conversations {
		rows := done
		if c.Last.Before(j.Since) {
			j.feed.Intake.Omit(tooOld, 1)
		} else if err := j.readConversation(s, owner, store, c, func() {
			rows++
			j.advance(s.size * rows / total)
		}); err != nil {
			return err
		}
		done += int64(c.Rows)
	}
	return nil
}

func (j *job) readConversation(s source, owner *host.Profile, store transcript.Store, c transcript.Conversation, tick func()) error {
	key := j.markKey(s.path, c.ID)
	if err := j.feed.Wait(); err != nil {
		return err
	}
	m, found := parseMark(j.storedMark(key))
	if !found || !store.Has(c.ID, transcript.Row{Seq: m.Seq, Created: m.Created}) {
		m = mark{Host: owner.Name, Reader: c.Reader, Seq: -1}
	}
	j.passed += m.Steps
	for row, err := range store.Rows(c.ID, m.Seq) {
		if err != nil {
			j.feed.Intake.Reject(s.path+", session "+c.ID, capture.ReadFailure("the store", err))
			break
		}
		var found transcript.Found
		if err = row.Damage; err == nil {
			found, err = m.read(row.Line)
		}
		if err != nil {
			j.feed.Intake.Reject(fmt.Sprintf("%s, session %s, event %d", s.path, c.ID, row.Seq), err)
		} else if !j.take(&m, found) {
			return nil
		}
		m.Seq = row.Seq
		m.Created = row.Created
		tick()
		if j.feed.Full() {
			j.saveMark(key, m)
			if err := j.startCommit(); err != nil {
				return err
			}
		}
	}
	j.saveMark(key, m)
	return nil
}
