package guard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wasmharness/harness/sdk"
)

// Evaluate rules on a proposal. The first of the policy's gates that fires
// decides, and then the [Options.Checks] may tighten that.
func (g *Guard) Evaluate(p Proposal) Decision {
	t := g.try(p)
	d := newDecision(t.risk)
	d.RedactedArguments = redact(p.Arguments, t.sensitive)
	order := gates
	if p.Start && p.Action.Kind == sdk.Navigate {
		order = []gate{(*trial).host}
	}
	for _, gate := range order {
		if r := gate(t); r != nil {
			d.add(r)
			break
		}
	}
	for _, check := range g.options.Checks {
		if d.Outcome == Block {
			break
		}
		switch outcome, reason := check(p); outcome {
		case Allow, "":
		case RequireApproval:
			d.add(ask(RequiresApproval, cmp.Or(reason, "an extra check asks for approval")))
		default:
			d.add(block(ActionDenied, cmp.Or(reason, "an extra check forbids it")))
		}
	}
	return d
}

func newDecision(risk Risk) Decision {
	return Decision{Outcome: Allow, Reasons: []string{}, Flags: []Flag{}, RedactedArguments: map[string]string{}, Risk: risk}
}

// A trial is one proposal on its way through the gates.
type trial struct {
	*terms
	Proposal
	effect
}

func (g *Guard) try(p Proposal) *trial {
	now := g.terms.Load()
	return &trial{now, p, assess(p, now.policy)}
}

// A gate returns a ruling, or nil to leave the decision to the next gate.
type gate func(*trial) *ruling

var gates = []gate{
	(*trial).deniedTool,
	(*trial).mode,
	(*trial).injection,
	(*trial).host, // two gates: the scheme, then the host
	(*trial).readOnly,
	(*trial).sensitiveArgument,
	(*trial).listedTool,
	(*trial).autonomy,
}

type ruling struct {
	outcome Outcome
	flags   []Flag
	reasons []string
}

func block(flag Flag, reason string) *ruling { return (&ruling{outcome: Block}).and(flag, reason) }

func ask(flag Flag, reason string) *ruling {
	return (&ruling{outcome: RequireApproval}).and(flag, reason)
}

func (r *ruling) and(flag Flag, reason string) *ruling {
	r.flags, r.reasons = append(r.flags, flag), append(r.reasons, reason)
	return r
}

func (d *Decision) add(r *ruling) {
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

func (t *trial) deniedTool() *ruling {
	if name, listed := t.toolIn(t.policy.DeniedTools); listed {
		return block(ActionDenied, fmt.Sprintf("the tool %q is in denied_tools", name))
	}
	return nil
}

const suspectPage = "the page has text that seems to instruct an agent"

func (t *trial) injection() *ruling {
	leaves := isNavigation(t.Action.Kind) && t.Action.Kind != sdk.Reload || t.Action.Kind.OnTabs() || t.dismisses()
	if t.Injected && t.policy.Injection == InjectionBlock && !leaves {
		return block(PromptInjection, suspectPage+", so all that may be done is to leave it")
	}
	return nil
}

func (t *trial) host() *ruling {
	if r := t.checkHosts(); r != nil {
		return block(r.flag, r.reason)
	}
	return nil
}

func (t *trial) checkHosts() *refusal {
	// A navigation is judged by its destination alone, so that any page can be left.
	switch kind := t.Action.Kind; {
	case kind == sdk.Navigate:
		return t.hosts.checkURL(t.destination, asPage)
	case kind.OnTabs(), isNavigation(kind) && isBlank(t.destination):
		return nil
	case isNavigation(kind) && t.destination != "":
		return t.hosts.checkURL(t.destination, asPage)
	}
	if t.destination != "" {
		if r := t.hosts.checkURL(t.destination, t.purpose); r != nil {
			return r
		}
	}
	if page, ok := t.location(); ok {
		return t.hosts.check(page.endpoint, asPage)
	}
	return nil
}

func (t *trial) readOnly() *ruling {
	if kind := t.Action.Kind; t.policy.Autonomy == ReadOnly && !kind.Passive() && !kind.OnTabs() && kind != sdk.Scroll && !t.dismisses() {
		return block(ReadOnlyMode, "autonomy is read_only, which allows only reading, waiting and scrolling")
	}
	return nil
}

func (t *trial) sensitiveArgument() *ruling {
	if t.sensitive {
		return ask(SensitiveArgument, t.target.label()+" takes a password, a card or a code")
	}
	if key, found := credentialIn(t.Arguments); found {
		return ask(SensitiveArgument, "the argument "+sdk.Quote(key)+" looks like a credential")
	}
	if t.Sensitive {
		return ask(SensitiveArgument, "the tool "+sdk.Quote(t.Tool)+" is sensitive, whatever field it types into")
	}
	return nil
}

func (t *trial) listedTool() *ruling {
	if name, listed := t.toolIn(t.policy.ApprovalRequiredTools); listed {
		return ask(RequiresApproval, fmt.Sprintf("the tool %q is in approval_required_tools", name))
	}
	return nil
}

func (t *trial) autonomy() *ruling {
	high := t.policy.Autonomy == HighAutonomy
	if high && (!t.Injected || t.policy.Injection != InjectionMask) {
		if t.impact != "" {
			return ask(HighImpactAction, t.impact)
		}
		return nil
	}

	elsewhere, external := t.otherHost()
	kind := t.Action.Kind
	looks := kind.Passive() || kind.OnTabs() || kind == sdk.Scroll || kind == sdk.Hover || kind == sdk.Focus || t.dismisses()
	if looks || (isNavigation(kind) || t.risk == RiskNavigate) && !external && t.impact == "" {
		return nil
	}
	r := &ruling{outcome: RequireApproval}
	if high {
		r.and(RequiresApproval, "this needs approval under assisted autonomy").
			and(PromptInjection, suspectPage+", so autonomy is assisted while it is open")
	} else {
		r.and(RequiresApproval, "autonomy is assisted, which asks before anything but reading and moving within a host")
	}
	if t.impact != "" {
		r.and(HighImpactAction, t.impact)
	}
	if external {
		r.and(ExternalNavigation, "it leads to another host, "+t.hosts.display(elsewhere.endpoint).String())
	}
	return r
}

func (p Proposal) dismisses() bool { return p.Action.Kind == sdk.Dialog && !p.Action.Accept }

// otherHost returns the destination, if that is not on the page's host.
func (t *trial) otherHost() (location, bool) {
	to, err := parseURL(t.destination)
	if err != nil {
		return location{}, false
	}
	from, ok := t.location()
	return to, !ok || !from.sameHost(to)
}

// location returns where the page is, if it is on the web.
func (p Proposal) location() (location, bool) {
	if p.Page == nil {
		return location{}, false
	}
	l, err := parseURL(p.Page.URL)
	return l, err == nil
}

func isNavigation(kind sdk.ActionKind) bool {
	return kind == sdk.Navigate || kind == sdk.Back || kind == sdk.Forward || kind == sdk.Reload
}
