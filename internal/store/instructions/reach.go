package instructions

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"hone/internal/external/host"
	"hone/internal/external/skilldoc"
	"hone/internal/model/change"
	"hone/internal/store/personal"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// Obstacle is a reason why the rules in a file would not reach an agent, or would not last.
type Obstacle struct {
	Cause, Remedy string
	// Partial means that the workspace's own host loads the file, or where it names none, that some host does.
	Partial bool
}

func (o Obstacle) String() string { return o.Cause + "; " + o.Remedy }

// Obstacles checks a file of a workspace, which need not exist yet.
func Obstacles(w *workspace.Workspace, file string) (obstacles []Obstacle) {
	if notice := w.Editor.GeneratedNotice(file); notice != "" {
		obstacles = append(obstacles, Obstacle{
			Cause:  fmt.Sprintf("%s says that it is generated (%.80q), so its rules may be overwritten", file, w.Secrets.Redact(sanitize.Line(notice))),
			Remedy: "put them in the file that it is made from, with --target",
		})
	}
	if w.Editor.IsProjectFile(file) || path.Base(file) == skilldoc.FileName {
		return obstacles // A hook delivers the one, and the host loads the other when it needs it.
	}
	if w.IsChatHome() && !leadsTo(w, append([]string{"IDENTITY.md"}, w.Host.Loads...), file, false) {
		obstacles = append(obstacles, Obstacle{Cause: w.Host.Title + " does not load " + file, Remedy: "put its rules in " + change.Agents})
	}
	agents := w.Editor.Agents()
	ignoring := slices.DeleteFunc(slices.Clone(agents), func(agent *host.Profile) bool { return loads(w, agent, file) })
	for _, agent := range ignoring {
		obstacles = append(obstacles, Obstacle{
			Cause:   agent.Title + " does not load " + file,
			Remedy:  remedy(w, agent, file),
			Partial: len(ignoring) < len(agents) && agent.Name != w.Host.Name,
		})
	}
	for _, agent := range agents {
		for _, hidden := range w.Editor.HiddenBy(agent, file) {
			obstacles = append(obstacles, Obstacle{
				Cause:  "once " + file + " is there, " + agent.Title + " no longer loads " + hidden,
				Remedy: "make it a link to " + hidden + " first, or choose another --target",
			})
		}
	}
	return obstacles
}

func leadsTo(w *workspace.Workspace, starts []string, file string, withImports bool) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return w.Editor.LeadsTo(start, file, withImports) })
}

func loads(w *workspace.Workspace, agent *host.Profile, file string) bool {
	if !w.IsPersonalDir() {
		return w.Editor.LoadedBy(agent, file)
	}
	if agent.Setup == nil || !agent.Setup.Imports {
		return leadsTo(w, personal.Files(), file, false) // A hook delivers them.
	}
	return leadsTo(w, personal.Imported(agent), file, true)
}

func remedy(w *workspace.Workspace, agent *host.Profile, file string) string {
	if w.IsPersonalDir() && slices.Contains(personal.Files(), file) {
		return "run `hone install " + agent.Name + "` again"
	}
	if w.IsPersonalDir() {
		return "put its rules in " + change.Agents
	}
	folder := strings.TrimSuffix(path.Dir(file), "/.claude")
	if strings.HasPrefix(folder, ".") {
		folder = "."
	}
	loaded := w.Editor.FileOf(agent, folder)
	relative := strings.TrimPrefix(file, folder+"/")
	if path.Dir(loaded) != folder {
		relative = "../" + relative
	}
	switch {
	case agent.ProjectImports:
		return "add the line @" + relative + " to " + loaded
	case w.Editor.Has(loaded):
		return "it loads " + loaded + ", so merge the two and make one a link to the other"
	}
	return "make " + loaded + " a link to it"
}
