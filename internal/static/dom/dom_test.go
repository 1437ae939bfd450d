package dom

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/wasmharness/harness/sdk"
)

func parse(t *testing.T, markup string) *Document {
	t.Helper()
	var last sdk.Ref
	d, err := Parse(t.Context(), markup, &url.URL{Scheme: "https", Host: "site.example", Path: "/a/b"}, Options{
		NewRef: func() sdk.Ref { last++; return last }, Listens: func(*html.Node) bool { return false },
	})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAnyMarkupMakesATree(t *testing.T) {
	tags := strings.Fields(`a area b button caption details div fieldset form h1 img input label legend li map math ol optgroup
		option p select span style summary svg table td template textarea th title tr br frameset base`)
	attrs := strings.Fields(`id=x id=y for=x form=y aria-labelledby=x aria-labelledby=y href=% href=#x hidden open disabled name=x usemap=#x
		type=radio type=password role=button role=textbox tabindex=0 style=color:# style=display:inline contenteditable multiple`)
	texts := []string{"", " ", "word", "12", "\n", "*{display:flex}", "}{", "a b>c{color:rgb(}"}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for range 2000 {
		var markup strings.Builder
		for range 30 {
			markup.WriteString("<" + pick([]string{"", "", "/"}) + pick(tags) + " " + pick(attrs) + " " + pick(attrs) + " >" + pick(texts))
		}
		nodes, _, err := parse(t, markup.String()).Capture(t.Context(), 800)
		if err != nil {
			t.Fatal(err)
		}
		seen := map[sdk.Ref]bool{}
		for i, n := range nodes {
			if seen[n.Ref] || n.Parent >= i || n.Box.W < 0 || n.Box.H < 0 {
				t.Fatalf("node %d is %+v in %s", i, n, &markup)
			}
			seen[n.Ref] = true
		}
	}
}

func TestLinksResolveAsInABrowser(t *testing.T) {
	d := parse(t, "")
	for ref, want := range map[string]string{
		"c\n?q=x y":                 "https://site.example/a/c?q=x%20y",
		`\\other.example\x`:         "https://other.example/x",
		"HTTP://Bücher.example:80":  "http://xn--bcher-kva.example/",
		"../100%":                   "https://site.example/100%25",
		`//a.example\@b.example/#x`: "https://a.example/@b.example/#x",
	} {
		if got, err := d.Resolve(ref); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v; want %s", ref, got, err, want)
		}
	}
}
