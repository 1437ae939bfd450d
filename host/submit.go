package host

import (
	"slices"

	"github.com/wasmharness/harness/sdk"
)

// submission returns what a person would do to submit the form that the element
// is, or is in: click its button, or with none press Enter in a field. So the
// page's own checks and handlers run, and the guard judges the real control.
func submission(p *sdk.Page, ref sdk.Ref) (sdk.Action, error) {
	isButton := func(n sdk.Node) bool { return n.Is(sdk.Submits) && (n.Tag == "button" || n.Role == "button") }
	isField := func(n sdk.Node) bool { return n.Is(sdk.Submits) && !n.Is(sdk.Disabled) }

	own := p.Index(ref)
	scope := p.Nodes[own : own+1] // a control may submit a form that it is not in
	for i := own; i > 0 && p.Nodes[i].Frame == p.Nodes[own].Frame; i = p.Nodes[i].Parent {
		if isButton(p.Nodes[i]) || p.Nodes[i].Tag == "form" {
			scope = p.Nodes[i:p.End(i)]
			break
		}
	}
	if i := slices.IndexFunc(scope, isButton); i >= 0 {
		return sdk.Action{Kind: sdk.Click, Ref: scope[i].Ref}, nil
	}
	if i := slices.IndexFunc(scope, isField); i >= 0 {
		return sdk.Action{Kind: sdk.Press, Key: "Enter", Ref: scope[i].Ref}, nil
	}
	return sdk.Action{}, fail(sdk.WrongElement, "%s is in no form that has a submit button or a text field; click the control that sends it", ref)
}
