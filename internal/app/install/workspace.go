package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hone/internal/app/setup"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/personal"
	"hone/internal/store/workspace"
)

const firstRules = "# Standing guidance\n\nThis file applies in every project. hone adds the rules that the user has approved.\n"

// caps is how many characters the host loads of a file, and of USER.md.
type caps struct{ file, user int }

// realPath is workspace.RealPath for a folder that may not exist yet.
func realPath(dir string) string {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil || dir == filepath.Dir(dir) {
		return cmp.Or(resolved, dir)
	}
	return filepath.Join(realPath(filepath.Dir(dir)), filepath.Base(dir))
}

func defaultPersonalDir() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "hone", "personal")
}

// choosePersonal picks the workspace for a coding agent. A project's rules or
// an OpenClaw agent's persona must not follow the user into every project.
func (p *Plan) choosePersonal() string {
	for _, dir := range []string{p.request.Dir, workspace.PersonalDir(), p.receipt.Workspace} {
		settings, found := personal.Settings(dir)
		switch {
		case found && (settings.Kind == config.Project || personal.ServesChat(settings)):
			if dir == p.request.Dir {
				p.note("%s belongs to a project or to OpenClaw, so it cannot be the workspace for every project.", dir)
			}
		case dir != "" && (dir == p.request.Dir || fsutil.Exists(dir)):
			return realPath(dir)
		}
	}
	return realPath(defaultPersonalDir())
}

// prepareWorkspace makes p.Workspace a workspace with the host's name and caps.
func (p *Plan) prepareWorkspace(limits caps) error {
	content, err := workspace.ReadConfig(p.Workspace)
	current := config.Default()
	if err == nil && content != nil {
		current, err = config.Parse(content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.Workspace, err)
	}
	if content == nil {
		p.do("create", p.Workspace, "a hone workspace: .hone/config.yaml, committed, and a ledger branch", p.initWorkspace)
	} else if !isRegistered(p.Workspace) {
		p.do("run", p.Workspace, "register the workspace, so that `hone cycle --all` covers it", p.initWorkspace)
	}
	p.configure(p.wantedSettings(current, limits, content == nil))
	p.receipt.Workspace = p.Workspace
	p.receipt.Binary = p.Binary
	p.receipt.Cap = limits.file

	rules := filepath.Join(p.Workspace, change.Agents)
	if !p.agent.IsChat() && !fsutil.Exists(rules) {
		p.do("create", rules, "where approved rules go, committed", func() error { return p.inWorkspace(startRules) })
	}
	if registered := workspace.PersonalDir(); registered != p.Workspace && (!p.agent.IsChat() || !fsutil.Exists(registered)) {
		p.do("run", p.Workspace, "use this workspace in every folder that has none of its own", func() error {
			return p.inWorkspace((*workspace.Workspace).MakePersonal)
		})
	}
	return nil
}

func isRegistered(dir string) bool {
	all, _ := workspace.Registered()
	return slices.ContainsFunc(all, func(r workspace.Registration) bool { return r.Dir == dir })
}

// assignment is a value for one of the workspace's settings.
type assignment struct{ key, value string }

// wantedSettings names the host and sets the caps, but keeps a lower cap that the user or another host chose.
func (p *Plan) wantedSettings(current config.Config, limits caps, isNew bool) (wanted []assignment) {
	if current.Host != p.Host && (current.Host == config.Generic || p.agent.IsChat()) {
		wanted = append(wanted, assignment{"host", p.Host})
	}
	if isNew && p.agent.IsChat() && fsutil.Exists(p.Workspace) {
		// Scripts that the agent left there would make it pass for a code project.
		wanted = append(wanted, assignment{"kind", config.Personal})
	}
	setCap := func(key string, now, unset, limit int) {
		if now != limit && (now > limit || now == unset || now == p.receipt.Cap) {
			wanted = append(wanted, assignment{key, strconv.Itoa(limit)})
		}
	}
	for _, other := range p.receipts.Installs {
		if other != p.receipt && other.Workspace == p.Workspace && other.Cap > 0 {
			limits = caps{min(limits.file, other.Cap), min(limits.user, other.Cap)}
		}
	}
	setCap("budget.file_cap", current.FileCap, config.Default().FileCap, limits.file)
	setCap("budget.user_cap", current.UserFileCap, config.Default().UserFileCap, limits.user)
	return wanted
}

func (p *Plan) configure(wanted []assignment) {
	if len(wanted) == 0 {
		return
	}
	var words []string
	for _, setting := range wanted {
		words = append(words, setting.key+": "+setting.value)
	}
	p.do("edit", filepath.Join(p.Workspace, config.Path), strings.Join(words, ", "), func() error {
		return p.inWorkspace(func(w *workspace.Workspace) error {
			for _, setting := range wanted {
				warning, err := setup.Set(w, setting.key, setting.value)
				if err != nil {
					return err
				}
				if warning != "" {
					w.Warn(warning)
				}
			}
			return nil
		})
	})
}

func (p *Plan) initWorkspace() error {
	// A new folder gets its own repository, or hone would commit to one that holds the user's dotfiles.
	if !fsutil.Exists(p.Workspace) {
		if err := os.MkdirAll(p.Workspace, 0o700); err != nil {
			return err
		}
	}
	if items, _ := os.ReadDir(p.Workspace); len(items) == 0 {
		repo, err := gitrepo.Create(p.Workspace)
		if err != nil {
			return err
		}
		repo.Close()
	}
	result, err := setup.Init(setup.Request{Dir: p.Workspace}, p.options)
	for _, warning := range result.Warnings {
		p.options.Warn(warning)
	}
	return err
}

func (p *Plan) inWorkspace(work func(*workspace.Workspace) error) error {
	w, err := workspace.Open(p.Workspace, p.options)
	if err != nil {
		return err
	}
	defer w.Close()
	return work(w)
}

func startRules(w *workspace.Workspace) error {
	return w.Lock(func() error {
		_, _, err := w.Editor.Apply(guidance.Commitment{
			Request:    guidance.Request{Files: map[string][]byte{change.Agents: []byte(firstRules)}},
			Authorship: guidance.Authorship{Author: w.Author(), When: w.Now, Message: fmt.Sprintf("hone: start %s\n", change.Agents)},
		})
		return err
	})
}
