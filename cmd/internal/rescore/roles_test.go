package rescore

import (
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestARefCountsHoweverAViewWritesIt(t *testing.T) {
	for view, want := range map[string]bool{
		`@e3 button "Go"`:                    true,
		`<button ref="@e3">Go</button>`:      true,
		`<p>A 5" disk</p><a id="e3">"</a>`:   true,
		`- button "Go" [ref=e3]`:             true,
		`@e30 button "Page3" @e2 link "e31"`: false,
		`@e1 heading "Opening: e3 e5"`:       false,
		`@e1 link "e3"`:                      false,
	} {
		if shows(view, []sdk.Ref{3}, &sdk.Page{Nodes: []sdk.Node{{Name: "Opening: e3 e5"}}}) != want {
			t.Errorf("%s: want %t", view, want)
		}
	}
}
