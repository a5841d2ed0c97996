package e2e

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// formOn returns the revision that a page's forms name, with further names and values.
func (p servedPage) formOn(path string, fields ...string) url.Values {
	p.t.Helper()
	revision := regexp.MustCompile(`name="revision" value="(\w+)"`).FindStringSubmatch(p.get(path))
	require.NotNil(p.t, revision, "%s has no form", path)
	form := url.Values{"revision": {revision[1]}}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return form
}

// decide posts one of a proposal's forms, which must succeed, and returns the page that follows.
func (p servedPage) decide(id, action string, fields ...string) string {
	p.t.Helper()
	status, body := p.send(p.url+"proposals/"+id+"/"+action, p.formOn("proposals/"+id, fields...), nil)
	require.Equal(p.t, http.StatusOK, status, body)
	return body
}

func TestPageRefusesOtherSitesAndRequestsWithoutItsToken(t *testing.T) {
	s := newWorkspace(t)
	open := s.propose(pnpmRule, "--target", "AGENTS.md")
	page := s.servePage()
	other := s.servePage()
	path := "proposals/" + open.ID + "/approve"
	form := page.formOn("proposals/" + open.ID)
	origin := func(value string) func(*http.Request) { return func(r *http.Request) { r.Header.Set("Origin", value) } }
	for name, c := range map[string]struct {
		base  string
		alter func(*http.Request)
	}{
		"no token":            {page.origin + "/", nil},
		"another run's token": {page.origin + strings.TrimPrefix(other.url, other.origin), nil},
		"a foreign origin":    {page.url, origin("https://example.com")},
		"another port":        {page.url, origin(other.origin)},
		"an opaque origin":    {page.url, origin("null")},
		"a foreign host": {page.url, func(r *http.Request) {
			r.Host = "example.com"
			r.Header.Set("Origin", "http://example.com")
		}},
	} {
		status, _ := page.send(c.base+path, form, c.alter)
		assert.Equal(t, http.StatusForbidden, status, name)
		status, body := page.send(c.base, nil, c.alter)
		assert.Equal(t, http.StatusForbidden, status, name)
		assert.NotContains(t, body, pnpmRule, name)
	}
	status, _ := page.send(page.url+path, form, func(r *http.Request) { r.Header.Del("Origin") })
	assert.Equal(t, http.StatusForbidden, status, "a form with no origin")
	status, _ = page.send(page.url+path, nil, nil)
	assert.Equal(t, http.StatusOK, status, "a link cannot approve, and only leads to the proposal")
	status, _ = page.send(page.url+path, url.Values{}, nil)
	assert.Equal(t, http.StatusBadRequest, status, "no revision")
	status, _ = page.send(page.url+path, url.Values{"revision": {"0123456789ab"}}, nil)
	assert.Equal(t, http.StatusConflict, status, "another revision")
	assert.Equal(t, plainFile, s.read("AGENTS.md"))

	status, _ = page.send(page.url+path, form, nil)
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, s.read("AGENTS.md"), pnpmRule)
	status, body := page.send(page.url+path, form, nil)
	assert.Equal(t, http.StatusConflict, status)
	assert.Contains(t, body, "approved already")
}

func TestPageHoldsNoLockAndSeesWhatOthersDo(t *testing.T) {
	s := newWorkspace(t)
	page := s.servePage()
	for path, advice := range map[string]string{"": "hone install", "changes": "Nothing has been committed", "entries": "hone log", "trends": "hone score", "search?q=x": "Nothing matches"} {
		assert.Contains(t, page.get(path), advice)
	}
	for _, path := range []string{"nowhere", "proposals/9", "changes/zz", "entries/ERR-1", "assets/frame.html"} {
		status, _ := page.send(page.url+path, nil, nil)
		assert.Equal(t, http.StatusNotFound, status, path)
	}
	hasty := s.with("HONE_LOCK_TIMEOUT=1ms")
	hasty.propose(pnpmRule)
	hasty.hone("score", "8", "7", "9", "8", "3")
	assert.Contains(t, page.get("?page=99"), pnpmRule)
	assert.Contains(t, page.get("trends"), "weakest</dt><dd><b>proactiveness")
	assert.Contains(t, s.fails(1, "ui", "--port", page.origin[strings.LastIndex(page.origin, ":")+1:]), "--port")
	s.fails(2, "ui", "--port", "70000")
}

func TestPageChartsARuleAndStartsTheClockOfItsRevert(t *testing.T) {
	s := newWorkspace(t)
	rule := s.capturedRule()
	s.liveDays(9, loopNpm.fails())
	s.loopCycle()
	page := s.servePage()
	drawn := page.get("changes/" + rule.ID)
	assert.Contains(t, drawn, "failed in 4 of 4 sessions")
	assert.Contains(t, drawn, "failed in 9 of 9 sessions")
	assert.Contains(t, page.get("changes/"+rule.ID+"/graph"), `class="node pattern"`)

	s.passDays(5)
	assert.Equal(t, []string(nil), s.loopCycle().did(rule), "nobody has seen the revert")
	assert.Contains(t, s.servePage().get(""), "applies ")
	s.passDays(3)
	assert.Equal(t, []string{"reverted"}, s.loopCycle().did(rule))
}

func TestPageRefusesARevertThatChangedSinceItsPreview(t *testing.T) {
	s := newWorkspace(t)
	rule := s.addRule(pnpmRule, "--target", "AGENTS.md")
	page := s.servePage()
	path := "changes/" + rule.ID + "/revert"
	form := page.formOn(path)
	s.commit("AGENTS.md", strings.Replace(s.read("AGENTS.md"), "pnpm", "pnpm 9", 1))

	status, body := page.send(page.url+path, form, nil)
	assert.Equal(t, http.StatusConflict, status)
	assert.Contains(t, body, "edited by hand")
	assert.Contains(t, s.read("AGENTS.md"), "pnpm 9")
	assert.Empty(t, s.proposals())

	status, _ = page.send(page.url+path, page.formOn(path), nil)
	assert.Equal(t, http.StatusOK, status)
	assert.NotContains(t, s.read("AGENTS.md"), "pnpm")
}

func TestInPersonApprovalTakesThePageAndNoScript(t *testing.T) {
	s := newWorkspace(t)
	s.hone("config", "set", "approve", "in-person")
	open := s.propose(pnpmRule, "--target", "AGENTS.md")
	assert.Contains(t, s.fails(3, "approve", open.ID), "in person")
	s.hone("approve", open.ID, "--dry-run")
	assert.Equal(t, plainFile, s.read("AGENTS.md"))

	s.servePage().decide(open.ID, "approve")
	s.fails(3, "revert", open.ID, "--yes")
	assert.Contains(t, s.read("AGENTS.md"), pnpmRule)
}

func TestEditingAProposalKeepsWhatItRestsOnAndTakesOutNothingNew(t *testing.T) {
	s := newWorkspace(t)
	s.addRule(tabsRule, "--target", "AGENTS.md")
	open := s.propose(pnpmRule, "--target", "AGENTS.md")
	page := s.servePage()
	page.decide(open.ID, "edit", "text", pnpmRule, "target", "AGENTS.md")
	assert.Equal(t, open.ID, s.proposals()[0].ID, "an edit that changes nothing")
	status, _ := page.send(page.url+"proposals/"+open.ID+"/edit", page.formOn("proposals/"+open.ID, "text", ""), nil)
	assert.Equal(t, http.StatusBadRequest, status, "no wording")

	page.decide(open.ID, "edit", "text", "Log in with PASSWORD=hunter2hunter2 first.")
	page.decide(s.proposals()[0].ID, "edit", "text", "Never indent Makefiles\r\nwith tabs.")
	edited := s.proposals()
	require.Len(t, edited, 1)
	assert.Equal(t, open.Evidence, edited[0].Evidence)
	assert.Contains(t, strings.Join(edited[0].Warnings, "\n"), "which stays")
	assert.NotContains(t, edited[0].Diff, "\n-- ")
	assert.NotContains(t, s.git("log", "--all", "-p"), "hunter2")
	assert.Equal(t, edited[0].Branch, s.git("branch", "--list", "--format=%(refname:short)", "hone/proposal/*"))
}

// dreamOfThree opens a dream with three items.
func (s *sandbox) dreamOfThree() (id string, items []struct{ ID, Text string }) {
	s.t.Helper()
	s.write("memory/"+s.now.Format(time.DateOnly)+".md", "# Today\n\n## Decisions\n"+
		"- Decided to keep the test database in Docker, so that tests need no set-up.\n"+
		"- **Decision:** releases go out on Tuesdays, because support is fully staffed then.\n"+
		"- Owner wants migrations reviewed before they run.\n")
	dreamt := ask[struct {
		Proposal struct {
			ID    string
			Items []struct{ ID, Text string }
		}
	}](s, "dream").Proposal
	require.Len(s.t, dreamt.Items, 3)
	return dreamt.ID, dreamt.Items
}

func TestPageDropsAndRevertsSingleItemsOfADream(t *testing.T) {
	s := newWorkspace(t)
	id, items := s.dreamOfThree()
	page := s.servePage()
	assert.Contains(t, page.get("proposals/"+id), "memory/2026-03-02.md:4")
	page.decide(id, "drop", "item", items[0].ID)
	id = s.proposals()[0].ID
	page.decide(id, "approve")

	path := "changes/" + items[1].ID + "/revert"
	assert.Contains(t, page.get("changes/"+id), path)
	assert.Contains(t, page.get("changes/"+items[1].ID), "one item of")
	status, body := page.send(page.url+path, page.formOn(path), nil)
	require.Equal(t, http.StatusOK, status, body)
	memory := s.read("MEMORY.md")
	assert.NotContains(t, memory, items[0].Text)
	assert.NotContains(t, memory, items[1].Text)
	assert.Contains(t, memory, items[2].Text)
	assert.Contains(t, s.hone("report"), "**Reverted (1)**\n- "+items[1].Text)
}

// skillOfTwoFiles proposes a skill with a script.
func (s *sandbox) skillOfTwoFiles() {
	s.t.Helper()
	s.hone("skill", "new", "renew-certs", "--description", "Renew the TLS certificates. Use when one is about to expire.",
		"--step", "sudo certbot renew --quiet", "--step", "docker compose restart nginx")
}

func TestPageShowsEveryFileOfASkill(t *testing.T) {
	s := newWorkspace(t)
	s.skillOfTwoFiles()
	page := s.servePage()
	skill := s.proposals()[0]
	drawn := page.get("proposals/" + skill.ID)
	assert.Contains(t, drawn, "2 files changed")
	page.decide(skill.ID, "approve")
	assert.FileExists(t, s.path(skill.Target))
	assert.Contains(t, page.get("changes/"+skill.ID+"/revert"), "deleted")
}

func TestPageDrawsTheGraphThatTheCommandLists(t *testing.T) {
	s := newWorkspace(t)
	log := func(text string, flags ...string) string {
		return ask[struct{ ID string }](s, append([]string{"log", "learning", text}, flags...)...).ID
	}
	cause, stranger := log("The mirror lags by an hour"), log("Invoices are numbered per year")
	lesson := log(pnpmRule, "--see-also", log("Lock files must be committed"))
	log("Corepack pins the version", "--see-also", lesson)
	rule := s.approve(ask[proposal](s, "promote", lesson, "--text", pnpmRule).ID)
	s.hone("graph", "link", rule.ID, cause, "caused_by")

	drawn := s.servePage().get("changes/" + rule.ID + "/graph")
	listed := ask[struct{ Nodes []struct{ ID string } }](s, "graph", rule.ID, "--depth", "3").Nodes
	require.Len(t, listed, 5)
	for _, node := range listed {
		assert.Contains(t, drawn, "/"+node.ID+`"`)
	}
	assert.NotContains(t, drawn, stranger)
	assert.Contains(t, drawn, "caused by")
}
