package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmharness/harness/internal/testkit"
	"github.com/wasmharness/harness/sdk"
)

// tool runs another program in one of the user's folders.
func (u *user) tool(dir, command string) {
	u.t.Helper()
	words := strings.Fields(command)
	cmd := exec.CommandContext(u.t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = filepath.Join(u.dir, dir), append(os.Environ(), "GOPROXY=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		u.t.Fatalf("%s: %v\n%s", command, err, out)
	}
}

// newAuthor returns a user who builds plugins in the language.
func newAuthor(t *testing.T, lang string) *user {
	u := newUser(t)
	testkit.Toolchain(t, lang)
	u.env = append(testkit.CacheEnv(lang+"-plugins"), "GOPROXY=off")
	return u
}

func TestPythonScaffoldsBuildPassAndRun(t *testing.T) {
	tryScaffolds(t, "python", "python3 -m unittest")
}

func TestJavaScriptScaffoldsBuildPassAndRun(t *testing.T) {
	tryScaffolds(t, "javascript", "node --test")
}

func TestGoScaffoldsBuildPassAndRun(t *testing.T) {
	tryScaffolds(t, "go", "go test -trimpath")
}

func TestAssemblyScriptScaffoldsBuildPassAndRun(t *testing.T) {
	tryScaffolds(t, "assemblyscript", "npm test")
}

func TestRustScaffoldsBuildPassAndRun(t *testing.T) { tryScaffolds(t, "rust", "cargo test") }

func tryScaffolds(t *testing.T, lang, unitTest string) {
	u := newAuthor(t, lang)
	env := u.env
	switch lang {
	case "python", "javascript": // they need no other program
		u.env = append(slices.Clip(env), "PATH=")
	case "assemblyscript": // its compiler is at hand, so that no test needs npm's network
		if err := os.Symlink(filepath.Join(testkit.Root(), "node_modules"), filepath.Join(u.dir, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	var together []string
	for _, role := range sdk.Roles() {
		name := "my-" + string(role)
		u.run(0, "plugin", "new", name, "--role", string(role), "--lang", lang)
		u.run(0, "plugin", "build", name)
		u.run(0, "plugin", "test", name).says(string(role)+" "+name, "cases passed")
		first := role == sdk.Settle
		if first || lang != "go" { // Go's templates are packages of this module, and are tested as such
			u.tool(name, unitTest)
		}
		switch {
		case first && lang == "go": // the kit uses nothing newer than its go.mod says
			u.tool(name, "go vet -trimpath github.com/wasmharness/harness/...")
		case first && lang == "rust": // cargo would compile each further copy of the kit anew
			u.tool(".", "mkdir .cargo")
			u.write(".cargo/config.toml", fmt.Sprintf("paths = [%q]\n", filepath.Join(testkit.Root(), "sdk", "rust")))
		}
		if role != sdk.Plan { // which reads a goal in its own way
			together = append(together, "--plugin", string(role)+"="+name+"/"+name+".wasm")
		}
	}
	site := testkit.Serve(t, map[string]string{"/": `<title>Home</title><a href=/prices>Prices</a>`, "/prices": `<title>Prices</title><h1>Tea is 3</h1>`})
	u.env = env
	args := []string{"run", "--url", site.URL, "--approve-all"}
	u.run(0, append(append(args, together...), `click Prices, expect "Tea is 3"`)...).says("changed")
	u.run(0, append(args, "--plugin", "plan=my-plan/my-plan.wasm", "Prices")...).says(`click link "Prices"`)
}

// buildExample builds and tests an example plugin. It returns the module, and a page to try it on.
func buildExample(t *testing.T, lang, name string) (u *user, module, url string) {
	u, dir := newAuthor(t, lang), filepath.Join(testkit.Root(), "examples", "plugins", name)
	u.run(0, "plugin", "build", dir)
	u.run(0, "plugin", "test", dir)
	site := testkit.Serve(t, map[string]string{
		"/": `<title>Tea</title><nav><a href=/>Home</a></nav><main><h1>On tea</h1><p>Green tea wants cooler water than black tea does.
			<p>Write to ida@example.com, or pay with 4111 1111 1111 1111 before 2031-03-09.
			<table><tr><th>Item<th>Price<tr><td>Sencha<td>4<tr><td>Assam<td>3</table><button>Order</button></main><footer>Imprint</footer>`,
	})
	return u, filepath.Join(dir, name+".wasm"), site.URL
}

func TestTheReaderExample(t *testing.T) {
	u, module, url := buildExample(t, "go", "reader")
	u.run(0, "snapshot", url, "--plugin", "distill="+module).says(`heading "On tea"`, "cooler water").lacks("Home", "Imprint")
}

func TestTheRustStockExtismExample(t *testing.T) {
	u, module, url := buildExample(t, "rust", "stock-extism")
	u.run(0, "plugin", "inspect", module).says("contract  1, json")
	u.run(0, "snapshot", url, "--plugin", "distill="+module).says("\n@e", `button "Order"`)
}

func TestTheRustPersonalDataExample(t *testing.T) {
	u, module, url := buildExample(t, "rust", "personal-data")
	u.run(0, "snapshot", url, "--plugin", "inject=layered", "--plugin", "inject="+module).
		says("Write to [withheld: private], or pay with [withheld: private] before 2031-03-09.").lacks("ida@", "4111")
}

func TestTheTableJudgeExample(t *testing.T) {
	u, module, url := buildExample(t, "assemblyscript", "table-judge")
	args := []string{"run", "extract the table", "--url", url, "--plugin", "judge=" + module}
	u.write("harness.toml", "[plugins.judge.table-judge]\ncolumns = ['Item', 'Price']\nmin_rows = 2\n")
	u.run(0, args...).says("Sencha")
	u.write("harness.toml", "[plugins.judge.table-judge]\ncolumns = ['Item', 'Origin']\n")
	u.run(1, args...).says("Origin")
}
