package wasm

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wasmharness/harness/internal/wasm/builtin"
	"github.com/wasmharness/harness/sdk"
)

func manual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/plugins.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualListsEveryStrategyAndSetting(t *testing.T) {
	var want []string
	for _, s := range load(t, builtin.Code, usersCache()).Manifest.Strategies {
		want = append(want, fmt.Sprintf("| `%s` | `%s` |", s.Role, s.Name))
		var settings map[string]json.RawMessage
		if err := json.Unmarshal(s.Settings, &settings); err != nil {
			t.Fatal(err)
		}
		for key, value := range settings {
			want = append(want, fmt.Sprintf("| `%s` | `%s` | `%s` |", s.Name, key, value))
		}
	}
	got := regexp.MustCompile("(?m)^\\|( `[^`]+` \\|){2,3}").FindAllString(manual(t), -1)
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" {
		t.Errorf("docs/plugins.md (-manifest +manual):\n%s", diff)
	}
}

func TestTheManualsPluginWorks(t *testing.T) {
	source := filepath.Join(t.TempDir(), "main.go")
	example := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindStringSubmatch(manual(t))[1]
	if err := os.WriteFile(source, []byte(example), 0o600); err != nil {
		t.Fatal(err)
	}
	var reply sdk.DistillReply
	p := pick(t, build(t, source, usersCache()), sdk.Distill, "title", Limits{})
	_, err := p.Call(t.Context(), &sdk.DistillRequest{Request: sdk.Request{Page: &sdk.Page{Title: "Home"}}}, &reply)
	if reply.Text != `# "Home"` {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}
