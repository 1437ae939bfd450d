package guard

import (
	"fmt"
	"net/netip"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/wasmharness/harness/sdk"
)

// A rule covers a set of endpoints; see [Policy] for its spellings.
type rule struct {
	endpoint // with no port, it covers every port
	reach    reach
}

// A reach says which hosts a rule covers. Its value is the rule's prefix.
type reach string

const (
	withSubdomains reach = ""
	onlySubdomains reach = "*."
	onlyHost       reach = "="
	anyHost        reach = "*"
)

const ruleExamples = `write one host in each rule, such as "example.com" or "localhost:8080"`

// parseRule reads a rule, or a pasted URL that says no more than a rule can.
func parseRule(text string) (rule, *PolicyError) {
	s := strings.TrimSpace(text)
	if strings.Contains(s, "@") {
		// The text is not repeated, as it may hold a password.
		return rule{}, mistake(`a rule has a user name or a password, before an "@"`, "write the host alone")
	}
	if strings.ContainsFunc(s, isTypographic) {
		// IDNA would take it for part of a name, and the rule would match nothing.
		return rule{}, mistake(sdk.Quote(text)+" has smart quotes, or other punctuation that no host has", "retype it plainly, and "+ruleExamples)
	}
	if scheme, rest, found := strings.Cut(s, "://"); found {
		switch strings.ToLower(scheme) {
		case "http", "https", "ws", "wss":
			s = rest
		default:
			return rule{}, mistake(sdk.Quote(text)+" is not a web address", ruleExamples)
		}
	}
	if _, err := netip.ParsePrefix(s); err == nil {
		return rule{}, mistake(sdk.Quote(text)+" is a range of addresses", "name each address, or each host with allow_private = true")
	}
	authority, path := cutAuthority(s)
	r, err := parsePattern(authority)
	switch {
	case err != nil:
		return rule{}, mistake(fmt.Sprintf("%s is not a host rule: %v", sdk.Quote(text), err), ruleExamples)
	case path != "" && path != "/":
		return rule{}, mistake(sdk.Quote(text)+" has a path, but a rule covers a whole host", fmt.Sprintf("write %q if you mean all of it", r))
	}
	return r, nil
}

func isTypographic(r rune) bool {
	return r > unicode.MaxASCII && (unicode.In(r, unicode.Pi, unicode.Pf, unicode.Pd, unicode.Ps, unicode.Pe, unicode.Sm) || strings.ContainsRune("、،•′″", r))
}

func parsePattern(s string) (r rule, err error) {
	if addr, err := netip.ParseAddr(s); err == nil && addr.Zone() == "" {
		return rule{endpoint: addressEndpoint(addr, 0)}, nil
	}
	if host, port, hasPort := cutPort(s); host == string(anyHost) {
		if hasPort {
			r.port, err = parsePort(port)
		}
		r.reach = anyHost
		return r, err
	}
	for _, prefix := range []reach{onlySubdomains, onlyHost} {
		if rest, found := strings.CutPrefix(s, string(prefix)); found {
			r.reach, s = prefix, rest
			break
		}
	}
	if r.endpoint, err = parseEndpoint(s); r.addr.IsValid() {
		if r.reach == onlySubdomains {
			return rule{}, errHost
		}
		r.reach = withSubdomains // an address has none
	}
	return r, err
}

func (r rule) String() string { return string(r.reach) + r.endpoint.String() }

func (r rule) covers(e endpoint) bool {
	return (r.port == 0 || r.port == e.port) && r.coversHost(e)
}

func (r rule) coversHost(e endpoint) bool {
	switch {
	case r.reach == anyHost:
		return true
	case e.name == r.name:
		return r.reach != onlySubdomains
	case r.reach == onlyHost || r.addr.IsValid() || e.addr.IsValid():
		return false
	}
	prefix, found := strings.CutSuffix(e.name, r.name)
	return found && strings.HasSuffix(prefix, ".")
}

func canonicalRule(text string) (string, *PolicyError) {
	r, err := parseRule(text)
	return r.String(), err
}

// canonicalGrant is canonicalRule for a rule that permits something, which may
// not cover the sites of strangers by accident.
func canonicalGrant(text string) (string, *PolicyError) {
	r, err := parseRule(text)
	if err == nil && (r.reach == withSubdomains || r.reach == onlySubdomains) && r.isPublicSuffix() {
		err = mistake(
			sdk.Quote(text)+" is a public suffix, under which anyone can register a site",
			fmt.Sprintf("name a site, such as %q, or write %q for this host alone", "example."+r.name, rule{r.endpoint, onlyHost}))
	}
	return r.String(), err
}

func (e endpoint) isPublicSuffix() bool {
	if e.addr.IsValid() {
		return false
	}
	// Asking about a subdomain finds the list's wildcard entries too. A single
	// label that is not on the list, such as "localhost", is just a host.
	suffix, icann := publicsuffix.PublicSuffix("x." + e.name)
	return len(suffix) >= len(e.name) && (icann || strings.Contains(suffix, "."))
}

func (e endpoint) hasPublicSuffix() bool {
	dot := strings.LastIndexByte(e.name, '.')
	return dot >= 0 && endpoint{name: e.name[dot+1:]}.isPublicSuffix()
}

type rules []rule

// compile parses rules that [Policy.Normalize] has passed.
func compile(texts ...string) rules {
	var list rules
	for _, text := range texts {
		if r, err := parseRule(text); err == nil {
			list = append(list, r)
		}
	}
	return list
}

// find returns the first rule that covers the endpoint.
func (list rules) find(e endpoint) (rule, bool) {
	for _, r := range list {
		if r.covers(e) {
			return r, true
		}
	}
	return rule{}, false
}

// name reports whether a rule other than "*" covers the endpoint.
func (list rules) name(e endpoint) bool {
	for _, r := range list {
		if r.reach != anyHost && r.covers(e) {
			return true
		}
	}
	return false
}
