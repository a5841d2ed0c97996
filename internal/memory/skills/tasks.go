package skills

import (
	"time"

	"hone/internal/memory/journal"
	"hone/internal/memory/procedure"
	"hone/internal/model/entry"
	"hone/internal/store/workspace"
)

// seen is what the ledger holds of some sessions.
type seen struct {
	tasks []*procedure.Task
	// practices are the best practices that were logged.
	practices []*entry.Record
	requests  journal.Requests
}

func (s *seen) read(w *workspace.Workspace, stream string, from time.Time) (err error) {
	if s.requests == nil {
		if s.requests, err = journal.ReadRequests(w); err != nil {
			return err
		}
	}
	sessions, err := journal.Sessions(w, stream, from)
	for _, session := range sessions {
		s.tasks = append(s.tasks, journal.Tasks(session.Activities, s.requests)...)
		for _, h := range session.Activities {
			if h.Entry != nil && h.Entry.Kind == entry.BestPractice {
				s.practices = append(s.practices, h.Entry)
			}
		}
	}
	return err
}
