package guard

import (
	"net/url"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// A Scope is what a yes "for this site" covers: one kind of risk on one origin.
// Equal scopes cover the same actions, and the zero value covers none. Both
// fields are for a person, and hold no page text but host names.
type Scope struct {
	Kind string `json:"kind"`
	Site string `json:"site"`
}

func (s Scope) String() string { return s.Kind + " on " + s.Site }

var scopeKinds = map[Risk]string{
	RiskDestructive: "deletions and other actions that cannot be undone",
	RiskPurchase:    "purchases and payments",
	RiskAuth:        "signing in or out, and granting access",
	RiskUpload:      "uploads",
	RiskMessage:     "sending and publishing",
	RiskSubmit:      "submitting forms and other changes",
	RiskClick:       "clicks that others may see",
}

// Scope returns the scope that the proposal falls in. It is zero for those that
// must be approved one by one: on a page with a suspected injection, when the
// effect is unknown, and when approval_required_tools or a [Check] asks.
func (g *Guard) Scope(p Proposal) Scope {
	t := g.try(p)
	_, hasCredential := credentialIn(p.Arguments)
	if p.Injected || t.unknown || hasCredential || t.listedTool() != nil {
		return Scope{}
	}
	for _, check := range g.options.Checks {
		if outcome, _ := check(p); outcome != Allow && outcome != "" {
			return Scope{}
		}
	}

	if isNavigation(p.Action.Kind) {
		switch site := origin(t.destination); {
		case site == "":
			return Scope{}
		case t.write != nil:
			return Scope{scopeKinds[t.risk], site}
		default:
			return Scope{"opening pages", site}
		}
	}
	if p.Page == nil || origin(p.Page.URL) == "" {
		return Scope{}
	}
	site, here := t.site()
	s := Scope{"ordinary clicks and typing", site}
	if t.impact != "" {
		s.Kind = scopeKinds[t.risk]
	}
	if t.sensitive || t.sendsSecret {
		if t.impact == "" {
			s.Kind = "typing"
		}
		s.Kind += " with passwords, cards or codes"
	}
	if to := origin(t.destination); to != "" && to != here {
		s.Site += ", leading to " + to
	}
	return s
}

// site describes where the action is done, and returns the origin of the element's own frame.
func (t *trial) site() (site, here string) {
	if t.Page == nil {
		return "", ""
	}
	page := origin(t.Page.URL)
	for el := t.target; el.exists(); el = el.parent() {
		if frame := origin(el.documentURL()); frame == page {
			break
		} else if frame != "" {
			return frame + " within " + page, frame
		}
	}
	return page, page
}

// origin returns the scheme, host and port of a web address, or "".
func origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return strings.Trim(sdk.Quote(u.Scheme+"://"+strings.ToLower(u.Host)), `"`)
}
