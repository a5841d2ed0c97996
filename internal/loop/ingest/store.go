package ingest

import (
	"fmt"

	"hone/internal/external/host/openclaw"
	"hone/internal/external/transcript"
	"hone/internal/loop/capture"
	"hone/internal/store/index"
)

func (j *job) readStore(s source) error {
	db, err := index.OpenForeign(s.path)
	if err != nil {
		return capture.ReadFailure(s.path, err)
	}
	store, err := openclaw.NewStore(db)
	if err != nil {
		return err
	}
	defer store.Close()
	conversations, err := store.Conversations()
	if err != nil {
		j.feed.Intake.Reject(s.path, err)
	}
	var done, total int64
	for _, c := range conversations {
		total += int64(c.Rows)
	}
	for _, c := range conversations {
		rows := done
		if c.Last.Before(j.Since) {
			j.feed.Intake.Omit(tooOld, 1)
		} else if err := j.readConversation(s, store, c, func() {
			rows++
			j.advance(s.size * rows / total)
		}); err != nil {
			return err
		}
		done += int64(c.Rows)
	}
	return nil
}

func (j *job) readConversation(s source, store *openclaw.Store, c openclaw.Conversation, tick func()) error {
	key := j.markKey(s.path, c.ID)
	if err := j.feed.Wait(); err != nil {
		return err
	}
	m, found := parseMark(j.storedMark(key))
	if !found || !store.Has(c.ID, openclaw.Row{Seq: m.Seq, Created: m.Created}) {
		m = mark{Host: openclaw.Name, Reader: transcript.NewReader(c.ID), Seq: -1}
		openclaw.SetKey(m.Reader, c.Key)
		m.Reader.Group = m.Reader.Group || c.Group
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
