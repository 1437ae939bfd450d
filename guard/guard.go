// Package guard decides what a browser agent may do, and where its browser may
// connect.
//
// [Guard.Evaluate] rules on each proposed action, from the host's own capture
// of the page. [Guard.Listen] starts the proxy that holds every connection to
// the allowlist, whatever the page does. The package knows no browser and no
// plugin.
package guard

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
)

// A Guard enforces one [Policy]. It is safe for concurrent use.
type Guard struct {
	original Policy
	terms    atomic.Pointer[terms]
	routes   routes
	options  Options

	mu   sync.Mutex
	open map[net.Conn]endpoint // the proxies' connections to servers
}

// Options holds what a [Policy] cannot say. The zero value is ready to use.
type Options struct {
	// Checks run in order after the policy's gates.
	Checks []Check
	// Resolve looks up a name for the proxy. Nil is the system's resolver.
	Resolve func(ctx context.Context, name string) ([]netip.Addr, error)
	// Dial opens a TCP connection for the proxy, to an address that has passed
	// the policy or is the upstream proxy's. Nil is the system's dialer.
	Dial func(ctx context.Context, addr netip.AddrPort) (net.Conn, error)
}

// A Check is an extra rule. It can only tighten a decision: [Allow], or an
// empty outcome, leaves it as it is, and an unknown outcome counts as [Block].
type Check func(Proposal) (outcome Outcome, reason string)

// New returns a guard for the policy, or the error of [Policy.Normalize]. What
// its proxy allows goes on by HTTPS_PROXY, HTTP_PROXY and NO_PROXY as they are now.
func New(policy Policy, options Options) (*Guard, error) {
	policy, err := policy.Normalize()
	if err != nil {
		return nil, err
	}
	options.Checks = slices.Clone(options.Checks)
	if options.Resolve == nil {
		options.Resolve = systemResolve
	}
	if options.Dial == nil {
		options.Dial = systemDial
	}
	g := &Guard{original: policy, routes: routesFromEnvironment(), options: options, open: map[net.Conn]endpoint{}}
	g.terms.Store(&terms{policy, newAllowlist(policy)})
	return g, nil
}

// CheckPage reports why the URL may not be a top-level document, or nil if it
// may. The proxy cannot tell a page from an image, so the browser has to ask
// this for each top-level request and redirect.
func (g *Guard) CheckPage(url string) error {
	if isBlank(url) {
		return nil
	}
	if l, err := parseURL(url); err == nil {
		if r := checkSeal(l.endpoint); r != nil {
			return r
		}
	}
	if r := g.hosts().checkURL(url, asPage); r != nil {
		return r
	}
	return nil
}
