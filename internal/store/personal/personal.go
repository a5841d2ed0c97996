// Package personal gives a coding agent the personal workspace, in whatever project it runs.
// It reads only plain files, so that a hook can afford it.
package personal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/external/skilldoc"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
	"hone/internal/text/markdown"
	"hone/internal/text/textfile"
)

// Files lists the guidance files that a coding agent is given.
func Files() []string {
	return []string{change.Agents, change.User, change.Memory, change.Soul, change.Tools}
}

// SkillsDir is where a coding agent finds a user's skills.
func SkillsDir(agent *host.Profile) string { return filepath.Join(agent.Home(), "skills") }

// Instructions is the user-level file that a coding agent loads in every project.
func Instructions(agent *host.Profile) (path string) {
	for _, name := range agent.Setup.Instructions {
		path = filepath.Join(agent.Home(), name)
		if strings.TrimSpace(head(path, config.MaxBytes)) != "" {
			break
		}
	}
	return path
}

// Imported lists the paths that a coding agent's user-level file imports, and that file itself.
func Imported(agent *host.Profile) []string {
	own := Instructions(agent)
	paths := []string{own}
	for _, path := range markdown.Imports(head(own, config.MaxBytes)) {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
			path = filepath.Join(filepath.Dir(own), path)
		}
		paths = append(paths, path)
	}
	return paths
}

// ServesChat reports whether a workspace's settings make it the home of a chat agent.
func ServesChat(settings config.Config) bool {
	agent, err := known.Host(settings.Host)
	return err == nil && agent.IsChat()
}

// Settings reads a workspace's settings, and reports whether dir has any that can be read.
func Settings(dir string) (config.Config, bool) {
	content, _ := workspace.ReadConfig(dir)
	settings, err := config.Parse(content)
	return settings, dir != "" && content != nil && err == nil
}

// Load is for the start of a session. It links the personal workspace's skills where the host
// finds them, and returns the guidance that the host does not load by itself. The text holds
// even when there is an error.
func Load(agent *host.Profile) (text string, err error) {
	dir := workspace.PersonalDir()
	settings, found := Settings(dir)
	if !found || ServesChat(settings) || agent.IsChat() {
		return "", nil
	}
	if !agent.Setup.Imports {
		text = unloaded(dir, &settings, Instructions(agent))
	}
	return text, linkSkills(agent, dir)
}

// unloaded stands in for the imports that some hosts lack.
func unloaded(dir string, settings *config.Config, loaded string) string {
	var parts []string
	for _, name := range Files() {
		path := filepath.Join(dir, name)
		if text := strings.TrimSpace(head(path, settings.Cap(name))); text != "" && !fsutil.SameFile(path, loaded) {
			parts = append(parts, fmt.Sprintf("The user's standing guidance, from %s:\n\n%s", path, text))
		}
	}
	return strings.Join(parts, "\n\n")
}

// head returns the first characters of a file, or "" if it cannot be read.
func head(path string, characters int) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, utf8.UTFMax*int64(characters)))
	text := []rune(textfile.Decode(content))
	return string(text[:min(len(text), characters)])
}

// SkillLinks lists the links in the host's skills folder that lead into the workspace in dir.
func SkillLinks(agent *host.Profile, dir string) (links []string) {
	items, _ := os.ReadDir(SkillsDir(agent))
	for _, item := range items {
		link := filepath.Join(SkillsDir(agent), item.Name())
		if target, _ := os.Readlink(link); target == filepath.Join(dir, "skills", item.Name()) {
			links = append(links, link)
		}
	}
	return links
}

// linkSkills gives each skill of the workspace in dir a link in the host's folder,
// and takes away the links of skills that were reverted.
func linkSkills(agent *host.Profile, dir string) (err error) {
	for _, link := range SkillLinks(agent, dir) {
		if !isSkill(link) {
			err = errors.Join(err, os.Remove(link))
		}
	}
	items, _ := os.ReadDir(filepath.Join(dir, "skills"))
	for _, item := range items {
		skill := filepath.Join(dir, "skills", item.Name())
		link := filepath.Join(SkillsDir(agent), item.Name())
		if !isSkill(skill) || fsutil.SameFile(skill, link) {
			continue
		}
		failure := cmp.Or(os.MkdirAll(SkillsDir(agent), 0o777), os.Symlink(skill, link))
		if errors.Is(failure, fs.ErrExist) {
			if fsutil.SameFile(skill, link) {
				continue // Another session got there first.
			}
			failure = fmt.Errorf("%s does not load the skill %s, as %s has its name: rename one", agent.Name, skill, link)
		}
		err = errors.Join(err, failure)
	}
	return err
}

func isSkill(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, skilldoc.FileName))
	return err == nil
}
