package writes

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDescribe(t *testing.T) {
	const multipart = "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n" +
		"--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"x.png\"\r\n\r\ndata\r\n--b--\r\n"
	for name, test := range map[string]struct {
		contentType, body string
		want              []string
	}{
		"a form":         {"application/x-www-form-urlencoded; charset=UTF-8", "b=x+y&a=%C3%A9", []string{"b=x y", "a=é"}},
		"JSON as text":   {"text/plain", `{"a":{"b":[1.50,null]},"c":true}`, []string{"a.b[0]=1.50", "a.b[1]=null", "c=true"}},
		"Socket.IO":      {"", `42["move",{"id":7}]`, []string{"[0]=move", "[1].id=7"}},
		"multipart":      {"multipart/form-data; boundary=b", multipart, []string{"a=1", "f=the file x.png"}},
		"a broken part":  {"multipart/form-data; boundary=b", "--b\r\nx", []string{"body=--b\r\nx"}},
		"prose":          {"", "a = b, or not", []string{"body=a = b, or not"}},
		"binary":         {"", "\x00\x01milk\xff", []string{"body=milk (7 bytes, SHA-256 "}},
		"nothing at all": {"", " ", nil},
	} {
		var got []string
		for _, f := range Describe("POST", "https://a.example/", test.contentType, []byte(test.body)).Fields {
			value, _, isDigest := strings.Cut(f.Value, "SHA-256 ")
			if isDigest {
				value += "SHA-256 "
			}
			got = append(got, f.Name+"="+value)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestWhatIsCutShortIsStillBound(t *testing.T) {
	for _, start := range []string{strings.Repeat("a=1&", maxFields+1), "a=" + strings.Repeat("x", maxValue)} {
		describe := func(end string) bool {
			return Describe("POST", "/", "", []byte(start+"1")).Same(Describe("POST", "/", "", []byte(start+end)))
		}
		if !describe("1") || describe("2") {
			t.Errorf("a body that begins with %.8q is not bound to its end", start)
		}
	}
}
