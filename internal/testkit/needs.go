package testkit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wasmharness/harness/internal/browser/chromium"
)

// Under -short no browser is found, so a test that forgets [NeedBrowser] fails on every machine.
func init() {
	if slices.Contains(os.Args, "-test.short=true") {
		_ = os.Setenv(chromium.PathEnv, "none under -short; call testkit.NeedBrowser")
	}
}

// Root returns the folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// need skips the test under -short. Otherwise it fails the test if the tool is
// missing, since a skip would pass unnoticed. Tests install nothing.
func need(t testing.TB, name string, missing error) {
	t.Helper()
	if testing.Short() {
		t.Skipf("it needs %s, and -short needs only Go", name)
	}
	if missing != nil {
		t.Fatalf("%s is missing (%v); get it with `scripts/setup.sh %[1]s`, or leave out such tests with `go test -short`", name, missing)
	}
	readCheckout()
}

// readCheckout makes go test's cached result depend on every file. Go sees what the
// test itself reads, but not what is read by the compilers and programs that it starts.
var readCheckout = sync.OnceFunc(func() {
	_ = filepath.WalkDir(Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", ".tools", ".harness", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		}
		return nil
	})
})

// NeedBrowser returns the browser's path. Every test that starts a browser calls it first.
func NeedBrowser(t testing.TB) string {
	t.Helper()
	path, err := chromium.Find("")
	need(t, "chromium", err)
	return path
}

// Tool returns the folder of something that scripts/setup.sh fetches:
//
//	todomvc   npm's todomvc, with an app in each folder of examples/
//	python    the HTML of Debian's Python manual
//	miniwob   PyPI's miniwob, as pip installs it
//	webarena  PyPI's webarena-verified with its dependencies, as pip installs them
//	swagger   npm's swagger-ui-dist
//	registry  the program docker-registry
//	temporal  the program temporal
func Tool(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(), ".tools", name)
	_, err := os.Stat(dir)
	need(t, name, err)
	return dir
}

// Toolchain lets the test, and the programs that it starts, build plugins in a language.
// A test that needs Rust has Rust in its name, which is how the Makefile tells it apart.
func Toolchain(t *testing.T, lang string) {
	t.Helper()
	switch lang {
	case "rust":
		firstOnPath(t, filepath.Join(Tool(t, lang), "bin"))
		t.Setenv("CARGO_NET_OFFLINE", "true")
		t.Setenv("CARGO_TARGET_DIR", filepath.Join(devCache, "cargo-target")) // so that dependencies are compiled once
	case "assemblyscript":
		node, err := exec.LookPath("node")
		if err == nil {
			_, err = os.Stat(filepath.Join(Root(), "node_modules", lang))
		}
		need(t, lang, err)
		// The compiler is large wasm that runs for a moment, so optimising it doubles the time of a build.
		dir := t.TempDir()
		script := fmt.Appendf(nil, "#!/bin/sh\nexec %q --no-wasm-tier-up --no-wasm-dynamic-tiering \"$@\"\n", node)
		if err := os.WriteFile(filepath.Join(dir, "node"), script, 0o700); err != nil {
			t.Fatal(err)
		}
		firstOnPath(t, dir)
	}
}

func firstOnPath(t *testing.T, dir string) {
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// Slow skips, under -short, a test that needs only Go but takes more than a few seconds.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is too slow for -short")
	}
}

// These are read at the start, since tests move the cache folder.
var (
	userCache, _ = os.UserCacheDir()
	userEnv      = os.Environ()
	devCache     = filepath.Join(userCache, "harness-dev")
)

// Cache returns a folder that a group of tests keeps from one run to the next.
//
// A Go plugin takes seconds to compile, and one cache keeps only the last 16
// modules. All the tests together load some fifty, so in one cache each module
// would be gone before its next use.
func Cache(group string) string { return filepath.Join(devCache, "tests", group) }

// CacheEnv returns the variables that give a program the group's [Cache].
func CacheEnv(group string) []string {
	return []string{"XDG_CACHE_HOME=" + Cache(group), "GOCACHE=" + goCache()}
}

// goCache keeps Go's own cache from moving with XDG_CACHE_HOME.
var goCache = sync.OnceValue(func() string {
	cmd := exec.Command("go", "env", "GOCACHE")
	cmd.Env = userEnv
	out, _ := cmd.Output() // without Go, nothing needs it
	return strings.TrimSpace(string(out))
})

// EmptyCache makes dir a cache folder that has only the group's compiled plugins.
func EmptyCache(t testing.TB, dir, group string) {
	t.Helper()
	compiled, link := filepath.Join(Cache(group), "harness", "wasm"), filepath.Join(dir, "harness", "wasm")
	err := errors.Join(os.MkdirAll(compiled, 0o700), os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(compiled, link))
	if err != nil {
		t.Fatal(err)
	}
}
