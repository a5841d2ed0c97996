package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"hone/internal/external/host/openclaw"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/store/fsutil"
	"hone/internal/store/personal"
	"hone/internal/text/jsonedit"
	"hone/internal/text/shell"
	"hone/templates"
)

const (
	pluginID = "hone"
	// OpenClaw's caps, in characters. The one for USER.md cannot be raised.
	clawFileCap, clawUserCap, clawTotalCap = 20000, 4000, 60000
)

// agent is one of OpenClaw's agents.
type agent struct {
	id, workspace string
	// path leads to its own settings.
	path []string
}

func (p *Plan) openClaw() error {
	path := cmp.Or(expand(os.Getenv("OPENCLAW_CONFIG_PATH")), filepath.Join(p.home, "openclaw.json"))
	claw := &settings{plan: p, path: path, purpose: "OpenClaw's settings", json5: true}
	pluginDir := filepath.Join(p.home, "extensions", pluginID)
	if p.request.Remove {
		return p.leaveOpenClaw(claw, pluginDir)
	}
	agents := p.agents(claw)
	if claw.err != nil {
		return claw.err
	}
	served, workspaces := p.chooseAgent(agents)
	limit := cmp.Or(served.number(claw, "bootstrapMaxChars"), clawFileCap)
	if err := cmp.Or(p.prepareWorkspace(caps{limit, min(limit, clawUserCap)}), p.providePlugin(pluginDir, workspaces)); err != nil {
		return err
	}
	claw.set(true, "plugins", "entries", pluginID, "enabled")
	// Without this OpenClaw drops the hooks that see a prompt.
	claw.set(true, "plugins", "entries", pluginID, "hooks", "allowConversationAccess")
	if claw.index(pluginDir, "plugins", "load", "paths") == "" {
		claw.add(pluginDir, "plugins", "load", "paths")
	}
	// An empty list allows every plugin, and would shut the others out if hone were put on it.
	if len(claw.get("plugins", "allow").Children()) > 0 && claw.index(pluginID, "plugins", "allow") == "" {
		claw.add(pluginID, "plugins", "allow")
	}
	p.findOpenClawOverlaps(claw)
	p.adviseOnOpenClaw(claw, served, limit)
	return claw.err
}

func (p *Plan) leaveOpenClaw(claw *settings, pluginDir string) error {
	p.Workspace = p.receipt.Workspace
	p.switchBackOn(claw)
	if at := claw.index(pluginID, "plugins", "allow"); at != "" && len(claw.get("plugins", "allow").Children()) > 1 {
		claw.remove("plugins", "allow", at)
	} else if at != "" {
		p.note("plugins.allow still names hone, as an empty list would allow every plugin.")
	}
	if at := claw.index(pluginDir, "plugins", "load", "paths"); at != "" {
		claw.remove("plugins", "load", "paths", at)
	}
	claw.remove("plugins", "entries", pluginID)
	if fsutil.Exists(pluginDir) {
		p.todo("Unload the plugin: openclaw gateway restart")
	}
	return cmp.Or(claw.err, p.providePlugin(pluginDir, nil))
}

func (p *Plan) providePlugin(dir string, workspaces map[string]string) error {
	const purpose = "hone's plugin"
	files, err := fs.Glob(templates.OpenClawPlugin, "openclaw/*")
	if err != nil {
		return err
	}
	for _, name := range files {
		content, err := templates.OpenClawPlugin.ReadFile(name)
		if err := cmp.Or(err, p.provide(filepath.Join(dir, filepath.Base(name)), purpose, content)); err != nil {
			return err
		}
	}
	binary, _ := json.Marshal(p.Binary)
	byAgent, _ := json.Marshal(workspaces)
	return cmp.Or(
		p.provide(filepath.Join(dir, "settings.js"), purpose, fmt.Appendf(nil, "export const binary = %s;\nexport const workspaces = %s;\n", binary, byAgent)),
		p.provideSkill(filepath.Join(p.home, "skills"), "Run it from your workspace, or name that folder with `-C`."))
}

// expand reads a path as OpenClaw does.
func expand(path string) string {
	path = os.Expand(path, func(name string) string { return cmp.Or(os.Getenv(name), "$"+name) })
	if rest, inHome := strings.CutPrefix(path, "~"); inHome {
		home, _ := os.UserHomeDir()
		return filepath.Join(cmp.Or(os.Getenv("OPENCLAW_HOME"), home), rest)
	}
	return path
}

// agents lists the configured agents, the default one first.
func (p *Plan) agents(claw *settings) (all []agent) {
	for _, entry := range claw.get("agents", "entries").Children() {
		if entry.Key != includeKey {
			all = append(all, agent{id: entry.Key, path: []string{"agents", "entries", entry.Key}})
		}
	}
	// Earlier releases keep a list.
	for _, entry := range claw.get("agents", "list").Children() {
		all = append(all, agent{id: entry.Get("id").Text(), path: []string{"agents", "list", entry.Key}})
	}
	if len(all) == 0 {
		all = []agent{{id: "main", path: keys("agents.entries.main")}}
	}
	shared := expand(claw.get("agents", "defaults", "workspace").Text())
	first := slices.IndexFunc(all, func(a agent) bool { return a.own(claw, "default").Raw() == "true" })
	if first < 0 {
		first = max(0, slices.IndexFunc(all, func(a agent) bool { return a.id == "main" }))
	}
	all[0], all[first] = all[first], all[0]
	for i, a := range all {
		usual := filepath.Join(p.home, "workspace-"+a.id)
		if len(all) == 1 || (i == 0 && a.path[1] == "list") {
			usual = cmp.Or(shared, openclaw.WorkspaceDir())
		} else if shared != "" {
			usual = filepath.Join(shared, a.id)
		}
		all[i].id, all[i].workspace = strings.ToLower(a.id), realPath(cmp.Or(expand(a.own(claw, "workspace").Text()), usual))
	}
	return all
}

func (a agent) own(claw *settings, key string) *jsonedit.Node {
	return claw.get(append(slices.Clone(a.path), key)...)
}

func (a agent) setting(claw *settings, key string) *jsonedit.Node {
	return cmp.Or(a.own(claw, key), claw.get("agents", "defaults", key))
}

func (a agent) number(claw *settings, key string) int {
	number, _ := strconv.Atoi(a.setting(claw, key).Raw())
	return max(number, 0)
}

// chooseAgent sets the workspace, and returns its agent with the workspace of each agent that hone serves.
func (p *Plan) chooseAgent(agents []agent) (served agent, workspaces map[string]string) {
	p.Workspace = agents[0].workspace
	if p.request.Dir != "" {
		p.Workspace = realPath(p.request.Dir)
	}
	at := slices.IndexFunc(agents, func(a agent) bool { return a.workspace == p.Workspace })
	if at < 0 {
		p.todo("OpenClaw loads its guidance from %s, so it will not see rules approved in %s. Set %s.workspace to that folder, or install again without -C.",
			agents[0].workspace, p.Workspace, strings.Join(agents[0].path, "."))
		at = 0
		agents[0].workspace = p.Workspace
	}
	workspaces = map[string]string{}
	for _, a := range agents {
		if _, isWorkspace := personal.Settings(a.workspace); isWorkspace || a.workspace == p.Workspace {
			workspaces[a.id] = a.workspace
		} else {
			p.note("The agent %s is left out. To add it: hone install openclaw -C %s", a.id, shell.Path(a.workspace))
		}
	}
	return agents[at], workspaces
}

func (p *Plan) adviseOnOpenClaw(claw *settings, served agent, limit int) {
	for _, off := range []string{"plugins.enabled", "plugins.entries.hone.hooks.allowPromptInjection"} {
		if claw.get(keys(off)...).Raw() == "false" {
			p.todo("%s is false, which stops hone's plugin from working. To change that: openclaw config set %[1]s true", off)
		}
	}
	if claw.index(pluginID, "plugins", "deny") != "" {
		p.todo("Take hone out of plugins.deny in %s, or OpenClaw will not load the plugin.", claw.path)
	}
	if served.setting(claw, "contextInjection").Text() == "never" {
		p.todo("contextInjection is \"never\" in %s, so OpenClaw loads no approved rule. Set it to \"always\".", claw.path)
	}
	total := 0
	loaded := config.Config{FileCap: limit, UserFileCap: min(limit, clawUserCap)}
	for _, name := range []string{change.Agents, change.Soul, "IDENTITY.md", change.User, change.Memory} {
		content, _ := readFile(filepath.Join(p.Workspace, name))
		size := utf8.RuneCount(content)
		most := loaded.Cap(name)
		total += min(size, most)
		if size > most {
			p.note("%s has %d characters and OpenClaw loads %d, so hone's rules go near its top.", name, size, most)
		}
	}
	if most := cmp.Or(served.number(claw, "bootstrapTotalMaxChars"), clawTotalCap); total > most {
		p.todo("The guidance files come to %d characters and OpenClaw loads %d in all. Shorten them, or raise agents.defaults.bootstrapTotalMaxChars.", total, most)
	}
	if fsutil.Exists(filepath.Join(p.Workspace, change.Tools)) {
		p.note("OpenClaw no longer loads TOOLS.md, so rules about tools go in AGENTS.md.")
	}
	if slices.ContainsFunc(p.drafts, (*draft).changed) {
		p.todo("Load the plugin: openclaw gateway restart")
	}
}
