package host_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
)

func TestAResourcesHostIsNeverAPage(t *testing.T) {
	const register = `<!doctype html><script>const ready = navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready)</script>`
	cdn := serveEgress(t, register+`<script>ready.then(() => parent.postMessage(0, '*'))</script>`)
	site := serveEgress(t, register+`<script>onmessage = () => ready.then(() => document.body.append('Workers ready'))</script>
		<iframe src="`+cdn.url+`"></iframe><button onclick="eval(decodeURIComponent(location.hash.slice(1)))">Leave</button>`)
	s := openGuarded(t, site.url, host.Options{Guard: guard.Policy{Resources: []string{cdn.address}}})

	visit := 0
	for _, path := range []string{"/page", "/worker-page"} {
		for name, script := range map[string]string{
			"script":                    `location = TO`,
			"redirect chain":            `location = '/redirect?to=/redirect?to=' + TO`,
			"meta refresh":              `location = '/refresh?to=' + TO`,
			"form post":                 `document.body.appendChild(Object.assign(document.createElement('form'), {action: TO, method: 'post'})).submit()`,
			"new tab":                   `open(TO)`,
			"popup":                     `open(TO, '', 'width=200')`,
			"new tab that redirects":    `open('/redirect?to=' + TO)`,
			"blank tab that is sent":    `open().location = TO`,
			"service worker's redirect": `location = '/worker-redirect?to=' + TO`,
		} {
			t.Run(name+" to "+path[1:], func(t *testing.T) {
				visit++
				mustTool(t, s, "navigate", "url", fmt.Sprintf("%s/?%d#%s", site.url, visit, strings.Replace(script, "TO", "'"+cdn.url+path+"'", 1)))
				awaitText(t, s, "Workers ready")
				_ = tryTool(t, s, "click", "ref", "button") // some routes fail the click, and some leave a notice
				page, err := s.Observe(t.Context(), host.Query{})
				_, fetched := cdn.asked.LoadAndDelete(path)
				_, shown := cdn.asked.LoadAndDelete("/shown")
				// A popup's request can go out as its window is being closed, as a frame's could.
				if err != nil || strings.HasPrefix(page.URL, cdn.url) || fetched && name != "popup" || shown {
					t.Errorf("the tab is at %s (%v); the page was fetched: %v; its script ran: %v", page.URL, err, fetched, shown)
				}
			})
		}
	}
}

// A madeUpNetwork resolves names by a table, and leads every address to one server.
type madeUpNetwork struct {
	mu             sync.Mutex
	lookups, dials []string
}

func (n *madeUpNetwork) options(t *testing.T, policy guard.Policy, handler http.HandlerFunc) host.Options {
	for _, name := range []string{"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"} {
		t.Setenv(name, "")
		t.Setenv(strings.ToLower(name), "")
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	addresses := map[string]string{"inside.shop.example": "10.0.0.7", "gateway.example": "10.0.0.9", "far.shop.example": ""}
	return host.Options{
		Guard: policy,
		Resolve: func(_ context.Context, name string) ([]netip.Addr, error) {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.lookups = append(n.lookups, name)
			address, listed := addresses[name]
			if !listed {
				address = "192.0.2.1"
			} else if address == "" {
				return nil, errors.New("no such host")
			}
			return []netip.Addr{netip.MustParseAddr(address)}, nil
		},
		Dial: func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
			n.mu.Lock()
			n.dials = append(n.dials, addr.String())
			n.mu.Unlock()
			return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
		},
	}
}

func (n *madeUpNetwork) seen() (lookups, dials []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(n.lookups))), slices.Compact(slices.Sorted(slices.Values(n.dials)))
}

func TestHostsAsTheBrowserSpellsThem(t *testing.T) {
	allowed := []string{
		"WWW.Shop.EXAMPLE", "shop.example.", "BÜCHER.example", "ports.example:8080", "0xC0000207", "192.0.519", "[::ffff:c000:207]", "[2001:DB8:0::7]",
	}
	refused := []string{
		"notshop.example", "shop.example.evil.example", "evil.example\\.shop.example", "ѕhop.example", "bucher.example",
		"ports.example:8081", "0xC0000208", "[2001:db8::8]", "inside.shop.example", "ADMIN.shop.example.",
	}
	var reached sync.Map
	var n madeUpNetwork
	policy := guard.Policy{
		Allow: []string{"shop.example", "bücher.example", "ports.example:8080", "192.0.2.7", "[2001:db8::7]"}, Deny: []string{"admin.shop.example"},
	}
	hosts := slices.Concat(allowed, refused)
	s := openGuarded(t, "http://shop.example/", n.options(t, policy, func(w http.ResponseWriter, r *http.Request) {
		reached.Store(r.URL.RawQuery, true)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.URL.Path == "/" {
			fmt.Fprintf(w, `<body><script>Promise.allSettled(%q.split(' ').map((host, i) => fetch('http://' + host + '/x?' + i)))
				.then(() => document.body.append('All tried'))</script>`, strings.Join(hosts, " "))
		}
	}))
	awaitText(t, s, "All tried")
	for i, name := range hosts {
		_, fetched := reached.Load(fmt.Sprint(i))
		failure := tryTool(t, s, "navigate", "url", "http://shop.example@"+name+"/page")
		if want := i < len(allowed); fetched != want || (failure == nil) != want {
			t.Errorf("%s: fetched: %v; opening it: %v; want allowed: %v", name, fetched, failure, want)
		}
	}
	lookups, dials := n.seen()
	want := [][]string{
		{"inside.shop.example", "ports.example", "shop.example", "www.shop.example", "xn--bcher-kva.example"},
		{"192.0.2.1:80", "192.0.2.1:8080", "192.0.2.7:80", "[2001:db8::7]:80"},
	}
	if diff := cmp.Diff(want, [][]string{lookups, dials}); diff != "" {
		t.Errorf("lookups and dials (-want +got)\n%s", diff)
	}
}

func TestBrowsingBehindACompanysProxy(t *testing.T) {
	var heard sync.Map
	var n madeUpNetwork
	opts := n.options(t, guard.Policy{Allow: []string{"shop.example"}}, func(w http.ResponseWriter, r *http.Request) {
		login := &http.Request{Header: http.Header{"Authorization": r.Header["Proxy-Authorization"]}}
		if user, password, _ := login.BasicAuth(); user != "ida" || password != "hunter2" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		heard.Store(r.Method+" "+r.RequestURI, true)
		fmt.Fprint(w, `<!doctype html><link rel=icon href="data:,"><body><script>
			Promise.allSettled(['https://shop.example', 'https://evil.example', 'http://evil.example'].map(url => fetch(url)))
			.then(() => document.body.append('All tried'))</script>`)
	})
	t.Setenv("http_proxy", "http://ida:hunter2@gateway.example:3128")
	t.Setenv("https_proxy", "http://ida:hunter2@gateway.example:3128")
	s := openGuarded(t, "http://far.shop.example/", opts)
	awaitText(t, s, "All tried")

	var requests []string
	heard.Range(func(request, _ any) bool {
		requests = append(requests, fmt.Sprint(request))
		return true
	})
	slices.Sort(requests)
	_, dials := n.seen()
	want := [][]string{{"CONNECT shop.example:443", "GET http://far.shop.example/"}, {"10.0.0.9:3128"}, {"evil.example"}}
	if diff := cmp.Diff(want, [][]string{requests, dials, s.BlockedHosts()}); diff != "" {
		t.Errorf("requests, dials and blocked hosts (-want +got)\n%s", diff)
	}

	t.Setenv("http_proxy", "http://ida:hunter3@gateway.example:3128")
	failure := fmt.Sprint(tryTool(t, openGuarded(t, "", opts), "navigate", "url", "http://shop.example/"))
	if !strings.Contains(failure, "gateway.example:3128 (HTTP_PROXY): it wants a user name") || strings.Contains(failure, "hunter") {
		t.Errorf("with a wrong password: %s", failure)
	}
}
