package install

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/personal"
)

const linkPurpose = "the link to the personal workspace"

// linkInstructions makes the host's user-level instructions lead to the personal workspace.
// previous is the workspace of an earlier install, if any.
func (p *Plan) linkInstructions(previous string) error {
	if p.agent.Setup.GuidanceByHook {
		return nil
	}
	path := personal.Instructions(p.agent)
	rules := filepath.Join(p.Workspace, change.Agents)
	var lines []string
	if p.agent.Setup.Imports {
		for _, name := range personal.Files() {
			if file := filepath.Join(p.Workspace, name); !fsutil.SameFile(file, path) {
				lines = append(lines, "@"+strings.ReplaceAll(filepath.ToSlash(file), " ", `\ `))
			}
		}
		return p.setBlock(path, lines)
	}
	// Without imports a symbolic link does as well, where the user has no file to lose.
	target, _ := os.Readlink(path)
	switch {
	case target == rules || fsutil.SameFile(path, rules):
		return nil
	case runtime.GOOS != "windows" && (!fsutil.Exists(path) || (previous != "" && target == filepath.Join(previous, change.Agents))):
		p.do("link", path, "to "+rules+", so that "+p.agent.Title+" loads it in every project", func() error {
			if now, _ := os.Readlink(path); now != "" && now == target {
				_ = os.Remove(path) // If it stays, making the new one fails and says so.
			}
			return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.Symlink(rules, path))
		})
		return nil
	}
	return p.setBlock(path, []string{
		"My approved rules are in " + rules + ", with my preferences and memory in USER.md and MEMORY.md beside it.",
		"hone gives you them as a session starts. If it has not, read those that exist before you begin.",
	})
}

func (p *Plan) unlinkInstructions() error {
	if p.agent.Setup.GuidanceByHook {
		return nil
	}
	for _, name := range p.agent.Setup.Instructions {
		path := filepath.Join(p.home, name)
		target, _ := os.Readlink(path)
		if !p.agent.Setup.Imports && target == filepath.Join(p.Workspace, change.Agents) {
			p.do("remove", path, linkPurpose+"; whatever you wrote through it stays in "+target, func() error { return os.Remove(path) })
		} else if err := p.setBlock(path, nil); err != nil {
			return err
		}
	}
	return nil
}

// setBlock puts lines between this host's markers at the end of a file. With none it takes the block out.
func (p *Plan) setBlock(path string, lines []string) error {
	file, err := p.open(path, linkPurpose)
	if err != nil {
		return err
	}
	// Many people link both hosts to one file, so each has markers of its own.
	begin := "<!-- hone-link:" + p.Host + " -->"
	end := "<!-- /hone-link:" + p.Host + " -->"
	text := string(file.text())
	newline := "\n"
	before, rest, hasBegin := strings.Cut(text, begin)
	if strings.HasPrefix(rest, "\r\n") || (!hasBegin && strings.Contains(text, "\r\n")) {
		newline = "\r\n"
	}
	_, after, hasEnd := strings.Cut(rest, end)
	if hasBegin != hasEnd || strings.Count(text, begin) != strings.Count(text, end) || strings.Count(text, begin) > 1 {
		return problem.Refused("%s should have one %s followed by one %s", path, begin, end).Next("mend or delete those lines; nothing was changed")
	}
	block := begin + newline + strings.Join(lines, newline) + newline + end
	switch {
	case lines == nil && hasBegin:
		file.setOrRemove([]byte(withoutBlock(before, after, newline)), "")
	case lines == nil:
	case hasBegin:
		file.after = []byte(before + block + after)
	case text == "":
		file.after = []byte(block + newline)
	case strings.HasSuffix(text, "\n"):
		file.after = []byte(text + newline + block + newline)
	default:
		file.after = []byte(text + newline + newline + block)
	}
	return nil
}

// withoutBlock also takes back the line breaks that came with the block.
func withoutBlock(before, after, newline string) string {
	if after == "" {
		return strings.TrimSuffix(before, newline+newline)
	}
	if strings.HasSuffix(before, "\n"+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	return before + strings.TrimPrefix(after, newline)
}
