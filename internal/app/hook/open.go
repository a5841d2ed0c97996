package hook

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/model/event"
	"hone/internal/recall/briefing"
	"hone/internal/store/personal"
	"hone/internal/store/workspace"
	"hone/internal/text/shell"
)

const (
	briefed = "briefing"
	status  = "hone's status. Only the user approves or skips a proposal."
)

// loadPersonal gives a host the personal workspace's guidance, where it cannot load that by itself.
func (r *run) loadPersonal() {
	text, err := personal.Load(r.agent)
	r.fail(err)
	if text != "" {
		r.locked(func() { r.guidance = keepEnclosed(text) })
	}
}

// open says what is urgent, due or waiting for review, once in a conversation.
func (r *run) open() error {
	if r.wasTold(briefed) && r.event.Answerable {
		return nil
	}
	var parts []string
	answered := false
	room := r.room() - chars(status)
	r.consult(func(p *place) error {
		if !p.Index.SearchCanStartNow() {
			p.behind.Store(true)
		}
		view, err := p.view()
		if err != nil {
			return err
		}
		all, err := briefing.Opening(view, p.project)
		answered = answered || err == nil
		if err != nil || all.Empty() {
			return err
		}
		heading := ""
		if p != r.home() { // Proposal numbers and commands differ from one workspace to the next.
			heading = "In the personal workspace (" + honeIn(p.Workspace) + "):\n"
		}
		share := room/(len(r.places)-slices.Index(r.places, p)) - chars(heading) - 1
		if fitted, tooSmall := all.Fit(share, func(b *briefing.Briefing) int { return chars(r.defuse(b.String())) }); tooSmall == nil {
			parts = append(parts, heading+r.defuse(fitted.String()))
			room -= chars(parts[len(parts)-1]) + 1
		}
		return nil
	})
	var err error
	switch {
	case !r.event.Chat:
	case !answered:
		err = writeContextFile(r.home().Workspace, []string{"The briefing was not ready; `hone context` gives it."})
	case len(parts) == 0:
		err = writeContextFile(r.home().Workspace, []string{"Nothing needs attention."})
	default:
		err = writeContextFile(r.home().Workspace, parts)
	}
	if !r.event.Answerable || !answered {
		return err
	}
	if len(parts) > 0 {
		r.say(status + "\n" + strings.Join(parts, "\n"))
	}
	return errors.Join(err, r.remember(func(c *conversation) { c.Told = append(c.Told, briefed) }))
}

// honeIn is the start of a command line that reaches a workspace from any folder, whatever the PATH.
func honeIn(w *workspace.Workspace) string {
	self, err := os.Executable()
	if err != nil {
		self = "hone"
	}
	return shell.Path(self) + " -C " + shell.Path(w.Dir)
}

// writeContextFile leaves the briefing where an OpenClaw agent's instructions may tell it to look.
func writeContextFile(w *workspace.Workspace, parts []string) error {
	path := filepath.Join(w.Dir, workspace.HookContext)
	content := enclose(parts) + "\n"
	if err := excludeFromGit(w, "**/"+workspace.HookContext); err != nil {
		return err
	}
	if old, _ := os.ReadFile(path); string(old) == content {
		return nil
	}
	// A rename replaces a link where a write would follow it.
	draft := privatePath(w, "context-"+event.RandomID())
	defer os.Remove(draft)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(draft, []byte(content), 0o666)); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// excludeFromGit uses the clone's own list, so that no file of the user's changes.
func excludeFromGit(w *workspace.Workspace, pattern string) error {
	path := filepath.Join(w.Repo.CommonDir, "info", "exclude")
	old, _ := os.ReadFile(path)
	if slices.Contains(strings.Fields(string(old)), pattern) {
		return nil
	}
	if len(old) > 0 && old[len(old)-1] != '\n' {
		pattern = "\n" + pattern
	}
	return appendLine(path, pattern)
}

func appendLine(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
}
