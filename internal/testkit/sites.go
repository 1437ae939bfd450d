package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// Root returns the folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

var fetching sync.Mutex

// SiteDir returns the folder of a site that we did not write, and fetches it if
// it is missing:
//
//	todomvc  npm's todomvc, with an app in each folder of examples/
//	python   the HTML of Debian's Python manual
//	swagger  npm's swagger-ui-dist
func SiteDir(t testing.TB, name string) string {
	t.Helper()
	fetching.Lock()
	defer fetching.Unlock()
	dir := filepath.Join(Root(), ".tools", name)
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	if out, err := exec.Command("sh", filepath.Join(Root(), "scripts", "setup.sh"), name).CombinedOutput(); err != nil {
		t.Fatalf("the site %s is missing; get it with: scripts/setup.sh %[1]s\n%v\n%s", name, err, out)
	}
	return dir
}
