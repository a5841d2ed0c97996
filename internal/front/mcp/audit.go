package mcp

import (
	"os"

	"hone/internal/loop/audit"
	"hone/internal/store/workspace"
)

func (s *server) addAuditTool() {
	addTool(s, "audit", "Check the user's instruction files against past conversations: rules that were broken, commands "+
		"that keep failing, paths that are gone, and the cost in tokens. It changes nothing. Show the user the findings.",
		reads, auditTool)
}

type auditInput struct {
	Days int `json:"days,omitempty" jsonschema:"read only so many days of history; default: all"`
}

type auditAnswer struct {
	Findings []audit.Finding `json:"findings"`
	// More counts the findings that were left out.
	More  int          `json:"more"`
	Scope string       `json:"scope"`
	Files []audit.File `json:"files"`
}

func auditTool(w *workspace.Workspace, in auditInput) (any, error) {
	const mostFindings = 20
	if err := w.Read(); err != nil {
		return nil, err
	}
	dir, _ := os.Getwd() // Without one, the workspace's own files are read.
	report, err := audit.Run(w, audit.Request{Dir: dir, Days: in.Days})
	if err != nil {
		return nil, err
	}
	findings := report.Findings()
	shown := min(len(findings), mostFindings)
	return auditAnswer{findings[:shown], len(findings) - shown, report.Scope(), report.Files}, nil
}
