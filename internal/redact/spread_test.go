package redact

import (
	"strings"
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func TestASecretInPiecesIsScrubbed(t *testing.T) {
	for _, tt := range []struct{ secret, pieces, want string }{
		{"Tr0ub4dor", "Got |T|r|0|u|b|4|d|o|r|.", "Got {{secret:PW}}."},
		{"Tr0ub4dor", "It is Tr0u|b4dor, we think", "It is {{secret:PW}}, we think"},
		{"Tr0ub4dor", "Tr0u|b4dor and Tr0|ub4dor", "{{secret:PW}} and {{secret:PW}}"},
		{"Tr0ub4dor", "T r 0 u b 4 d o r", "{{secret:PW}}"},
		{"735", "Code|7|3|5", "Code{{secret:PW}}"},
		{"735", "17|350", "17350"},
		{"a&b<c>d'e", "a&amp;b&lt;c&gt;d&#39;e", "{{secret:PW}}"},
		{"May&copy2031", "May©2031", "{{secret:PW}}"},
	} {
		page := &sdk.Page{Nodes: []sdk.Node{{Parent: -1, Role: "document"}, {Role: "button", Name: strings.ReplaceAll(tt.pieces, "|", " ")}}}
		for piece := range strings.SplitSeq(tt.pieces, "|") {
			page.Nodes = append(page.Nodes, sdk.Node{Parent: 1, Role: "text", Name: piece})
		}
		var s Replacer
		s.addEchoes(tt.secret, Placeholder("PW"))
		changed, found := s.wholePage(page), strings.Contains(tt.want, "{{")
		if got := page.Text(0); got != tt.want || (len(changed) > 0) != found {
			t.Errorf("%q became %q, in the nodes %v; want %q", tt.pieces, got, changed, tt.want)
		}
		if name := page.Nodes[1].Name; found && strings.Contains(withoutSpace(name), tt.secret) {
			t.Errorf("the button around %q is still named %q", tt.pieces, name)
		}
	}
}
