package guards

import (
	"time"

	"hone/internal/model/change"
	"hone/internal/model/guard"
	"hone/internal/store/workspace"
)

// Row is a guard on disk, as front ends show it.
type Row struct {
	ID    string `json:"id"`
	Path  string `json:"path"`
	State State  `json:"state"`
	// Reason says why the guard is not simply active.
	Reason string `json:"reason,omitempty"`
	// Rule is the rule's id or FILE:LINE, and Text its wording.
	Rule    string       `json:"rule"`
	Text    string       `json:"text"`
	Project string       `json:"project"`
	Check   *guard.Check `json:"check"`
	Stopped int          `json:"stopped"`
}

// List returns every guard on disk, with the number of calls that it has stopped.
func List(w *workspace.Workspace) ([]Row, error) {
	set := Load(w)
	attempts, err := Attempts(w, time.Time{})
	stopped := map[string]int{}
	for _, attempt := range attempts {
		stopped[attempt.Guard]++
	}
	rows := []Row{}
	for _, g := range set.Guards {
		standing := g.Rule.Standing(w)
		rows = append(rows, Row{
			ID: g.ID, Path: change.GuardFile(g.ID), State: standing.State, Reason: w.Secrets.Redact(standing.Reason),
			Rule: g.Rule.name(standing.Line), Text: g.Rule.Text, Project: g.Rule.Project, Check: &g.Check, Stopped: stopped[g.ID],
		})
	}
	for _, damage := range set.Damaged {
		rows = append(rows, Row{Path: damage.File, State: Damaged, Reason: w.Secrets.Redact(damage.Reason)})
	}
	return rows, err
}
