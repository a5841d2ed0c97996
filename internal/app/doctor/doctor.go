// Package doctor runs named checks on a workspace, and mends what is safe to mend.
package doctor

import (
	"cmp"
	"fmt"
	"time"

	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Level is how a check came out.
type Level string

// The levels. Unchecked is for a check that could not be made.
const (
	OK        Level = "ok"
	Warning   Level = "warning"
	Problem   Level = "problem"
	Unchecked Level = "unchecked"
	Fixed     Level = "fixed"
)

// Finding is one result of a check.
type Finding struct {
	Check  string `json:"check"`
	Status Level  `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
	// Fixable means that --fix mends it.
	Fixable bool `json:"fixable,omitempty"`

	fix func() error
}

func found(level Level, remedy, format string, args ...any) Finding {
	return Finding{Status: level, Detail: fmt.Sprintf(format, args...), Remedy: remedy}
}

func failed(level Level, err error) Finding {
	return found(level, cmp.Or(problem.HintOf(err), "mend that, and run `hone doctor` again"), "%v", err)
}

func (f Finding) fixedBy(fix func() error) Finding {
	f.fix = fix
	f.Fixable = true
	return f
}

// Unopened is the diagnosis of a workspace that cannot even be opened.
func Unopened(err error) []Finding {
	finding := failed(Problem, err)
	finding.Check = "workspace"
	return append([]Finding{finding}, hookFaults("", time.Time{})...)
}

type checkRun struct {
	w    *workspace.Workspace
	view *review.View
	// viewErr is why there is no view.
	viewErr error
}

// Run makes every check, and with fix applies the safe remedies.
func Run(w *workspace.Workspace, fix bool) (findings []Finding) {
	e := &checkRun{w: w}
	e.view, e.viewErr = review.Open(w)
	for _, check := range []struct {
		name, healthy string
		run           func() ([]Finding, error)
		needsView     bool
	}{
		{"repository", "git can read every object", e.repository, false},
		{"settings", "every key is known", e.settings, false},
		{"locks", "none is stale", e.locks, false},
		{"ledger", "every line is readable", e.ledger, false},
		{"index", "it is intact", e.index, true},
		{"markers", "every block is well formed", e.markers, true},
		{"loading", "no rule is in a file that a known host ignores", e.loading, true},
		{"caps", "the host loads every file whole", e.caps, true},
		{"rules", "each is as it was approved", e.rules, true},
		{"guards", "there is none", e.guards, true},
		{"secrets", "none is in a guidance file, an entry or a typed turn", e.secrets, true},
		{"proposals", "every open one applies", e.proposals, true},
		{"capture", "", e.capture, true},
		{"model", "", e.model, false},
		{"hosts", "no install has lost its program or workspace", e.hosts, false},
		{"hooks", "none has run here", e.hooks, false},
	} {
		var results []Finding
		err := e.viewErr
		if !check.needsView || e.viewErr == nil {
			results, err = check.run()
		}
		if err != nil {
			results = append(results, failed(Unchecked, err))
		}
		if len(results) == 0 {
			results = []Finding{found(OK, "", "%s", check.healthy)}
		}
		for _, result := range results {
			result.Check = check.name
			if fix && result.Fixable {
				result.mend()
			}
			findings = append(findings, result)
		}
	}
	return findings
}

func (f *Finding) mend() {
	if err := f.fix(); err != nil {
		f.Remedy = "the fix failed: " + problem.Explain(err)
		return
	}
	f.Status = Fixed
	f.Remedy = ""
}
