package main

import (
	"strings"
	"testing"

	"github.com/wasmharness/harness/internal/testkit"
)

func TestPageTextPutsNoControlCodesOnTheTerminal(t *testing.T) {
	site := testkit.Serve(t, map[string]string{"/": `<p></p><button id=a></button><button></button><select aria-label=List><option></select><script>
		const codes = 'x\x1b[2J\x9b2J\x07\x7f\u202ey';
		document.title = codes;
		for (const el of document.querySelectorAll('p, option')) el.textContent = codes;
		for (const el of document.querySelectorAll('button')) el.textContent = 'Go ' + codes;
		a.onclick = () => alert(codes)</script>`})
	u := newUser(t)
	for _, tc := range []struct {
		code int
		args []string
	}{
		{exitOK, []string{"snapshot", site.URL}},
		{exitOK, []string{"snapshot", site.URL, "--json"}},
		{exitOK, []string{"run", "click the first button, read the paragraph, read the title", "--url", site.URL, "--approve-all"}},
		{exitOK, []string{"run", "read the paragraph", "--url", site.URL, "--json"}},
		{exitFailed, []string{"run", "click Go", "--url", site.URL}},
		{exitFailed, []string{"run", `select "None" in List`, "--url", site.URL, "--approve-all"}},
		{exitAwaiting, []string{"run", "click the first button", "--url", site.URL, "--json"}},
	} {
		out := u.run(tc.code, tc.args...)
		if all := out.stdout + out.stderr; strings.ContainsAny(all, "\x1b\u009b\x07\x7f\u202e") || !strings.Contains(all, "[2J") {
			t.Errorf("%q printed %q", tc.args, all)
		}
	}
}

func TestATableIsExtractedWithNoModel(t *testing.T) {
	const table = "<h2>Prices</h2><table><tr><th>Part<th>Price"
	site := testkit.Serve(t, map[string]string{"/": table + "<tr><td>=Nut<td>2</table><a href=/2>Next</a>", "/2": table + "<tr><td>Bolt<td>3</table>"})
	u := newUser(t)
	u.write("harness.toml", "[task]\noutput = \"out/parts.csv\"\n")
	u.run(exitOK, "run", "extract the table, click Next, extract the Prices table", "--url", site.URL).says("which now has 2")
	if got, want := u.read("out/parts.csv"), "Part,Price\n'=Nut,2\nBolt,3\n"; got != want {
		t.Errorf("the file holds %q, want %q", got, want)
	}
}
