package shell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string]string{
		"Use pnpm, not npm":                     "pnpm, !npm",
		"Use rg instead of grep.":               "rg, !grep",
		"Never git push --force to main":        "!git push",
		"Install with pnpm":                     "pnpm install",
		"Rebase in git before pushing":          "git rebase, git push",
		"Run `cd web && hugo --minify` first":   "hugo",
		"Don't use `docker compose down`":       "!docker compose",
		"```sh\nterraform plan\n```":            "terraform plan",
		"Run make test, then ./scripts/ship.sh": "make, ship.sh",
		"不要用npm，用pnpm":                          "!npm, pnpm",
		"Make sure to go slowly and find a way": "",
		"It is not ready. git needs a name":     "git",
	} {
		var got []string
		for _, m := range Mentions(text) {
			if m.Rejected {
				m.Program = "!" + m.Program
			}
			got = append(got, m.Name())
		}
		assert.Equal(t, want, strings.Join(got, ", "), text)
	}
}

func TestRoutine(t *testing.T) {
	for line, want := range map[string]bool{
		"ls -la": true, "git status": true, "git branch -a": true, "docker ps": true, "find . -name x": true, "node --version": true,
		"git push": false, "git branch -D old": false, "find . -delete": false, "sed -i s/a/b/ f": false, "rm x": false,
	} {
		assert.Equal(t, want, Calls(line)[0].Routine(), line)
	}
}

func TestTarget(t *testing.T) {
	for line, want := range map[string]string{
		"python3 -u jobs/sync.py --once": "jobs/sync.py", "make -j 8 -C web V=1 all": "all", "npm run -w api lint": "lint",
		"docker run -v a:b nginx": "nginx", "make": "", "npm install sharp": "",
	} {
		assert.Equal(t, want, Calls(line)[0].Target(), line)
	}
	assert.Equal(t, Calls("./ship.sh -v")[0], Calls("bash -e scripts/ship.sh -v")[0].Direct())
}

func FuzzMentions(f *testing.F) {
	for _, seed := range []string{"use `a | b`, not npm run x", "``` `", "不要 git --", "*** . bash ./"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range Mentions(text) {
			assert.NotEmpty(t, m.Direct().Program)
		}
	})
}
