package guard

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmharness/harness/sdk"
)

func shopGuard(t *testing.T, p Policy, checks ...Check) *Guard {
	p.Allow, p.Deny, p.Resources = []string{"shop.example", "other.example"}, []string{"bad.example"}, []string{"cdn.example"}
	return mustNew(t, p, Options{Checks: checks})
}

func summary(d Decision) string { return fmt.Sprint(d.Outcome, " ", d.Flags) }

func injected(p Proposal) Proposal { p.Injected = true; return p }

func TestGates(t *testing.T) {
	const (
		allowed  = "Allow []"
		asks     = "RequireApproval [RequiresApproval]"
		external = "RequireApproval [RequiresApproval ExternalNavigation]"
	)
	var (
		high     = Policy{Autonomy: HighAutonomy}
		readOnly = Policy{Autonomy: ReadOnly}
		blocking = Policy{Injection: InjectionBlock}
		password = field("Password").is(sdk.Sensitive)
		next     = propose(click, button("Next").aim())
	)
	start := func(action sdk.Action) Proposal { return Proposal{Tool: "navigate", Action: action, Start: true} }
	astray := func(p Proposal) Proposal { p.Page.URL = "https://stray.example/"; return p }
	for name, test := range map[string]struct {
		policy   Policy
		proposal Proposal
		want     string
	}{
		"denied by name, in any case": {Policy{DeniedTools: []string{"GET_text"}}, Proposal{Tool: "Get_Text", Action: do(sdk.Read)}, "Block [ActionDenied]"},
		"denied by kind":              {Policy{DeniedTools: []string{"click"}}, Proposal{Tool: "click_target", Action: click}, "Block [ActionDenied]"},
		"type is fill":                {Policy{DeniedTools: []string{"fill"}}, propose(typing("a")), "Block [ActionDenied]"},
		"uncheck is check":            {Policy{DeniedTools: []string{"check"}}, propose(do(sdk.Uncheck)), "Block [ActionDenied]"},
		"the first gate decides":      {Policy{DeniedTools: []string{"navigate"}}, propose(goTo("file:///")), "Block [ActionDenied]"},

		"block stops a read":          {blocking, injected(propose(do(sdk.Read))), "Block [PromptInjection]"},
		"block stops a reload":        {blocking, injected(propose(sdk.Action{Kind: sdk.Reload, URL: shop})), "Block [PromptInjection]"},
		"block lets the page be left": {blocking, injected(propose(sdk.Action{Kind: sdk.Back, URL: "https://shop.example/"})), allowed},
		"mask drops to assisted":      {high, injected(next), "RequireApproval [RequiresApproval PromptInjection]"},
		"mask lets a read pass":       {high, injected(propose(do(sdk.Read))), allowed},
		"warn changes nothing":        {Policy{Autonomy: HighAutonomy, Injection: InjectionWarn}, injected(next), allowed},

		"a scheme":                     {high, propose(goTo("javascript:alert(1)")), "Block [DomainDenied]"},
		"no URL":                       {high, propose(goTo("")), "Block [DomainDenied]"},
		"a denied host":                {high, propose(goTo("https://bad.example")), "Block [DomainDenied]"},
		"back to a host not allowed":   {high, propose(sdk.Action{Kind: sdk.Back, URL: "https://x.example"}), "Block [DomainNotAllowed]"},
		"back to the blank page":       {high, propose(sdk.Action{Kind: sdk.Back, URL: "about:blank"}), allowed},
		"a link's destination":         {high, propose(click, link("Go", "https://x.example").aim()), "Block [DomainNotAllowed]"},
		"a link, by its text":          {high, propose(click, node("link", "Go", sdk.Interactive, text("Go").aim()).with("href=https://x.example")), "Block [DomainNotAllowed]"},
		"a link, by Enter":             {high, propose(enter, link("Go", "https://x.example").is(sdk.Focused)), "Block [DomainNotAllowed]"},
		"a mail link":                  {high, propose(click, link("Write", "mailto:a@shop.example").aim()), "Block [DomainDenied]"},
		"a form's destination":         {high, propose(enter, form("get", "https://x.example", field("Find").aim())), "Block [DomainNotAllowed]"},
		"a resource host as a page":    {high, propose(click, link("Go", "https://cdn.example/2").aim()), "Block [DomainNotAllowed]"},
		"a resource host in its frame": {high, propose(click, link("Go", "https://cdn.example/2").framed().aim()), allowed},
		"out of its frame":             {high, propose(click, link("Go", "https://cdn.example/2").with("target=_top").framed().aim()), "Block [DomainNotAllowed]"},
		"the page's host":              {high, astray(propose(do(sdk.Read))), "Block [DomainNotAllowed]"},
		"leaving such a page":          {high, astray(propose(goTo(shop))), allowed},
		"no host at all":               {Policy{}, Proposal{Action: do(sdk.Read)}, allowed},

		"read_only scrolls":         {readOnly, propose(do(sdk.Scroll)), allowed},
		"read_only does not hover":  {readOnly, propose(do(sdk.Hover)), "Block [ReadOnlyMode]"},
		"read_only stays put":       {readOnly, propose(goTo(shop)), "Block [ReadOnlyMode]"},
		"the start URL":             {readOnly, start(goTo(shop)), allowed},
		"a start URL not allowed":   {readOnly, start(goTo("https://x.example")), "Block [DomainNotAllowed]"},
		"only a navigation starts":  {readOnly, start(click), "Block [ReadOnlyMode]"},
		"a sensitive field":         {high, propose(do(sdk.Fill), password.aim()), "RequireApproval [SensitiveArgument]"},
		"one key at a time":         {high, propose(press("a"), password.is(sdk.Focused)), "RequireApproval [SensitiveArgument]"},
		"leaving a sensitive field": {high, propose(press("Tab"), password.is(sdk.Focused)), allowed},
		"a credential's key":        {high, Proposal{Action: do(sdk.Read), Arguments: map[string]string{"apiKey": "1"}}, "RequireApproval [SensitiveArgument]"},
		"a listed tool":             {Policy{Autonomy: HighAutonomy, ApprovalRequiredTools: []string{"click"}}, next, asks},

		"assisted hovers":           {Policy{}, propose(do(sdk.Hover), button("Delete").aim()), allowed},
		"assisted asks for a click": {Policy{}, next, asks},
		"assisted asks to search":   {Policy{}, propose(enter, form("get", shop, field("Find").aim())), asks},
		"the same host":             {Policy{}, propose(goTo("http://SHOP.example./a")), allowed},
		"another port":              {Policy{}, propose(goTo("https://shop.example:8443")), external},
		"another host":              {Policy{}, propose(goTo("https://other.example")), external},
		"a plain link":              {Policy{}, propose(click, link("Help", "https://shop.example/help#top").aim()), allowed},
		"a link elsewhere":          {Policy{}, propose(click, link("Help", "https://other.example").aim()), external},
		"a script link":             {Policy{}, propose(click, link("More", "javascript:void(0)").aim()), asks},
		"a # link":                  {Policy{}, propose(click, link("More", shop+"#").aim()), asks},
		"a risky link":              {Policy{}, propose(click, link("Delete", shop+"/1").aim()), "RequireApproval [RequiresApproval HighImpactAction]"},
	} {
		d := shopGuard(t, test.policy).Evaluate(test.proposal)
		if got := summary(d); got != test.want || (len(d.Reasons) == 0) != (d.Outcome == Allow) {
			t.Errorf("%s: got %s %q, want %s", name, got, d.Reasons, test.want)
		}
	}
}

func TestRiskUnderHighAutonomy(t *testing.T) {
	named := func(name string) Proposal { return propose(click, button(name).aim()) }
	icon := func(attr string) Proposal { return propose(click, button("×").with(attr).aim()) }
	note := field("Note").is(sdk.Multiline).aim()
	drag := propose(do(sdk.Drag), button("Report").aim(), button("Move to trash"))
	drag.Action.To = 4

	g := shopGuard(t, Policy{Autonomy: HighAutonomy})
	for _, test := range []struct {
		outcome   Outcome
		risk      Risk
		proposals []Proposal
	}{
		{Allow, RiskClick, []Proposal{
			named("PayPal help"), named("Sender"), named("Next post"), named("Remove filter"), icon("class=menu"),
			propose(click, button("Open").with("class=delete-row").aim()),
			propose(click, form("post", shop, field("Send to").aim())),
			propose(do(sdk.Check), form("post", shop, node("checkbox", "Buy milk", sdk.Interactive).aim())),
		}},
		{Allow, RiskType, []Proposal{
			propose(typing("a b"), form("post", shop, field("Name").aim())),
			propose(typing("a\nb"), form("post", shop, note, button("Save"))),
			propose(typing("a\t b"), field("Name").aim()),
			propose(typing("Buy milk\n"), field("What needs doing?").aim()),
		}},
		{Allow, RiskKeypress, []Proposal{propose(enter), propose(press("+"), button("Pay").aim()), propose(press("Tab"), button("Pay").aim())}},
		{Allow, RiskSubmit, []Proposal{
			propose(click, form("get", shop, field("Find"), button("Search").aim())),
			propose(typing("delete\n"), form("get", shop, field("Find").aim(), button("Search"))),
			propose(click, form("dialog", "", button("Close").aim())),
		}},
		{RequireApproval, RiskSubmit, []Proposal{
			propose(click, form("post", shop, button("Save").aim())),
			propose(click, form("post", shop, node("button", "Save", sdk.Interactive, node("generic", "Save", sdk.Interactive|sdk.Clickable).aim()))),
			propose(do(sdk.Check), form("post", shop, node("checkbox", "On", sdk.Interactive).with("type=submit").aim())),
			propose(press("NumpadEnter"), form("POST", shop, field("Name").is(sdk.Focused))),
			propose(press("En ter"), form("POST", shop, field("Name").is(sdk.Focused))),
			propose(typing("Ida\r"), form("post", shop, field("Name").aim())),
			propose(press("Control+Enter"), form("post", shop, note, button("Save"))),
			propose(click, form("get", shop, field("PIN").is(sdk.Sensitive), button("Go").aim())),
			propose(click, form("get", shop, field("PIN").is(sdk.Sensitive)), button("Go").is(sdk.Submits).with("action="+shop).aim()),
		}},
		{RequireApproval, RiskPurchase, []Proposal{
			named("Pay $5"), named("PLACE\u00a0ORDER"), named("B\u200buy"), named("Ｂｕｙ"),
			propose(press(" "), button("Pay").is(sdk.Focused)), propose(typing(" "), button("Pay").aim()),
			propose(click, node("button", "Pay", sdk.Interactive, group("img").aim())),
		}},
		{RequireApproval, RiskAuth, []Proposal{named("Sign-in"), propose(enter, field("PIN").is(sdk.Sensitive).aim())}},
		{RequireApproval, RiskUpload, []Proposal{named("Upload"), propose(click, button("Photo").with("type=file").aim())}},
		{RequireApproval, RiskMessage, []Proposal{
			named("Post comment"), icon("icon=paper-plane.svg"), propose(enter, field("").with("placeholder=Send a note").aim()),
		}},
		{RequireApproval, RiskDestructive, []Proposal{
			named("Remove filter and delete"), named("🗑️"), icon("title=Delete"), icon("class=btn destroy"), icon("icon=TrashIcon"), drag,
			propose(enter, form("get", shop, field("Reason").aim(), button("Close account"))),
			propose(sdk.Action{Kind: sdk.Select, Option: "Delete all"}, node("combobox", "Action", sdk.Interactive).aim()),
			propose(do("teleport")), propose(sdk.Action{Kind: sdk.Click, Ref: 99}),
		}},
	} {
		for i, p := range test.proposals {
			if d := g.Evaluate(p); d.Outcome != test.outcome || d.Risk != test.risk {
				t.Errorf("%s %s, case %d: got %s %s %q", test.outcome, test.risk, i, d.Outcome, d.Risk, d.Reasons)
			}
		}
	}
}

func TestChecksOnlyTighten(t *testing.T) {
	proposals := []Proposal{propose(do(sdk.Read)), propose(click), propose(goTo("file:///"))}
	for says, want := range map[Outcome][]Outcome{
		Allow:           {Allow, RequireApproval, Block},
		RequireApproval: {RequireApproval, RequireApproval, Block},
		Block:           {Block, Block, Block},
		"maybe":         {Block, Block, Block},
	} {
		g := shopGuard(t, Policy{},
			func(Proposal) (Outcome, string) { return says, "not on Fridays" },
			func(Proposal) (Outcome, string) { return Allow, "" })
		for i, p := range proposals {
			d := g.Evaluate(p)
			if heard := strings.Contains(fmt.Sprint(d.Reasons), "Fridays"); d.Outcome != want[i] || heard != (says != Allow && i < 2) {
				t.Errorf("check says %s to %s: got %s %q, want %s", says, p.Tool, d.Outcome, d.Reasons, want[i])
			}
		}
	}
}

func TestRedaction(t *testing.T) {
	p := propose(press("7"), field("PIN").is(sdk.Sensitive).aim())
	p.Arguments = map[string]string{"author": "Ida", "ref": "@e2", "url": "https://ida:pw@shop.example/a@b"}
	want := map[string]string{"author": "Ida", "ref": "@e2", "url": "https://[REDACTED]@shop.example/a@b"}
	for _, key := range []string{"text", "key", "Password", "newPassword", "APIKey", "api_key", "x-auth", "cvv2"} {
		p.Arguments[key], want[key] = "secret", redacted
	}
	if diff := cmp.Diff(want, shopGuard(t, Policy{}).Evaluate(p).RedactedArguments); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestDecisionAsJSON(t *testing.T) {
	got, err := json.Marshal(shopGuard(t, Policy{}).Evaluate(propose(do(sdk.Read))))
	want := `{"outcome":"Allow","reasons":[],"risk_flags":[],"redacted_arguments":{},"risk":"read"}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestReasonsQuotePageText(t *testing.T) {
	d := shopGuard(t, Policy{Autonomy: HighAutonomy}).Evaluate(propose(click, button("Pay \x1b[2J\nnow").aim()))
	if diff := cmp.Diff([]string{`the button "Pay \x1b[2J\nnow" may spend or move money`}, d.Reasons); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
