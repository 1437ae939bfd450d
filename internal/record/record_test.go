package record

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmharness/harness/sdk"
)

const mark = "{{secret:PIN}}"

func TestReplace(t *testing.T) {
	tests := []struct{ secret, text, want string }{
		{"an", "an ant, a banana, an", "@ ant, a banana, @"},
		{"abc", `q=my%20abc&r=x\nabc`, `q=my%20@&r=x\n@`},
		{"hunter2024", "myhunter2024s", "my@s"},
		{"密码", "我的密码是", "我的@是"},
		{"a*b~c d!", "form=a*b%7Ec+d%21 component=a*b~c%20d! twice=a*b~c%2520d%2521", "form=@ component=@ twice=@"},
		{"pä55<wort>", `p%c3%a455%3cwort%3e p\u00e455\u003cwort\u003e`, "@ @"},
		{`it's "x\y"`, `it\'s "x\y" and it's \"x\y\" and it's \\\"x\\\\y\\\"`, "@ and @ and @"},
		{"two\nlines", "two lines", "@"},
		{"a long passphrase", "a long pass… but not a long pass", "@… but not a long pass"},
		{"secret", "{{secret:OTHER}} secret", "{{secret:OTHER}} @"},
		{"serve", ServedHost + " serve", ServedHost + " @"},
		{" ", "a b", "a b"},
	}
	for _, tt := range tests {
		var r replacer
		r.add(tt.secret, mark)
		if got := strings.ReplaceAll(r.replace(tt.text), mark, "@"); got != tt.want {
			t.Errorf("%q in %q: got %q, want %q", tt.secret, tt.text, got, tt.want)
		}
	}
}

func TestEverySpellingOfASecretIsReplaced(t *testing.T) {
	asJSON := func(s string) string { return string(must(json.Marshal(s))) }
	rapid.Check(t, func(t *rapid.T) {
		secret := "k" + rapid.StringN(0, 20, -1).Draw(t, "secret") + "z"
		var r replacer
		r.add(secret, mark)
		for _, spelt := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), sdk.Quote(secret), asJSON(secret)} {
			var got struct{ Text string }
			line := r.inJSON([]byte(`{"text":` + asJSON(spelt) + `}`))
			if err := json.Unmarshal(r.inJSON(line), &got); err != nil || strings.Trim(got.Text, `"`) != mark {
				t.Fatalf("%q became %s; error %v", spelt, line, err)
			}
		}
	})
}

func TestOnlyFreeTextIsReplacedInJSON(t *testing.T) {
	tests := []struct{ secret, want string }{
		{"click", `{"calls":[{"name":"click","arguments":{"text":"@","kind":"@"}}],"kind":"click","locator":{"name":"@"}}`},
		{"text", `{"text":"@","role":"text"}`},
		{"page", `{"page":"captures/0a.page","view":"a @"}`},
		{"2026", `{"time":"2026-01-01","micros":2026,"text":"@"}`},
		{"completed", `{"type":"end","message":"completed"}` + "\n" + `{"type":"step","message":"@"}`},
	}
	for _, tt := range tests {
		var r replacer
		r.add(tt.secret, "@")
		if got := r.inJSON([]byte(strings.ReplaceAll(tt.want, "@", tt.secret))); string(got) != tt.want {
			t.Errorf("got  %s\nwant %s", got, tt.want)
		}
	}
	var r replacer
	r.add("4711", "@")
	if got := string(r.inJSON([]byte(`{"text":4711,"n":1}`))); got != `{"text":"@","n":1}` {
		t.Errorf("a secret given as a number became %s", got)
	}
}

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

func TestALoneTypedCharacterGarblesNothing(t *testing.T) {
	var r Record
	r.Typed("1")
	r.Typed("Ida")
	if got := r.WithoutTyped("step 1: Ida"); got != "step 1: [typed text]" {
		t.Error(got)
	}
}
