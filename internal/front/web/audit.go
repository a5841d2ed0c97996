package web

import (
	"os"
	"strings"

	"hone/internal/loop/audit"
	"hone/internal/loop/guards"
	"hone/internal/model/change"
)

type auditPage struct {
	*audit.Report
	Rows   []findingRow
	Guards []guardRow
	// Summary is the report's scope, line by line.
	Summary []string
}

type findingRow struct {
	audit.Finding
	// Guard is the guard that waits or was rejected for the instruction, if there is one.
	Guard *change.Record
}

type guardRow struct {
	guards.Row
	// IsChange means that it has a page in History.
	IsChange bool
}

func showAudit(r request) (page, error) {
	dir, _ := os.Getwd() // Without one, the workspace's own files are read.
	report, err := audit.Run(r.view.W, audit.Request{Dir: dir})
	if err != nil {
		return page{}, err
	}
	body := auditPage{Report: report, Summary: strings.Split(report.Scope(), "\n")}
	for _, finding := range report.Findings() {
		row := findingRow{Finding: finding}
		if finding.Kind == audit.Broken {
			row.Guard = guards.ProposedFor(r.view, finding.Place())
		}
		body.Rows = append(body.Rows, row)
	}
	listed, err := guards.List(r.view.W)
	for _, row := range listed {
		_, isChange := r.view.ChangeState(row.ID)
		body.Guards = append(body.Guards, guardRow{row, isChange})
	}
	return page{"audit", "Audit", "audit", body}, err
}

func proposeGuard(r submission) (decision, error) {
	record, err := guards.Ask(r.tx, guards.Order{Rule: r.PostFormValue("rule")})
	if err != nil {
		return decision{}, err
	}
	said := notice{Tone: "plain", Text: "Proposed a guard. It stops nothing until you approve it."}
	return decision{[]notice{said}, []string{"proposals", record.ID}}, nil
}
