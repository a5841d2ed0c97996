// Package projects decides which project a folder belongs to. A project is a repository:
// its clones and work trees, past and present, are one project, and two repositories
// with one name are two. It reads only plain files, so that a hook can afford it.
package projects

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hone/internal/store/fsutil"
)

// lockWait is short, since a hook may be waiting. A project that was not saved is saved the next time.
const lockWait = 100 * time.Millisecond

// Place is a folder within a project.
type Place struct {
	Project string
	// Folder is the path from the top of the work tree, with forward slashes; "" is the top.
	Folder string
}

// Registry is the projects that one clone of a workspace has seen, and their folders on this machine.
type Registry struct {
	// ReadOnly keeps what is learned in memory.
	ReadOnly bool

	path   string
	warn   func(string)
	known  list
	loaded bool
	// dirs remembers the answers of Dir.
	dirs map[*project]string
}

// NewRegistry opens the registry in a file, which need not exist.
func NewRegistry(path string, warn func(string)) *Registry { return &Registry{path: path, warn: warn} }

// Locate returns the place of a trace. A project that is new gets a name, which it keeps.
func (r *Registry) Locate(trace Trace) (place Place) {
	if trace.Dir == "" {
		return Place{}
	}
	s := observe(trace)
	if s.name() == "/" || s.name() == "." {
		return Place{}
	}
	r.update(func(known *list) (changed bool) {
		place, changed = known.place(s)
		return changed
	})
	return place
}

// Knows reports whether a trace's project is certain without a look at other traces.
func (r *Registry) Knows(trace Trace) bool {
	s := observe(trace)
	return trace.Dir == "" || s.confirmed || r.list().at(s) != nil
}

// Learn takes in many traces, the most telling first, so that the order of transcripts does not decide their projects.
func (r *Registry) Learn(traces []Trace) {
	byDir := map[string]site{}
	for _, trace := range traces {
		s := observe(trace)
		if earlier, seen := byDir[s.dir]; !seen || s.rank() > earlier.rank() {
			byDir[s.dir] = s
		}
	}
	var sites []site
	for _, s := range byDir {
		if s.name() != "/" && s.name() != "." {
			sites = append(sites, s)
		}
	}
	slices.SortFunc(sites, func(a, b site) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(len(a.dir), len(b.dir)), cmp.Compare(a.dir, b.dir))
	})
	r.update(func(known *list) (changed bool) {
		for _, s := range sites {
			_, added := known.place(s)
			changed = changed || added
		}
		return changed
	})
}

// rank puts repositories on disk first and work trees that are gone last, since those are placed by the others.
// Among clones, one that has the name of its remote comes first, and so names the project.
func (s site) rank() int {
	_, isWorkTree := workTreeIn(s.dir)
	_, namedAfterBranch := beforeBranch(s.dir, s.branch)
	switch {
	case s.confirmed:
		return 0
	case isWorkTree || namedAfterBranch:
		return 3
	case strings.EqualFold(path.Base(s.remote), s.name()):
		return 1
	}
	return 2
}

// Name returns the present name of the project that entries call by a name.
// The two differ where an earlier release filed them under the name of a work tree or a second clone.
func (r *Registry) Name(stored string) string {
	if stored == "" {
		return ""
	}
	known := r.list()
	if p := known.named(stored); p != nil {
		return p.Name
	}
	owners := slices.DeleteFunc(slices.Clone(known), func(p *project) bool { return !slices.Contains(p.FolderNames, stored) })
	if len(owners) == 1 {
		return owners[0].Name
	}
	return stored
}

// Same reports whether two names are those of one project.
func (r *Registry) Same(a, b string) bool {
	return strings.EqualFold(a, b) || strings.EqualFold(r.Name(a), r.Name(b))
}

// Dir returns a project's folder on this machine: the first of its clones and work trees that is still there.
func (r *Registry) Dir(name string) (dir string, found bool) {
	known := r.list()
	p := known.named(r.Name(name))
	if p == nil {
		return "", false
	}
	if _, looked := r.dirs[p]; !looked {
		r.dirs[p] = known.dirOf(p)
	}
	return r.dirs[p], r.dirs[p] != ""
}

// Dirs returns the folder of each repository that is on this machine, in the order in which they were first seen.
func (r *Registry) Dirs() (dirs []string) {
	for _, p := range r.list() {
		if dir, found := r.Dir(p.Name); found && p.IsRepository {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// KnownDirs returns the tops of a project's clones and work trees, also those that are gone or on another machine.
func (r *Registry) KnownDirs(name string) []string {
	if p := r.list().named(r.Name(name)); p != nil {
		return p.Dirs
	}
	return nil
}

func (l list) dirOf(p *project) string {
	for _, dir := range p.Dirs {
		s := observe(Trace{Dir: filepath.FromSlash(dir)})
		isBare := exists(dir+"/objects") && exists(dir+"/HEAD")
		if s.onDisk && !isBare && l.match(&s) == p {
			return filepath.FromSlash(dir)
		}
	}
	return ""
}

func (r *Registry) list() list {
	if !r.loaded {
		r.load()
	}
	return r.known
}

// load sets a damaged file aside, so that it is not overwritten.
func (r *Registry) load() {
	r.known = nil
	r.loaded = true
	r.dirs = map[*project]string{}
	content, err := os.ReadFile(r.path)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			r.ReadOnly = true
			r.warn("cannot read the list of projects: " + err.Error())
		}
		return
	}
	if json.Unmarshal(content, &r.known) == nil && !slices.Contains(r.known, nil) {
		return
	}
	r.known = nil
	r.warn(fmt.Sprintf("%s is damaged, and is kept as %s.damaged; two projects with one name may swap names", r.path, filepath.Base(r.path)))
	if !r.ReadOnly && os.Rename(r.path, r.path+".damaged") != nil {
		r.ReadOnly = true
	}
}

// update runs a change on the list. If it changed anything, it runs again under a lock, on the file as it then is.
// Where nothing can be written, as in an agent's sandbox, the change holds for this process only.
func (r *Registry) update(change func(*list) (changed bool)) {
	r.list()
	clear(r.dirs)
	if !change(&r.known) || r.ReadOnly || os.MkdirAll(filepath.Dir(r.path), 0o777) != nil {
		return
	}
	lock := flock.New(r.path + ".lock")
	wait, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(wait, time.Millisecond); err != nil {
		return
	}
	defer lock.Close()
	r.load()
	if !change(&r.known) || r.ReadOnly {
		return
	}
	content, err := json.MarshalIndent(r.known, "", "  ")
	if err == nil {
		err = fsutil.Replace(r.path, append(content, '\n'), 0o666)
	}
	if err != nil {
		r.warn("cannot save the list of projects: " + err.Error())
	}
}
