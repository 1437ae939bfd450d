package locate

import (
	"cmp"
	"slices"

	"github.com/wasmharness/harness/plugins/plan/internal/script"
	"github.com/wasmharness/harness/sdk"
)

func isTable(n *sdk.Node) bool { return hasRole(n, "table") }

// Table finds the table that a target stands for: one of that name, the one
// that has the named thing in it, or the first after it, as after a heading.
func (p *Page) Table(t *script.Target) Match {
	// "The Prices table" may be one that has no name, under the heading Prices.
	byName := script.Target{Phrase: t.Phrase}
	for _, r := range t.Readings {
		if r.Role == "table" && r.Name != "" {
			r.Role = ""
			byName.Readings = append(byName.Readings, r)
		}
	}
	m := p.Find(t, ToRead)
	if len(m.Nodes) == 0 {
		m = p.Find(&byName, ToRead)
	}
	var tables []int
	for _, i := range m.Nodes {
		table := p.enclosing(i, isTable)
		if table < 0 {
			if table = slices.IndexFunc(p.Nodes[i:], func(n sdk.Node) bool { return isTable(&n) }); table < 0 {
				continue
			}
			table += i
		}
		tables = append(tables, cmp.Or(p.TableBody(table), table))
	}
	slices.Sort(tables)
	m.Nodes = slices.Compact(tables)
	return m
}
