package sdk

import (
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestQuote(t *testing.T) {
	for text, want := range map[string]string{
		"": `""`, `a "b" \`: `"a \"b\" \\"`, "Café 日本 🙂": `"Café 日本 🙂"`, "a\n\tb\x1b[2J\x7f": `"a\n\tb\x1b[2J\x7f"`,
		"\u0085\u2028\u202e\U000e0041": `"\u0085\u2028\u202e\U000e0041"`, "\xff": `"\xff"`,
	} {
		if got := Quote(text); got != want {
			t.Errorf("Quote(%q) = %s, want %s", text, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		quoted := Quote(text)
		if back, err := strconv.Unquote(quoted); back != text || strings.ContainsFunc(quoted, unicode.IsControl) {
			t.Fatalf("%s reads back as %q, %v", quoted, back, err)
		}
	})
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"  Table\n\tHELD ": "table held", "É\u00a0Ж": "é ж", "“Ida’s”": `"ida's"`, "so\u00adft \u200b \u200dware": "soft ware", " ": "",
	} {
		if got := Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}

var basket = &Page{URL: "https://example.com/basket", Title: "Your Basket", Nodes: []Node{
	{Parent: -1, Role: "document", Name: "Your Basket"},
	{Parent: 0, Role: "paragraph"},
	{Parent: 1, Role: "text", Name: "11 items in "},
	{Parent: 1, Role: "link", Name: "the basket", States: Inline},
	{Parent: 3, Role: "text", Name: "the basket"},
	{Parent: 0, Role: "text", Name: "Total 210"},
	{Parent: 0, Role: "text", Name: "hidden", States: Unseen},
	{Parent: 0, Role: "textbox", Value: "typed", States: Editable},
	{Parent: 7, Role: "text", Name: "typed"},
	{Parent: 0, Role: "combobox", Tag: "select", Value: "Post", States: Inline},
	{Parent: 9, Role: "option", Name: "Courier", States: Inline},
	{Parent: 0, Role: "button", Tag: "input", Name: "Pay", States: Inline},
}}

func TestText(t *testing.T) {
	for node, want := range map[int]string{0: "11 items in the basket\nTotal 210\n Post  Pay", 1: "11 items in the basket", 6: "", 7: "typed"} {
		if got := basket.Text(node); got != want {
			t.Errorf("Text(%d) = %q, want %q", node, got, want)
		}
	}
}

func TestShows(t *testing.T) {
	for text, want := range map[string]bool{
		"11 ITEMS in the basket": true, "basket total": true, "post pay": true, "210": true,
		"1 item": false, "Total 21": false, "hidden": false, "typed": false, "Courier": false,
	} {
		if got := basket.Shows(text); got != want {
			t.Errorf("Shows(%q) = %v", text, got)
		}
	}
	if new(Page).Shows("a") {
		t.Error("a page with no nodes shows text")
	}
}

func TestConditions(t *testing.T) {
	for c, want := range map[Condition]bool{
		{Type: URLEquals, URL: basket.URL}: true, {Type: URLEquals, URL: "/basket"}: false, {Type: URLContains, URL: "/basket"}: true,
		{Type: TitleContains, Text: "your basket"}: true, {Type: TextAbsent, Text: "hidden"}: true, {Type: TextAbsent, Text: "Pay"}: false,
		{Type: "later"}: false,
	} {
		if got := c.Holds(basket); got != want {
			t.Errorf("%+v holds: %v", c, got)
		}
	}
}

func TestParseRef(t *testing.T) {
	for text, want := range map[string]Ref{"@e3": 3, "e12": 12, "@e0": 0, "3": 0, "@e-1": 0, "@e4294967296": 0, "": 0} {
		if got, err := ParseRef(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseRef(%q) = %d, %v", text, got, err)
		}
	}
}

func TestShowsKeepsWordsWhole(t *testing.T) {
	page := &Page{Nodes: []Node{{Parent: -1, Role: "document"}}}
	for _, text := range []string{"Unsaved changes, Ungültig, StatusReady, 12kg, 保存しました, ", "yes", "no"} {
		page.Nodes = append(page.Nodes, Node{Role: "text", Name: text})
	}
	for text, want := range map[string]bool{
		"unsaved": true, "Ready": true, "statusready": true, "12": true, "保存": true, "yes": true, "no": true,
		"Saved": false, "change": false, "gültig": false, "ye": false,
	} {
		if got := page.Shows(text); got != want {
			t.Errorf("Shows(%q) = %v", text, got)
		}
	}
}
