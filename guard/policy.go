package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// A Policy says what an agent may do. The zero value allows no host.
//
// A host rule is one of these, and may end in a port, without which it covers
// every port:
//
//	example.com     the host and its subdomains
//	*.example.com   its subdomains alone
//	=example.com    the host alone
//	192.0.2.7 [::1] one address
//	*               any public host; in Deny, any host
type Policy struct {
	// Autonomy is how much may be done without asking. Empty is [Assisted].
	Autonomy Autonomy `json:"autonomy" toml:"autonomy"`
	// Allow holds the rules for the hosts that may be opened.
	Allow []string `json:"allow" toml:"allow"`
	// Deny wins over Allow and Resources.
	Deny []string `json:"deny" toml:"deny"`
	// Resources may serve subresources and frames, but no top-level page.
	Resources []string `json:"resources" toml:"resources"`
	// AllowPrivate lets allowed hosts lie at loopback and private addresses
	// that no rule names.
	AllowPrivate bool `json:"allow_private" toml:"allow_private"`
	// DeniedTools and ApprovalRequiredTools name tools or kinds of action.
	DeniedTools           []string `json:"denied_tools" toml:"denied_tools"`
	ApprovalRequiredTools []string `json:"approval_required_tools" toml:"approval_required_tools"`
	// RiskyPhrases extends the vocabulary: a control or an option whose name has
	// one of these asks, as one that deletes does. Nothing shortens it.
	RiskyPhrases []string `json:"risky_phrases,omitempty" toml:"risky_phrases,omitempty"`
	// Injection is what a suspected injection leads to. Empty is [InjectionMask].
	Injection InjectionMode `json:"injection" toml:"injection"`
	// Approve holds the approvals that are given in advance.
	Approve []StandingApproval `json:"approve" toml:"approve,omitempty"`
	// Mode is the one in force, or nil; see [Guard.SetMode].
	Mode *Mode `json:"-" toml:"-"`
}

// Autonomy is how much an agent may do without asking.
type Autonomy string

// The levels of autonomy.
const (
	ReadOnly     Autonomy = "read_only"     // read, wait and scroll; the rest is blocked
	Assisted     Autonomy = "assisted"      // those, hover and same-host navigation; the rest asks
	HighAutonomy Autonomy = "high_autonomy" // only actions of high impact ask
)

// ParseAutonomy reads a level in any case, with "-" or a space for "_". The
// empty string is [Assisted].
func ParseAutonomy(s string) (Autonomy, error) {
	level := cmp.Or(Autonomy(keyword(s)), Assisted)
	if level != ReadOnly && level != Assisted && level != HighAutonomy {
		return "", &PolicyError{
			Key:     "autonomy",
			Message: "unknown autonomy " + sdk.Quote(s),
			Fix:     `use "read_only", "assisted" or "high_autonomy"`,
		}
	}
	return level, nil
}

// An InjectionMode says what follows when a page seems to instruct the agent.
type InjectionMode string

// The injection modes.
const (
	InjectionMask  InjectionMode = "mask"  // the host withholds the text, and [HighAutonomy] drops to [Assisted]
	InjectionWarn  InjectionMode = "warn"  // no decision changes
	InjectionBlock InjectionMode = "block" // everything is blocked but leaving the page
)

// A PolicyError is a mistake in a [Policy].
type PolicyError struct {
	Key     string // the field, by its name in TOML and JSON
	Index   int    // the item, if the field is a list
	Message string
	Fix     string
}

func (e *PolicyError) Error() string { return e.Message + "; " + e.Fix }

// Normalize returns a validated copy of the policy, with every value in its
// canonical form and the defaults filled in. Its error is a [*PolicyError].
func (p Policy) Normalize() (Policy, error) {
	var err error
	if p.Autonomy, err = ParseAutonomy(string(p.Autonomy)); err != nil {
		return Policy{}, err
	}
	mode := cmp.Or(InjectionMode(keyword(string(p.Injection))), InjectionMask)
	if mode != InjectionMask && mode != InjectionWarn && mode != InjectionBlock {
		return Policy{}, &PolicyError{
			Key:     "injection",
			Message: "unknown injection mode " + sdk.Quote(string(p.Injection)),
			Fix:     `use "mask", "warn" or "block"`,
		}
	}
	p.Injection = mode

	for _, list := range []struct {
		key       string
		items     *[]string
		canonical func(string) (string, *PolicyError)
	}{
		{"allow", &p.Allow, canonicalGrant},
		{"deny", &p.Deny, canonicalRule},
		{"resources", &p.Resources, canonicalGrant},
		{"denied_tools", &p.DeniedTools, canonicalTool},
		{"approval_required_tools", &p.ApprovalRequiredTools, canonicalTool},
		{"risky_phrases", &p.RiskyPhrases, canonicalPhrase},
	} {
		items := []string{}
		for i, item := range *list.items {
			item, err := list.canonical(item)
			if err != nil {
				return Policy{}, err.at(list.key, i)
			}
			if !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
		*list.items = items
	}
	if len(p.RiskyPhrases) == 0 {
		p.RiskyPhrases = nil
	}

	approvals := make([]StandingApproval, len(p.Approve))
	for i, a := range p.Approve {
		if err := a.normalize(); err != nil {
			return Policy{}, err.at("approve", i)
		}
		approvals[i] = a
	}
	p.Approve = approvals
	return p, nil
}

func mistake(message, fix string) *PolicyError { return &PolicyError{Message: message, Fix: fix} }

func (e *PolicyError) at(key string, index int) *PolicyError {
	return &PolicyError{Key: key, Index: index, Message: key + ": " + e.Message, Fix: e.Fix}
}

func canonicalTool(name string) (string, *PolicyError) {
	tool := toolName(name)
	if tool == "" || strings.ContainsFunc(tool, func(r rune) bool { return !isNameChar(r) }) {
		return "", mistake(fmt.Sprintf("%s is not a tool's name", sdk.Quote(name)), `write one name in each string, as in ["click", "fill"]`)
	}
	return tool, nil
}

func canonicalPhrase(phrase string) (string, *PolicyError) {
	if !hasWords(phrase) {
		return "", mistake(sdk.Quote(phrase)+" has no words", `write words of a control's name, as in ["archive", "go live"]`)
	}
	return sdk.Fold(phrase), nil
}

func toolName(s string) string { return strings.ToLower(strings.TrimSpace(s)) }

// keyword spells a value the way that the constants are spelt.
func keyword(s string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(s), "-", " ")), "_")
}
