package ingest

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"hone/internal/external/host/known"
	"hone/internal/external/transcript"
	"hone/internal/model/config"
	"hone/internal/store/fsutil"
	"hone/internal/store/projects"
	"hone/internal/store/workspace"
	"hone/internal/text/shell"
	"hone/internal/text/textfile"
)

// locator finds the projects of conversations, whose folders may be gone or on another machine.
type locator struct {
	w *workspace.Workspace
	// unsurveyed holds the files of the job until their first lines have been read.
	unsurveyed []source
	places     map[projects.Trace]projects.Place
}

func newLocator(w *workspace.Workspace, sources []source) *locator {
	return &locator{w: w, unsurveyed: sources, places: map[projects.Trace]projects.Place{}}
}

func traceOf(r *transcript.Reader) projects.Trace {
	return projects.Trace{Dir: r.Dir, Remote: r.Remote, Branch: r.Branch}
}

// isOpenClawWorkspace reports whether a folder that is gone was a chat agent's home, which is no project.
func isOpenClawWorkspace(dir string) bool {
	name := shell.BaseName(strings.TrimRight(dir, `/\`))
	return strings.Contains(dir, ".openclaw") && strings.HasPrefix(name, "workspace") && !fsutil.Exists(dir)
}

// placeOf returns the project of a conversation, and the folder in it.
func (l *locator) placeOf(r *transcript.Reader) projects.Place {
	trace := traceOf(r)
	place, found := l.places[trace]
	if found || isOpenClawWorkspace(trace.Dir) {
		return place
	}
	if len(l.unsurveyed) > 1 && !l.w.Projects.Knows(trace) {
		l.survey()
	}
	place = l.w.PlaceOf(trace)
	l.places[trace] = place
	return place
}

// survey learns where all the conversations took place. A work tree that is gone
// can be told from a project of its own only beside the folders of the others.
func (l *locator) survey() {
	var traces []projects.Trace
	for _, s := range l.unsurveyed {
		if trace := firstTrace(s); trace.Dir != "" && !isOpenClawWorkspace(trace.Dir) {
			traces = append(traces, trace)
		}
	}
	l.unsurveyed = nil
	l.w.Projects.Learn(traces)
}

// firstTrace reads a transcript up to the line that says where it began. Errors are reported when it is read in full.
func firstTrace(s source) projects.Trace {
	if !s.regular {
		return projects.Trace{}
	}
	file, err := os.Open(s.path)
	if err != nil {
		return projects.Trace{}
	}
	defer file.Close()
	var content io.Reader = file
	if s.compressed() {
		unpacked, err := newUnpacker(file)
		if err != nil {
			return projects.Trace{}
		}
		defer unpacked.Close()
		content = unpacked
	}
	reader := transcript.NewReader("")
	lines := textfile.NewLines(content)
	for text, err := range lines.All() {
		if err != nil || reader.Dir != "" || lines.Number > detectionLines {
			break
		}
		shape, _ := transcript.ShapeOf(text)
		owner := known.OwnerOf(shape)
		if owner == nil {
			continue
		}
		if owner.PrepareReader != nil {
			owner.PrepareReader(reader, s.path)
		}
		_, _ = reader.Read(text, owner.ReadLine)
	}
	return traceOf(reader)
}

// belongs reports whether a conversation is evidence for the workspace. A project takes
// its own; a personal workspace also takes those of every folder that has no workspace.
func (l *locator) belongs(r *transcript.Reader) bool {
	place := l.placeOf(r)
	dir, err := filepath.EvalSymlinks(r.Dir)
	if err != nil || r.Dir == "" {
		dir = r.Dir
		if top, found := l.w.ProjectDir(place.Project); found && workspace.Above(dir) == "" && !isOutsideProjects(r.Dir) {
			dir = filepath.Join(top, place.Folder)
		}
	}
	switch owner := workspace.Above(dir); owner {
	case "":
		return l.w.Config.Kind == config.Personal
	case l.w.Dir:
		return true
	default:
		return l.w.PlaceAt(owner) == projects.Place{} // The workspace's own folder in another work tree or clone.
	}
}

func isOutsideProjects(dir string) bool {
	return dir == "" || dir == filepath.Dir(dir) || isOpenClawWorkspace(dir)
}
