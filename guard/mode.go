package guard

import (
	"fmt"
	"slices"
)

// A Mode narrows what an agent may do to one kind of work. What it rules out is
// blocked, so no approval lets it through.
type Mode struct {
	Name string
	// Tools are all that may be called. Each stands for its like in every vocabulary.
	Tools []string
	// Forbids holds some of [Forbiddable], which no tool may do.
	Forbids []Risk
}

// Forbiddable lists what a mode can forbid. [RiskSubmit] is a form that can
// change something on the server.
func Forbiddable() []Risk { return append([]Risk{RiskSubmit}, graveRisks...) }

// SetMode replaces the mode. Nil is none. The caller must not change it afterwards.
func (g *Guard) SetMode(m *Mode) {
	g.mu.Lock()
	defer g.mu.Unlock()
	next := *g.terms.Load()
	next.policy.Mode = m
	g.terms.Store(&next)
}

// within holds the tool that covers a deed which has no native tool of its own.
var within = map[string]string{
	submission: "click", "dblclick": "click", "focus": "hover",
	"get_text": "extract", "get_links": "extract", "get_tables": "extract", "get_prices": "extract",
}

// Permits reports whether the tool is in the mode's set. A nil mode permits all.
func (m *Mode) Permits(tool string) bool {
	deed := deedOf(toolName(tool))
	return m == nil || slices.ContainsFunc(m.Tools, func(name string) bool { return deedOf(name) == deed || deedOf(name) == within[deed] })
}

func (t *trial) mode() *ruling {
	m := t.policy.Mode
	if m == nil {
		return nil
	}
	if tool := t.caller(); !m.Permits(tool) && !t.Again {
		return block(ActionDenied, fmt.Sprintf("the mode %s does not have the tool %q", m.Name, tool))
	}
	for _, risk := range m.Forbids {
		if why := t.commits(risk); why != "" {
			return block(ActionDenied, fmt.Sprintf("the mode %s never %s, and %s", m.Name, forbidden[risk], why))
		}
	}
	return nil
}

// caller returns the tool that the planner or the client called.
func (p Proposal) caller() string {
	if p.PartOf != "" {
		return p.PartOf
	}
	return p.Tool
}

var forbidden = map[Risk]string{
	RiskSubmit:      "sends a form",
	RiskDestructive: "deletes",
	RiskPurchase:    "orders or pays",
	RiskAuth:        "signs in",
	RiskUpload:      "uploads",
	RiskMessage:     "sends or publishes",
}

// commits says how the action runs the risk, or returns "".
func (t *trial) commits(risk Risk) string {
	switch {
	case slices.Contains(t.found, risk) && t.risk != risk:
		return t.target.label() + " " + consequences[risk]
	case t.unknown, t.risk == risk && risk != RiskSubmit:
		return t.impact
	case risk == RiskSubmit && t.posts:
		return "this one can change something on the server"
	case risk == RiskAuth && (t.sensitive || t.sendsSecret):
		return "this involves a password, a card or a code"
	}
	return ""
}
