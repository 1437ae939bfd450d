package config

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/sdk"
)

func TestDefaults(t *testing.T) {
	plugin := func(use string) Plugin {
		return Plugin{Use: use, Also: []string{}, Timeout: 10 * time.Second, MemoryMB: 256, ReplyMB: 16, MaxAsks: 16}
	}
	policy, _ := enforce.Normalize(guard.Policy{})
	want := Config{
		Guard:  policy,
		Model:  Model{MaxTokens: 16384, ToolCalls: "auto", Timeout: 5 * time.Minute},
		Budget: Budget{Steps: 50, Tokens: 1_000_000, Time: 10 * time.Minute, View: 4000},
		Browser: Browser{
			Width: 1280, Height: 720,
			ActionTimeout: 10 * time.Second, NavigationTimeout: 25 * time.Second, IdleTimeout: 10 * time.Minute,
		},
		Plugins: map[sdk.Role]Plugin{
			sdk.Settle: plugin("signals"), sdk.Inject: plugin("layered"), sdk.Distill: plugin("salient"),
			sdk.Plan: plugin("steps"), sdk.Verify: plugin("diff"), sdk.Judge: plugin("rules"),
		},
		Record: Record{Dir: ".harness/runs", Screenshots: "last"},
		Log:    Log{Level: "warn"},
	}
	var got Config
	for pass := range 2 {
		err := got.Resolve()
		if diff := cmp.Diff(want, got, ignoreSource); err != nil || diff != "" {
			t.Errorf("pass %d: %v (-want +got)\n%s", pass, err, diff)
		}
	}
}

func TestModelDefaults(t *testing.T) {
	for keys, want := range map[string]string{
		"provider = 'Anthropic'":                              "ANTHROPIC_API_KEY",
		"provider = 'openai'":                                 "OPENAI_API_KEY",
		"provider = 'openai'\nbase_url = 'http://localhost'":  "",
		"provider = 'openai'\napi_key_env = 'my_long_name_2'": "my_long_name_2",
	} {
		c := mustResolve(t, "[model]\nname = 'm'\n"+keys)
		got := []string{c.Model.APIKeyEnv, c.Plugins[sdk.Plan].Use, c.Plugins[sdk.Judge].Use}
		if diff := cmp.Diff([]string{want, "react", "webjudge"}, got); diff != "" {
			t.Errorf("%q (-want +got)\n%s", keys, diff)
		}
	}
}

func TestStartURL(t *testing.T) {
	for _, test := range []struct {
		typed  string
		served bool
		want   string // empty if refused
	}{
		{"example.com/a:b?c=100%", false, "https://example.com/a:b?c=100%"},
		{"example.com:8443", false, "https://example.com:8443"},
		{"HTTP://example.com/a.html", false, "http://example.com/a.html"},
		{"localhost:3000/a", false, "http://localhost:3000/a"},
		{"192.0.2.1", false, "http://192.0.2.1"},
		{"[::1]:80", false, "http://[::1]:80"},
		{"book.html", true, "book.html"},
		{"book.html", false, ""},
		{"./site", false, ""},
		{`C:\site\a.html`, false, ""},
		{"javascript:alert(1)", true, ""},
		{"https://", false, ""},
		{"two words", false, ""},
	} {
		if got, problem, _ := startURL(test.typed, test.served); got != test.want || (problem == "") == (got == "") {
			t.Errorf("startURL(%q, %t) = %q, %q; want %q", test.typed, test.served, got, problem, test.want)
		}
	}
}

func TestAFlagsMistakeIsNotTheFiles(t *testing.T) {
	for want, override := range map[string]func(*Config){
		"unknown autonomy": func(c *Config) { c.Guard.Autonomy = "full" },
		`allow: "com"`:     func(c *Config) { c.Guard.Allow = []string{"com"} },
		`unknown role "planner"; did you mean "plan"?`: func(c *Config) { c.Plugins["planner"] = Plugin{} },
	} {
		c := mustResolve(t, "[guard]\nautonomy = 'assisted'\nallow = ['example.com']")
		override(c)
		if err := c.Resolve(); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCheckTools(t *testing.T) {
	c := mustResolve(t, "[guard]\ndenied_tools = ['Fill',\n'clik']")
	want := `harness.toml:3: unknown tool "clik" in denied_tools; did you mean "click"?`
	if err := c.CheckTools([]string{"click", "fill"}); fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if err := c.CheckTools([]string{"clik", "fill"}); err != nil {
		t.Error(err)
	}
}

func TestEffectiveConfigLoadsAgain(t *testing.T) {
	want := mustResolve(t, `
task = { goal = 'C:\temp "x"', serve = "site", url = "a.html", tools = ["click"] }
model = { provider = "openai", name = "m", temperature = 0, timeout = "90m" }
record.dir = "runs"
[[guard.approve]]
host = "*"
name = "Go"
[[guard.approve]]
host = "localhost"
name = "Name"
actions = ["fill"]
[plugins.plan]
use = "a.wasm#my way"
"my way" = { n = 1, deep = { list = [1.5, "a"] } }
other = {}
[[plugins.judge.rules.rows]]
a = true`)
	text, err := want.TOML()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, mustResolve(t, string(text)), ignoreSource); diff != "" {
		t.Errorf("(-want +got)\n%s\n%s", diff, text)
	}
}

func TestDurationInJSON(t *testing.T) {
	for _, text := range []string{"30s", "10m", "1h", "1h10m", "1m30s", "500ms", "0s"} {
		stored := `{"steps":1,"tokens":2,"time":"` + text + `","view":3}`
		var b Budget
		if err := json.Unmarshal([]byte(stored), &b); err != nil {
			t.Error(err)
		}
		want, _ := time.ParseDuration(text)
		if got, err := json.Marshal(b); err != nil || string(got) != stored || b.Time != want {
			t.Errorf("%s was read as %v, and came back as %s, %v", text, b.Time, got, err)
		}
	}
}

func TestSplitUse(t *testing.T) {
	for use, want := range map[string][2]string{
		"compact":    {"", "compact"},
		"./a.wasm#x": {"./a.wasm", "x"},
		"A.WASM":     {"A.WASM", ""},
		`out\plan#x`: {`out\plan`, "x"},
		"c#/a.wasm":  {"c#/a.wasm", ""},
		"a#1.wasm#x": {"a#1.wasm", "x"},
	} {
		if file, strategy := SplitUse(use); [2]string{file, strategy} != want {
			t.Errorf("SplitUse(%q) = %q, %q; want %q", use, file, strategy, want)
		}
	}
}
