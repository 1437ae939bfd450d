package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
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
//	miniwob  PyPI's miniwob, as pip installs it
//	swagger  npm's swagger-ui-dist
func SiteDir(t testing.TB, name string) string {
	t.Helper()
	fetching.Lock()
	defer fetching.Unlock()
	dir := filepath.Join(Root(), ".tools", name)
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	if err := setUp(name); err != nil {
		t.Fatal(err)
	}
	return dir
}

func setUp(names ...string) error {
	out, err := exec.Command("sh", append([]string{filepath.Join(Root(), "scripts", "setup.sh")}, names...)...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("scripts/setup.sh %s: %w\n%s", strings.Join(names, " "), err, out)
	}
	return nil
}
