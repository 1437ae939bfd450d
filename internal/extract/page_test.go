package extract

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/wasmharness/harness/internal/static/dom"
	"github.com/wasmharness/harness/sdk"
)

func open(t *testing.T, address, markup string) windowedTab {
	t.Helper()
	at, err := url.Parse("https://shop.example" + address)
	if err != nil {
		t.Fatal(err)
	}
	var last sdk.Ref
	d, err := dom.Parse(t.Context(), markup, at, dom.Options{NewRef: func() sdk.Ref { last++; return last }, Listens: func(*html.Node) bool { return false }})
	if err != nil {
		t.Fatal(err)
	}
	return windowedTab{d}
}

func capture(t *testing.T, address, markup string) *sdk.Page {
	t.Helper()
	p, err := open(t, address, markup).Capture(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// shop lists a product for each text between bars. They are called A, B and so on.
func shop(t *testing.T, lang, prices string) []Product {
	t.Helper()
	markup := "<html lang='" + lang + "'><ul>"
	for i, price := range strings.Split(prices, "|") {
		markup += fmt.Sprintf("<li><h2><a href=/%c>%[1]c</a></h2><div>%s</div>", 'A'+i, price)
	}
	return NewReader(capture(t, "/", markup), nil).Products()
}

func TestAProductsPriceIsWhatItCostsNow(t *testing.T) {
	for text, want := range map[string]string{
		"$19<sup>99</sup>": "19.99", "<del>$900</del>$500": "500", "<s>$50</s> $700": "700", "Was $900, now $500": "500", "$500 (was $900)": "500",
		"RRP $1000 Our price $700": "700", "List price: $20": "20", "Save $50 $900": "900", "$900 Save $50": "900", "$50 off $900": "900",
		"<p>You save<p>$50<p>$900": "900", "-$20 $700": "700", "$25/mo or $900": "900", "$900 or 4 interest-free payments of $225": "900",
		"12x $75<p>$900": "900", "Free shipping over $35 $700": "700", "<p>Free shipping<p>$700": "700", "$700 Free shipping": "700",
		"Free delivery on orders over $35<p>$700": "700", "$700 + $5 shipping": "700", "<p>Shipping: $4<p>$30": "30", "$3 ($6/kg)": "3",
		"Sie sparen 50 €<p>900 €": "900", "statt 900 € nur 500 €": "500", "Free": "0", "<s>$5</s> Free": "0", "99¢": "0.99", "999:-": "999", "2.499,- kr": "2499",
		"<p>$30<p>It is as good as any other kettle that costs $90 or so.": "30", "Prix 1 299 €": "1299",
		"<p>Was: $9<p>Now: $5": "5", "Preis: 5 €": "5", "Salary: $900": "", "<p>Regular price <s>$30.00 USD</s><p>Sale price $25.00 USD": "25.00",
		`<div style="display:flex"><sup>$</sup><b>19</b><sup>99</sup></div><p>List: <s>$29.99</s><p>FREE delivery on $35 of items`: "19.99",
		"<p>$900<p>As low as $25/month": "900", "<p>$900<p>or $75/mo for 12 months": "900", "<p>$900<p>You save $100 (10%)": "900",
		"<p>20% off<p>$80": "80", "<p>49,90 €<p>Versandkostenfrei ab 29 €": "49.90", "<p>$40<p>Free shipping on orders $35+": "40",

		"$100 – $900": "unclear", "80–200 $": "unclear", "$10-20": "unclear", "From $5": "unclear", "$900 $500": "unclear", "Säästä 50 € 900 €": "unclear",
		"Save $50": "unclear", "Qty 2 150 €": "unclear", "Sold out": "", "<s>$50</s> Sold out": "",
	} {
		p := shop(t, "en", text+"|$1|$2")[0]
		got := string(p.Price.Amount)
		if p.Unclear != "" || p.Price.Ambiguous {
			got = "unclear"
		}
		if p.Name != "A" || got != want {
			t.Errorf("%s costs %q, want %q: %+v", text, got, want, p)
		}
	}
}

func TestCheapestIsNamedOnlyIfEveryPriceIsClear(t *testing.T) {
	for _, tc := range []struct{ lang, prices, want string }{
		{"en", "$1.250|$990", ""}, {"", "$1.250|$990", ""}, {"es-CL", "$1.250|$990", "B"}, {"en", "$1.250|$990|$1.100.000", "B"},
		{"en", "$3.499|$3.59", "A"}, {"de", "1,659 €|1,78 €", "A"}, {"de", "1,659 €|2 €", ""}, {"de", "1.250 €|990 €", "B"},
		{"en", "$1,250|$990", "B"}, {"en", "$1.250M|$990", "B"}, {"en", "KWD 1.250|KWD 2", "A"}, {"en", "Rp 1.250|Rp 990", "B"},
		{"en", "$100 – $900|$150", ""}, {"en", "$5|€4", ""}, {"en", "Free|$6", "A"}, {"en", "$9/mo|$7/mo", "B"}, {"en", "$9/mo|$70/year", ""},
		{"en", "$9/mo|$70", ""}, {"en", "Sold out|$6|$7|$6", "BD"},
	} {
		least, whyNot := Cheapest(shop(t, tc.lang, tc.prices))
		got := ""
		for _, p := range least {
			got += p.Name
		}
		if got != tc.want || (whyNot == "") != (got != "") {
			t.Errorf("of %s in %q: %q, %q; want %q", tc.prices, tc.lang, got, whyNot, tc.want)
		}
	}
}

func TestAProductsOwnPage(t *testing.T) {
	p := NewReader(capture(t, "/", `<main><p>Free shipping over $35<h1>Kettle</h1><p>Save $5<p><s>$30</s> $25<h2>Goes with</h2><p>Mug $4</main>`), nil).Product()
	if p.Price.Text != "$25" {
		t.Errorf("got %+v", p)
	}
}

const threeRows = `<table><tr><th>Id<th>Name<tr><td>1<td>a<tr><td>2<td>b<tr><td>3<td><a href="?page=2&sort=x">c</a></table>`

func TestTheNextPageIsFoundByStructure(t *testing.T) {
	for _, tc := range []struct{ at, pager, want string }{
		{"/l", `<a href="?p=2">Volgende</a>`, "Volgende"},
		{"/l?q=x&page=4", `<a href="?q=x&page=3">Edellinen</a> <a href="?q=x&page=5">Seuraava</a> <a href="?q=x&page=9">Viimeinen</a>`, "Seuraava"},
		{"/l/", `<a href="/l/page/2/">다음</a>`, "다음"},
		{"/l/page-2.html", `<a href="page-1.html">Önceki</a> <a href="page-3.html">Sonraki</a>`, "Sonraki"},
		{"/l?offset=3", `<a href="?offset=0">Föregående</a> <a href="?offset=6">Nästa</a>`, "Nästa"},
		{"/l", `<a href="?after=Zm9v">Dalej</a>`, "Dalej"},
		{"/l", `<p>1 <a href="?page=1">2</a> <a href="?page=2">3</a>`, "2"},
		{"/l", `<a href="/m">Next 10 results</a>`, "Next 10 results"},
		{"/l", `<p>1–3 van 9</p><a href="?blad=2">Verder</a>`, "Verder"},
		{"/l", `<p>3 av 9</p><button>Visa fler</button>`, "Visa fler"},
		{"/l", `<p>1–3 / 9</p><button disabled>Předchozí</button><button>Další</button>`, "Další"},
		{"/l", `<button class=load-more>Lisää</button>`, "Lisää"},

		{"/l?page=3", `<p><a href="?page=1">1</a> <a href="?page=2">2</a> 3`, ""},
		{"/l?year=2030", `<a href="?year=2031">2031</a> <a href="/m?page=2">Other</a> <button>Export</button>`, ""},
		{"/l", `<p>1–3 of 9</p><button>Export</button><button>Print</button>`, ""},
		{"/l", `<button disabled>Next</button>`, ""},
	} {
		p := capture(t, tc.at, threeRows+tc.pager)
		rows := ReadTable(p, Tables(p, 0)[0])
		got := ""
		if next := NewReader(p, nil).Next(rows, Paging{Pages: 1, More: Declared(p, rows).Total > 3}); next != nil {
			got = next.Name
		}
		if got != tc.want {
			t.Errorf("at %s with %s: %q, want %q", tc.at, tc.pager, got, tc.want)
		}
	}
}

func TestWhatAPageDeclares(t *testing.T) {
	for text, want := range map[string]Count{
		"Showing <b>4</b> to 6 of 1,200 entries": {First: 4, Last: 6, Total: 1200}, "1-3 von 30": {First: 1, Last: 3, Total: 30},
		"全30件中 1～3件": {First: 1, Last: 3, Total: 30}, "3 of 30": {Total: 30}, "30 results": {Total: 30}, "Page 1 of 2": {MorePages: true},

		"Page 3 of 3": {}, "Step 3 of 5": {}, "3 of 5 stars": {}, "1–3 May 2031": {}, "2 of 30": {}, "3/12/2031": {}, "3 of 30 <input value=tea>": {},
		"<h2>Other</h2>1–3 of 30": {},
	} {
		p := capture(t, "/", threeRows+"<div>"+text)
		if got := Declared(p, ReadTable(p, Tables(p, 0)[0])); got != want {
			t.Errorf("%s declares %+v, want %+v", text, got, want)
		}
	}
}

func TestTablesInParts(t *testing.T) {
	const cell, head = "<i role=gridcell aria-colindex=", "<table><tr><th>Id<th>Name<th></table>"
	for markup, want := range map[string][]string{
		"<div>" + head + "</div><div><table><tr><td>1<td>a</table></div>":                    {"[Id Name] [[1 a]]"},
		"<div role=table>" + head + "<p role=row><i role=cell>1</i><i role=cell>a</i></div>": {"[Id Name] [[1 a]]"},
		head + "<p>Other</p><table><tr><td>1<td>a</table>":                                   {"[Id Name column 3] []", "[column 1 column 2] [[1 a]]"},
		head + "<table><tr><th>X<tr><td>1</table>":                                           {"[Id Name column 3] []", "[X] [[1]]"},
		"<div role=grid><p role=row aria-rowindex=2>" + cell + "2>b</i><p role=row aria-rowindex=1>" + cell + "2>a</i>" +
			"<p role=row aria-rowindex=2>" + cell + "1>2</i><p role=row aria-rowindex=1>" + cell + "1>1</i>": {"[column 1 column 2] [[1 a] [2 b]]"},
	} {
		p := capture(t, "/", markup)
		var got []string
		for _, i := range Tables(p, 0) {
			table := ReadTable(p, i)
			got = append(got, fmt.Sprint(table.Columns, table.Rows))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", markup, got, want)
		}
	}
}

// A windowedTab captures a document by the rules of both backends.
type windowedTab struct{ *dom.Document }

func (d windowedTab) Capture(ctx context.Context) (*sdk.Page, error) {
	nodes, cut, err := d.Document.Capture(ctx, 800)
	return &sdk.Page{URL: d.URL.String(), Nodes: nodes, Cut: cut}, err
}

func (d windowedTab) WindowRows(_ context.Context, table sdk.Ref, from int) error {
	d.Window = dom.RowWindow{Table: d.Element(table), From: from}
	return nil
}

func (windowedTab) Scroll(context.Context, sdk.Ref, string) error { return errors.ErrUnsupported }

func TestATableBeyondOneCaptureIsReadWhole(t *testing.T) {
	t.Parallel()
	const count = 32_000
	var markup strings.Builder
	markup.WriteString("<table><tr><th>Id<th>Group")
	for i := range count {
		if fmt.Fprintf(&markup, "<tr><td>%d", i); i%7 == 0 {
			fmt.Fprintf(&markup, "<td rowspan=7>%d", i/7)
		}
	}
	tab := open(t, "/", markup.String()+"</table>")
	p, err := tab.Capture(t.Context())
	if err != nil || p.Cut == "" {
		t.Fatalf("%v, or one capture has it all", err)
	}
	read := 0
	err = Whole(t.Context(), tab, p, ReadTable(p, Tables(p, 0)[0]), nil, func(rows Table) error {
		for _, row := range rows.Rows {
			if got, want := fmt.Sprint(rows.Columns, row), fmt.Sprintf("[Id Group] [%d %d]", read, read/7); got != want {
				return fmt.Errorf("got %s, want %s", got, want)
			}
			read++
		}
		return nil
	})
	if err != nil || read != count {
		t.Errorf("after %d rows: %v", read, err)
	}
}

func TestASignInAnElementOfItsOwnSurvives(t *testing.T) {
	p := capture(t, "/", `<ul><li><h2>A</h2><div style="display:flex"><b>−</b><b>5.2%</b></div><li><h2>B</h2><div style="display:flex"><b>+</b><b>1%</b></div></ul>`)
	if _, rows := NewReader(p, nil).Listing(0); fmt.Sprint(rows.Rows) != "[[A −5.2%] [B +1%]]" {
		t.Errorf("got %q", rows.Rows)
	}
}
