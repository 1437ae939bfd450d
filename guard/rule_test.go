package guard

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/wasmharness/harness/sdk"
)

func TestRulesAreCanonical(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://Example.com/":     "example.com",
		"example.com.":             "example.com",
		"http://example.com:08080": "example.com:8080",
		"*.Example.com":            "*.example.com",
		"=gov.uk":                  "=gov.uk",
		"Bücher.example":           "xn--bcher-kva.example",
		"faß.example":              "xn--fa-hia.example",
		"r3---sn_a.example.com":    "r3---sn_a.example.com",
		"0x7f.1":                   "127.0.0.1",
		"2130706433:80":            "127.0.0.1:80",
		"0177.0.0.01":              "127.0.0.1",
		"=127.0.0.1":               "127.0.0.1",
		"::1":                      "[::1]",
		"[0:0::1]:8080":            "[::1]:8080",
		"[::ffff:7f00:1]":          "127.0.0.1",
		"localhost":                "localhost",
		"intranet":                 "intranet",
		"*":                        "*",
		"*:443":                    "*:443",
	} {
		if got, err := canonicalGrant(text); err != nil || got != want {
			t.Errorf("rule %q = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestPolicyMistakes(t *testing.T) {
	allow := func(rule string) Policy { return Policy{Allow: []string{"example.org", rule}} }
	approve := func(a StandingApproval) Policy { return Policy{Approve: []StandingApproval{a}} }
	for _, test := range []struct {
		policy Policy
		want   string
	}{
		{allow(""), "not a host rule"},
		{allow("com"), "public suffix"},
		{allow("*.co.uk"), "public suffix"},
		{allow("github.io"), `"=github.io"`},
		{allow("example.com/docs"), `has a path, but a rule covers a whole host; write "example.com"`},
		{allow("https://example.com/?a=1"), "has a path"},
		{allow("10.0.0.0/8"), "range of addresses"},
		{allow("https://ida:hunter2@example.com"), "user name or a password"},
		{allow("file:///home"), "not a web address"},
		{allow("a.example, b.example"), "one host in each rule"},
		{allow("*example.com"), "not a host rule"},
		{allow("example.*"), "not a host rule"},
		{allow("*.127.0.0.1"), "not a host rule"},
		{allow("example.com:"), "port"},
		{allow("example.com:0"), "port"},
		{allow("example.com:65536"), "port"},
		{allow("1.2.3.256"), "not a host rule"},
		{Policy{Resources: []string{"net"}}, "resources: "},
		{Policy{Deny: []string{"example.com/admin"}}, "deny: "},
		{Policy{Deny: []string{"“example.com”"}}, "smart quotes"},
		{Policy{Deny: []string{"my–shop.example"}}, "punctuation"},
		{Policy{Deny: []string{"a.example、b.example"}}, "punctuation"},
		{Policy{Autonomy: "high"}, `"high_autonomy"`},
		{Policy{Injection: "off"}, `"warn"`},
		{Policy{DeniedTools: []string{"click, fill"}}, "one name in each string"},
		{approve(StandingApproval{Name: "Pay"}), "no host"},
		{approve(StandingApproval{Host: "example.com", Name: "\u200b"}), "no name"},
		{approve(StandingApproval{Host: "example.com", Name: "Pay", Actions: []sdk.ActionKind{"clik"}}), `unknown action "clik"`},
	} {
		_, err := New(test.policy, Options{})
		if _, ok := errors.AsType[*PolicyError](err); !ok || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("New(%+v) = %v, want a PolicyError with %q", test.policy, err, test.want)
		}
	}
}

func TestNormalize(t *testing.T) {
	given := Policy{
		Autonomy: " Read-Only", Allow: []string{" HTTPS://Example.com/ ", "example.com."}, Deny: []string{"zip"}, DeniedTools: []string{"Click"},
		Approve: []StandingApproval{{Host: "EXAMPLE.com", Name: " Pay ", Actions: []sdk.ActionKind{"Click", "click"}}},
	}
	want := Policy{
		Autonomy: ReadOnly, Allow: []string{"example.com"}, Deny: []string{"zip"}, Resources: []string{},
		DeniedTools: []string{"click"}, ApprovalRequiredTools: []string{}, Injection: InjectionMask,
		Approve: []StandingApproval{{Host: "example.com", Name: "Pay", Actions: []sdk.ActionKind{sdk.Click}}},
	}
	for _, policy := range []Policy{given, want} {
		got, err := policy.Normalize()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("Normalize: %v (-want +got)\n%s", err, diff)
		}
	}
	if given.Allow[0] != " HTTPS://Example.com/ " || given.Approve[0].Actions[0] != "Click" {
		t.Errorf("Normalize changed its receiver: %+v", given)
	}
}

func TestCheckPage(t *testing.T) {
	site := Policy{
		Allow:     []string{"example.com", "ports.example:8080", "*.wild.example", "=one.example", "bücher.example", "127.0.0.1"},
		Deny:      []string{"admin.example.com"},
		Resources: []string{"cdn.example"},
	}
	public := Policy{Allow: []string{"*"}}
	for _, test := range []struct {
		policy Policy
		want   string // in the error; empty for none
		urls   []string
	}{
		{site, "", []string{
			"about:blank", "https://example.com", " HTTP://WWW.Example.COM.:81/100%", "https://evil.example@example.com/",
			"https://exa\tmple.com", "https://ex%61mple.com:/", "https://ｅxample。com", "http://ports.example:8080/",
			"https://a.wild.example", "https://one.example", "https://xn--bcher-kva.example", "http://0x7f000001:9/", "http://[::ffff:127.0.0.1]/",
		}},
		{site, "not on the allowlist", []string{
			"https://notexample.com", "https://example.com.evil.example", "https://example.com@evil.example", `https://evil.example\@example.com`,
			"https://evil.example#@example.com", "https://evil.example?.example.com", "https://еxample.com", "https://wild.example",
			"https://a.one.example", "http://localhost", "http://127.0.0.2", `https:\\evil.example`,
		}},
		{site, `add "other.example" to allow in [guard]`, []string{"https://other.example:8443/"}},
		{site, `add "ports.example:443" to allow in [guard]`, []string{"https://ports.example/"}},
		{site, `add "=gov.uk" to allow in [guard]`, []string{"https://gov.uk/"}},
		{allowing("=start.example"), `allow = ["other.example", "=start.example"]`, []string{"https://other.example/"}},
		{site, "denied by the rule", []string{"https://admin.example.com", "https://x.ADMIN.example.com.:8/"}},
		{site, "resources but not pages", []string{"https://cdn.example/"}},
		{site, "only http and https", []string{"file:///etc", "javascript:1", "java\nscript:1", "data:,x", "blob:https://example.com/1", "about:config", "example.com", ""}},
		{site, "cannot be opened", []string{"https://", "https://example.com..", "https://example.com:x", "https://example.com%2f.evil.example"}},
		{Policy{}, "not on the allowlist", []string{"https://example.com"}},
		{Policy{AllowPrivate: true}, "not on the allowlist", []string{"http://localhost"}},
		{public, "", []string{"https://example.com", "http://192.0.2.1", "http://[2001:db8::1]"}},
		{public, "not on the allowlist", []string{
			"http://localhost.", "http://a.localhost", "http://127.1", "http://0", "http://10.0.0.1", "http://100.64.0.1",
			"http://[::]", "http://[::1]", "http://[fe80::1]", "http://[fd12::1]", "http://[64:ff9b::a00:1]", "http://[2002:a00:1::]",
		}},
		{Policy{Allow: []string{"*"}, AllowPrivate: true}, "", []string{"http://localhost", "http://10.0.0.1"}},
	} {
		g := mustNew(t, test.policy, Options{})
		for _, url := range test.urls {
			if err := g.CheckPage(url); (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
				t.Errorf("CheckPage(%q) = %v, want %q", url, err, test.want)
			}
		}
	}
}

func TestSpellingNeverChangesARuling(t *testing.T) {
	label := rapid.StringMatching(`[a-w][a-z0-9]{0,6}`)
	respell := func(t *rapid.T, host string) string {
		var b strings.Builder
		b.WriteString(rapid.SampledFrom([]string{"http://", "HTTPS://", `https:\\`, "http://a.example:pw@"}).Draw(t, "start"))
		for _, r := range host {
			b.WriteString(rapid.SampledFrom([]string{string(r), strings.ToUpper(string(r)), fmt.Sprintf("%%%02x", r), string(r + 0xfee0)}).Draw(t, "letter"))
		}
		return b.String() + rapid.SampledFrom([]string{"", ".", ":8080", "/@a.example", "?@a.example", `\@a.example`}).Draw(t, "end")
	}
	rapid.Check(t, func(t *rapid.T) {
		host, other := label.Draw(t, "site")+".example", label.Draw(t, "other")
		allows := mustNew(t, Policy{Allow: []string{host}}, Options{})
		denies := mustNew(t, Policy{Allow: []string{"*"}, Deny: []string{host}}, Options{})
		for i, name := range []string{host, other + "." + host, other + host, host + "." + other} {
			covered := i < 2
			url := respell(t, name)
			if (allows.CheckPage(url) == nil) != covered || (denies.CheckPage(url) != nil) != covered {
				t.Fatalf("rule %q, URL %q: allow gives %v, deny gives %v", host, url, allows.CheckPage(url), denies.CheckPage(url))
			}
		}
	})
}

func TestEverySpellingOfAnAddress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, count := rapid.Uint32().Draw(t, "address"), rapid.IntRange(1, 4).Draw(t, "parts")
		var parts []string
		for i := range count {
			part := n >> (24 - 8*i) & 0xff
			if i == count-1 {
				part = n << (8 * i) >> (8 * i)
			}
			parts = append(parts, fmt.Sprintf(rapid.SampledFrom([]string{"%d", "0%o", "0x%x", "0X00%X"}).Draw(t, "base"), part))
		}
		want := netip.AddrFrom4([4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)})
		if got, err := parseHost(strings.Join(parts, ".")); err != nil || got.addr != want {
			t.Fatalf("parseHost(%q) = %v, %v; want %v", parts, got, err, want)
		}
	})
}

func FuzzRule(f *testing.F) {
	for _, seed := range []string{"example.com", "*.a.example:80", "=gov.uk", "*", "[::1]:8", "0x7f.1", " HTTPS://Bücher.example./ "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := parseRule(text)
		if err != nil {
			return
		}
		if again, err := parseRule(r.String()); err != nil || again != r {
			t.Fatalf("%q is %q, which reads back as %q, %v", text, r, again, err)
		}
		if r.reach == anyHost {
			return
		}
		own, urlErr := parseURL("http://" + r.endpoint.String() + "/")
		if urlErr != nil || r.covers(own.endpoint) == (r.reach == onlySubdomains) {
			t.Fatalf("%q is wrong about its own host: %v", r, urlErr)
		}
		if r.covers(endpoint{name: "x" + r.name, port: r.port}) {
			t.Fatalf("%q covers a look-alike", r)
		}
	})
}

func mustNew(t interface{ Fatal(...any) }, policy Policy, options Options) *Guard {
	g, err := New(policy, options)
	if err != nil {
		t.Fatal(err)
	}
	return g
}
