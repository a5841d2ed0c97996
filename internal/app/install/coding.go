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
	hooks := &settings{plan: p, path: filepath.Join(p.home, p.agent.Setup.HooksFile), purpose: "hone's hooks"}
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
	file, _ := hooks.read(hooks.path)
	if file == nil {
		return
	}
	start := p.ownHooks(hooks, "SessionStart")[0]
	p.Todo = append(p.Todo, p.agent.Setup.Advise(host.Installed{
		Home:         p.home,
		HooksPath:    hooks.path,
		Binary:       shell.Path(p.Binary),
		Workspace:    shell.Path(p.Workspace),
		Changed:      file.changed(),
		Setting:      func(key string) string { return hooks.get(key).Raw() },
		StartGroup:   start.group,
		StartHandler: start.handler,
	})...)
}
