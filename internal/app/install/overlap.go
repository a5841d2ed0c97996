package install

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hone/internal/external/skilldoc"
	"hone/internal/store/fsutil"
	"hone/internal/text/jsonedit"
	"hone/internal/text/textfile"
)

// Feature names something else that does part of hone's job.
type Feature string

// The features that can be switched off.
const (
	Dreaming    Feature = "dreaming"
	Workshop    Feature = "workshop"
	OlderSkills Feature = "older-skills"
	Everything  Feature = "all"
)

// Features lists them.
func Features() []Feature { return []Feature{Dreaming, Workshop, OlderSkills, Everything} }

// Overlap is a feature that is on, and how it gets in hone's way.
type Overlap struct {
	Name        Feature `json:"name"`
	Detail      string  `json:"detail"`
	SwitchedOff bool    `json:"switched_off"`
}

// shelvedSuffix hides a SKILL.md from a host that has no switch for one skill.
const shelvedSuffix = ".off"

// overlap reports a feature, and whether the user asked to have it switched off.
func (p *Plan) overlap(name Feature, detail string) bool {
	off := slices.Contains(p.request.SwitchOff, name) || slices.Contains(p.request.SwitchOff, Everything)
	p.Overlaps = append(p.Overlaps, Overlap{name, detail, off})
	return off
}

func (p *Plan) switchOff(s *settings, value any, path ...string) {
	now, _ := json.Marshal(value)
	p.receipt.Switched = slices.DeleteFunc(p.receipt.Switched, func(earlier switched) bool { return slices.Equal(earlier.Path, path) })
	p.receipt.Switched = append(p.receipt.Switched, switched{path, s.get(path...).Raw(), string(now)})
	s.set(value, path...)
}

// switchBackOn undoes what install switched off, except where the user has since chosen otherwise.
func (p *Plan) switchBackOn(s *settings) {
	for _, one := range slices.Backward(p.receipt.Switched) {
		switch {
		case s.get(one.Path...).Raw() != one.Now:
		case one.Was == "":
			s.remove(one.Path...)
		default:
			s.set(jsonedit.Literal(one.Was), one.Path...)
		}
	}
	for _, file := range p.receipt.Shelved {
		if fsutil.Exists(file+shelvedSuffix) && !fsutil.Exists(file) {
			p.do("rename", file+shelvedSuffix, "back to SKILL.md", func() error { return os.Rename(file+shelvedSuffix, file) })
		}
	}
}

func (p *Plan) findOpenClawOverlaps(claw *settings) {
	isOff := func(path ...string) bool { return claw.get(path...).Raw() == "false" }
	const builtIn = "memory-core"
	dreaming := keys("plugins.entries." + builtIn + ".config.dreaming.enabled")
	hasMemory := !isOff("plugins", "entries", builtIn, "enabled") && cmp.Or(claw.get("plugins", "slots", "memory").Text(), builtIn) == builtIn
	if hasMemory && !isOff(dreaming...) && p.overlap(Dreaming,
		"OpenClaw's own dreaming rewrites MEMORY.md each night, unreviewed, and may drop earlier entries. `hone dream` reads the same logs and proposes small commits.") {
		p.switchOff(claw, false, dreaming...)
	}
	mode := keys("skills.workshop.autonomous.mode")
	if cmp.Or(claw.get(mode...).Text(), "auto") == "auto" && p.overlap(Workshop,
		"OpenClaw's Skill Workshop edits skills by itself, with no undo. hone drafts skills from the same conversations, as proposals.") {
		p.switchOff(claw, "off", mode...)
	}
	home, _ := os.UserHomeDir()
	p.findOlderSkills(claw, []string{
		filepath.Join(p.Workspace, "skills"), filepath.Join(p.Workspace, ".agents", "skills"),
		filepath.Join(home, ".agents", "skills"), filepath.Join(p.home, "skills"),
	})
}

func isOlderName(name string) bool {
	return strings.Contains(strings.ReplaceAll(strings.ToLower(name), "_", "-"), "self-improv")
}

// olderSkill is an installed self-improvement skill.
type olderSkill struct{ name, file string }

func olderSkillsIn(dirs []string) (found []olderSkill) {
	nameLine := regexp.MustCompile(`(?m)^name:[ \t]*["']?([^"'\n]*[^"'\s])`)
	for _, dir := range dirs {
		items, _ := os.ReadDir(dir)
		for _, item := range items {
			skill := olderSkill{item.Name(), filepath.Join(dir, item.Name(), skilldoc.FileName)}
			content, _ := readFile(skill.file)
			if name := nameLine.FindStringSubmatch(textfile.Decode(content)); name != nil {
				skill.name = name[1]
			}
			if content != nil && (isOlderName(skill.name) || isOlderName(item.Name())) {
				found = append(found, skill)
			}
		}
	}
	return found
}

// findOlderSkills looks for the self-improvement skills that hone replaces, and for their hooks.
func (p *Plan) findOlderSkills(s *settings, dirs []string) {
	var names []string
	var switches []func()
	for _, skill := range olderSkillsIn(dirs) {
		path := []string{"skills", "entries", skill.name, "enabled"}
		switch {
		case !p.agent.IsChat():
			switches = append(switches, func() { p.shelve(skill.file) })
		case s.get(path...).Raw() == "false":
			continue
		default:
			switches = append(switches, func() { p.switchOff(s, false, path...) })
		}
		names = append(names, filepath.Dir(skill.file))
	}
	// Only a hook that has an entry is switched: a first entry would shut the user's other hooks out.
	for _, hook := range s.get("hooks", "internal", "entries").Children() {
		if isOlderName(hook.Key) && hook.Get("enabled").Raw() != "false" {
			names = append(names, "the hook "+hook.Key)
			switches = append(switches, func() { p.switchOff(s, false, "hooks", "internal", "entries", hook.Key, "enabled") })
		}
	}
	if len(names) == 0 {
		return
	}
	if p.overlap(OlderSkills, "An older self-improvement skill is on ("+strings.Join(names, ", ")+
		"). It logs the same mistakes a second time, and edits guidance without review. `hone import` brings its data in.") {
		for _, turnOff := range switches {
			turnOff()
		}
	}
	p.findOlderJobs(s)
}

func (p *Plan) shelve(file string) {
	if fsutil.Exists(file + shelvedSuffix) {
		p.todo("%s was not switched off, as %s is in the way. Delete one of them.", file, file+shelvedSuffix)
		return
	}
	if !slices.Contains(p.receipt.Shelved, file) {
		p.receipt.Shelved = append(p.receipt.Shelved, file)
	}
	p.do("rename", file, "to SKILL.md"+shelvedSuffix+", which switches the skill off", func() error { return os.Rename(file, file+shelvedSuffix) })
}

// findOlderJobs names the commands that the user wrote for an older skill, which are theirs to take out.
func (p *Plan) findOlderJobs(s *settings) {
	var events []string
	for _, event := range s.get("hooks").Children() {
		if len(hooksWhere(s, event.Key, isOlderName)) > 0 {
			events = append(events, event.Key)
		}
	}
	if len(events) > 0 {
		p.todo("%s runs the older skill's scripts on %s. Take those hooks out to stop them.", s.path, strings.Join(events, " and "))
	}
	table, _ := readCrontab()
	for line := range strings.Lines(table) {
		if !strings.HasPrefix(line, "#") && (isOlderName(line) || strings.Contains(line, "learn.py --cycle")) {
			p.todo("Your crontab runs the older skill. Take that line out with `crontab -e`, or have it call hone through `hone compat install`.")
			break
		}
	}
}
