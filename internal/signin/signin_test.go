package signin

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wasmharness/harness/internal/browser"
)

// stateOf makes a cookie, and an item of local storage, of each name=value.
func stateOf(pairs string) browser.StorageState {
	state := browser.StorageState{Origins: []browser.Origin{{Origin: "https://a.example"}}}
	for pair := range strings.FieldsSeq(pairs) {
		name, value, _ := strings.Cut(pair, "=")
		state.Cookies = append(state.Cookies, browser.Cookie{Name: name, Value: value, Domain: "a.example", Path: "/"})
		state.Origins[0].LocalStorage = append(state.Origins[0].LocalStorage, browser.Item{Name: name, Value: value})
	}
	return state
}

func open(t *testing.T, files Files) *SignIn {
	t.Helper()
	s, err := Open(files)
	if err != nil {
		t.Fatal(err)
	}
	return &s
}

func save(t *testing.T, s *SignIn, pairs string) {
	t.Helper()
	if err := s.Save(t.Context(), stateOf(pairs)); err != nil {
		t.Error(err)
	}
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	state := open(t, Files{Load: path}).State
	var cookies, items []string
	for _, c := range state.Cookies {
		cookies = append(cookies, c.Name+"="+c.Value)
	}
	for _, item := range originIn(state, "https://a.example").LocalStorage {
		items = append(items, item.Name+"="+item.Value)
	}
	for _, got := range [][]string{cookies, items} {
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("the file has %q, want %q", got, want)
		}
	}
}

func TestASharedFileKeepsEachSidesChanges(t *testing.T) {
	for _, tt := range []struct{ name, first, second, want string }{
		{"both add", "a=1 b=1", "a=1 c=1", "a=1 b=1 c=1"},
		{"the first renews", "a=2", "a=1", "a=2"},
		{"both renew", "a=2", "a=3", "a=3"},
		{"the first signs out", "", "a=1 c=1", "c=1"},
		{"the second signs out", "a=1 b=1", "", "b=1"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "state.json")
			save(t, open(t, Files{path, path}), "a=1")
			first, second := open(t, Files{path, path}), open(t, Files{path, path})
			save(t, first, tt.first)
			save(t, second, tt.second)
			save(t, second, tt.second) // as when it has been idle, and opened again
			expect(t, path, tt.want)
		})
	}
}

func TestSavesAtOnceTakeTurns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	var saving sync.WaitGroup
	for i, s := range []*SignIn{open(t, Files{path, path}), open(t, Files{path, path}), open(t, Files{Save: path})} {
		saving.Go(func() { save(t, s, fmt.Sprintf("c%d=1", i)) })
	}
	saving.Wait()
	expect(t, path, "c0=1 c1=1 c2=1")
}

func TestAFileThatWasNotLoadedIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	save(t, open(t, Files{Save: path}), "old=1")
	save(t, open(t, Files{Save: path}), "new=1")
	expect(t, path, "new=1")
}

func TestWhatIsNeverLoadedStays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	const file = `{"cookies": [], "credentials": [{"id": "passkey"}], "origins": [{"origin": "https://b.example", "localStorage": [], "opfs": [{"path": "notes"}]}]}`
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	save(t, open(t, Files{path, path}), "a=1")
	if data, _ := os.ReadFile(path); !strings.Contains(string(data), "passkey") || !strings.Contains(string(data), "notes") {
		t.Errorf("the file has lost a part:\n%s", data)
	}
}
