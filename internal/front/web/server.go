// Package web serves the review page on loopback. It parses and draws; the product's rules live elsewhere.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/templates"
)

// Opener opens the workspace as it is now. Each request opens and closes it, so an idle server holds nothing.
type Opener func(warn func(message string)) (*workspace.Workspace, error)

// Server is one run of the page.
type Server struct {
	open     Opener
	listener net.Listener
	pages    *template.Template
	// token is the first part of every path. A cookie would also go to every other server on this host.
	token string
	// launchToken redirects to the token, and works only once.
	launchToken     string
	launchTokenUsed atomic.Bool

	// requestLock is held for each request: neither go-git nor a workspace can be shared.
	requestLock sync.Mutex
	// notices wait for the page that follows a redirect.
	notices []notice
}

// Listen takes a port on loopback; 0 is any free one.
func Listen(port int, open Opener) (s *Server, err error) {
	s = &Server{open: open, token: strings.ToLower(rand.Text()), launchToken: strings.ToLower(rand.Text())}
	if s.pages, err = template.New("").Funcs(s.functions()).ParseFS(templates.Page, "page/*.html"); err != nil {
		return nil, err
	}
	if s.listener, err = net.Listen("tcp4", fmt.Sprintf("127.0.0.1:%d", port)); err != nil {
		return nil, problem.Failed("cannot serve the page: %w", err).Next("give another --port, or leave it out to take a free one")
	}
	return s, nil
}

// URL is the page's address, token included.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + s.link() }

// LaunchURL leads to the page once. It is for a browser's command line, which other users of the machine can read.
func (s *Server) LaunchURL() string {
	return "http://" + s.listener.Addr().String() + "/" + s.launchToken
}

// Serve answers requests until ctx ends, and lets the one in hand finish.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.checkAccess(s.routes()), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() {
		s.requestLock.Lock() // for good: nothing starts after this
		_ = server.Close()
	})()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for route, handler := range map[string]http.Handler{
		"GET /{$}":                     s.servePage(inbox),
		"GET /proposals/{id}":          s.servePage(showProposal),
		"POST /proposals/{id}/approve": s.serveForm(approve, showProposal),
		"POST /proposals/{id}/edit":    s.serveForm(edit, showProposal),
		"POST /proposals/{id}/drop":    s.serveForm(drop, showProposal),
		"POST /proposals/{id}/reject":  s.serveForm(reject, showProposal),
		"POST /proposals/{id}/reopen":  s.serveForm(reopen, inbox),
		"GET /proposals/{id}/{form}":   s.redirectTo("proposals"),
		"GET /review":                  s.servePage(showAll),
		"POST /review":                 s.serveForm(decideSeveral, showAll),
		"GET /audit":                   s.servePage(showAudit),
		"POST /audit":                  s.serveForm(proposeGuard, showAudit),
		"GET /changes/{id}/pin":        s.redirectTo("changes"),
		"GET /changes":                 s.servePage(listChanges),
		"GET /changes/{id}":            s.servePage(showChange),
		"GET /changes/{id}/graph":      s.servePage(showGraph),
		"GET /changes/{id}/revert":     s.servePage(previewRevert),
		"POST /changes/{id}/revert":    s.serveForm(revert, previewRevert),
		"POST /changes/{id}/pin":       s.serveForm(pin, showChange),
		"GET /entries":                 s.servePage(listEntries),
		"GET /entries/{id}":            s.servePage(showEntry),
		"GET /search":                  s.servePage(searchResults),
		"GET /trends":                  s.servePage(trends),
		"GET /":                        s.servePage(noSuchPage),
		"GET /assets/{name}":           http.HandlerFunc(serveAsset),
	} {
		mux.Handle(strings.Replace(route, " /", " "+s.link(), 1), handler)
	}
	return mux
}

// redirectTo leads from the address of a form, which a refusal leaves in the browser, to the page that has the form.
func (s *Server) redirectTo(part string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, s.link(part, r.PathValue("id")), http.StatusSeeOther)
	})
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	// The system's own table of types can be wrong, and a browser then refuses the file.
	kind := map[string]string{
		".css": "text/css; charset=utf-8",
		".js":  "text/javascript; charset=utf-8",
		".svg": "image/svg+xml",
	}[path.Ext(name)]
	content, err := templates.Page.ReadFile("page/" + name)
	if err != nil || kind == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Cache-Control", "private, max-age=86400") // the token makes each run's address new
	_, _ = w.Write(content)
}
