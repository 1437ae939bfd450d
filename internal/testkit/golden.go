package testkit

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Update is set by go test -update.
var Update = flag.Bool("update", false, "rewrite the golden files")

var port = regexp.MustCompile(`:\d{5}\b`)

// Golden compares a transcript, without the ports of its servers, with a file in testdata.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	file, got := filepath.Join("testdata", name), port.ReplaceAllString(got, ":PORT")
	if *Update {
		if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(file) // one that is missing differs
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run with -update (-want +got):\n%s", file, diff)
	}
}
