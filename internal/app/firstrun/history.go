package firstrun

import (
	"errors"
	"slices"

	"hone/internal/external/host/known"
	"hone/internal/loop/audit"
	"hone/internal/loop/capture"
	"hone/internal/loop/ingest"
	"hone/internal/store/workspace"
)

// History is what was read of one agent's past conversations.
type History struct {
	Host string `json:"host"`
	capture.Intake
}

// ReadHistory reads all the past conversations of the agents that learn in a workspace, however old.
// An agent with none is left out of the result.
func (s *Setup) ReadHistory(w *workspace.Workspace, progress func(done, total int64)) (read []History, err error) {
	for _, plan := range s.Plans {
		if plan.Workspace != w.Dir {
			continue
		}
		agent, err := known.Host(plan.Host)
		if err != nil {
			return read, err
		}
		intake, err := ingest.Run(w, ingest.Request{Host: agent, Progress: progress})
		if errors.Is(err, ingest.ErrNoHistory) {
			continue
		}
		if err != nil {
			return read, err
		}
		read = append(read, History{plan.Host, intake})
	}
	return read, nil
}

// Finding is a finding of the audit, and the folder in which `hone audit` shows it.
type Finding struct {
	audit.Finding
	Folder string `json:"folder"`
}

// Audit returns the main findings in the instructions of a folder and of the projects that hone saw last.
func Audit(w *workspace.Workspace, dir string) ([]Finding, error) {
	const mostProjects, mostFindings = 5, 3
	if err := w.Read(); err != nil {
		return nil, err
	}
	projects := w.Projects.Dirs()
	folders := append([]string{dir}, projects[max(len(projects)-mostProjects, 0):]...)
	var findings []Finding
	for _, folder := range folders {
		report, err := audit.Run(w, audit.Request{Dir: folder})
		if err != nil {
			return nil, err
		}
		for _, found := range report.Findings() {
			// The user's own files are loaded in every project.
			isSame := func(listed Finding) bool { return listed.Text == found.Text && listed.Summary == found.Summary }
			if !slices.ContainsFunc(findings, isSame) {
				findings = append(findings, Finding{found, folder})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return b.Sessions - a.Sessions })
	return findings[:min(len(findings), mostFindings)], nil
}
