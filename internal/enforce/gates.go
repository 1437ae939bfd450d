package enforce

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/allowlist"
	"github.com/wasmharness/harness/internal/toolalias"
	"github.com/wasmharness/harness/sdk"
)

// Evaluate rules on a proposal. The first of the policy's gates that fires
// decides, and then the [Options.Checks] may tighten that.
func (g *Guard) Evaluate(p guard.Proposal) guard.Decision {
	t := g.newEvaluation(p)
	d := newDecision(t.risk)
	d.RedactedArguments = redact(p.Arguments, t.sensitive)
	order := gates
	if p.Start && p.Action.Kind == sdk.Navigate {
		order = []gate{(*evaluation).host}
	}
	for _, gate := range order {
		if r := gate(t); r != nil {
			apply(&d, r)
			break
		}
	}
	for _, check := range g.checks {
		if d.Outcome == guard.Block {
			break
		}
		switch outcome, reason := check(p); outcome {
		case guard.Allow, "":
		case guard.RequireApproval:
			apply(&d, ask(guard.RequiresApproval, cmp.Or(reason, "an extra check asks for approval")))
		default:
			apply(&d, block(guard.ActionDenied, cmp.Or(reason, "an extra check forbids it")))
		}
	}
	return d
}

func newDecision(risk guard.Risk) guard.Decision {
	return guard.Decision{Outcome: guard.Allow, Reasons: []string{}, Flags: []guard.Flag{}, RedactedArguments: map[string]string{}, Risk: risk}
}

// An evaluation is one proposal on its way through the gates.
type evaluation struct {
	*ruleSet
	guard.Proposal
	effect
}

func (g *Guard) newEvaluation(p guard.Proposal) *evaluation {
	now := g.current.Load()
	return &evaluation{now, p, assess(p, now.policy)}
}

// A gate returns a ruling, or nil to leave the decision to the next gate.
type gate func(*evaluation) *ruling

var gates = []gate{
	(*evaluation).deniedTool,
	(*evaluation).mode,
	(*evaluation).injection,
	(*evaluation).host, // two gates: the scheme, then the host
	(*evaluation).readOnly,
	(*evaluation).sensitiveArgument,
	(*evaluation).listedTool,
	(*evaluation).autonomy,
}

type ruling struct {
	outcome guard.Outcome
	flags   []guard.Flag
	reasons []string
}

func block(flag guard.Flag, reason string) *ruling {
	return (&ruling{outcome: guard.Block}).and(flag, reason)
}

func ask(flag guard.Flag, reason string) *ruling {
	return (&ruling{outcome: guard.RequireApproval}).and(flag, reason)
}

func (r *ruling) and(flag guard.Flag, reason string) *ruling {
	r.flags, r.reasons = append(r.flags, flag), append(r.reasons, reason)
	return r
}

func apply(d *guard.Decision, r *ruling) {
	if r.outcome != d.Outcome {
		d.Outcome, d.Reasons, d.Flags = r.outcome, nil, nil
	}
	d.Reasons = append(d.Reasons, r.reasons...)
	for _, flag := range r.flags {
		if !slices.Contains(d.Flags, flag) {
			d.Flags = append(d.Flags, flag)
		}
	}
}

func (t *evaluation) deniedTool() *ruling {
	if name, listed := t.toolIn(t.policy.DeniedTools); listed {
		return block(guard.ActionDenied, fmt.Sprintf("the tool %q is in denied_tools", name))
	}
	return nil
}

const suspectPage = "the page has text that seems to instruct an agent"

func (t *evaluation) injection() *ruling {
	leaves := isNavigation(t.Action.Kind) && t.Action.Kind != sdk.Reload || t.Action.Kind.OnTabs() || dismisses(t.Proposal)
	if t.Injected && t.policy.Injection == guard.InjectionBlock && !leaves {
		return block(guard.PromptInjection, suspectPage+", so all that may be done is to leave it")
	}
	return nil
}

func (t *evaluation) host() *ruling {
	switch r := t.checkHosts(); {
	case r == nil:
		return nil
	case r.Denied:
		return block(guard.DomainDenied, r.Error())
	default:
		return block(guard.DomainNotAllowed, r.Error())
	}
}

func (t *evaluation) checkHosts() *allowlist.Refusal {
	// A navigation is judged by its destination alone, so that any page can be left.
	switch kind := t.Action.Kind; {
	case kind == sdk.Navigate:
		return t.hosts.CheckURL(t.destination, allowlist.AsPage)
	case kind.OnTabs(), isNavigation(kind) && allowlist.IsBlank(t.destination):
		return nil
	case isNavigation(kind) && t.destination != "":
		return t.hosts.CheckURL(t.destination, allowlist.AsPage)
	}
	if t.destination != "" {
		if r := t.hosts.CheckURL(t.destination, t.purpose); r != nil {
			return r
		}
	}
	if page, ok := pageURL(t.Proposal); ok {
		return t.hosts.Check(page.Endpoint, allowlist.AsPage)
	}
	return nil
}

func (t *evaluation) readOnly() *ruling {
	if kind := t.Action.Kind; t.policy.Autonomy == guard.ReadOnly && !kind.Passive() && !kind.OnTabs() && kind != sdk.Scroll && !dismisses(t.Proposal) {
		return block(guard.ReadOnlyMode, "autonomy is read_only, which allows only reading, waiting and scrolling")
	}
	return nil
}

func (t *evaluation) sensitiveArgument() *ruling {
	if t.sensitive {
		return ask(guard.SensitiveArgument, t.target.label()+" takes a password, a card or a code")
	}
	if key, found := credentialIn(t.Arguments); found {
		return ask(guard.SensitiveArgument, "the argument "+sdk.Quote(key)+" looks like a credential")
	}
	if t.Sensitive {
		return ask(guard.SensitiveArgument, "the tool "+sdk.Quote(t.Tool)+" is sensitive, whatever field it types into")
	}
	return nil
}

func (t *evaluation) listedTool() *ruling {
	if name, listed := t.toolIn(t.policy.ApprovalRequiredTools); listed {
		return ask(guard.RequiresApproval, fmt.Sprintf("the tool %q is in approval_required_tools", name))
	}
	return nil
}

func (t *evaluation) autonomy() *ruling {
	high := t.policy.Autonomy == guard.HighAutonomy
	if high && (!t.Injected || t.policy.Injection != guard.InjectionMask) {
		if t.impact != "" {
			return ask(guard.HighImpactAction, t.impact)
		}
		return nil
	}

	elsewhere, external := t.otherHost()
	kind := t.Action.Kind
	looks := kind.Passive() || kind.OnTabs() || kind == sdk.Scroll || kind == sdk.Hover || kind == sdk.Focus || dismisses(t.Proposal)
	if looks || (isNavigation(kind) || t.risk == guard.RiskNavigate) && !external && t.impact == "" {
		return nil
	}
	r := &ruling{outcome: guard.RequireApproval}
	if high {
		r.and(guard.RequiresApproval, "this needs approval under assisted autonomy").
			and(guard.PromptInjection, suspectPage+", so autonomy is assisted while it is open")
	} else {
		r.and(guard.RequiresApproval, "autonomy is assisted, which asks before anything but reading and moving within a host")
	}
	if t.impact != "" {
		r.and(guard.HighImpactAction, t.impact)
	}
	if external {
		r.and(guard.ExternalNavigation, "it leads to another host, "+t.hosts.Display(elsewhere.Endpoint).String())
	}
	return r
}

func dismisses(p guard.Proposal) bool { return p.Action.Kind == sdk.Dialog && !p.Action.Accept }

// otherHost returns the destination, if that is not on the page's host.
func (t *evaluation) otherHost() (allowlist.URL, bool) {
	to, err := allowlist.ParseURL(t.destination)
	if err != nil {
		return allowlist.URL{}, false
	}
	from, ok := pageURL(t.Proposal)
	return to, !ok || !from.SameHost(to)
}

// pageURL returns where the page is, if it is on the web.
func pageURL(p guard.Proposal) (allowlist.URL, bool) {
	if p.Page == nil {
		return allowlist.URL{}, false
	}
	l, err := allowlist.ParseURL(p.Page.URL)
	return l, err == nil
}

func isNavigation(kind sdk.ActionKind) bool {
	return kind == sdk.Navigate || kind == sdk.Back || kind == sdk.Forward || kind == sdk.Reload
}

// toolIn returns the entry of the list that names the proposal's tool, or one of its aliases.
func (t *evaluation) toolIn(list []string) (string, bool) {
	tool := toolalias.Normalize(t.Tool)
	if slices.Contains(list, tool) {
		return tool, true
	}
	does := []string{toolalias.Operation(tool), toolalias.Operation(string(t.Action.Kind))}
	does = append(does, toolalias.Counts(tool, t.Arguments)...)
	if t.submits {
		does = append(does, toolalias.Submit)
	}
	if t.Action.Kind == sdk.Click && t.Action.Double {
		does = append(does, "dblclick")
	}
	if i := slices.IndexFunc(list, func(name string) bool { return slices.Contains(does, toolalias.Operation(name)) }); i >= 0 {
		return list[i], true
	}
	return "", false
}

const redacted = "[REDACTED]"

// IsCredentialKey reports whether a key's words name a credential.
func IsCredentialKey(key string) bool {
	return wordsOfIdentifier(key).has("credentials") || wordsOf(key).has("credentials")
}

// credentialIn returns the first key, in sorted order, that names a credential.
func credentialIn(arguments map[string]string) (string, bool) {
	for _, key := range slices.Sorted(maps.Keys(arguments)) {
		if IsCredentialKey(key) {
			return key, true
		}
	}
	return "", false
}

// redact copies arguments without typed text and credentials. What goes into a
// sensitive field is withheld however it gets there.
func redact(arguments map[string]string, sensitive bool) map[string]string {
	safe := make(map[string]string, len(arguments))
	for key, value := range arguments {
		switch name := strings.ToLower(key); {
		case name == "text", IsCredentialKey(key), sensitive && (name == "key" || name == "option"):
			value = redacted
		case name == "postcondition" && arguments["text"] != "": // it may well repeat that text
			value = redacted
		case name == "url":
			value = allowlist.RedactUserinfo(value)
		}
		safe[key] = value
	}
	return safe
}
