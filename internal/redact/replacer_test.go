package redact

import (
	"encoding/json"
	"net/url"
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
		{"123", "123.50, 1,123 and 123.", "123.50, 1,123 and @."},
	}
	for _, tt := range tests {
		var r Replacer
		r.Add(tt.secret, mark)
		if got := strings.ReplaceAll(r.Text(tt.text), mark, "@"); got != tt.want {
			t.Errorf("%q in %q: got %q, want %q", tt.secret, tt.text, got, tt.want)
		}
	}
}

func TestEverySpellingOfASecretIsReplaced(t *testing.T) {
	asJSON := func(s string) string { return string(must(json.Marshal(s))) }
	rapid.Check(t, func(t *rapid.T) {
		secret := "k" + rapid.StringN(0, 20, -1).Draw(t, "secret") + "z"
		var r Replacer
		r.Add(secret, mark)
		for _, spelt := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), sdk.Quote(secret), asJSON(secret)} {
			var got struct{ Text string }
			line := r.JSON([]byte(`{"text":` + asJSON(spelt) + `}`))
			if err := json.Unmarshal(r.JSON(line), &got); err != nil || strings.Trim(got.Text, `"`) != mark {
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
		var r Replacer
		r.Add(tt.secret, "@")
		if got := r.JSON([]byte(strings.ReplaceAll(tt.want, "@", tt.secret))); string(got) != tt.want {
			t.Errorf("got  %s\nwant %s", got, tt.want)
		}
	}
	var r Replacer
	r.Add("4711", "@")
	if got := string(r.JSON([]byte(`{"text":4711,"n":1}`))); got != `{"text":"@","n":1}` {
		t.Errorf("a secret given as a number became %s", got)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
