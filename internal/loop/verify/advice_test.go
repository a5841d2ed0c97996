package verify

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsRemedy(t *testing.T) {
	for rule, want := range map[string]bool{
		"- When `npm install` fails, use `pnpm install`.":            true,
		"In shop: when `git push` fails (no upstream), use `-u`.":    true,
		"Run `git pull --rebase` if `git push origin a.b, c` fails.": true,
		"If you get a lock error, wait and retry.":                   true,
		"`npm install` 失败时，改用 pnpm。":                                 true,
		"Use `pnpm install`. If that fails, ask.":                    false,
		"Use pnpm here; npm fails on the workspace protocol.":        false,
		"When installing, use pnpm, since npm fails.":                false,
		"Run `test --if-failed` first.":                              false,
	} {
		assert.Equal(t, want, isRemedy(rule), rule)
	}
}

func TestAdviceIsFollowed(t *testing.T) {
	for _, c := range []struct {
		rule, command string
		want          bool
	}{
		{"Run `pnpm install`, not `yarn install`.", "cd web && pnpm install", true},
		{"Run `pnpm install`, not `yarn install`.", "yarn install", false},
		{"Never run `yarn install`; use `pnpm install`.", "pnpm install", true},
		{"Run `pnpm install`.", `echo "pnpm install"`, false},
		{"Run `npm install --legacy-peer-deps`.", "npm install left-pad --legacy-peer-deps", true},
		{"Run `npm install --legacy-peer-deps`.", "npm install", false},
		{"Run `npm install` in the web folder.", "npm install", false},
	} {
		assert.Equal(t, c.want, adviceIn(c.rule, []string{"npm install"}).isFollowedBy(c.command), "%s: %s", c.rule, c.command)
	}
}
