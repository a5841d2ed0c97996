package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var screenshots = flag.String("screenshots", "", "save a picture of every page, in both themes and at phone width, in this folder")

// photograph saves each page three ways, and checks that none is wider than the window.
func (b browserTab) photograph(page servedPage, paths map[string]string) {
	for _, view := range []struct {
		name, theme string
		width       int64
	}{{"light", "light", 1200}, {"dark", "dark", 1200}, {"phone", "light", 375}} {
		inTab(b, chromedp.EmulateViewport(view.width, 640))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.theme}}})
		require.NoError(b.t, err)
		for name, target := range paths {
			path, keys, _ := strings.Cut(target, " ")
			b.visit(page.url + path)
			b.press("u" + keys)
			b.skipWait()
			assert.True(b.t, b.holds("document.documentElement.scrollWidth <= innerWidth"), "%s overflows (%s)", name, view.name)
			require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+view.name+".png"), inTab(b, chromedp.FullScreenshot(100)), 0o666))
		}
	}
}

func TestPageScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("give -screenshots DIR")
	}
	require.NoError(t, os.MkdirAll(*screenshots, 0o777))
	b := openBrowser(t)
	s := newWorkspace(t)
	b.photograph(s.servePage(), map[string]string{
		"0-inbox": "", "0-history": "changes", "0-entries": "entries", "0-trends": "trends", "0-search": "search?q=pnpm", "0-missing": "proposals/7",
	})

	good, bad := s.liveInventedWeeks()
	require.Len(t, s.proposals(), 3)
	id := func(text string) string {
		for _, p := range s.proposals() {
			if strings.Contains(p.Diff, text) {
				return "proposals/" + p.ID
			}
		}
		return ""
	}
	b.photograph(s.servePage(), map[string]string{
		"3-inbox": "", "3-proposal": id("+- Start the database"), "3-split": id("+- Start the database") + " se", "3-chinese": id("+- 提交") + " r",
		"3-revert-proposal": id("-- Run `uv"), "3-keys": " ?", "3-history": "changes", "3-effective": "changes/" + good.ID, "3-ineffective": "changes/" + bad.ID,
		"3-graph": "changes/" + good.ID + "/graph", "3-revert": "changes/" + good.ID + "/revert", "3-entries": "entries",
		"3-entry": "entries/" + s.loopEntryOf(loopNpm), "3-search": "search?q=database+pnpm", "3-trends": "trends",
		"3-all": "review", "3-audit": "audit",
	})

	dream, _ := s.dreamOfThree()
	s.skillOfTwoFiles()
	s.hone("pref", "set", "language", "British English")
	b.photograph(s.servePage(), map[string]string{"dream": "proposals/" + dream, "skill": id("+name: renew-certs")})
	s.approve(dream)
	b.photograph(s.servePage(), map[string]string{"dream-change": "changes/" + dream, "dream-history": "changes"})

	for i := range 200 - len(s.proposals()) {
		logged := ask[struct{ ID string }](s, "log", "learning", fmt.Sprint("Note on service ", i), "--pattern-key", fmt.Sprint("service.s", i))
		s.hone("promote", logged.ID, "--text", fmt.Sprintf("Service %d listens on port %d.%s", i, 7000+i, strings.Repeat(" Check its health first.", i%9)))
	}
	b.photograph(s.servePage(), map[string]string{"200-inbox": "", "200-last": "?page=8", "200-proposal": "proposals/120", "200-entries": "entries?page=2"})
}

// liveInventedWeeks leaves a rule that worked, one that did not, one that was reverted, and three open proposals.
func (s *sandbox) liveInventedWeeks() (good, bad changeRow) {
	s.commit("AGENTS.md", "# Storefront\n\nA pnpm monorepo: the shop is in `apps/web`, the API in `apps/api`.\n\nAsk before you change the schema.\n")
	s.write("memory/2026-03-04.md", "# 4 March\n\nDecided to keep the test database in Docker, so that pnpm test needs no set-up.\n")
	for _, npm := range []loopLine{loopNpm.fails(), loopNpm.fails(), loopNpm.works(), loopNpm.fails()} {
		s.liveDays(2, npm, loopPytest.fails())
	}
	s.liveDays(1, loopNpm.logged())
	good = s.ruleAgainst(loopNpm)
	bad = s.ruleAgainst(loopPytest)
	old := s.addRule("Start the database with `docker-compose up` before the tests.", "--target", "AGENTS.md")
	s.hone("revert", s.addRule("Keep every answer under three sentences.", "--target", "SOUL.md").ID, "--yes", "--reason", "Too terse for design questions.")
	for day := range 14 {
		npm := loopNpm.followed()
		if day == 2 {
			npm = loopNpm.fails()
		}
		s.liveDays(1, npm, loopPytest.fails())
		s.hone("score", fmt.Sprint(6+day/4), fmt.Sprint(7+day%3), fmt.Sprint(5+day/3), "8", fmt.Sprint(5+day%2))
	}
	s.loopCycle()
	note := ask[struct{ ID string }](s, "graph", "add", "knowledge", "The workspace: protocol is understood by pnpm and yarn only", "--no-link")
	s.hone("graph", "link", note.ID, good.ID, "supports")

	database := loopHabit{"pnpm test", "Error: connect ECONNREFUSED 127.0.0.1:5432", "docker compose up --wait db"}
	s.liveDays(3, database.logged())
	s.hone("promote", s.loopEntryOf(database), "--replace", old.ID, "--target", "AGENTS.md", "--text", "Start the database with `docker compose up --wait db` before the tests.")
	s.hone("promote", s.correctIn("提交信息请用中文写，不要用英文。", "chat-1", "chat-2"), "--target", "SOUL.md")
	s.hone("log", "feature", "Export the order table as CSV")
	return good, bad
}
