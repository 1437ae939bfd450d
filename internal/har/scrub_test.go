package har

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

const token = "9f8e7d6c5b4a39281706"

func scrubbed(exchanges ...*Exchange) []entry {
	var a Archive
	known := strings.NewReplacer("sesame-street", "{{secret:DOOR}}", `a"b`, "{{secret:QUOTED}}")
	a.Add(&Trace{Exchanges: exchanges}, Scrubber{Known: known.Replace, Cookies: []string{"theme"}, Headers: []string{"x-tenant"}})
	return a.Log.Entries
}

func TestABodyLosesItsSecretsAndNothingElse(t *testing.T) {
	const form, parts = "application/x-www-form-urlencoded", "multipart/form-data; boundary=b"
	part := func(disposition, value string) string {
		return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + value + "\r\n"
	}
	for _, c := range [][3]string{
		{form, "guest=Ida+M%C3%BCller&user%5Bpassword%5D=a;b&note=a%3Db&pin=", "guest=Ida+M%C3%BCller&user%5Bpassword%5D=REDACTED&note=a%3Db&pin="},
		{"text/plain", "form_key=abc&code=sesame-street", "form_key=REDACTED&code={{secret:DOOR}}"},
		{form, "next=%2Fin%3Fapi_key%3Dk&data=%7B%22cvv%22%3A123%7D", "next=%2Fin%3Fapi_key%3DREDACTED&data=%7B%22cvv%22%3A%22REDACTED%22%7D"},
		{"text/plain", `{ "a": ["password", {"secret" : ["x", 7], "b": null}], "n": 1.50, "password":"\"", "c": "é" }`,
			`{ "a": ["password", {"secret" : ["REDACTED", "REDACTED"], "b": null}], "n": 1.50, "password":"REDACTED", "c": "é" }`},
		{"application/json", `{"token":"next","access_token":"` + token + `"}`, `{"token":"next","access_token":"REDACTED"}`},
		{parts, part(`name="title"`, "Two\r\nlines") + part(`name="otp"`, "123456") + part(`name="f"; filename="a.png"`, "\x89PNG") + "--b--\r\n",
			part(`name="title"`, "Two\r\nlines") + part(`name="otp"`, Mask) + part(`name="f"; filename="a.png"`, "") + "--b--\r\n"},
		{form, "d=%7B%22w%22%3A%22a%5C%22b%22%7D", "d=%7B%22w%22%3A%22%7B%7Bsecret%3AQUOTED%7D%7D%22%7D"},
		{form, "private_key=a&key=AIzaSy-4bC_dEf-gHi-jK&url_key=blue-kettle-2-litres-large&code=SPRING10", "private_key=REDACTED&key=REDACTED&url_key=blue-kettle-2-litres-large&code=SPRING10"},
		{"application/json", `{"password":{"old":"a","new":"b"},"name":"c"}`, `{"password":{"old":"REDACTED","new":"REDACTED"},"name":"c"}`},
		{"text/xml", "<in><user>Ida</user><password>two words</password></in>", "<in><user>Ida</user><password>REDACTED</password></in>"},
		{"application/x-ndjson", `)]}'{"a":1}` + "\n" + `{"api_key": "k", "b": "c"}`, `)]}'{"a":1}` + "\n" + `{"api_key": "REDACTED", "b": "c"}`},
		{"text/plain", "My password is long", "My password is long"},
		{"application/octet-stream", "\xff\x00secret", ""},
	} {
		got := scrubbed(&Exchange{URL: "http://a.example/", Header: http.Header{"Content-Type": {c[0]}}, Body: []byte(c[1])})[0].Request.PostData
		if got.Text != c[2] || got.MimeType != c[0] {
			t.Errorf("got  %q\nwant %q", got.Text, c[2])
		}
	}
}

func TestHeadersAndAddressesLoseTheirCredentials(t *testing.T) {
	early := &Exchange{URL: "http://ida:hunter2@a.example/go/" + token + ";jsessionid=0123456789abcdef0?q=red+tea&password=hunter2"}
	late := &Exchange{
		URL: "http://a.example/", Status: http.StatusFound,
		Header: http.Header{
			"Cookie": {"theme=dark; sid=" + token + "; hunter2"}, "Authorization": {"Basic hunter2"}, "X-Api-Key": {"hunter2"}, "X-Csrf-Token": {"hunter2"}, "X-Authtoken": {"hunter2"},
			"X-Tenant": {"hunter2"}, "Referer": {"http://a.example/?otp=hunter2&page=2"}, "Accept": {"text/html"},
		},
		ResponseHeader: http.Header{"Set-Cookie": {`id="hunter2"; Path=/; HttpOnly`}, "Location": {"/in#access_token=hunter2hunter2hunter2"}},
	}
	entries := scrubbed(early, late)
	text, _ := json.Marshal(entries)
	for _, secret := range []string{"hunter2", token, "0123456789abcdef0"} {
		if strings.Contains(string(text), secret) {
			t.Errorf("%s is in %s", secret, text)
		}
	}
	for _, kept := range []string{
		`{"name":"q","value":"red tea"}`, `{"name":"theme","value":"dark"}`, `{"name":"sid","value":"REDACTED"}`, "id=REDACTED; Path=/; HttpOnly",
		"page=2", "text/html", `"redirectURL":"/in#access_token=REDACTED"`, `"status":-1`,
	} {
		if !strings.Contains(string(text), kept) {
			t.Errorf("%s is not in %s", kept, text)
		}
	}
}

func TestACookieThatSignsInIsMaskedWhereItIsEchoed(t *testing.T) {
	const session, hidden, product = "s%3Aabc-def.ghi-jkl_mno", "onlylettersandnodigits", "product_12345_blue_kettle"
	got := scrubbed(&Exchange{
		URL: "http://a.example/", Header: http.Header{"Cookie": {"connect.sid=" + session + "; last=" + product}},
		ResponseHeader: http.Header{"Set-Cookie": {"a=" + hidden + "; HttpOnly"}}, Content: []byte(`["s:abc-def.ghi-jkl_mno","` + hidden + `","` + product + `"]`),
	})[0].Response.Content.Text
	if got != `["REDACTED","REDACTED","`+product+`"]` {
		t.Errorf("got %s", got)
	}
}

func TestATraceIsBounded(t *testing.T) {
	var trace Trace
	for range maxExchanges + 5 {
		trace.Begin(&Exchange{URL: "http://a.example/"})
	}
	if len(trace.Exchanges) != maxExchanges || !trace.Full() || new(Trace).Begin(&Exchange{URL: "data:text/plain,x"}) {
		t.Errorf("it keeps %d, or one that is not of the network", len(trace.Exchanges))
	}
}
