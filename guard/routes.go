package guard

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// routes says which connections go through an upstream proxy.
type routes struct {
	tunnels, plain *gateway // nil if the variable is not set
	exempt         func(endpoint) bool
}

// A gateway is an upstream proxy, such as a company's.
type gateway struct {
	endpoint
	variable    string // that names it
	tls         bool
	credentials string // a whole header line, or empty
	// unusable fails each connection that needs the gateway. None goes around it.
	unusable error
}

func routesFromEnvironment() routes {
	env := httpproxy.FromEnvironment()
	// The package is asked only about NO_PROXY: it would take a proxy that it
	// cannot parse for none.
	proxyFor := (&httpproxy.Config{HTTPProxy: "gateway.invalid", NoProxy: env.NoProxy}).ProxyFunc()
	return routes{
		tunnels: parseGateway("HTTPS_PROXY", env.HTTPSProxy),
		plain:   parseGateway("HTTP_PROXY", env.HTTPProxy),
		exempt: func(e endpoint) bool {
			via, err := proxyFor(&url.URL{Scheme: "http", Host: e.String()})
			return via == nil && err == nil
		},
	}
}

// to returns the gateway to an endpoint, or nil if it is dialled directly.
func (r routes) to(e endpoint, tunnel bool) *gateway {
	via := r.plain
	if tunnel {
		via = r.tunnels
	}
	if via == nil || e.isLocalhost() || r.exempt(e) {
		return nil
	}
	return via
}

// parseGateway repeats no part of a value that it refuses, since any part of a
// malformed one may be the password.
func parseGateway(variable, value string) *gateway {
	if value = strings.TrimSpace(value); value == "" {
		return nil
	}
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	unusable := &gateway{unusable: fmt.Errorf("%s is not the URL of an http or https proxy; write it as "+
		"http://user:password@proxy.example:3128, with any punctuation in the password percent-encoded", variable)}
	u, err := url.Parse(value)
	if err != nil || defaultPorts[u.Scheme] == 0 || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return unusable
	}
	e, err := parseEndpoint(u.Host)
	if err != nil {
		return unusable
	}
	e.port = cmp.Or(e.port, defaultPorts[u.Scheme])
	g := &gateway{endpoint: e, variable: variable, tls: u.Scheme == "https"}
	if u.User != nil {
		password, _ := u.User.Password()
		g.credentials = "Proxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)) + "\r\n"
	}
	return g
}

func (g *gateway) String() string { return fmt.Sprintf("the proxy %s (%s)", g.endpoint, g.variable) }
