package hook

import (
	"cmp"
	"slices"

	"hone/internal/external/hookio"
	"hone/internal/model/event"
	"hone/internal/store/personal"
	"hone/internal/store/workspace"
)

// giveProjectRules tells the agent the rules of the project that it is in. They come as a conversation starts,
// or else at the first chance: in a subagent, after a move to another project, or after an answer that was too late.
// Rules that have changed come again with the next prompt. It needs no index, and does not count against the budget.
func (r *run) giveProjectRules() error {
	moment := r.event.Moment
	if r.agent.IsChat() || !r.event.Answerable || moment == hookio.AfterCall {
		return nil
	}
	project, rules := r.projectRules()
	if rules == "" {
		return nil
	}
	projectKey := "rules of " + project
	versionKey := "rules " + event.SourceID(rules)
	switch {
	case moment == hookio.Prompt && r.wasTold(versionKey):
		return nil
	case moment == hookio.BeforeCall && r.wasTold(projectKey):
		return nil
	}
	// They are noted only once they are in the answer, so that a hook that runs out of time cannot lose them.
	r.locked(func() { r.rules = keepEnclosed(rules) })
	return r.remember(func(c *conversation) {
		c.Told = slices.DeleteFunc(c.Told, func(key string) bool { return key == projectKey || key == versionKey })
		c.Told = append(c.Told, projectKey, versionKey)
	})
}

func (r *run) projectRules() (project, rules string) {
	last := r.places[len(r.places)-1]
	if last.Editor.KeepsProjectFiles() || r.event.Moment != hookio.Start {
		return last.project, personal.ProjectRules(last.Workspace, last.project)
	}
	// The agent is in a folder of notes with a workspace of its own, beyond which locate does not look.
	dir := workspace.PersonalDir()
	if dir == "" {
		return "", ""
	}
	w, _ := workspace.Peek(dir, last.Options) // `doctor` reports what is wrong with it.
	if w == nil {
		return "", ""
	}
	defer w.Close()
	project = w.ProjectAt(cmp.Or(r.event.Step.Dir, "."))
	return project, personal.ProjectRules(w, project)
}
