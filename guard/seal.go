package guard

import (
	"net/netip"
	"sync"
)

// sealed counts the seals on each port. They are the process's, as the ports are.
var sealed = struct {
	sync.RWMutex
	ports map[uint16]int
}{ports: map[uint16]int{}}

// Seal keeps every guard of this process from a port on loopback, whatever its
// policy allows, until release is called. It is for a server by which a person
// controls the agent. An upstream proxy picks the address itself, so through one
// the port is refused on every host.
func Seal(port uint16) (release func()) {
	add := func(n int) {
		sealed.Lock()
		defer sealed.Unlock()
		sealed.ports[port] += n
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

func isSealed(port uint16) bool {
	sealed.RLock()
	defer sealed.RUnlock()
	return sealed.ports[port] > 0
}

// isThisMachine reports whether dialling the address leads to loopback.
func isThisMachine(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	return addr.IsLoopback() || addr.IsUnspecified()
}

// checkSeal rules on a host by its name, and by any addresses that it has resolved to.
func checkSeal(e endpoint, addrs ...netip.Addr) *refusal {
	here := e.isLocalhost() || isThisMachine(e.addr)
	for _, addr := range addrs {
		here = here || isThisMachine(addr)
	}
	if here && isSealed(e.port) {
		return refuse(DomainDenied, "%s is the control page, which the agent's browser may never reach", e)
	}
	return nil
}

// checkSealVia rules on a host whose address a gateway picks.
func checkSealVia(e endpoint) *refusal {
	if isSealed(e.port) {
		return refuse(DomainDenied, "%s has the port of the control page, where an upstream proxy could lead; give the control page another port", e)
	}
	return nil
}
