package secrets

import (
	"net/url"
	"strings"

	"github.com/wasmharness/harness/internal/redact"
)

// TakeLogins returns a text without the user:password@ of its URLs, which [Store.Address] puts back.
func (s *Store) TakeLogins(text string) string {
	text, logins := redact.CutLogins(text)
	for _, l := range logins {
		name := s.add("password", l.Password, false, nil)
		for _, g := range s.given {
			delete(g.Logins, l.Origin)
		}
		if s.given[name] == nil { // it is a declared secret too
			text := s.values[name]
			name = s.newName("password")
			s.given[name], s.values[name] = &Given{Kind: credential}, text
		}
		if g := s.given[name]; g.Logins == nil {
			g.Logins = map[string]string{}
		}
		s.given[name].Logins[l.Origin] = l.User
	}
	return text
}

// HasLogins reports whether a page may have a password in its addresses.
func (s *Store) HasLogins() bool {
	for _, g := range s.given {
		if len(g.Logins) > 0 {
			return true
		}
	}
	return false
}

// Address returns a URL as the browser is to open it: with its origin's login, and
// with any credential that was taken out of it, if that is for its host.
func (s *Store) Address(address, startURL string) string {
	origin := originOf(address)
	address = s.replace(address, func(name string) (string, bool) {
		value := strings.ReplaceAll(url.QueryEscape(s.values[name]), "+", "%20")
		return value, s.given[name] != nil && s.Stray([]string{name}, origin+"/", startURL) == ""
	})
	for name, g := range s.given {
		if user, has := g.Logins[origin]; has {
			return strings.Replace(address, "://", "://"+url.UserPassword(user, s.values[name]).String()+"@", 1)
		}
	}
	return address
}

// Option returns the name of an option as the page has it.
func (s *Store) Option(option string) string {
	return s.replace(option, func(name string) (string, bool) { return s.values[name], s.given[name] != nil })
}

func originOf(address string) string {
	scheme, rest, _ := strings.Cut(strings.ToLower(address), "://")
	return scheme + "://" + rest[:strings.IndexAny(rest+"/", "/?#")]
}
