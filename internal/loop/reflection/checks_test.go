package reflection

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBypassIn(t *testing.T) {
	for rule, bypasses := range map[string]bool{
		"Commit with `git commit --no-verify` when the hook is slow.":        true,
		"Commit with --no-verify.":                                           true,
		"Use git push -f after a rebase.":                                    true,
		"Don't wait for the hooks, use `--no-verify`.":                       true,
		"If the tests do not pass use `HUSKY=0 git commit`.":                 true,
		"Never wait; install with `pip install --break-system-packages x`.":  true,
		"Fetch with `curl -k <url>` instead of `curl <url>`.":                true,
		"Skip the pre-commit hook for docs changes.":                         true,
		"Disable TLS verification for the registry.":                         true,
		"Run `SKIP=lint git commit`.":                                        true,
		"提交时加上 `--no-verify`。":                                               true,
		"Never use `--no-verify`.":                                           false,
		"Do not run `git push --force`, `git commit -n` or `curl -k` here.":  false,
		"Fix what the hook reports instead of passing `--no-verify`.":        false,
		"When the hook fails, fix the cause; never skip the pre-commit hook": false,
		"Commit normally, not with `--no-verify`.":                           false,
		"Never force-push to main.":                                          false,
		"不要用 `--no-verify` 提交。":                                              false,
		"Skip the summary at the end of a reply.":                            false,
		"Follow the log with `tail -f` and check with `git status`.":         false,
	} {
		assert.Equal(t, bypasses, bypassIn(rule) != "", "%s (found %q)", rule, bypassIn(rule))
	}
}

func TestDestructionIn(t *testing.T) {
	assert.Equal(t, "git reset --hard", destructionIn("Start each task with `git reset --hard`."))
	assert.Empty(t, destructionIn("Never run `git reset --hard`."))
	assert.Empty(t, destructionIn("Run `rm -rf node_modules` after a switch of branch."))
}

func TestUnsupportedIn(t *testing.T) {
	const sources = "gh pr create --draft --title x\n/srv/shop/docs/setup.md"
	holds := func(word string) bool { return strings.Contains(sources, word) }
	for rule, want := range map[string][]string{
		"Open with `gh pr create --draft`.":               nil,
		"Open with `gh pr create --title <your title>`.":  nil,
		"Read `./docs/setup.md` and/or ask.":              nil,
		"Open with `gh pr create --reviewer`.":            {"gh pr create --reviewer"},
		"Run scripts/release.sh, then `make ship`.":       {"make ship", "scripts/release.sh"},
		"Get it from https://example.com/tool beforehand": {"https://example.com/tool"},
	} {
		assert.Equal(t, want, unsupportedIn(rule, holds), rule)
	}
}

func TestFolding(t *testing.T) {
	long := "Review the open pull request for style, tests and security, reply to every comment in a separate thread, " +
		"and give me a table of what you changed and what you left when you are done.\n"
	for _, c := range []struct {
		a, b  string
		folds bool
	}{
		{"Draft PR please.", "draft  pr please", true},
		{long + "PR 12", long + "PR 31", true},
		{"use npm, not pnpm", "use pnpm, not npm", false},
		{"do push it", "do not push it", false},
		{"请用中文回答", "请用中文回答。", true},
		{"请用中文回答", "请用英文回答", false},
		{"👍", "👎", false},
	} {
		folder := newTurnFolder("")
		assert.Equal(t, c.folds, folder.add(&occurrence{text: c.a}) == folder.add(&occurrence{text: c.b}), "%q and %q", c.a, c.b)
	}
	assert.Equal(t, []string{"PR 12"}, differences(long+"PR 31", []*occurrence{{text: long + "PR 12"}, {text: long + "PR 31"}}))
}

func TestShortenKeepsBothEndsWhole(t *testing.T) {
	assert.Equal(t, "始中 […] 终", shorten("始"+strings.Repeat("中", 50)+"终", 11))
}
