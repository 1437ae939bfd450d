package totp

import (
	"encoding/base32"
	"strings"
	"testing"
	"time"
)

// The keys and codes are those of RFC 6238, appendix B.
func TestCode(t *testing.T) {
	key := func(size int) string {
		return base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:size]))
	}
	for _, tc := range []struct {
		key  string
		at   int64
		want string
	}{
		{key(20), 59, "287082"},
		{"gezd gnbv gy3t qojq gezd gnbv gy3t qojq", 1111111109, "081804"},
		{"otpauth://totp/Shop:ida?digits=8&secret=" + key(20), 20000000000, "65353130"},
		{"otpauth://totp/x?algorithm=SHA256&digits=8&secret=" + key(32), 59, "46119246"},
		{"otpauth://totp/x?algorithm=sha512&digits=8&secret=" + key(64), 59, "90693936"},
	} {
		if got, err := Code(tc.key, time.Unix(tc.at, 0)); got != tc.want {
			t.Errorf("Code(%q, %d) = %q, %v; want %q", tc.key, tc.at, got, err, tc.want)
		}
	}
	for _, bad := range []string{"123456", "hunter2-hunter2-0001", "otpauth://totp/x?period=0&secret=" + key(20)} {
		if _, err := Code(bad, time.Now()); err == nil || strings.Contains(err.Error(), bad) {
			t.Errorf("Code(%q) failed with %v", bad, err)
		}
	}
}
