package projects

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// mostKept bounds a project's folders and its former names, since every hook reads them.
const mostKept = 64

// project is one repository, or a folder that is in none.
type project struct {
	Name string `json:"name"`
	// Remotes holds the RemoteID of each origin that it has had.
	Remotes []string `json:"remotes,omitempty"`
	// Dirs holds the tops of its clones and work trees, past and present.
	Dirs         []string `json:"dirs,omitempty"`
	IsRepository bool     `json:"repository,omitempty"`
	// FolderNames are other names under which earlier releases filed its entries.
	FolderNames []string `json:"folder_names,omitempty"`
}

// list holds the projects in the order in which they were first seen.
type list []*project

func (l list) find(test func(*project) bool) *project {
	if at := slices.IndexFunc(l, test); at >= 0 {
		return l[at]
	}
	return nil
}

func (l list) named(name string) *project {
	return l.find(func(p *project) bool { return strings.EqualFold(p.Name, name) })
}

// mayHave reports whether a remote, which may be unknown, is no reason to think of another repository.
func (p *project) mayHave(remote string) bool {
	return remote == "" || len(p.Remotes) == 0 || slices.Contains(p.Remotes, remote)
}

// at finds the project that was seen in the site's folder. A new remote there is the same repository,
// renamed or moved, unless the folder has a name such as /app that any repository may be cloned to.
func (l list) at(s site) *project {
	return l.find(func(p *project) bool {
		if !slices.Contains(p.Dirs, s.main) {
			return false
		}
		namesFolder := func(remote string) bool { return strings.EqualFold(path.Base(remote), s.name()) }
		return p.mayHave(s.remote) || namesFolder(s.remote) || slices.ContainsFunc(p.Remotes, namesFolder)
	})
}

func (l list) withRemote(remote string) *project {
	return l.find(func(p *project) bool { return slices.Contains(p.Remotes, remote) })
}

// enclosing finds the innermost known repository that a site lay in, and the top of that work tree.
func (l list) enclosing(s site) (found *project, top string) {
	for _, p := range l {
		for _, dir := range p.Dirs {
			_, inside := below(dir, s.main)
			if inside && len(dir) > len(top) && p.IsRepository && p.mayHave(s.remote) && !isHome(dir) {
				found = p
				top = dir
			}
		}
	}
	return found, top
}

// onlyOneIn returns the repository that lies in a folder, or nil if there are none or several.
func (l list) onlyOneIn(folder string) *project {
	inFolder := slices.DeleteFunc(slices.Clone(l), func(p *project) bool {
		return !p.IsRepository || !slices.ContainsFunc(p.Dirs, func(dir string) bool { return strings.HasPrefix(dir, folder) })
	})
	if len(inFolder) != 1 {
		return nil
	}
	return inFolder[0]
}

// namesake finds a project of the site's name that nothing tells apart from it.
// Two folders that both exist are two projects; one that is gone may have moved to the other.
func (l list) namesake(s site) *project {
	p := l.named(s.name())
	if p == nil || !p.mayHave(s.remote) {
		return nil
	}
	if exists(s.main) && slices.ContainsFunc(p.Dirs, exists) {
		return nil
	}
	return p
}

// match finds the project of a site, or nil if it is new. It corrects the site by what is known of its path.
func (l list) match(s *site) *project {
	if known := l.at(*s); known != nil {
		return known
	}
	if s.confirmed {
		return cmp.Or(l.withRemote(s.remote), l.namesake(*s))
	}
	if shown, isWorkTree := workTreeIn(s.dir); isWorkTree {
		return l.matchWorkTree(s, shown)
	}
	if known, top := l.enclosing(*s); known != nil {
		s.tree = top
		s.main = top
		return known
	}
	if known := l.withRemote(s.remote); known != nil || s.onDisk {
		return cmp.Or(known, l.namesake(*s))
	}
	rest, namedAfterBranch := beforeBranch(s.dir, s.branch)
	if namedAfterBranch && !strings.HasSuffix(rest, "/") {
		return l.matchWorkTree(s, workTreePath{main: rest})
	}
	if sibling := l.onlyOneIn(rest); namedAfterBranch && sibling != nil && sibling.mayHave(s.remote) {
		return sibling
	}
	return l.namesake(*s)
}

func (l list) matchWorkTree(s *site, shown workTreePath) *project {
	s.inRepository = true
	s.main = shown.main
	if shown.main == "" {
		// The name alone stands for a folder that is not known.
		s.main = shown.names[0]
		if at := slices.IndexFunc(shown.names, func(name string) bool { return l.named(name) != nil }); at >= 0 {
			s.main = shown.names[at]
		}
	}
	return cmp.Or(l.at(*s), l.withRemote(s.remote), l.namesake(*s))
}

// freeName is the folder's name. If another project has that, the name of the folder above goes before it.
func (l list) freeName(s site) string {
	name := s.name()
	if l.named(name) == nil {
		return name
	}
	above := path.Dir(s.main)
	if above == "." {
		above = path.Dir(s.remote)
	}
	if parent := path.Base(above); parent != "/" && parent != "." {
		name = parent + "/" + name
	}
	numbered := name
	for n := 2; l.named(numbered) != nil; n++ {
		numbered = name + "-" + strconv.Itoa(n)
	}
	return numbered
}

// place finds or adds the project of a site, and reports whether the list changed.
func (l *list) place(s site) (place Place, changed bool) {
	p := l.match(&s)
	if p == nil {
		p = &project{Name: l.freeName(s)}
		*l = append(*l, p)
		changed = true
	}
	add := func(to *[]string, value string) {
		if value == "" || slices.Contains(*to, value) {
			return
		}
		if len(*to) >= mostKept { // The first ones are the clones, which outlast the work trees.
			*to = slices.Delete(*to, mostKept/2, mostKept/2+1)
		}
		*to = append(*to, value)
		changed = true
	}
	add(&p.Remotes, s.remote)
	if strings.Contains(s.main, "/") {
		add(&p.Dirs, s.main)
	}
	// A work tree in a usual place is recognised again without being listed.
	_, isUsualWorkTree := workTreeIn(s.tree)
	if !isUsualWorkTree || (s.confirmed && !exists(s.main+"/.git")) {
		add(&p.Dirs, s.tree)
	}
	if name := s.folderName(); !strings.EqualFold(name, p.Name) {
		add(&p.FolderNames, name)
	}
	if s.inRepository && !p.IsRepository {
		p.IsRepository = true
		changed = true
	}
	place = Place{Project: p.Name}
	place.Folder, _ = below(s.tree, s.dir)
	if _, inWorkTree := workTreeIn("./" + place.Folder); inWorkTree {
		place.Folder = "" // Where the work tree's own path ended is not known.
	}
	return place, changed
}
