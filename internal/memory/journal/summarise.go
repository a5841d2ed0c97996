package journal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/session"
	"hone/internal/problem"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// Write summarises the latest session with an id, as far as no summary covers it yet, after what the
// agent says of it. With no id it takes the session that was last active.
func Write(tx *review.Tx, id string, given Sections) (*Summary, error) {
	w := tx.W
	if err := cmp.Or(w.Clean(&id), w.Clean(&given)); err != nil {
		return nil, err
	}
	for _, part := range given.each() {
		for i, item := range *part.items {
			(*part.items)[i] = strings.TrimPrefix(sanitize.Rule(item), "- ")
		}
		*part.items = slices.DeleteFunc(*part.items, func(item string) bool { return item == "" })
	}
	s, err := openSummaries(w)
	if err != nil {
		return nil, err
	}
	sess, err := latestSession(w, sanitize.Line(id))
	if err != nil {
		return nil, err
	}
	summary := &Summary{Session: sessionName(sanitize.Line(id)), From: w.Now, Until: w.Now}
	// What the agent says now belongs to today, not to a session that ended long ago.
	if len(sess.Activities) > 0 && (given.empty() || sess.Over.After(w.Now)) {
		summary.Session = sess.name()
		if fresh := sess.after(s.covered(sess)); len(fresh) > 0 {
			summary = draft(tx.View, sess, fresh)
		}
	}
	for i, part := range summary.each() {
		*part.items = slices.Concat(*given.each()[i].items, *part.items)
	}
	if summary.empty() {
		return nil, problem.Refused("there is nothing to summarise: the ledger has nothing new of this session").
			Next(`say what was done: hone session write --task "..."`)
	}
	if err := s.add(summary); err != nil {
		return nil, err
	}
	_, err = w.Append("Summarise a session", writtenEvent(summary.Session, stretch{summary.From, summary.Until}))
	return summary, err
}

func latestSession(w *workspace.Workspace, id string) (Session, error) {
	stream := session.Stream(id, w.Now)
	if id == "" {
		recent, err := w.Index.StreamsSince(0, w.Now.Add(-session.Silence))
		if err != nil {
			return Session{}, err
		}
		if len(recent) > 0 {
			stream = recent[len(recent)-1]
		}
	}
	sessions, err := Sessions(w, stream, time.Unix(0, 0))
	if len(sessions) == 0 {
		return Session{}, err
	}
	return sessions[len(sessions)-1], err
}

func draft(view *review.View, sess Session, fresh []index.Activity) *Summary {
	// Times are told in the user's zone, so that a summary lands in the same daily log as their notes.
	zone := view.W.Now.Location()
	summary := &Summary{Session: sessionName(fresh[0].Session), From: fresh[0].At.In(zone), Until: sess.End().In(zone), Sections: gather(fresh)}
	summary.Skills = skillsOf(view, sess, summary.From)
	return summary
}
