package sdk

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

var anyPage = rapid.Custom(func(t *rapid.T) *Page {
	text := func() string { return rapid.StringN(0, 200, -1).Draw(t, "text") }
	number := func() int { return rapid.IntRange(0, 1<<31-1).Draw(t, "number") }
	box := func() Box { return rapid.Make[Box]().Draw(t, "box") }
	p := &Page{
		URL: text(), Title: text(), Tab: number(), Document: number(), Status: number(), Viewport: box(), Errors: number(),
		Cut: text(), Partial: rapid.Bool().Draw(t, "partial"), Frames: rapid.SliceOf(rapid.String()).Draw(t, "frames"),
	}
	for i := range rapid.IntRange(0, 20).Draw(t, "nodes") {
		p.Nodes = append(p.Nodes, Node{
			Ref: Ref(rapid.Uint32().Draw(t, "ref")), Parent: rapid.IntRange(min(i-1, 0), i-1).Draw(t, "parent"),
			Role: text(), Name: text(), Value: text(), Tag: text(), Box: box(), Frame: number(),
			States: States(rapid.Uint64Max(uint64(Ambient<<1-1)).Draw(t, "states")), Attrs: rapid.Make[[]Attr]().Draw(t, "attrs"),
		})
	}
	return p
})

func TestBothEncodingsKeepAPage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		page := anyPage.Draw(t, "page")
		request, none, unpacked, err := ReadFrame(string(AppendFrame(nil, []byte("{}"), nil, page.Pack())))
		if err != nil || request != "{}" || none != nil {
			t.Fatalf("got %q, %v, %v", request, none, err)
		}
		var decoded *Page
		if encoded, _ := json.Marshal(page); json.Unmarshal(encoded, &decoded) != nil {
			t.Fatalf("cannot decode %s", encoded)
		}
		if diff := cmp.Diff([]*Page{page, page}, []*Page{unpacked, decoded}, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

var small = &Page{URL: "u", Nodes: []Node{
	{Ref: 1, Parent: -1, Role: "document"},
	{Ref: 2, Role: "link", Name: "Home", States: Inline, Attrs: []Attr{{"href", "/"}}},
}}

func TestPackedFieldsOfALaterContractAreSkipped(t *testing.T) {
	const later = "\x05later"
	r := reader{data: string(small.Pack())}
	grown := writer(nil).string(r.string() + later).strings(r.strings())
	nodes := r.int()
	for grown = grown.int(nodes); nodes > 0; nodes-- {
		grown = grown.string(r.string() + later)
	}
	_, got, _, err := ReadFrame(string(AppendFrame(nil, nil, append(grown, later...), nil)) + later)
	if diff := cmp.Diff(small, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestJSONFieldsOfALaterContractAreSkipped(t *testing.T) {
	var got Node
	err := json.Unmarshal([]byte(`{"ref":"@e2","later":{},"states":["later","checked"]}`), &got)
	if diff := cmp.Diff(Node{Ref: 2, States: Checked}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestEveryStateHasAName(t *testing.T) {
	if got := Ambient.Names(); !cmp.Equal(got, []string{stateNames[len(stateNames)-1]}) || got[0] != "ambient" {
		t.Errorf("the last state is named %q", got)
	}
}

func TestACutPageIsAnError(t *testing.T) {
	for packed := string(small.Pack()); packed != ""; {
		packed = packed[:len(packed)-1]
		if _, err := Unpack(packed); err == nil {
			t.Errorf("%q was accepted", packed)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(string(small.Pack()))
	f.Fuzz(func(t *testing.T, packed string) {
		_, _, _, _ = ReadFrame(packed)
		page, err := Unpack(packed)
		if err != nil {
			return
		}
		page.Shows("a")
		again, err := Unpack(string(page.Pack()))
		if diff := cmp.Diff(page, again); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}
