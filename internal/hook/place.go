package hook

import (
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"hone/internal/check"
	"hone/internal/review"
	"hone/internal/spool"
	"hone/internal/workspace"
)

// place is a workspace as a hook sees it.
type place struct {
	*workspace.Workspace
	// project is the one that the agent is working in, by this workspace's reckoning.
	project string
	// desk is nil while there is no index to answer from.
	desk func() (*review.Desk, error)
	// behind asks for a flush unless one began a moment ago, and ending asks for one regardless.
	behind, ending atomic.Bool
}

func newPlace(w *workspace.Workspace, dir string) *place {
	p := &place{Workspace: w, project: check.ProjectAt(w, dir)}
	p.desk = sync.OnceValues(func() (*review.Desk, error) {
		if !w.Index.Glance(func() { p.behind.Store(true) }) {
			return nil, nil
		}
		return review.Glance(w)
	})
	return p
}

// consult asks each workspace that can answer. One that fails does not silence the other.
func (r *run) consult(ask func(*place, *review.Desk) error) {
	for _, p := range r.places {
		d, err := p.desk()
		if d != nil {
			err = ask(p, d)
		}
		r.fail(err)
	}
}

// privatePath names a file among those that hooks keep for one ledger.
func privatePath(w *workspace.Workspace, name ...string) string {
	ledger := strings.ReplaceAll(strings.TrimPrefix(w.Config.Ledger, "hone/"), "/", "-")
	return filepath.Join(append([]string{w.Repo.PrivateDir(), "hooks", ledger}, name...)...)
}

// Spool returns the queue of what hooks saw and the ledger does not have yet.
func Spool(w *workspace.Workspace) spool.Queue { return spool.Queue(privatePath(w, "spool")) }
