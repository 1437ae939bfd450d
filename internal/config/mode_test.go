package config

import (
	"slices"
	"strings"
	"testing"
)

func TestAModeBuildsOnAnother(t *testing.T) {
	c := mustResolve(t, `
[modes.a]
base = "b"
without = ["type"]
framing = "Last."
[modes.b]
base = "Shopping"
tools = ["drag"]`)
	m, _ := c.Mode("a")
	if !slices.Contains(m.Tools, "drag") || slices.Contains(m.Tools, "fill") || !slices.Contains(m.Forbids, "order") || !strings.HasSuffix(m.Framing, "left.\nLast.") {
		t.Errorf("got %+v", m)
	}
}

func TestMistakesInModes(t *testing.T) {
	for text, want := range map[string]string{
		"[task]\nmode = 'shoping'":                             `did you mean "shopping"`,
		"[modes.research]\ntools = ['click']":                  "is built in",
		"[modes.a]\nbase = 'b'\n[modes.b]\nbase = 'a'":         "circle",
		"[modes.a]\nframing = 'x'":                             "has no tools",
		"[modes.a]\nbase = 'copilot'\nforbids = ['purchas']":   `did you mean "purchase"`,
		"[modes.a]\nbase = 'copilot'\nmust_call = ['scrape']":  "which it does not have",
		"[search]\nurl = 'https://search.example/'":            "needs {query}",
		"[search]\nurl = 'https://{query}.example/?q={query}'": "host",
		"[task]\ncolumns = ['a', 'a']":                         "twice",
		"[modes.a]\nbase = 'copilot'\nwithout = ['scrool']":    `did you mean "scroll"`,
	} {
		c, parseErr := parse([]byte(text))
		if parseErr != nil {
			t.Fatal(parseErr)
		}
		err := c.Resolve()
		if err == nil {
			err = c.CheckTools([]string{"scroll"})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
