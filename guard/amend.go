package guard

import (
	"cmp"
	"net"
	"slices"
)

// An Amendment changes a running guard's policy. Its lists can only tighten the
// policy that the guard was made with; who may raise Autonomy is for the caller to decide.
type Amendment struct {
	// Autonomy replaces the policy's, unless it is empty.
	Autonomy Autonomy
	// Within, unless it is empty, holds host rules of which one must cover a
	// host as well as one of the policy's Allow.
	Within []string
	// These are added to the policy's.
	Deny, DeniedTools, ApprovalRequiredTools []string
	// BlockInjection makes the mode [InjectionBlock].
	BlockInjection bool
}

// terms are what a guard enforces at one time.
type terms struct {
	policy Policy
	hosts  allowlist
}

// Amend replaces any earlier amendment, and ends the proxies' connections to
// the hosts that it rules out. Its error is a [*PolicyError], and then nothing has changed.
func (g *Guard) Amend(a Amendment) error {
	p := g.original
	p.Autonomy = cmp.Or(a.Autonomy, p.Autonomy)
	p.Deny = slices.Concat(a.Deny, p.Deny)
	p.DeniedTools = slices.Concat(a.DeniedTools, p.DeniedTools)
	p.ApprovalRequiredTools = slices.Concat(a.ApprovalRequiredTools, p.ApprovalRequiredTools)
	if a.BlockInjection {
		p.Injection = InjectionBlock
	}
	p, err := p.Normalize()
	if err != nil {
		return err
	}
	hosts := newAllowlist(p)
	for i, text := range a.Within {
		r, err := parseRule(text)
		if err != nil {
			return err.at("allow", i)
		}
		hosts.within = append(hosts.within, r)
	}
	if hosts.within != nil {
		p.Allow = hosts.narrowed()
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	p.Mode = g.terms.Load().policy.Mode
	g.terms.Store(&terms{p, hosts})
	for conn, to := range g.open {
		if !hosts.keeps(conn, to) {
			conn.Close()
		}
	}
	return nil
}

// Policy returns the policy as amended. The caller must not change its lists.
func (g *Guard) Policy() Policy { return g.terms.Load().policy }

func (g *Guard) hosts() *allowlist { return &g.terms.Load().hosts }

// track keeps a proxy's connection, until release, for an amendment to end. One
// may have come while it was being made.
func (g *Guard) track(conn net.Conn, to endpoint) (release func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open[conn] = to; !g.hosts().keeps(conn, to) {
		conn.Close()
	}
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.open, conn)
	}
}

// keeps reports whether a connection that is open may stay so.
func (a *allowlist) keeps(conn net.Conn, to endpoint) bool {
	if direct, ok := conn.(*net.TCPConn); ok {
		at, _ := direct.RemoteAddr().(*net.TCPAddr)
		denies := func(r rule) bool {
			return r.addr.IsValid() && r.covers(addressEndpoint(at.AddrPort().Addr().Unmap(), to.port))
		}
		if slices.ContainsFunc(a.deny, denies) {
			return false
		}
	}
	return a.check(to, asResource) == nil
}

// narrowed spells out the hosts that both lists cover. That is for showing
// only: as a list of its own, it could name a private address into reach.
func (a *allowlist) narrowed() []string {
	both := []string{}
	for _, asked := range a.within {
		for _, allowed := range a.pages {
			r, meets := asked.meet(allowed)
			unnamed := allowed.reach == anyHost && r.reach != anyHost && r.isPrivate() && !a.private
			if meets && !unnamed && !slices.Contains(both, r.String()) {
				both = append(both, r.String())
			}
		}
	}
	return both
}

// meet returns the rule that covers what both do, if they share anything.
func (r rule) meet(other rule) (rule, bool) {
	port := cmp.Or(r.port, other.port)
	if !other.includesHosts(r) {
		r, other = other, r
	}
	meets := other.includesHosts(r) && (r.port == 0 || other.port == 0 || r.port == other.port)
	r.port = port
	return r, meets
}

func (r rule) includesHosts(other rule) bool {
	switch {
	case r.reach == anyHost || other.reach == anyHost:
		return r.reach == anyHost
	case r.name == other.name:
		return r.reach == withSubdomains || r.reach == other.reach
	}
	return r.coversHost(other.endpoint)
}
