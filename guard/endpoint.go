package guard

import (
	"errors"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// An endpoint is a host and a port, in the one spelling that rules compare.
type endpoint struct {
	name string     // in lower-case ASCII with no trailing dot, or addr as text
	addr netip.Addr // valid if the host is an address
	port uint16     // zero if none was given
}

var (
	errScheme = errors.New("the scheme is not http or https")
	errHost   = errors.New("the host is neither a name nor an address")
	errPort   = errors.New("the port is not a number from 1 to 65535")
)

// A location is a web URL, taken apart.
type location struct {
	endpoint
	scheme    string
	authority string // as written, without any user and password
	rest      string // the path, query and fragment, as written
}

var (
	defaultPorts = map[string]uint16{"http": 80, "https": 443}
	dropBreaks   = strings.NewReplacer("\t", "", "\n", "", "\r", "")
)

// parseURL finds the host that a browser would. Package net/url differs from
// browsers on backslashes, missing slashes and stray percent signs.
func parseURL(raw string) (location, error) {
	scheme, rest := cutScheme(raw)
	if defaultPorts[scheme] == 0 {
		return location{}, errScheme
	}
	authority, rest := cutAuthority(strings.TrimLeft(rest, `/\`))
	authority = authority[strings.LastIndexByte(authority, '@')+1:]
	e, err := parseEndpoint(strings.TrimSuffix(authority, ":"))
	if err != nil {
		return location{}, err
	}
	if e.port == 0 {
		e.port = defaultPorts[scheme]
	}
	return location{endpoint: e, scheme: scheme, authority: authority, rest: rest}, nil
}

func cutScheme(raw string) (scheme, rest string) {
	raw = dropBreaks.Replace(strings.TrimFunc(raw, func(r rune) bool { return r <= ' ' }))
	scheme, rest, found := strings.Cut(raw, ":")
	if !found || strings.ContainsFunc(scheme, func(r rune) bool { return r >= utf8.RuneSelf || r == '/' }) {
		return "", raw
	}
	return strings.ToLower(scheme), rest
}

func cutAuthority(s string) (authority, rest string) {
	if end := strings.IndexAny(s, `/\?#`); end >= 0 {
		return s[:end], s[end:]
	}
	return s, ""
}

func isBlank(raw string) bool {
	scheme, rest := cutScheme(raw)
	page, _ := cutAuthority(rest)
	return scheme == "about" && page == "blank"
}

// sameHost reports whether two URLs are on one server. The move from http to
// https stays on it; a move to another port does not.
func (l location) sameHost(o location) bool {
	standard := l.port == defaultPorts[l.scheme] && o.port == defaultPorts[o.scheme]
	return l.name == o.name && (l.port == o.port || standard)
}

// parseEndpoint reads "host" or "host:port".
func parseEndpoint(s string) (endpoint, error) {
	host, port, hasPort := cutPort(s)
	e, err := parseHost(host)
	if err == nil && hasPort {
		e.port, err = parsePort(port)
	}
	return e, err
}

func cutPort(s string) (host, port string, found bool) {
	if colon := strings.LastIndexByte(s, ':'); colon > strings.LastIndexByte(s, ']') {
		return s[:colon], s[colon+1:], true
	}
	return s, "", false
}

func parsePort(s string) (uint16, error) {
	port, err := strconv.ParseUint(s, 10, 16)
	if err != nil || port == 0 {
		return 0, errPort
	}
	return uint16(port), nil
}

// browserIDNA is as lenient as browsers are: real hosts have underscores, and
// hyphens anywhere.
var browserIDNA = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))

const maxNameLength = 253

func parseHost(s string) (endpoint, error) {
	if strings.HasPrefix(s, "[") && strings.HasSuffix(s, "]") {
		addr, err := netip.ParseAddr(s[1 : len(s)-1])
		if err != nil || !addr.Is6() || addr.Zone() != "" {
			return endpoint{}, errHost
		}
		return addressEndpoint(addr, 0), nil
	}
	name, err := url.PathUnescape(s)
	if err != nil || len(name) > 4*maxNameLength || !utf8.ValidString(name) {
		return endpoint{}, errHost
	}
	if name, err = browserIDNA.ToASCII(name); err != nil {
		return endpoint{}, errHost
	}
	name = strings.TrimSuffix(name, ".")
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if label == "" || strings.ContainsFunc(label, func(r rune) bool { return !isNameChar(r) }) {
			return endpoint{}, errHost
		}
	}
	if isNumber(labels[len(labels)-1]) {
		addr, ok := parseIPv4(labels)
		if !ok {
			return endpoint{}, errHost
		}
		return addressEndpoint(addr, 0), nil
	}
	if len(name) > maxNameLength {
		return endpoint{}, errHost
	}
	return endpoint{name: name}, nil
}

func isNameChar(r rune) bool {
	return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '_'
}

func addressEndpoint(addr netip.Addr, port uint16) endpoint {
	addr = addr.Unmap().WithZone("")
	if addr.Is6() {
		return endpoint{name: "[" + addr.String() + "]", addr: addr, port: port}
	}
	return endpoint{name: addr.String(), addr: addr, port: port}
}

func (e endpoint) String() string {
	if e.port == 0 {
		return e.name
	}
	return e.name + ":" + strconv.Itoa(int(e.port))
}

func (e endpoint) isLocalhost() bool {
	return e.name == "localhost" || strings.HasSuffix(e.name, ".localhost")
}

// isPrivate reports whether the host is known, with no lookup, not to be public.
func (e endpoint) isPrivate() bool {
	return e.isLocalhost() || e.addr.IsValid() && isPrivate(e.addr)
}
