package web

import (
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// request is one request, with the view that it is answered from.
type request struct {
	*http.Request
	view *review.View
}

// submission is a request that decides something.
type submission struct {
	request
	tx *review.Tx
}

// page is a template's name and what it draws.
type page struct {
	Template, Title string
	// Tab is the part of the site that it belongs to.
	Tab  string
	Body any
}

// frame is a page with what surrounds every page.
type frame struct {
	page
	Workspace, Branch string
	Waiting           int
	Query             string
	Notices           []notice
}

// notice is a line at the top of a page.
type notice struct {
	Tone, Text, Hint string
	// Change is the id of a change to link to.
	Change string
	// Undo is the id of a rejected proposal or a dropped item, which a button brings back.
	Undo string
	// Lines name what a decision on several proposals was about.
	Lines []string
}

func (n notice) equals(other notice) bool {
	return n.Text == other.Text && slices.Equal(n.Lines, other.Lines)
}

// decision is what came of a form: something to say, and the path to go on to.
type decision struct {
	notices []notice
	next    []string
}

type (
	pageHandler func(request) (page, error)
	formHandler func(submission) (decision, error)
)

// notFoundError marks a request for something that is not there.
type notFoundError struct{ error }

func (m notFoundError) Unwrap() error { return m.error }

func noSuchPage(request) (page, error) {
	return page{}, notFoundError{problem.Failed("there is no such page").Next("start from the inbox")}
}

func (s *Server) servePage(draw pageHandler) http.Handler { return s.serveForm(nil, draw) }

// serveForm runs a form's decision as the only writer. If that is refused, it draws the view again with the reason.
func (s *Server) serveForm(decide formHandler, draw pageHandler) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		next, drawn, status := s.answer(r, decide, draw)
		if next != "" {
			http.Redirect(out, r, next, status)
			return
		}
		s.draw(out, drawn, status)
	})
}

// answer handles a request and closes the workspace before the page is sent, so a slow browser blocks nobody.
func (s *Server) answer(r *http.Request, decide formHandler, draw pageHandler) (next string, f frame, status int) {
	s.requestLock.Lock()
	defer s.requestLock.Unlock()
	status = http.StatusOK
	w, err := s.open(func(message string) { s.notify(notice{Tone: "warn", Text: sentence(message)}) })
	if err == nil {
		defer w.Close()
		if decide != nil {
			if next, err = s.decide(w, r, decide); err == nil {
				return next, f, http.StatusSeeOther
			}
			status = statusOf(err)
			s.notify(noticeOf(err))
		}
		err = f.fill(w, r, draw)
	}
	if err != nil {
		status = statusOf(err)
		f.page = page{Template: "problem", Title: "That did not work", Body: noticeOf(err)}
		s.notices = slices.DeleteFunc(s.notices, noticeOf(err).equals)
	}
	f.Notices = s.notices
	s.notices = nil
	return "", f, status
}

func (s *Server) decide(w *workspace.Workspace, r *http.Request, decide formHandler) (next string, err error) {
	var made decision
	err = review.Update(w, func(tx *review.Tx) (err error) {
		made, err = decide(submission{request{r, tx.View}, tx})
		return err
	})
	s.notify(made.notices...)
	return s.link(made.next...), err
}

func (s *Server) notify(notices ...notice) {
	for _, n := range notices {
		if !slices.ContainsFunc(s.notices, n.equals) {
			s.notices = append(s.notices, n)
		}
	}
}

func (f *frame) fill(w *workspace.Workspace, r *http.Request, draw pageHandler) error {
	view, err := review.Open(w)
	if err != nil {
		return err
	}
	head, err := w.Repo.Head()
	if err != nil {
		return err
	}
	f.Workspace = filepath.Base(w.Dir)
	f.Branch = head.Branch()
	f.Waiting = len(view.Waiting())
	f.Query = r.FormValue("q")
	f.page, err = draw(request{r, view})
	return err
}

func noticeOf(err error) notice {
	return notice{Tone: "bad", Text: sentence(err.Error()), Hint: sentence(problem.HintOf(err))}
}

func statusOf(err error) int {
	_, isMissing := errors.AsType[notFoundError](err)
	switch class := problem.ClassOf(err); {
	case isMissing || errors.Is(err, review.ErrUnknown):
		return http.StatusNotFound
	case class == problem.Misuse:
		return http.StatusBadRequest
	case class == problem.Refusal:
		return http.StatusConflict
	}
	return http.StatusInternalServerError
}

// draw spells out hidden characters in the whole page at once, so that no template can forget to.
func (s *Server) draw(out http.ResponseWriter, f frame, status int) {
	var html strings.Builder
	err := errors.Join(
		s.pages.ExecuteTemplate(&html, "top", f),
		s.pages.ExecuteTemplate(&html, f.Template, f.Body),
		s.pages.ExecuteTemplate(&html, "bottom", f),
	)
	if err != nil {
		http.Error(out, "hone could not draw the page; please report this: "+err.Error(), http.StatusInternalServerError)
		return
	}
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	out.WriteHeader(status)
	_, _ = out.Write([]byte(strings.ReplaceAll(sanitize.Terminal(html.String()), "<U+", "&lt;U+")))
}

// revision is the proposal's revision that the form showed. A form without one is refused.
func (r request) revision() (string, error) {
	if revision := r.PostFormValue("revision"); revision != "" {
		return revision, nil
	}
	return "", problem.Usage("the form names no revision").Next("nothing was changed; reload the page and try again")
}
