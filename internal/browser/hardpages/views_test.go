package hardpages_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/testkit"
	"github.com/wasmharness/harness/sdk"
)

func (d *driver) observe(q host.Query) host.Observation {
	d.t.Helper()
	seen, err := d.session.Observe(d.t.Context(), q)
	if err != nil {
		d.t.Fatal(err)
	}
	return seen
}

func TestFullViewOfOddContent(t *testing.T) {
	tests := []struct{ html, want string }{
		{"<pre>if x:\n    go()</pre>", `"if x:\n    go()"`},
		{"<textarea>one\ntwo</textarea>", `value="one\ntwo"`},
		{`<select><optgroup label=Nordic><option>Norway</select>`, `group "Nordic"`},
		{`<style>.fee::after { content: " per " attr(data-unit) }</style><p class=fee data-unit=night>90`, `"90 per night"`},
		{`<svg width=99 height=30><text y=20>High <tspan>tide</tspan></text></svg>`, `"High tide"`},
		{`<details open><summary>More</summary>Opened</details>`, `"Opened"`},
		{`<img src="data:," width=40 height=40 alt=Chart usemap=#m><map name=m><area href=#n alt=North coords=0,0,9,9></map>`, `link "North"`},
		{`<table><tr><td rowspan=2>A<td>B<td>C<tr><td>D<td>E<tr><td colspan=2>F<td>G</table>`, `row " | D | E"`},
		{`<div style="visibility:hidden">Gone <b style="visibility:visible">Peeks out</b></div>`, `"Peeks out"`},
		{`<p dir=rtl>שלום <b>עולם</b>`, `"שלום עולם"`},
		{`<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>`, `"(a + b)/x^2"`},
		{`<canvas>Sales rose</canvas>`, `"Sales rose" unseen`},
		{`<object>No plugin</object>`, "\"No plugin\"\n"},
		{`<input aria-label=Day placeholder="such as Monday">`, `placeholder="such as Monday"`},
		{`<input aria-label=Town autocomplete=new-password value=Ely>`, `"Town" value="Ely"`},
		{`<ol start=7><li>Seventh<li value=20>Twentieth<li>Next</ol>`, `"21. Next"`},
		{`<ol reversed type=I><li>Bronze<li>b<li>c<li>d</ol>`, `"IV. Bronze"`},
		{`<p>First<br>second <br>third`, `"First\nsecond\nthird"`},
		{`<div style="height:9000px"></div><div style="content-visibility:auto"><p>Skipped for now</div>`, "\"Skipped for now\"\n"},
	}
	var page strings.Builder
	for _, tt := range tests {
		page.WriteString("<section>" + tt.html + "</section>")
	}
	view := open(t, page.String(), nil).view() + "\n"
	for _, tt := range tests {
		if !strings.Contains(view, tt.want) {
			t.Errorf("%s: no %s", tt.html, tt.want)
		}
	}
	if t.Failed() {
		t.Log(view)
	}
}

func TestWhatIsUnseen(t *testing.T) {
	const picture = `<canvas style="position:absolute;inset:0;width:100%;height:100%;background:navy"></canvas>`
	cases := map[bool][]string{
		false: {
			`<div style="background:navy"><p class=white>@</div>`,
			`<div style="position:relative">` + picture + `<p class=white style="position:relative">@</div>`,
			`<div style="display:grid"><canvas style="grid-area:1/1;background:navy"></canvas><p class=white style="grid-area:1/1">@</div>`,
			`<div style="background:linear-gradient(navy,blue)"><p class=white>@</div>`,
			`<p style="background:linear-gradient(red,blue) text;color:transparent"><span>@</span>`,
			`<p class=white style="text-shadow:0 0 2px black">@`,
			`<div style="height:0;overflow:hidden"><p style="position:fixed;top:0">@</div>`,
			`<div style="font-size:0"><span style="font-size:14px">@</span></div>`,
			`<div dir=rtl style="overflow:auto;white-space:nowrap"><p style="margin-right:3000px;width:90px">@</div>`,
			`<svg viewBox="0 0 10 2" width=400><text y=1 font-size=1>@</text></svg>`,
			`<p style="color:#999">@`,
		},
		true: {
			`<p class=white>@`, // the same class is legible above
			`<div style="position:relative"><p class=white>@</div>`,
			`<p class=black>@`,
			`<p style="color:oklch(1 0 0)">@`,
			`<p style="-webkit-text-fill-color:transparent">@`,
			`<p style="opacity:.01">@`,
			`<p style="font-size:1px">@`,
			`<p class=indented>@`,
			`<p class=clipped>@`,
			`<p style="transform:scale(0)">@`,
			`<p style="position:absolute;left:-9999px">@`,
			`<div style="position:relative;height:0;overflow:hidden"><p style="position:absolute">@</div>`,
		},
	}
	page := `<style>.white { color: white } .black { background: black } .indented { text-indent: -9999px }
		.clipped { position: absolute; clip: rect(0 0 0 0) }</style>`
	word := func(unseen bool, i int) string { return fmt.Sprint("case-", unseen, "-", i) }
	for _, unseen := range []bool{false, true} {
		for i, html := range cases[unseen] {
			page += "<section>" + strings.Replace(html, "@", word(unseen, i), 1) + "</section>"
		}
	}
	view := open(t, page, nil).view()
	for unseen, list := range cases {
		for i, html := range list {
			if quoted := sdk.Quote(word(unseen, i)); !strings.Contains(view, quoted) || strings.Contains(view, quoted+" unseen") != unseen {
				t.Errorf("%s: want it in the view, with unseen=%t", html, unseen)
			}
		}
	}
}

// noise returns n characters drawn from an alphabet, the same on every run.
func noise(alphabet string, n int) string {
	letters, random := []rune(alphabet), rand.New(rand.NewPCG(1, 2))
	text := make([]rune, n)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

// numbered repeats some HTML, with each copy's number in place of #.
func numbered(html string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(html, "#", strconv.Itoa(i)))
	}
	return all.String()
}

func TestDefaultViewFits(t *testing.T) {
	o200k, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	check := func(t *testing.T, d *driver) {
		view := d.observe(host.Query{}).String()
		tokens, err := o200k.Count(view)
		t.Logf("%d tokens", tokens)
		if err != nil || tokens > 4000 || !strings.Contains(view, "@e") || !strings.Contains(view, "[Left out: ") {
			t.Errorf("want some lines and a note of the rest, in at most 4,000 tokens; error %v\n%s", err, view)
		}
	}
	for _, path := range []string{"library/stdtypes.html", "genindex-A.html", "library/re.html"} {
		t.Run(path, func(t *testing.T) {
			check(t, openURL(t, host.Task{Serve: testkit.Tool(t, "python"), URL: "/" + path}))
		})
	}
	const base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	const chinese = "渡轮每小时从北码头出发,航程大约四十分钟。颱風期間暫停營運,請旅客留意最新公告。"
	for name, page := range map[string]string{
		"one huge text":      "<p>" + numbered("Crossing # leaves the north pier. ", 5000),
		"a huge select":      "<select size=9>" + numbered("<option>Harbour #", 3000) + "</select>" + numbered("<p>Note #", 900),
		"thousands of links": numbered(`<a href="/page/#">Page #</a> `, 3000),
		"a huge title":       "<script>document.title = '" + noise(base64, 50000) + "'; location.hash = document.title</script>" + numbered("<p>Note #", 900),
		"Chinese":            numbered("<p>"+strings.Repeat(chinese, 3), 300),
		"base64":             "<pre>" + strings.Join(regexp.MustCompile(".{76}").FindAllString(noise(base64, 40000), -1), "</pre><pre>"),
		"emoji":              "<p>" + noise("🎉🧭🪸🦑🫎🛟", 9000),
	} {
		t.Run(name, func(t *testing.T) { check(t, open(t, page, nil)) })
	}
}

func TestPastALimitTheViewIsCut(t *testing.T) {
	const build = `<div id=root></div><script>let at = $('#root'); const add = (tag) => at.appendChild(document.createElement(tag));`
	for _, tt := range []struct{ page, says string }{
		{build + `for (let i = 0; i < 101000; i++) add('hr')</script><style>hr { display: contents }</style>`, "more than 100000 nodes"},
		{build + `for (let i = 0; i < 600; i++) (at = add('div')).append('Level ' + i)</script>`, "nested more than 500 deep"},
		{build + `add('p').append('word '.repeat(820000))</script><style>#root { content-visibility: auto; margin-top: 9000px }</style>`, "more than 4000000 characters"},
		{numbered(`<iframe></iframe>`, 70), "more than 64 frames"},
	} {
		t.Run(tt.says, func(t *testing.T) {
			d := open(t, "<h1>Start</h1>"+tt.page, nil)
			if view := d.observe(host.Query{}).View; !strings.Contains(view, `heading "Start"`) || !strings.Contains(view, tt.says) {
				t.Errorf("got:\n%s", view)
			}
		})
	}
}

// A question is a goal on a page of the Python manual, and text that its answer needs.
type question struct{ goal, needs string }

// The questions are model-written.
var questions = map[string][]question{
	"library/stdtypes.html": {
		{"How do I pad a string with zeros on the left?", "left filled with ASCII '0' digits"},
		{"What does dict.popitem return?", "Remove and return a (key, value) pair"},
		{"Find the default limit on digits when converting an integer to a string", "4300"},
		{"Check whether two sets have no elements in common", "isdisjoint(other)"},
		{"In which version was str.removeprefix added?", "If the string starts with the prefix string"},
		{"Release the buffer of a memoryview", "Release the underlying buffer exposed"},
		{"Which characters count as line boundaries for splitlines?", "Line Feed"},
		{"Count the ones in the binary form of an integer", "number of ones in the binary representation"},
	},
	"library/argparse.html": {
		{"Make two options mutually exclusive", "add_mutually_exclusive_group(required=False)"},
		{"Parse only the known arguments and keep the rest", "parse_known_args(args=None"},
		{"Stop long options from being abbreviated", "allow_abbrev to False"},
		{"Count how many times a flag occurs", "counts the number of times a keyword argument occurs"},
		{"Read arguments from a file", "fromfile_prefix_chars= argument is given"},
		{"What status code does error() exit with?", "status code of 2"},
	},
	"library/datetime.html": {
		{"Which format code gives the day of the year?", "Day of the year as a zero-padded"},
		{"Get the number of seconds in a duration", "total number of seconds contained in the duration"},
		{"What is the ISO weekday of a Sunday?", "Monday is 1 and Sunday is 7"},
		{"Convert a datetime to another time zone", "astimezone(tz=None)"},
		{"What is the fold attribute for?", "disambiguate wall times"},
		{"Join a date and a time into one object", "combine(date, time"},
	},
}

func TestTheDefaultViewHasWhatIsFarDown(t *testing.T) {
	found, asked := map[string]int{}, 0
	for path, list := range questions {
		d := openURL(t, host.Task{Serve: testkit.Tool(t, "python"), URL: "/" + path})
		whole, plain := d.observe(host.Query{Budget: 1 << 20}).View, d.observe(host.Query{}).View
		for _, q := range list {
			if asked++; !strings.Contains(whole, q.needs) {
				t.Fatalf("%s does not say %q", path, q.needs)
			}
			if strings.Contains(plain, q.needs) {
				found["no goal"]++
			}
			for _, budget := range []int{1000, 4000} {
				if strings.Contains(d.observe(host.Query{Goal: q.goal, Budget: budget}).View, q.needs) {
					found[strconv.Itoa(budget)]++
				} else {
					t.Logf("missed in %d tokens: %s", budget, q.goal)
				}
			}
		}
	}
	t.Logf("found, of %d: %v", asked, found)
	if found["1000"] < asked*7/10 || found["4000"] < asked*9/10 {
		t.Error("want 70% in 1,000 tokens, and 90% in 4,000")
	}
}

// shapes gives, for each kind of large page, HTML that makes about ten nodes.
var shapes = []struct{ name, before, each string }{
	{"list", "<ul>", strings.Repeat("<li>Item #</li>", 5)},
	{"table", "<table>", `<tr><th>Row #<td>North<td>9<td><a href="/#">Open</a></tr>`},
	{"fields", "<form>", `<p><label for=a#>First #</label><input id=a#><label>Second <input></label><label>Third <input type=checkbox></label></p>`},
	{"listeners", "", strings.Repeat(`<div onclick="void 0">Card #</div>`, 5)},
	{"lines", "<p>", strings.Repeat("Line #<br>", 10)}, // all in one run of text
	{"skipped", "", `<section style="content-visibility:auto;contain-intrinsic-size:auto 200px"><h2>Part #</h2><p>One<p>Two<p>Three</section>`},
	{"nesting", "", ""},
}

// BenchmarkGrowth captures a page that has changed, and makes its default view.
// Growth is linear if the figures per node hold from one size to the next.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range shapes {
		for _, nodes := range []int{5000, 50000} {
			b.Run(fmt.Sprint(shape.name, "/", nodes), func(b *testing.B) {
				page := shape.before + numbered(shape.each, nodes/10)
				if shape.each == "" {
					page = numbered(numbered("<div>Level #", 250)+strings.Repeat("</div>", 250), nodes/500)
				}
				const clock = `<script>setInterval(() => document.title = performance.now(), 20)</script>`
				site := testkit.Serve(b, map[string]string{"/": clock + page})
				session, err := shared.NewSession(b.Context(), host.Task{URL: site.URL}, host.Options{Record: host.Record{Off: true}})
				if err != nil {
					b.Fatal(err)
				}
				defer session.Close()
				look := func() {
					if _, err := session.Observe(b.Context(), host.Query{}); err != nil {
						b.Fatal(err)
					}
				}
				look()
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				for b.Loop() {
					look()
				}
				runtime.ReadMemStats(&after)
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*nodes), "µs/node")
				b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*nodes), "B/node")
			})
		}
	}
}
