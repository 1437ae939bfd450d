package suggest

import (
	"strings"
	"testing"
)

func TestClosest(t *testing.T) {
	known := []string{"allow", "allow_private", "deny", "url", "api_key_env", "quiet-window", "größe", "x"}
	for word, want := range map[string]string{
		"allow":                    "allow",
		"alow":                     "allow",
		"ALLOW":                    "allow",
		"dney":                     "deny",
		"uri":                      "url",
		"allow-private":            "allow_private",
		"allowPrivate":             "allow_private",
		"allowed_domains":          "allow",
		"api_key":                  "api_key_env",
		"quiet_window":             "quiet-window",
		"grösse":                   "größe",
		"banana":                   "",
		"y":                        "",
		"":                         "",
		strings.Repeat("z", 1<<20): "",
	} {
		if got := Closest(word, known); got != want {
			t.Errorf("Closest(%.20q) = %q, want %q", word, got, want)
		}
	}
}
