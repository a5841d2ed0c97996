package hook

import (
	"sync"
	"sync/atomic"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/recall/check"
	"hone/internal/store/spool"
	"hone/internal/store/workspace"
)

// place is a workspace as a hook sees it.
type place struct {
	*workspace.Workspace
	// project is the one that the agent is working in, by this workspace's reckoning.
	project string
	// folder is where in that project.
	folder string
	// indexed reports whether there is an index to answer from. Without one there is no view and no checker.
	indexed func() bool
	view    func() (*review.View, error)
	checker func() (check.Checker, error)
	guards  func() guards.Set
	// behind asks for a flush unless one began a moment ago, and ending asks for one regardless.
	behind, ending atomic.Bool
}

func newPlace(w *workspace.Workspace, dir string) *place {
	at := w.PlaceAt(dir)
	p := &place{Workspace: w, project: at.Project, folder: at.Folder}
	p.indexed = sync.OnceValue(func() bool { return w.Index.OpenWithoutWaiting(func() { p.behind.Store(true) }) })
	p.view = sync.OnceValues(func() (*review.View, error) { return review.OpenFromIndex(w) })
	p.checker = sync.OnceValues(func() (check.Checker, error) { return check.OpenFromIndex(w) })
	p.guards = sync.OnceValue(func() guards.Set { return guards.Load(w) })
	return p
}

// consult asks each workspace that can answer. One that fails does not silence the other.
func (r *run) consult(ask func(*place) error) {
	for _, p := range r.places {
		if p.indexed() {
			r.fail(ask(p))
		}
	}
}

// openView is for a caller that can do without one, and returns nil then.
func (r *run) openView(p *place) *review.View {
	if !p.indexed() {
		return nil
	}
	view, err := p.view()
	r.fail(err)
	return view
}

// privatePath names a file among those that hooks keep for one ledger.
func privatePath(w *workspace.Workspace, name ...string) string {
	return w.HookPath(name...)
}

// Spool returns the queue of what hooks saw and the ledger does not have yet.
func Spool(w *workspace.Workspace) spool.Queue { return spool.Queue(privatePath(w, "spool")) }
