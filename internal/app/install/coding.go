package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"hone/internal/external/host"
	"hone/internal/store/personal"
	"hone/internal/store/workspace"
	"hone/internal/text/shell"
)

// codingAgent plans for a host that has a Setup.
func (p *Plan) codingAgent() error {
	hooks := p.hookSettings(p.home)
	if own := p.agent.Setup.OwnHooks; own != nil {
		if err := p.provide(filepath.Join(p.home, p.agent.Setup.HooksFile), hooks.purpose, own(p.Binary)); err != nil {
			return err
		}
	}
	if p.request.Remove {
		return p.leaveCodingAgent(hooks)
	}
	p.Workspace = p.choosePersonal()
	limit := p.agent.Setup.FileCap(p.home)
	previous := p.receipt.Workspace
	if previous != "" && previous != p.Workspace {
		p.unlinkSkills(previous)
	}
	p.addHooks(hooks)
	err := cmp.Or(hooks.err, p.prepareWorkspace(caps{limit, limit}), p.linkInstructions(previous),
		p.provideSkill(personal.SkillsDir(p.agent), "Run it from the project's folder, so that a lesson is filed under that project."))
	if err != nil {
		return err
	}
	p.findOlderSkills(hooks, p.skillDirs())
	p.adviseOnCodingAgent(hooks)
	return hooks.err
}

// hookSettings returns the settings that list the host's hooks. They are empty where hone has a file to itself.
func (p *Plan) hookSettings(home string) *settings {
	hooks := &settings{plan: p, purpose: "hone's hooks", comments: p.agent.Setup.AllowsComments}
	if p.agent.Setup.OwnHooks == nil {
		hooks.path = filepath.Join(home, p.agent.Setup.HooksFile)
	}
	return hooks
}

func (p *Plan) skillDirs() []string {
	dirs := []string{personal.SkillsDir(p.agent)}
	home, _ := os.UserHomeDir()
	for _, folder := range p.agent.Setup.SharedSkills {
		dirs = append(dirs, filepath.Join(home, folder))
	}
	return dirs
}

func (p *Plan) leaveCodingAgent(hooks *settings) error {
	p.Workspace = cmp.Or(p.receipt.Workspace, workspace.PersonalDir())
	shifted := false
	for _, event := range hooks.get("hooks").Children() {
		for _, own := range slices.Backward(p.ownHooks(hooks, event.Key)) {
			shifted = shifted || own.group != strconv.Itoa(len(event.Children())-1)
			removeHook(hooks, own)
		}
	}
	if _, root := hooks.read(hooks.path); p.agent.Setup.FlatHooks && len(root.Children()) == 1 {
		hooks.remove(versionKey)
	}
	if shifted && p.agent.Setup.AfterHooksMove != "" {
		p.todo("%s", p.agent.Setup.AfterHooksMove)
	}
	p.switchBackOn(hooks)
	p.unlinkSkills(p.Workspace)
	return cmp.Or(hooks.err, p.unlinkInstructions(), p.provideSkill(personal.SkillsDir(p.agent), ""))
}

func (p *Plan) unlinkSkills(dir string) {
	for _, link := range personal.SkillLinks(p.agent, dir) {
		p.do("remove", link, "the link to a learned skill", func() error { return os.Remove(link) })
	}
}

func (p *Plan) adviseOnCodingAgent(hooks *settings) {
	path := filepath.Join(p.home, p.agent.Setup.HooksFile)
	file, err := p.open(path, hooks.purpose)
	if err != nil || hooks.err != nil {
		return
	}
	installed := host.Installed{
		Home:      p.home,
		HooksPath: path,
		Binary:    shell.Path(p.Binary),
		Workspace: shell.Path(p.Workspace),
		Changed:   file.changed(),
		Setting:   func(key string) string { return hooks.get(key).Raw() },
	}
	if wanted := p.agent.Setup.Hooks; len(wanted) > 0 {
		start := p.ownHooks(hooks, wanted[0].Event)[0]
		installed.StartGroup = start.group
		installed.StartHandler = start.handler
	}
	p.Todo = append(p.Todo, p.agent.Setup.Advise(installed)...)
}
