package guard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// A StandingApproval answers yes in advance, for one element or one endpoint on
// one host. For an element that includes where it leads, if the host is allowed,
// and the writes that [Intent.Covers].
type StandingApproval struct {
	// Host is a host rule, for the page or the frame that holds the element.
	// Here "*" is any host.
	Host string `json:"host" toml:"host"`
	// Name is the element's whole accessible name, compared as [sdk.Fold] leaves
	// it, or "*" for any element. An element with no name goes by its
	// placeholder or the nearest text. A press goes by the focused element.
	Name string `json:"name" toml:"name"`
	// Actions limits the approval to some kinds of action; fill and type count
	// as one. Empty is every action on an element. A navigation is covered only
	// if it is listed here, Name is "*" and Host covers its destination. An
	// approval that lists only navigations may leave Name out.
	Actions []sdk.ActionKind `json:"actions,omitempty" toml:"actions,omitempty"`
	// Endpoint makes it an approval of the writes to a path of Host, as in
	// "POST /api/items/*". The method may be left out. A "*" stands for any text
	// within a segment, and "**" for any at all. Fields after a "?" must have
	// those values, in the query or the body. Name may then be left out.
	Endpoint string `json:"endpoint,omitempty" toml:"endpoint,omitempty"`
}

// Leave is for a standing approval's Actions: leaving a page that warns of unsaved work.
const Leave sdk.ActionKind = "leave"

const anyElement = "*"

func (a *StandingApproval) normalize() (err *PolicyError) {
	if strings.TrimSpace(a.Host) == "" {
		return mistake("an approval has no host", `add one, such as host = "example.com"`)
	}
	if a.Host, err = canonicalGrant(a.Host); err != nil {
		return err
	}
	if a.Endpoint != "" {
		if len(a.Actions) > 0 {
			return mistake("an approval has both an endpoint and actions", "give each a [[guard.approve]] table of its own")
		}
		a.Name = cmp.Or(strings.TrimSpace(a.Name), anyElement)
		a.Endpoint, err = canonicalEndpoint(a.Endpoint)
		return err
	}
	var kinds []sdk.ActionKind
	for _, action := range a.Actions {
		kind := sdk.ActionKind(toolName(string(action)))
		if _, known := plainRisks[kind]; !known && kind != Leave {
			return mistake("unknown action "+sdk.Quote(string(action)), fmt.Sprintf("use leave, or any of %v", slices.Sorted(maps.Keys(plainRisks))))
		}
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	a.Actions = kinds
	if a.Name = strings.TrimSpace(a.Name); sdk.Fold(a.Name) != "" {
		return nil
	}
	if len(kinds) == 0 || slices.ContainsFunc(kinds, func(kind sdk.ActionKind) bool { return !isNavigation(kind) && kind != Leave }) {
		return mistake("an approval has no name", `add the element's, such as name = "Sign up", or name = "*" for any element`)
	}
	a.Name = anyElement
	return nil
}

// Standing reports whether a standing approval covers the proposal. That
// answers a [RequireApproval], and never lifts a [Block]. None applies on a
// page with a suspected injection, unless the mode is [InjectionWarn].
func (g *Guard) Standing(p Proposal) bool {
	policy := g.Policy()
	if _, known := plainRisks[p.Action.Kind]; !known || p.Injected && policy.Injection != InjectionWarn {
		return false
	}
	e := assess(p, policy)
	where, ok := p.actsOn(e.target)
	return ok && slices.ContainsFunc(policy.Approve, func(a StandingApproval) bool {
		if a.Endpoint != "" {
			return e.write != nil && a.coversWrite(*e.write, e.target.foldedName())
		}
		// Leave to open a host's pages is none to delete through their addresses.
		writesByAddress := isNavigation(p.Action.Kind) && e.write != nil
		return a.coversHost(where) && a.coversAction(p.Action) && a.coversElement(e.target, p.Action) && !writesByAddress
	})
}

func (a StandingApproval) coversHost(l location) bool {
	_, covered := compile(a.Host).find(l.endpoint)
	return covered
}

func (el element) foldedName() string {
	if !el.exists() {
		return ""
	}
	return sdk.Fold(el.Name)
}

// actsOn returns the site that the action is done to.
func (p Proposal) actsOn(el element) (location, bool) {
	if isNavigation(p.Action.Kind) {
		to, err := parseURL(p.Action.URL)
		return to, err == nil
	}
	// A frame with no URL of its own, such as about:srcdoc, is its parent's.
	for ; el.exists(); el = el.parent() {
		if frame, err := parseURL(el.documentURL()); err == nil {
			return frame, true
		}
	}
	return p.location()
}

func (a StandingApproval) coversAction(action sdk.Action) bool {
	listed := func(kind sdk.ActionKind) bool { return slices.Contains(a.Actions, kind) }
	switch kind := action.Kind; {
	case len(a.Actions) == 0:
		return !isNavigation(kind)
	case kind == sdk.Type && keysOf(action).enter && !listed(sdk.Press):
		return false
	case kind == sdk.Fill || kind == sdk.Type:
		return listed(sdk.Fill) || listed(sdk.Type)
	}
	return listed(action.Kind)
}

func (a StandingApproval) coversElement(el element, action sdk.Action) bool {
	if a.Name == anyElement {
		return el.exists() || action.Ref == 0
	}
	if !el.exists() || isNavigation(action.Kind) {
		return false
	}
	want := sdk.Fold(a.Name)
	if name := sdk.Fold(el.Name); name != "" {
		return name == want
	}
	return sdk.Fold(el.Attr("placeholder")) == want || sdk.Fold(el.nearestText()) == want
}

// nearestText returns the run of text that a person would take for the label
// of an element that has none: the closest in the smallest group that has any.
func (el element) nearestText() string {
	isText := func(n element) bool {
		return n.Role == "text" && !n.Is(sdk.Unseen) && hasWords(n.Name) && !n.parent().closest(element.isField).exists()
	}
	group := el.closest(func(n element) bool { return n.first(isText).exists() })
	var before, after string
	for n := range group.subtree() {
		switch {
		case !isText(n):
		case n.index < el.index:
			before = n.Name
		case after == "":
			after = n.Name
		}
	}
	if labelFollows := el.Role == "checkbox" || el.Role == "radio"; before == "" || labelFollows && after != "" {
		return after
	}
	return before
}
