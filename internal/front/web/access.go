package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
)

const largestForm = 1 << 20

// checkAccess lets through only requests for this server, from its own page, with this run's token.
func (s *Server) checkAccess(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy",
			"default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "+
				"frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin") // with no-referrer, a browser sends "Origin: null" with our own forms
		header.Set("Cache-Control", "no-store")

		first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case !namesLoopback(r.Host):
			http.Error(w, "hone answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
		case !fromOwnPage(r):
			http.Error(w, "hone takes requests only from its own page.", http.StatusForbidden)
		case equalSecret(first, s.launchToken) && !s.launchTokenUsed.Swap(true):
			http.Redirect(w, r, s.link(), http.StatusSeeOther)
		case !equalSecret(first, s.token):
			http.Error(w, "This address lacks the token of this run. Open the one that `hone ui` printed.", http.StatusForbidden)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, largestForm)
			if err := r.ParseForm(); err != nil {
				http.Error(w, "hone cannot read the request, and changed nothing: "+err.Error(), http.StatusBadRequest)
				return
			}
			next.ServeHTTP(w, r)
		}
	})
}

// namesLoopback stops a site that points its own name at 127.0.0.1. Any port will do, since ssh may forward another.
func namesLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "127.0.0.1" || strings.EqualFold(host, "localhost")
}

// fromOwnPage relies on browsers sending Origin with every form, and with every script's request to another site.
func fromOwnPage(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return strings.EqualFold(origin, "http://"+r.Host)
	}
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}

func equalSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
