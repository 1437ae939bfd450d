package ui

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"strings"
)

// admit lets a request through only if it comes from the page itself, or from a
// program, and has the token. That is never a cookie, which a browser would also
// send to every other port of this machine.
func (s *Server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Cache-Control":                "no-store",
			"Content-Security-Policy":      "default-src 'none'; frame-ancestors 'none'",
			"Cross-Origin-Opener-Policy":   "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin",
			"Referrer-Policy":              "no-referrer",
			"X-Content-Type-Options":       "nosniff",
		} {
			w.Header().Set(name, value)
		}
		token, inHeader := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !inHeader {
			token = r.URL.Query().Get("token")
		}
		switch {
		case !s.isOwnHost(r.Host):
			refuse(w, problem(http.StatusForbidden, "the control page answers only as 127.0.0.1:%d or localhost:%[1]d", s.port))
		case isForeign(r):
			refuse(w, problem(http.StatusForbidden, "the control page takes no requests from other pages"))
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, problem(http.StatusUnauthorized, "the token is missing or out of date; open the whole URL that `harness ui` printed"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isOwnHost is false for a name that someone has pointed at this machine.
func (s *Server) isOwnHost(host string) bool {
	name, hasPort := strings.CutSuffix(host, fmt.Sprint(":", s.port))
	return (hasPort || s.port == 80) && (name == "127.0.0.1" || name == "localhost")
}

// isForeign reports a request that another origin's page has made. A link to the control page is none.
func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin != "http://"+r.Host
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && (r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Dest") != "document")
}
