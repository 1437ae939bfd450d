package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmharness/harness/internal/wasm/wasmtest"
	"github.com/wasmharness/harness/sdk"
)

func TestAFileThatIsNoPluginIsNamed(t *testing.T) {
	u, site := newUserWithoutBrowser(t), restaurant(t)
	newer := strings.Replace(cannedPlugin("{}", sdk.Strategy{Role: sdk.Distill, Name: "x"}), `"contract":1`, `"contract":7`, 1)
	for file, content := range map[string][2]string{
		"text.wasm":  {"hello", "not a WebAssembly module"},
		"other.wasm": {string(wasmtest.Module{}.Bytes()), "does not export harness_manifest"},
		"newer.wasm": {newer, "needs contract 7, and this harness speaks contract 2"},
	} {
		u.write(file, content[0])
		for _, args := range [][]string{
			{"plugin", "test", file}, {"plugin", "inspect", file}, {"plugin", "call", file, "--url", site.URL}, {"plugin", "add", file},
			{"snapshot", site.URL, "--plugin", "distill=" + file},
		} {
			u.run(2, args...).says(file, content[1]).lacks("goroutine", ".go:")
		}
	}
}

func TestTheAuthorsMistakesAreExplained(t *testing.T) {
	u := newUserWithoutBrowser(t)
	u.run(2, "plugin", "new", "mine", "--role", "distil").says(`did you mean "distill"`)
	u.run(2, "plugin", "new", "mine", "--lang", "zig").says("rust")
	u.run(2, "plugin", "new", `Mine"); x`).says("small letters")
	u.run(2, "plugin", "new", "harness-plugin").says("is taken")
	u.run(2, "plugin", "build", "mine").says("not a folder")
	u.run(2, "plugin", "test", "mine").says("no folder, file, source or built-in")
	for lang, advice := range map[string]string{"go": "install Go", "rust": "rustup target add", "assemblyscript": "install Node.js"} {
		u.run(0, "plugin", "new", "in-"+lang, "--lang", lang)
		bare := *u
		bare.env = []string{"PATH="}
		bare.run(2, "plugin", "build", "in-"+lang).says("not on the PATH", advice)
	}
	u.run(2, "plugin", "new", "in-go").says("not empty")
	u.run(2, "plugin", "test", "in-go").says("harness plugin build in-go")
	u.write("in-go/extra.go", "package main\n\nvar broken int = \"\"\n")
	u.run(1, "plugin", "build", "in-go").says("extra.go:3", "the build failed")
}

func TestUpdateKitReplacesOnlyOurKit(t *testing.T) {
	u := newAuthor(t, "go")
	u.run(0, "plugin", "new", "mine")
	kept := u.read("mine/kit/sdk/quote.go")
	u.write("mine/kit/sdk/quote.go", "package sdk\n")
	u.write("mine/kit/sdk/gone.go", "package sdk\n\nfunc Tokens() {}\n")
	u.run(1, "plugin", "build", "mine").says("--update-kit")
	u.run(0, "plugin", "build", "mine", "--update-kit")
	if got := u.read("mine/kit/sdk/quote.go"); got != kept {
		t.Errorf("the kit has %q", got)
	}
	u.write("mine/more.go", "package main\n")
	u.run(0, "plugin", "inspect", "mine").says("more.go has changed since")
	u.run(2, "plugin", "push", "mine", "localhost:1/mine:1").says("more.go has changed since")

	if err := os.Remove(filepath.Join(u.dir, "mine/kit/HARNESS-KIT.txt")); err != nil {
		t.Fatal(err)
	}
	u.run(2, "plugin", "build", "mine", "--update-kit").says("move it away")
	u.read("mine/kit/sdk/quote.go")
}

func TestAFailedCaseFailsTheSuite(t *testing.T) {
	u := newUserWithoutBrowser(t)
	code, _ := cannedDistiller("@e1 document")
	u.write("canned.wasm", code)
	u.run(1, "plugin", "test", "canned.wasm").says("FAIL a form", "it put the ref @e1 in the view")
	if report := u.run(1, "plugin", "test", "canned.wasm", "--json").object("strategies"); report["passed"] != false {
		t.Errorf("got %v", report)
	}
}

func TestCallOnARecordedRunNeedsNoBrowser(t *testing.T) {
	u, site := newUser(t), restaurant(t)
	u.run(0, "run", booking, "--url", site.URL, "--approve-all", "--out", "run")
	u.run(0, "plugin", "call", "diff", "--url", site.URL).says(`"effect"`)
	u.run(0, "plugin", "call", "steps", "--url", site.URL, "--goal", "click Hold a table").says(`"name": "click"`)

	u.env = []string{"HARNESS_BROWSER=/nowhere"}
	call := func(code int, args ...string) output {
		t.Helper()
		return u.run(code, append([]string{"plugin", "call", "--run", "run"}, args...)...)
	}
	call(0, "interactive", "--step", "1").says(`textbox "Guest name"`, "Ida", "tokens").lacks("Table held")
	call(0, "full").says("Table held")
	call(0, "signals", "--step", "2").says(`"status"`)
	call(0, "phrases", "--step", "0", "--set", `extra=["book a table"]`).says(`"findings"`)
	call(0, "signature", "--step", "4").says(`"changed"`)
	// The run's verifier got only what had changed.
	for call := range strings.Lines(u.read("run/calls.jsonl")) {
		hadWholePages := strings.Contains(call, `"strategy":"diff","state":"asked"`)
		if strings.Contains(call, `"role":"verify"`) && !hadWholePages && !strings.Contains(call, `"whole_before":"captures/`) {
			t.Errorf("another verifier could not ask for the whole page: %s", call)
		}
	}
	call(0, "steps", "--step", "1").says(`"name": "select"`)
	call(0, "rules").says(`"complete"`)
	// The run's planner did without the view and the tools, and this one needs both.
	call(0, "react", "--step", "0").says("Guest name", `"name": "fill"`, "It asks a model")
	trace := call(0, "react", "--step", "0", "--answer", `{"calls":[{"id":"1","name":"back"}]}`, "--json").says(`"name": "back"`).object("request", "reply")
	if trace["calls"] != 2.0 {
		t.Errorf("got %v", trace)
	}
	call(2, "diff", "--step", "9").says("[1 2 3 4]")
	call(2, "built-in").says("pick one")
	call(2, "signals", "--set", "limit=1").says("limit_ms")
	u.run(2, "plugin", "call", "full", "--run", "nowhere").says("no record")
	u.write("run/run.json", `{"format":99}`)
	call(2, "full").says("format 99", "upgrade")
	if got := site.Requests("POST"); len(got) != 1 {
		t.Errorf("the server got %q", got)
	}
}

func TestSettingsUnderAWrongNameAreRefused(t *testing.T) {
	u := newUserWithoutBrowser(t)
	u.write("tables.wasm", cannedPlugin("{}", sdk.Strategy{Role: sdk.Judge, Name: "table-judge", Settings: []byte(`{"rows":1}`)}))
	u.run(0, "plugin", "add", "tables.wasm").says("[plugins.judge.table-judge]")
	pinned := u.read("harness.toml")
	u.write("harness.toml", pinned+"[plugins.judge.tables]\nrows = 2\n")
	u.run(2, "check").says("harness.toml:", `"tables"`, "table-judge")
	u.write("harness.toml", pinned+"[plugins.judge.table-judge]\nrows = 2\n[plugins.judge.webjudge]\n")
	u.run(0, "check").says("rows = 2")

	// A flag that puts a module out of use takes its settings with it.
	u.write("mine.wasm", cannedPlugin("{}", sdk.Strategy{Role: sdk.Judge, Name: "mine", Settings: []byte(`{"rows":1}`)}))
	u.write("harness.toml", "[sources.gone]\nfrom = './gone.wasm'\nsha256 = '"+strings.Repeat("0", 64)+"'\n[plugins.judge]\nuse = './mine.wasm'\n[plugins.judge.mine]\nrows = 2\n")
	u.run(0, "check", "--plugin", "judge=rules")
	u.run(2, "plugin", "list").says("quiet-window", "mine.wasm", "plugin gone: ")
}
