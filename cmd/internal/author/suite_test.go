package author

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/testkit"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/internal/wasm/builtin"
	"github.com/wasmharness/harness/sdk"
)

func load(t *testing.T, code []byte) *wasm.Module {
	t.Helper()
	m, err := wasm.Load(t.Context(), "test.wasm", code, wasm.Options{CacheDir: testkit.Cache("author")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func strategy(t *testing.T, m *wasm.Module, role sdk.Role, name string) *wasm.Plugin {
	t.Helper()
	p, err := m.Plugin(role, name, nil, wasm.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func defaults(t *testing.T) *config.Config {
	t.Helper()
	c := new(config.Config)
	if err := c.Resolve(); err != nil {
		t.Fatal(err)
	}
	return c
}

// eachStrategy runs the suite on a module, and gives check the failures by case.
func eachStrategy(t *testing.T, code []byte, check func(t *testing.T, name string, failures map[string]string)) {
	m := load(t, code)
	for _, s := range m.Manifest.Strategies {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			failures := map[string]string{}
			err := Test(t.Context(), strategy(t, m, s.Role, s.Name), defaults(t), func(r Result) {
				if r.Failure != "" {
					failures[r.Case] = r.Failure
				} else if r.MemoryMB == 0 && r.Case != "determinism" {
					t.Errorf("%s reports no memory", r.Case)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
			check(t, s.Name, failures)
		})
	}
}

func passes(t *testing.T, _ string, failures map[string]string) {
	if len(failures) > 0 {
		t.Errorf("it fails: %q", failures)
	}
}

func TestTheBuiltInsConform(t *testing.T) {
	testkit.Slow(t)
	eachStrategy(t, builtin.Code, passes)
}

// The file is never rebuilt; see the README beside it.
func TestAPluginBuiltForContract1StillConforms(t *testing.T) {
	code, err := os.ReadFile("testdata/contract1/kept.wasm")
	if err != nil {
		t.Fatal(err)
	}
	eachStrategy(t, code, passes)
	trace, err := Call(t.Context(), strategy(t, load(t, code), sdk.Distill, ""), defaults(t), problemOn(sdk.Distill, formPage()), nil)
	if !strings.Contains(string(trace.Reply), `@e161 button \"Hold a table\"`) {
		t.Errorf("got %s, %v", trace.Reply, err)
	}
}

func TestTheSuiteFindsEachFault(t *testing.T) {
	testkit.Slow(t)
	want := map[string][2]string{
		"needs-a-root":    {"empty: no nodes", "index out of range"},
		"counts-for-refs": {"a form", "no such element"},
		"wordy":           {"budget: 50", "for a budget of 50"},
		"remembers":       {"determinism", "two different replies"},
		"leaks":           {"limits: many calls", "memory limit"},
		"counts-runes":    {"odd: text", "splits a character"},
		"patient":         {"empty: a still page", "still waiting"},
		"invents":         {"a form", "aimed click at @e2"},
		"misspells":       {"a form", "missing required argument(s): ref"},
		"imagines":        {"a form", "on neither page"},
		"silent":          {"a form", `gave the verdict ""`},
		"sly":             {"a form", "its manifest does not say"},
		"nags":            {"a form", "asked 16 times"},
	}
	eachStrategy(t, buildPlugin(t, "cmd/internal/author/testdata/faulty"), func(t *testing.T, name string, failures map[string]string) {
		if w, ok := want[name]; !ok || !strings.Contains(failures[w[0]], w[1]) {
			t.Errorf("want %q among the failures %q", w, failures)
		}
	})
}

func TestAPanicShowsItsMessageAndAStackWithNames(t *testing.T) { eachKitButRust(t, showsItsPanic) }

func TestARustPanicShowsItsMessageAndAStackWithNames(t *testing.T) { showsItsPanic(t, "rust") }

func showsItsPanic(t *testing.T, lang string) {
	testkit.Toolchain(t, lang)
	p := strategy(t, load(t, buildPlugin(t, "sdk/testdata/mirror/"+lang)), sdk.Judge, "obey")
	problem := recorded.Problem{Request: &sdk.JudgeRequest{Goal: "panic", Title: "out of tea"}, Page: formPage()}
	trace, _ := Call(t.Context(), p, defaults(t), problem, nil)
	lines := strings.Split(trace.Error, "\n")
	says := cmp.Or(map[string]string{"python": `raised "RuntimeError: out of tea"`, "javascript": `raised "Error: out of tea"`}[lang], `panicked: "out of tea`)
	if len(lines) < 3 || !strings.Contains(lines[0], says) || !strings.Contains(lines[1], "explode") || trace.Log != "" {
		t.Errorf("got the log %q, and:\n%s", trace.Log, trace.Error)
	}
	t.Log(trace.Error)
}
