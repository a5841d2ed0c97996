package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hone/internal/model/config"
	"hone/internal/store/personal"
	"hone/internal/store/workspace"
	"hone/internal/text/shell"
	"hone/internal/text/textfile"
)

const (
	// codexCap is the default of project_doc_max_bytes.
	codexCap = 32 << 10
	// claudeCap is where Claude Code starts to warn of a long file. It cuts nothing.
	claudeCap = 40000
)

// codingAgent plans for Claude Code or Codex, which share a format for hooks.
func (p *Plan) codingAgent() error {
	hooks := &settings{plan: p, path: filepath.Join(p.home, "settings.json"), purpose: "hone's hooks"}
	if p.Host == config.Codex {
		hooks.path = filepath.Join(p.home, "hooks.json")
	}
	if p.request.Remove {
		return p.leaveCodingAgent(hooks)
	}
	p.Workspace = p.choosePersonal()
	limit := claudeCap
	if p.Host == config.Codex {
		limit, _ = strconv.Atoi(strings.ReplaceAll(p.codexSetting("project_doc_max_bytes"), "_", ""))
		limit = cmp.Or(max(limit, 0), codexCap)
	}
	previous := p.receipt.Workspace
	if previous != "" && previous != p.Workspace {
		p.unlinkSkills(previous)
	}
	p.addHooks(hooks)
	err := cmp.Or(hooks.err, p.prepareWorkspace(caps{limit, limit}), p.linkInstructions(previous),
		p.provideSkill(personal.SkillsDir(p.Host), "Run it from the project's folder, so that a lesson is filed under that project."))
	if err != nil {
		return err
	}
	p.findOlderSkills(hooks, p.skillDirs())
	p.adviseOnCodingAgent(hooks)
	return hooks.err
}

func (p *Plan) skillDirs() []string {
	dirs := []string{personal.SkillsDir(p.Host)}
	if home, _ := os.UserHomeDir(); p.Host == config.Codex {
		dirs = append(dirs, filepath.Join(home, ".agents", "skills"))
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
	if shifted && p.Host == config.Codex {
		p.todo("Codex trusts a hook by its place in the list, and some of yours have moved up: trust them again with /hooks.")
	}
	p.switchBackOn(hooks)
	p.unlinkSkills(p.Workspace)
	return cmp.Or(hooks.err, p.unlinkInstructions(), p.provideSkill(personal.SkillsDir(p.Host), ""))
}

func (p *Plan) unlinkSkills(dir string) {
	for _, link := range personal.SkillLinks(p.Host, dir) {
		p.do("remove", link, "the link to a learned skill", func() error { return os.Remove(link) })
	}
}

func (p *Plan) codexConfig() string {
	content, _ := readFile(filepath.Join(p.home, "config.toml"))
	return textfile.Decode(content)
}

// codexSetting reads a number or a boolean from config.toml, which hone never edits.
func (p *Plan) codexSetting(key string) string {
	if found := regexp.MustCompile(`(?m)^\s*` + key + `\s*=\s*(\w+)`).FindStringSubmatch(p.codexConfig()); found != nil {
		return found[1]
	}
	return ""
}

func (p *Plan) adviseOnCodingAgent(hooks *settings) {
	file, _ := hooks.read(hooks.path)
	if file == nil {
		return
	}
	if p.Host == config.ClaudeCode {
		if hooks.get("disableAllHooks").Raw() == "true" {
			p.todo("Take disableAllHooks out of %s: while it is set, hone sees nothing.", hooks.path)
		}
		if file.changed() {
			p.todo("Start a new Claude Code session, which loads the hooks and the rules.")
		}
		return
	}
	if p.codexSetting(`(?:features\.)?(?:codex_)?hooks`) == "false" {
		p.todo("Switch the hooks feature on in %s: while it is off, hone sees nothing.", filepath.Join(p.home, "config.toml"))
	}
	start := p.ownHooks(hooks, "SessionStart")[0]
	if file.changed() || !strings.Contains(p.codexConfig(), fmt.Sprintf("hooks.json:session_start:%s:%s", start.group, start.handler)) {
		p.todo("Start Codex, type /hooks, and trust hone's hooks. Until they are trusted Codex skips them without a warning.")
	}
	if !strings.Contains(p.codexConfig(), "mcp_servers.hone") {
		p.todo("So that the agent can log lessons from inside its sandbox, run: codex mcp add hone -- %s mcp", shell.Path(p.Binary))
	}
}
