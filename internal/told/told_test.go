package told

import (
	"strings"
	"testing"

	"github.com/wasmharness/harness/sdk"
)

// list makes a row of each "cell|cell|button". The first row's button is @e3.
func list(rowRole string, rows ...string) *sdk.Page {
	p := &sdk.Page{Nodes: []sdk.Node{{Ref: 1, Parent: -1, Role: "document"}}}
	add := func(n sdk.Node) {
		n.Ref = sdk.Ref(len(p.Nodes) + 1)
		p.Nodes = append(p.Nodes, n)
	}
	for _, row := range rows {
		at, cells := len(p.Nodes), strings.Split(row, "|")
		add(sdk.Node{Role: rowRole})
		add(sdk.Node{Parent: at, Role: "button", Name: cells[len(cells)-1], States: sdk.Interactive})
		for _, cell := range cells[:len(cells)-1] {
			add(sdk.Node{Parent: at, Role: "text", Name: cell})
		}
	}
	return p
}

func TestCheck(t *testing.T) {
	for _, tt := range []struct {
		name          string
		before, after *sdk.Page
		stale         bool
	}{
		{"the same", list("row", "melon|Delete"), list("row", "melon|Delete", "pear|Delete"), false},
		{"a count", list("generic", "Inbox (3)", "Sent"), list("generic", "Inbox (4)", "Sent"), false},
		{"a status", list("row", "melon|running|Stop", "pear|done|Stop"), list("row", "melon|done|Stop", "pear|done|Stop"), false},
		{"another name", list("generic", "melon"), list("generic", "apple", "melon"), true},
		{"another number", list("generic", "bill-1", "bill-2"), list("generic", "bill-8", "bill-9"), true},
		{"another row", list("row", "melon|Delete"), list("row", "apple|Delete"), true},
		{"one with no role", list("generic", "melon|Delete", "pear|Delete"), list("generic", "apple|Delete", "fig|Delete"), true},
		{"rows that begin alike", list("row", "Ida|rent|Pay", "Ida|food|Pay"), list("row", "Ida|food|Pay", "Ida|rent|Pay"), true},
		{"and one has gone", list("row", "Ida|rent|Pay", "Ida|food|Pay", "Ida|gas|Pay"), list("row", "Ida|food|Pay", "Ida|gas|Pay"), true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var byText, byPage Refs
			byText.Text(tt.before, "@e3 button")
			byPage.Page(tt.before)
			for _, r := range []*Refs{&byText, &byPage} {
				if err := r.Check(tt.after, 3); (err != nil) != tt.stale {
					t.Errorf("got %v", err)
				}
				if err := r.Check(tt.after, 3); err != nil {
					t.Errorf("once told: %v", err)
				}
			}
		})
	}
}
