package web

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/store/workspace"
)

const testRule = "Install packages with pnpm."

// testSite answers requests from a real workspace, without going through the network.
type testSite struct {
	*testreview.Env
	server *Server
}

func newTestSite(t *testing.T) testSite {
	e := testreview.New(t)
	server, err := Listen(0, func(func(string)) (*workspace.Workspace, error) { return workspace.Open(e.Dir, e.W.Options) })
	require.NoError(t, err)
	t.Cleanup(func() { server.listener.Close() })
	return testSite{e, server}
}

func (s testSite) send(r *http.Request) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	s.server.checkAccess(s.server.routes()).ServeHTTP(answer, r)
	return answer
}

func (s testSite) form(path string, values url.Values) *http.Request {
	r := httptest.NewRequest(http.MethodPost, s.server.URL()+path, strings.NewReader(values.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set("Origin", "http://"+r.Host)
	return r
}

func TestPages(t *testing.T) {
	s := newTestSite(t)
	change := s.Approve(s.ProposeRule(testRule))
	proposal := s.ProposeRule("Ask before deleting a branch.")
	entry := s.Log(capture.Note{Kind: "error", Text: "<b>bold</b> and \u202ereversed"})
	for _, c := range []struct {
		path   string
		status int
		want   string
	}{
		{"", http.StatusOK, "Ask before deleting a branch."},
		{"proposals/" + proposal, http.StatusOK, "Ask before deleting a branch."},
		{"changes", http.StatusOK, testRule},
		{"changes/" + change, http.StatusOK, "It is too early for a verdict."},
		{"changes/" + change + "/graph", http.StatusOK, testRule},
		{"changes/" + change + "/revert", http.StatusOK, testRule},
		{"entries?page=99", http.StatusOK, testRule},
		{"entries/" + entry, http.StatusOK, "&lt;b&gt;bold&lt;/b&gt; and &lt;U+202E>reversed"},
		{"search?q=pnpm", http.StatusOK, "changes/" + change},
		{"trends", http.StatusOK, "Trends"},
		{"proposals/zzzzzz", http.StatusNotFound, "zzzzzz"},
		{"nowhere", http.StatusNotFound, "There is no such page."},
	} {
		answer := s.send(httptest.NewRequest(http.MethodGet, s.server.URL()+c.path, nil))
		assert.Equal(t, c.status, answer.Code, c.path)
		assert.Contains(t, answer.Body.String(), c.want, c.path)
	}
}

func TestOnlyThePagesOwnCurrentFormApproves(t *testing.T) {
	s := newTestSite(t)
	id := s.ProposeRule(testRule)
	view := s.View()
	revision := view.ViewProposal(view.Records.Find(id)).Revision
	approval := func(revision string) *http.Request {
		return s.form("proposals/"+id+"/approve", url.Values{"revision": {revision}})
	}
	for name, spoil := range map[string]func(*http.Request){
		"no origin":      func(r *http.Request) { r.Header.Del("Origin") },
		"another origin": func(r *http.Request) { r.Header.Set("Origin", "http://example.com") },
		"another token":  func(r *http.Request) { r.URL.Path = strings.Replace(r.URL.Path, s.server.token, "wrong", 1) },
		"another host name": func(r *http.Request) {
			r.Host = "example.com"
			r.Header.Set("Origin", "http://example.com")
		},
	} {
		r := approval(revision)
		spoil(r)
		assert.Equal(t, http.StatusForbidden, s.send(r).Code, name)
	}
	assert.Equal(t, http.StatusBadRequest, s.send(approval("")).Code, "no revision")
	assert.Equal(t, http.StatusConflict, s.send(approval("0000000")).Code, "another revision")
	require.Equal(t, testworkspace.Agents, s.Read("AGENTS.md"))

	assert.Equal(t, http.StatusSeeOther, s.send(approval(revision)).Code)
	assert.Contains(t, s.Read("AGENTS.md"), testRule)
}
