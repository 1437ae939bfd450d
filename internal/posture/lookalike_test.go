package posture

import (
	"net/url"
	"strings"
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestLookAlikes(t *testing.T) {
	here, _ := url.Parse("https://www.northbank.com/")
	for _, tc := range []struct{ text, href, warning string }{
		{"Help", "https://help.northbank.com/", ""},
		{"northbank.com", "https://login.northbank.com/", ""},
		{"setup.py", "https://code.example/", ""},
		{"Bücher", "https://xn--bcher-kva.example/", ""},
		{"Partner", "https://northbankers.org/", ""},
		{"Help", "https://n0rthbank.com/", "looks like"},
		{"Help", "https://nortbhank.com/", "spelt nearly"},
		{"Help", "https://northbank.com.account.example/", `belongs to "account.example"`},
		{"Help", "https://northbank.com@account.example/", "begins with"},
		{"Help", "https://xn--pypal-4ve.com/", `passes for "paypal.com"`},
		{"Help", "https://sunfie1d-login.example/", `looks like "sunfield"`},
		{"Go to northbank.com", "https://account.example/", "names one site"},
	} {
		var r report
		r.lookAlikes(&sdk.Page{Title: "Sunfield savings", Nodes: []sdk.Node{
			{Parent: -1}, {Role: "link", Name: tc.text, Attrs: []sdk.Attr{{Key: "href", Value: tc.href}}},
		}}, here)
		if said := strings.Join(r.lines, "\n"); (r.warnings == 0) != (tc.warning == "") || !strings.Contains(said, tc.warning) {
			t.Errorf("%s: %s", tc.href, said)
		}
	}
}
