package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// A Login is the user and password that a URL had before its host.
type Login struct{ Origin, User, Password string }

// userinfo has the groups scheme, user, password and host.
var userinfo = regexp.MustCompile(`(?i)\b(https?://)([^\s/?#:"]*):([^\s/?#"]+)@([\w.:\[\]-]*[\w\]])`)

// CutLogins takes each user:password@ out of the URLs in a text.
func CutLogins(text string) (_ string, logins []Login) {
	if !strings.Contains(text, "@") {
		return text, nil
	}
	text = userinfo.ReplaceAllStringFunc(text, func(found string) string {
		m := userinfo.FindStringSubmatch(found)
		logins = append(logins, Login{strings.ToLower(m[1] + m[4]), unescaped(m[2]), unescaped(m[3])})
		return m[1] + m[4]
	})
	return text, logins
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

var hostName = regexp.MustCompile(`(?i)^\(?(?:https?://)?((?:localhost|(?:\d{1,3}\.){3}\d{1,3}|(?:[a-z\d-]+\.)+[a-z]{2,})(?::\d+)?)(?:[/?#]|[.)!:]*$)`)

// Hosts returns those that a text names, alone or in a URL. That of a mail address is none.
func Hosts(text string) (hosts []string) {
	for _, w := range wordsOf(text) {
		if m := hostName.FindStringSubmatch(w.text); m != nil {
			hosts = append(hosts, strings.ToLower(m[1]))
		}
	}
	return hosts
}

// PageWithoutLogins returns a capture whose addresses have no user:password@.
func PageWithoutLogins(p *sdk.Page) *sdk.Page {
	clean := *p
	clean.Nodes, clean.Frames = slices.Clone(p.Nodes), slices.Clone(p.Frames)
	clean.URL, _ = CutLogins(p.URL)
	for i, frame := range p.Frames {
		clean.Frames[i], _ = CutLogins(frame)
	}
	for i := range clean.Nodes {
		n := &clean.Nodes[i]
		n.Attrs = slices.Clone(n.Attrs)
		for j, a := range n.Attrs {
			n.Attrs[j].Value, _ = CutLogins(a.Value)
		}
	}
	return &clean
}
