package testkit

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// Toolchains lets the test, and the programs that it starts, build plugins in
// Rust and AssemblyScript. Rust's dependencies are compiled once for all tests.
func Toolchains(t *testing.T) {
	t.Helper()
	if err := setUpToolchains(); err != nil {
		t.Fatal(err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Join(Root(), ".tools", "rust", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("CARGO_NET_OFFLINE", "true")
	t.Setenv("CARGO_TARGET_DIR", filepath.Join(cache, "harness-dev", "cargo-target"))
}

var setUpToolchains = sync.OnceValue(func() error { return setUp("rust", "assemblyscript") })
