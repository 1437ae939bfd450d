package record

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/wasmharness/harness/sdk"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAnEarlierRunIsNeverOverwritten(t *testing.T) {
	dir := t.TempDir()
	first, second := must(Create(dir, true)), must(Create(dir, true))
	if first.Dir != dir || second.Dir != filepath.Join(dir, second.ID) {
		t.Errorf("the runs are in %s and %s", first.Dir, second.Dir)
	}
}

func TestAFailedWriteSticks(t *testing.T) {
	r := must(Create(t.TempDir(), false))
	if err := os.RemoveAll(r.Dir); err != nil {
		t.Fatal(err)
	}
	if r.Event(Event{Type: "end"}); r.Err() == nil {
		t.Error("no error")
	}
}

// The expected hash is worked out as docs/records.md says.
func TestStateHash(t *testing.T) {
	tree := sha256.Sum256([]byte("0 document \"Home\" \"\" 0\n1 checkbox \"Quiet\" \"on\" 4096\n"))
	want := fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil,
		`{"a11y_tree_structure":"%x","url":"http://serve.invalid/?a&b","viewport_hash":"800x600"}`, tree)))
	r := Discard()
	r.Served("127.0.0.1:40123")
	got := r.StateHash(&sdk.Page{URL: "http://127.0.0.1:40123/?a&b", Viewport: sdk.Box{Y: 50, W: 800, H: 600}, Nodes: []sdk.Node{
		{Ref: 8, Parent: -1, Role: "document", Name: "Home"},
		{Ref: 9, Role: "checkbox", Name: "Quiet", Value: "on", States: sdk.Checked | sdk.Focused, Box: sdk.Box{X: 5}},
	}})
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
