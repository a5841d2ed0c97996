package cmdmatch

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/entry"
	"hone/internal/model/pattern"
)

func failed(command, output, fix string) *entry.Entry {
	e := &entry.Entry{Kind: entry.Error, Text: "it failed", Command: command, Output: output, Fix: fix}
	e.Label = pattern.Diagnose(e).Label
	return e
}

func said(text string) *entry.Entry { return &entry.Entry{Kind: entry.Correction, Text: text} }

func fitOf(line string, entries ...*entry.Entry) float64 {
	var sightings []Sighting
	for _, e := range entries {
		for _, cue := range Cues(e) {
			sightings = append(sightings, Sighting{Cue: cue})
		}
	}
	return Parse(line).Match(sightings).Fit
}

func TestWhatALessonAppliesTo(t *testing.T) {
	const noRepository, noModule = "fatal: not a git repository (or any of the parent directories): .git", "ModuleNotFoundError: No module named 'yaml'"
	for name, c := range map[string]struct {
		entries      []*entry.Entry
		loud, silent []string
	}{
		"the subcommand that failed": {
			[]*entry.Entry{failed("cd api && git add . && git push | tail -3", "error: failed to push some refs", "")},
			[]string{"git push", "sudo -u ci git -C x push origin", `bash -c "make && CI=1 git push"`},
			[]string{"git status", "git add .", "cd api", "tail -3", "echo git push", ""},
		},
		"a routine command in the wrong place": {
			[]*entry.Entry{failed("git status -s", noRepository, "Run git status --short in the clone")}, nil, []string{"git status", "git status -s"},
		},
		"a routine command on one file": {
			[]*entry.Entry{failed("cat /etc/app/keys.toml", "cat: /etc/app/keys.toml: Permission denied", "")},
			[]string{"cat -n keys.toml"}, []string{"cat README.md", "cat"},
		},
		"a routine command with a bad flag": {
			[]*entry.Entry{failed("grep -P x notes", "grep: invalid option -- P", "")}, []string{"grep -P y log"}, []string{"grep y log"},
		},
		"a routine command that needs a flag": {
			[]*entry.Entry{failed("git log", "timed out", "git log --no-pager")}, []string{"git log"}, []string{"git status"},
		},
		"a missing program": {
			[]*entry.Entry{failed("yarn test", "bash: yarn: command not found", ""), failed("python x.py", "bash: python: command not found", "")},
			[]string{"yarn add left-pad", "python y.py"}, []string{"python3 x.py"},
		},
		"a script that lacks a program": {
			[]*entry.Entry{failed("bash ci/ship.sh", "ci/ship.sh: line 3: zip: command not found", "")}, []string{"./ship.sh"}, []string{"bash other.sh"},
		},
		"one script": {[]*entry.Entry{failed("python a.py", noModule, "")}, []string{"python3 -u src/a.py"}, []string{"python b.py"}},
		"any script": {[]*entry.Entry{failed("python a.py", noModule, ""), failed("python b.py", noModule, "")}, []string{"python c.py"}, []string{"node c.js"}},
		"a correction": {
			[]*entry.Entry{said("No, use pnpm here, not npm"), said("Use rg instead of grep"), said("Keep git history tidy")},
			[]string{"npm ci", "grep -r x ."}, []string{"npm ls", "git status", "yarn"},
		},
		"a feature request": {[]*entry.Entry{{Kind: entry.Feature, Text: "Wrap git push"}}, nil, []string{"git push"}},
	} {
		for _, line := range c.loud {
			assert.Positive(t, fitOf(line, c.entries...), "%s: %s", name, line)
		}
		for _, line := range c.silent {
			assert.Zero(t, fitOf(line, c.entries...), "%s: %s", name, line)
		}
	}
}

func TestTheMoreSpecificLessonFitsBetter(t *testing.T) {
	var fits []float64
	for _, e := range []*entry.Entry{
		said("Avoid npm"), failed("npm install", "", ""), failed("npm i -g sharp", "", ""), failed("npm i sharp", "", ""), failed("cd web && npm install sharp", "", ""),
	} {
		fits = append(fits, fitOf("cd web && npm install sharp", e))
	}
	assert.IsIncreasing(t, fits)
}
