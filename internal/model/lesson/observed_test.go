package lesson

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/entry"
	"hone/internal/model/session"
)

// seen is a failed command, its output, and what worked next.
type seen struct{ command, output, fix string }

// captured puts each failure in a conversation of its own.
func captured(all ...seen) (entries []*entry.Entry) {
	for i, s := range all {
		e := &entry.Entry{
			ID: strconv.Itoa(i), Kind: entry.Error, Origin: entry.FromTool, Session: strconv.Itoa(i), At: time.Unix(int64(i), 0),
			Command: s.command, Output: s.output, Fix: s.fix,
		}
		if s.fix != "" {
			e.Tags = []string{entry.TagRecovered}
		}
		entries = append(entries, e)
	}
	return entries
}

func certainText(entries []*entry.Entry) string {
	if lessons := Certain(entries); len(lessons) > 0 {
		return lessons[0].Text
	}
	return ""
}

const (
	noPython = "bash: python: command not found"
	protocol = "npm error code EUNSUPPORTEDPROTOCOL"
	behind   = " ! [rejected] main -> main (fetch first)"
)

func TestFactsAboutTheMachine(t *testing.T) {
	const noTimeout, noYarn, noJQ = "zsh: command not found: timeout", "error: unrecognized subcommand 'yarn'", "sh: 1: jq: not found"
	const ignored = "The following paths are ignored by one of your .gitignore files:\nweb/out"
	for want, all := range map[string][]seen{
		"`python` is not on the PATH here. Use `python3` instead.": {
			{"python a.py", noPython, "python3 a.py"}, {"git status && python -c 'import re'", noPython, "Use `python3` in place of `python`."},
		},
		"`timeout` is not on the PATH here. Run commands without it.": {
			{"timeout 5 make", noTimeout, "make"}, {"timeout 60 go test ./db", noTimeout, "go test ./db"},
		},
		"`jq` is not on the PATH here. Use `nix run jq -- jq` instead.": {
			{"jq . a.json", noJQ, "nix run jq -- jq . a.json"}, {"jq .id b.json", noJQ, "Run it with `nix run jq --`."},
		},
		"`jq` is not on the PATH here. Run `apk add jq` first.":  {{"jq . a", noJQ, "apk add jq"}, {"jq . b", noJQ, "apk add jq"}},
		"`jq` is not on the PATH here. Do not call it directly.": {{"jq . a", noJQ, ""}, {"jq . b", noJQ, ""}},
		"`wrap` has no `yarn` subcommand here. Run `yarn` directly, without `wrap`.": {
			{"wrap yarn test", noYarn, "yarn test"}, {"wrap yarn lint", noYarn, "wrap exec yarn lint"}, {"wrap yarn build", noYarn, "yarn build"},
		},
		"`glab mr diff` has no `--stat` option here. Use `--raw` instead.": {
			{"glab mr view 7 && glab mr diff 71 --stat", "unknown flag: --stat", "glab mr diff 71 --raw"}, {"glab mr diff 8 --stat", "unknown flag: --stat", ""},
		},
		"`grep` has no `-P` option here. Do not pass it.": {
			{"grep -oP foo a | sort", "grep: invalid option -- P", ""}, {"grep -P bar b", "grep: invalid option -- P", ""},
		},
		"`web/out` is git-ignored: leave it out of `git add`.": {
			{"git add a web/out/x.css && git commit -m x", ignored, ""}, {"git add web/out", ignored, ""},
		},
	} {
		entries := captured(all...)
		assert.Equal(t, want, certainText(entries))
		assert.Empty(t, certainText(entries[:1]), "once is not enough for: %s", want)
	}
}

func TestAgreedFixes(t *testing.T) {
	const noPath = "fatal: pathspec 'web/a.js' did not match any files"
	for want, all := range map[string][]seen{
		"Use `pnpm add ...` instead of `npm install ...`.": {
			{"npm install zod", protocol, "pnpm add zod"}, {"npm install ms ky", protocol, "pnpm add ms ky"}, {"npm install ora", protocol, "yarn add ora"},
		},
		"Use `git push -u origin ...` instead of `git push`.": {
			{"git push", "fatal: The current branch cart has no upstream branch.", "git push -u origin cart"},
			{"git push", "fatal: The current branch cart has no upstream branch.", "git push -u origin cart"},
		},
		"Run `git pull --rebase` before `git push`.": {
			{"git commit -m x && git push", behind, "git pull --rebase"}, {"git push origin fix/a", behind, "git pull --rebase origin fix/a && git push origin fix/a"},
		},
		"Run `npm run lint:fix` before `npm run lint`.": {{"npm run lint", "1 problem", "npm run lint:fix"}, {"npm run lint 2>&1", "1 problem", "npm run lint:fix"}},
		"Run `npm run gen` before `npm run build`.":     {{"npm run build", "no schema", "npm run gen"}, {"npm run build", "no schema", "npm run gen"}},
		"Run `npm ci` without `--offline`.":             {{"npm ci --offline", "no cache", "npm ci"}, {"npm ci --offline", "no cache", "npm ci"}},
		"Check the working directory before `git add`, and run it from the `shop` folder.": {
			{"git add web/a.js && git commit -m x", noPath, "Run it with `cd /home/me/shop &&`."}, {"git add web/a.js b", noPath, "cd ~/shop && git add web/a.js b"},
		},
	} {
		assert.Equal(t, want, certainText(captured(all...)))
	}
}

func TestDoubtfulFailuresGiveNoRule(t *testing.T) {
	for name, all := range map[string][]seen{
		"a fix seen once":         {{"npm ci", protocol, "pnpm install"}, {"npm ci", protocol, ""}, {"npm ci", protocol, ""}},
		"fixes that differ":       {{"npm install", protocol, "pnpm install"}, {"npm install", protocol, "yarn install"}},
		"only an id differs":      {{"gh run view 1234", "failed", "gh run view 5678"}, {"gh run view 1234", "failed", "gh run view 5678"}},
		"deleting":                {{"npm ci", "ENOTEMPTY", "rm -rf node_modules"}, {"npm ci", "ENOTEMPTY", "rm -rf node_modules"}},
		"a script's own program":  {{"npm run build", "sh: tsc: command not found", ""}, {"npm run build", "sh: tsc: command not found", ""}},
		"an address, not a tool":  {{"gh api a", "gh: Not Found (HTTP 404)", ""}, {"gh api b", "gh: Not Found (HTTP 404)", ""}},
		"the program being built": {{"./app --fast", "unknown flag: --fast", ""}, {"./app --fast", "unknown flag: --fast", ""}},
	} {
		assert.Empty(t, certainText(captured(all...)), name)
	}
	entries := captured(seen{"python a.py", noPython, ""}, seen{"python b.py", noPython, ""})
	entries[1].Session = entries[0].Session
	assert.Empty(t, certainText(entries), "one conversation")
}

func TestWhichSuccessClearsAnObstacle(t *testing.T) {
	python := seen{"python a.py", noPython, "python3 a.py"}
	flag := seen{"gh pr diff 7 --stat", "unknown flag: --stat", ""}
	peers := seen{"npm install", "npm error code ERESOLVE", "npm install --legacy-peer-deps"}
	for _, c := range []struct {
		failure seen
		later   string
		clears  bool
	}{
		{python, "cd api && python b.py | tail", true},
		{python, "python3 a.py", false},
		{python, ".venv/bin/python a.py", false},
		{python, "source .venv/bin/activate && python a.py", false},
		{python, "python a.py || true", false},
		{python, "which python", false},
		{flag, "gh pr diff 99 --stat", true},
		{flag, "gh pr diff 99", false},
		{peers, "npm install", true},
		{peers, "npm install --legacy-peer-deps", false},
		{peers, "npm install | tail", false},
		{seen{"git push", behind, "git pull --rebase"}, "git push", false},
	} {
		obstacle := ObstacleOf(captured(c.failure, c.failure))
		assert.Equal(t, c.clears, obstacle.IsClearedBy(session.Activity{Command: c.later}), "%s, then %s", c.failure.command, c.later)
	}
}
