package host_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/testkit"
)

func TestRaisedAndStruckFiguresStayApart(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, map[string]string{"/": `<style>.was { text-decoration: line-through } .c { font-size: 60% }</style>
<p>Price: <del>$900</del><ins>$500</ins><p>Balance −5<table><tr><th>Value<tr><td>$19<sup>99</sup><tr><td>$7<span class=c>25</span><tr><td>1,200<sup><a href=#n>3</a></sup>
<tr><td>10<span style="vertical-align: super">−6</span><tr><td><span class=was>12</span>9<tr><td>4<b>50</b></table>`})
	for _, backend := range []string{"chromium", "http"} {
		opts := attended(t)
		opts.Browser.Backend = backend
		s := openOn(t, site.URL, opts)
		wantAnswer(t, runGoal(t, s, "read Price, read Balance, extract the table"), "~~$900~~ $500\n−5\n", `"$19.99"
"$7.25"
"1,200³"
"10⁻⁶"
"~~12~~ 9"
"450"`)
		seen, err := s.Observe(t.Context(), host.Query{})
		if err != nil {
			t.Fatal(err)
		}
		wantAll(t, seen.View, `"$19.99"`, `"10⁻⁶"`, "~~12~~ 9", "~~$900~~")
	}
}

const tableHead = `<table><thead><tr><th>Id<th>Name<tbody id=t>`

// rowsFrom returns the markup of some numbered rows, and their lines of CSV.
func rowsFrom(from, to int) (markup, csv string) {
	var rows, lines strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&rows, "<tr><td>%d<td>x", i)
		fmt.Fprintf(&lines, "%d,x\n", i)
	}
	return rows.String(), lines.String()
}

// wantRows runs a goal, which fails for the fault if one is given, and leaves those lines in its file.
func wantRows(t *testing.T, opts host.Options, url, goal, lines, fault string) {
	t.Helper()
	task := host.Task{Goal: goal, URL: url, Output: filepath.Join(t.TempDir(), "rows.csv")}
	if r := runTask(t, task, opts); fault == "" {
		wantEnd(t, r, host.Completed, "")
	} else {
		wantEnd(t, r, host.Failed, fault)
	}
	data, _ := os.ReadFile(task.Output)
	if _, got, _ := strings.Cut(string(data), "\n"); got != lines {
		t.Errorf("got %d rows, want %d:\n%.500s", strings.Count(got, "\n"), strings.Count(lines, "\n"), data)
	}
}

func TestAListingIsWholeOrTheRunFails(t *testing.T) {
	t.Parallel()
	three, threeLines := rowsFrom(0, 3)
	next, nextLines := rowsFrom(3, 6)
	_, forty := rowsFrom(0, 40)
	const draw = `<script>draw = () => { const a = (window.v?.scrollTop ?? scrollY) / 100 | 0, n = Math.min(ROWS, 40 - a)
t.innerHTML = Array.from({length: n}, (_, i) => ROW).join(''); t.style.paddingTop = a * 100 + 'px' }; (window.v ?? window).onscroll = draw; draw()</script>`
	virtual := func(rows, row string) string {
		return `<div id=t style="height: 4000px; box-sizing: border-box"></div></div></div>` + strings.NewReplacer("ROWS", rows, "ROW", "`"+row+"`").Replace(draw)
	}
	const grid, box = `<div role=grid aria-rowcount=41><div role=row><b role=columnheader>Id</b><b role=columnheader>Name</b></div>`, `<div id=v style="height: 1000px; overflow: auto">`
	const row = `<div role=row style="height: 100px"><b role=gridcell>${a + i}</b><b role=gridcell>x</b></div>`
	more := func(from string) string {
		return `</table><button onclick="fetch('` + from + `').then(async (r) => r.ok && (t.innerHTML += await r.text(), this.remove()))">Load more</button>`
	}
	pages := map[string]string{
		"/grid":     grid + box + virtual("12", row),
		"/twins":    grid + box + virtual("12", strings.Replace(row, "${a + i}", "7", 1)),
		"/gaps":     grid + box + virtual("3", row),
		"/cards":    virtual("12", `<article style="height: 100px; overflow: hidden"><h3>${a + i}</h3><p>x</article>`),
		"/fixed":    `<div><table><tr><th>Id<th>Name</table></div><div style="height: 40px; overflow: auto"><table>` + three + `</table></div>`,
		"/more":     tableHead + three + more("/rest"),
		"/rest":     next,
		"/more404":  tableHead + three + more("/gone"),
		"/declared": tableHead + three + `</table><p>3 of 30`,
		"/paged":    tableHead + three + `</table><p>1–3 van 6 <a href="?blad=2">Volgende</a>`,
		"/paged2":   tableHead + next + `</table><p>4–6 van 6`,
		"/refused":  tableHead + three + `</table><a href=/slow-down>Next</a>`,
		"/empty":    tableHead + three + `</table><a href=/none>Next</a>`,
		"/none":     tableHead, "/slow-down": `<h1>Rallenta</h1>`,
		"/cut": tableHead + three + `<script>fetch("/parsed")</script>`,
	}
	parsed := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/parsed" {
			close(parsed)
		}
		page, found := pages[r.URL.Path+r.FormValue("blad")]
		if !found {
			http.NotFound(w, r)
			return
		}
		if w.Header().Set("Content-Type", "text/html; charset=utf-8"); r.URL.Path == "/cut" {
			w.Header().Set("Content-Length", "9999")
		}
		fmt.Fprint(w, "<!doctype html>"+page)
		if r.URL.Path == "/cut" { // a browser drops what it has not parsed when an answer breaks off
			_ = http.NewResponseController(w).Flush()
			select {
			case <-parsed:
			case <-r.Context().Done():
			}
		}
	}))
	t.Cleanup(site.Close)
	const table = "extract the table"
	for _, tc := range []struct{ page, goal, lines, fault string }{
		{"/grid", table, forty, ""}, {"/twins", "scrape", strings.Repeat("7,x\n", 40), ""}, {"/cards", "scrape", forty, ""},
		{"/gaps", table, threeLines, "left out some rows"},
		{"/fixed", table, threeLines, ""},
		{"/more", "scrape", threeLines + nextLines, ""}, {"/more404", "scrape", threeLines, "request for more rows failed"},
		{"/declared", "scrape", threeLines, "declares 30 rows"}, {"/declared", table, threeLines, "declares 30 rows"},
		{"/paged", "scrape", threeLines + nextLines, ""}, {"/paged", table, threeLines, ""},
		{"/refused", "scrape", threeLines, "Rallenta"}, {"/empty", "scrape", threeLines, ""},
		{"/cut", table, threeLines, "broke off"},
	} {
		t.Run(tc.page+" "+tc.goal, func(t *testing.T) {
			t.Parallel()
			wantRows(t, inMode(t, "scraper"), site.URL+tc.page, tc.goal, tc.lines, tc.fault)
		})
	}
}

func TestReadingAVirtualGridIsOneStep(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, map[string]string{"/": `<div id=v style="height: 300px; overflow: auto"><table style="border-spacing: 0"><tbody id=t></table></div><script>
(v.onscroll = () => { const a = v.scrollTop / 100 | 0, n = Math.min(4, 9 - a), gap = (rows) => rows ? '<tr><td style="height: ' + rows * 100 + 'px">' : ''
t.innerHTML = gap(a) + Array.from({length: n}, (_, i) => '<tr style="height: 100px"><td>row ' + (a + i)).join('') + gap(9 - a - n) })()</script>`})
	opts, tools := attended(t), []string{}
	opts.OnStep = func(p host.Progress) { tools = append(tools, p.Tool) }
	s := openOn(t, site.URL, opts)
	wantAnswer(t, runGoal(t, s, `extract the table, expect "row 0"`), "9 rows", `"row 0"`, `"row 8"`)
	if slices.Contains(tools, "scroll") {
		t.Errorf("the steps were %q", tools)
	}
}

func TestACutCaptureFailsOnlyWhatItCuts(t *testing.T) {
	t.Parallel()
	three, lines := rowsFrom(0, 3)
	const nest = `<div id=n></div><script>for (let i = 0, at = n; i < 510; i++) at = at.appendChild(document.createElement('div'))</script>`
	site := testkit.Serve(t, map[string]string{
		"/after": tableHead + three + "</table>" + nest,
		// The first row fills a window, so the others are read from the next.
		"/within": tableHead + strings.Replace(three, "<td>x", "<td>x"+strings.Repeat("<p></p>", 20_001), 1) + nest,
	})
	wantRows(t, attended(t), site.URL+"/after", "extract the table, extract the text", lines, `step 2 (extract "text"): rejected: only part`)
	wantRows(t, attended(t), site.URL+"/within", "extract the table", lines, "nested more than 500 deep")
}
