package change

import (
	"path"

	"hone/internal/model/session"
)

// GuardsFolder holds one file for each guard, named after its id.
const GuardsFolder = ".hone/guards"

// GuardFile is the path of a guard's file from the workspace.
func GuardFile(id string) string { return GuardsFolder + "/" + id + ".yaml" }

// IsGuardFile reports whether a path from the workspace is that of a guard.
func IsGuardFile(name string) bool {
	return path.Dir(name) == GuardsFolder && path.Ext(name) == ".yaml"
}

// Replay is what a guard would have done to the calls that were recorded when it was proposed.
type Replay struct {
	Calls   int `json:"calls"`
	Stopped int `json:"stopped"`
	// Succeeded counts the stopped calls that had worked, and Sessions the conversations that had a stopped call.
	Succeeded int      `json:"succeeded"`
	Sessions  int      `json:"sessions"`
	Examples  []RunRef `json:"examples,omitempty"`
}

// RunRef points at a stopped call. A proposal is never rewritten, so it must not hold text that a purge may remove.
type RunRef struct {
	Event string `json:"event"`
	// Offset is where in a command the part at fault starts.
	Offset int `json:"offset,omitempty"`
}

// Attempt is a call that a guard stopped. It is no run, and no failure.
type Attempt struct {
	session.Activity
	Guard string `json:"guard"`
	// Rule is the id of the guard's rule, or "" if that is hand-written.
	Rule string `json:"rule,omitempty"`
}

// GuardsOf returns every guard that was proposed for one of hone's rules.
func (b Records) GuardsOf(ruleID string) Records {
	return b.Where(func(r *Record) bool { return r.Kind == Guard && r.Guards == ruleID })
}
