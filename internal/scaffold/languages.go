package scaffold

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/wasmharness/harness/internal/interpreters"
)

// A language is all that differs between those that have a kit.
type language struct {
	name string
	// sign matches a file that marks a plugin's folder as this language's.
	sign string
	// kit is the folder of its kit in the repository, and kitFiles what ships of it.
	kit      string
	kitFiles []string
	// source is the file that an author edits, and test what runs its unit tests.
	source, test string
	programs     []string
	install      string
	// build compiles the plugin. A language has either that or an interpreter, which is its archive.
	build       func(t toolchain, out string) error
	interpreter string
	// sources are the extensions of its source files.
	sources []string
}

var languages = []language{
	{
		name: "python", sign: "plugin.py", kit: "sdk/python/kit", kitFiles: []string{"*.py", "py.typed"}, sources: []string{".py"},
		source: "plugin.py", test: "python3 -m unittest", interpreter: interpreters.Python,
	},
	{
		name: "javascript", sign: "plugin.js", kit: "sdk/javascript/kit", kitFiles: []string{"*.js", "*.ts", "package.json"}, sources: []string{".js", ".mjs"},
		source: "plugin.js", test: "node --test", interpreter: interpreters.JavaScript,
	},
	{
		name: "rust", sign: "Cargo.toml", kit: "sdk/rust", kitFiles: []string{"Cargo.toml", "src/*.rs"}, sources: []string{".rs"},
		source: "src/lib.rs", test: "cargo test", build: buildRust,
		programs: []string{"cargo"}, install: "install Rust 1.85 or later from https://rustup.rs, then run `rustup target add " + rustTarget + "`",
	},
	{
		name: "assemblyscript", sign: "asconfig.json", kit: "sdk/assemblyscript", kitFiles: []string{"*.ts", "*.mjs"}, sources: []string{".ts"},
		source: "plugin.ts", test: "npm test", build: buildAssemblyScript,
		programs: []string{"node", "npm"}, install: "install Node.js 20 or later with npm, from https://nodejs.org",
	},
	// Go is last, since any folder may have a stray Go file.
	{
		name: "go", sign: "*.go", kit: ".", kitFiles: []string{"sdk/*.go", "sdk/guest/*.go"}, sources: []string{".go"},
		source: "main.go", test: "go test", build: buildGo,
		programs: []string{"go"}, install: "install Go " + goVersion + " or later, from https://go.dev/dl",
	},
}

// goVersion is the first that can export functions from wasm.
const goVersion = "1.24"

// Languages names those that have a kit.
func Languages() (names []string) {
	for _, l := range languages {
		names = append(names, l.name)
	}
	return names
}

func languageIn(dir string) (language, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return language{}, fmt.Errorf("%s is not a folder; give the one that `harness plugin new` made", dir)
	}
	for _, l := range languages {
		if found, _ := fs.Glob(os.DirFS(dir), l.sign); len(found) > 0 {
			return l, nil
		}
	}
	return language{}, fmt.Errorf("%s has no plugin.py, plugin.js, Go files, Cargo.toml or asconfig.json; start a plugin with `harness plugin new`", dir)
}
