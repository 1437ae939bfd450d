package record

import (
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestLocatorFindsANamesakeByItsPlace(t *testing.T) {
	page := &sdk.Page{Nodes: []sdk.Node{{Role: "document"}, {Role: "button", Name: "Add"}, {Role: "button", Name: "Add"}}}
	for _, tc := range []struct{ nth, of, want int }{{0, 2, 1}, {1, 2, 2}, {1, 3, -1}, {2, 2, -1}, {-1, 2, -1}} {
		l := Locator{Role: "button", Name: "Add", Nth: tc.nth, Of: tc.of}
		if got := l.Find(page); got != tc.want {
			t.Errorf("%d of %d: got %d, want %d", tc.nth, tc.of, got, tc.want)
		}
	}
}
