package install

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hone/internal/config"
	"hone/internal/personal"
	"hone/internal/textfile"
	"hone/internal/workspace"
)

const (
	// codexCap is the default of project_doc_max_bytes.
	codexCap = 32 << 10
	// claudeCap is where Claude Code starts to warn of a long file. It cuts nothing.
	claudeCap = 40000
	// hookSeconds is far more than a hook takes. Codex allows SessionEnd less.
	hookSeconds, endSeconds = 5, 3
)

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
	// ContextLimit is in tokens, and only Codex knows it. Zero is no limit.
	ContextLimit *int `json:"additionalContextLimit,omitempty"`
}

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
		for _, path := range slices.Backward(p.ownHooks(hooks, event.Key)) {
			shifted = shifted || path[2] != strconv.Itoa(len(event.Children())-1)
			p.removeHook(hooks, path)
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

func (p *Plan) addHooks(hooks *settings) {
	events := []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"}
	command := quote(p.Binary) + " hook " + p.Host
	for _, event := range events {
		group := hookGroup{Hooks: []hookHandler{{Type: "command", Command: command, Timeout: hookSeconds}}}
		switch {
		case event == "PostToolUseFailure" && p.Host == config.Codex:
			continue
		case event == "SessionStart" && p.Host == config.Codex:
			// This hook carries guidance files, each within its cap, and Codex would cut their middle out at 2,500 tokens.
			group.Hooks[0].ContextLimit = new(0)
		case event == "PreToolUse":
			group.Matcher = "Bash"
		case event == "SessionEnd":
			group.Hooks[0].Timeout = endSeconds
		}
		// Codex trusts hooks by position, so hone's goes last and is then updated where it stands.
		own := p.ownHooks(hooks, event)
		if len(own) == 0 {
			hooks.add(group, "hooks", event)
		}
		for _, path := range own {
			if path = append(path, "command"); hooks.get(path...).Text() != command {
				hooks.set(command, path...)
			}
		}
	}
	// Codex cannot read past a byte order mark.
	if file, _ := hooks.read(hooks.path); file != nil && p.Host == config.Codex {
		file.after = bytes.TrimPrefix(file.after, []byte(byteOrderMark))
	}
}

// hooksWhere returns the paths of an event's handlers whose command passes a test.
func hooksWhere(hooks *settings, event string, test func(command string) bool) (paths [][]string) {
	for _, group := range hooks.get("hooks", event).Children() {
		for _, handler := range group.Get("hooks").Children() {
			if test(handler.Get("command").Text()) {
				paths = append(paths, []string{"hooks", event, group.Key, "hooks", handler.Key})
			}
		}
	}
	return paths
}

// ownHooks finds hone's handlers, wherever the binary was. A line that does more than call hone is the user's.
func (p *Plan) ownHooks(hooks *settings, event string) [][]string {
	program := regexp.MustCompile(`^('[^']*/hone[^/']*'|"[^"]*/hone[^/"]*"|([^\s;&|]*/)?hone[^\s/;&|]*)$`)
	return hooksWhere(hooks, event, func(command string) bool {
		word, callsHook := strings.CutSuffix(command, " hook "+p.Host)
		return callsHook && (word == quote(p.Binary) || word == quote(p.receipt.Binary) || program.MatchString(word))
	})
}

// removeHook takes the handler's group too if it has no other, since a matcher alone is of no use.
func (p *Plan) removeHook(hooks *settings, path []string) {
	if len(hooks.get(path[:4]...).Children()) == 1 {
		path = path[:3]
	}
	hooks.remove(path...)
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
	if file.changed() || !strings.Contains(p.codexConfig(), fmt.Sprintf("hooks.json:session_start:%s:%s", start[2], start[4])) {
		p.todo("Start Codex, type /hooks, and trust hone's hooks. Until they are trusted Codex skips them without a warning.")
	}
	if !strings.Contains(p.codexConfig(), "mcp_servers.hone") {
		p.todo("So that the agent can log lessons from inside its sandbox, run: codex mcp add hone -- %s mcp", quote(p.Binary))
	}
}
