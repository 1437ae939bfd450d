package locate

import (
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// breakTie returns the one of equally good nodes that must be meant, or else all of them.
func (p *Page) breakTie(nodes []int, u Purpose) []int {
	if u == ToPoint {
		if submitters := p.submitFocus(nodes); len(submitters) == 1 {
			return submitters
		}
	}
	if u == ToRead && len(nodes) == 2 && p.labels(nodes[0], nodes[1]) {
		return nodes[1:]
	}
	if p.sameLink(nodes, u) || u != ToRead && p.sameSearch(nodes) {
		at := max(0, slices.IndexFunc(nodes, func(i int) bool { return p.Nodes[i].Is(sdk.Focused) }))
		return nodes[at : at+1]
	}
	return nodes
}

// labels reports whether a text stands right before an element that has it as its name.
func (p *Page) labels(text, element int) bool {
	n := &p.Nodes[element]
	return p.Nodes[text].Role == "text" && n.Role != "text" && !n.Is(sdk.Interactive) && p.keys[text] == p.keys[element] &&
		p.contains(element, p.nextText(text+1, p.ends[element]))
}

// submitFocus keeps the buttons that submit the form which is being filled in.
func (p *Page) submitFocus(nodes []int) (submitters []int) {
	focus := slices.IndexFunc(p.Nodes, func(n sdk.Node) bool { return n.Is(sdk.Focused) && isField(&n) })
	form := p.enclosing(focus, isForm)
	for _, i := range nodes {
		if n := &p.Nodes[i]; form >= 0 && p.contains(form, i) && n.Is(sdk.Submits) && n.Role == "button" {
			submitters = append(submitters, i)
		}
	}
	return submitters
}

// sameLink reports whether it makes no difference which of the nodes is taken.
// Links to "#" or to a script all look alike, but each does its own thing.
func (p *Page) sameLink(nodes []int, u Purpose) bool {
	first := &p.Nodes[nodes[0]]
	href := first.Attr("href")
	if href == "" || strings.HasSuffix(href, "#") || strings.HasSuffix(href, "#!") || strings.HasPrefix(href, "javascript:") {
		return false
	}
	return !slices.ContainsFunc(nodes, func(i int) bool {
		return p.Nodes[i].Attr("href") != href || u == ToRead && p.Nodes[i].Name != first.Name
	})
}

// sameSearch reports whether the nodes are one control of a search form that
// the page repeats, as at its top and bottom. Other forms that look alike are
// often told apart by hidden fields.
func (p *Page) sameSearch(nodes []int) bool {
	type control struct{ role, name, action string }
	describe := func(i int) control {
		n, form := &p.Nodes[i], p.enclosing(i, isForm)
		if form < 0 || p.enclosing(i, isSearch) < 0 {
			return control{}
		}
		return control{n.Role, n.Attr("name"), p.Nodes[form].Attr("action")}
	}
	first := describe(nodes[0])
	for k, i := range nodes {
		if describe(i) != first || k > 0 && p.enclosing(i, isForm) == p.enclosing(nodes[k-1], isForm) {
			return false
		}
	}
	return first.action != ""
}
