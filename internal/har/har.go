// Package har writes a session's requests as an HTTP Archive, version 1.2, without their secrets.
package har

import (
	"cmp"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/internal/version"
)

// An Exchange is one request with its response, as it was sent. A redirect is two.
type Exchange struct {
	Started time.Time
	Took    time.Duration
	// Kind is what the browser wanted it for, such as "document" or "xhr".
	Kind        string
	Method, URL string
	Header      http.Header
	Body        []byte

	// Status is zero if no response came. Failure may then say why.
	Status         int
	Failure        string
	Protocol       string
	ResponseHeader http.Header
	// Content is the response's body, if that is [Kept].
	Content []byte
}

// MaxContent is the size of the largest response whose body is kept.
const MaxContent = 1 << 20

// Kept reports whether the body of a response is kept. Pages are in the record already, and code and images would only bloat it.
func Kept(contentType string) bool {
	media, _, _ := mime.ParseMediaType(contentType)
	return strings.HasSuffix(media, "json")
}

// An Archive is the content of a .har file.
type Archive struct {
	Log struct {
		Version string `json:"version"`
		Creator struct {
			Name    string `json:"name"`
			Version string `json:"version"`
		} `json:"creator"`
		Comment string  `json:"comment,omitempty"`
		Entries []entry `json:"entries"`
	} `json:"log"`
}

type entry struct {
	Started  string   `json:"startedDateTime"`
	Time     float64  `json:"time"`
	Request  request  `json:"request"`
	Response response `json:"response"`
	Cache    struct{} `json:"cache"`
	Timings  timings  `json:"timings"`
	Kind     string   `json:"_resourceType,omitempty"`
}

type timings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

type message struct {
	Protocol    string `json:"httpVersion"`
	Cookies     []pair `json:"cookies"`
	Headers     []pair `json:"headers"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

type request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	message
	Query    []pair    `json:"queryString"`
	PostData *postData `json:"postData,omitempty"`
}

type postData struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Comment  string `json:"comment,omitempty"`
}

type response struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	message
	Content     content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
	Failure     string  `json:"_failureText,omitempty"`
}

type content struct {
	Size     int    `json:"size"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text,omitempty"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// unknown is the format's value for a size, and Playwright's for a status.
const unknown = -1

// Add appends the exchanges of a trace, scrubbed.
func (a *Archive) Add(t *Trace, s Scrubber) {
	a.Log.Version, a.Log.Creator.Name, a.Log.Creator.Version = "1.2", "harness", version.String()
	if t.Full() {
		a.Log.Comment = "The session made more requests than are kept. The last are missing."
	}
	if a.Log.Entries == nil {
		a.Log.Entries = []entry{}
	}
	s.learn(t.Exchanges)
	for _, x := range t.Exchanges {
		millis := float64(max(x.Took, 0).Microseconds()) / 1000
		a.Log.Entries = append(a.Log.Entries, entry{
			Started: x.Started.UTC().Format("2006-01-02T15:04:05.000Z"), Time: millis, Timings: timings{Wait: millis}, Kind: x.Kind,
			Request: s.request(x), Response: s.response(x),
		})
	}
}

func (s *Scrubber) request(x *Exchange) request {
	r := request{Method: x.Method, URL: s.url(x.URL), message: s.message(x.Protocol, x.Header, "Cookie"), Query: []pair{}}
	_, query, _ := strings.Cut(r.URL, "?")
	for _, f := range enforce.ParseQuery(query) {
		r.Query = append(r.Query, pair{f.Name, f.Value})
	}
	if r.BodySize = len(x.Body); r.BodySize > 0 {
		r.PostData = &postData{MimeType: x.Header.Get("Content-Type")}
		if r.PostData.Text = s.body(r.PostData.MimeType, x.Body); !utf8.ValidString(r.PostData.Text) {
			r.PostData.Text, r.PostData.Comment = "", "The body is not text, so it could not be scrubbed and is left out."
		}
	}
	return r
}

func (s *Scrubber) response(x *Exchange) response {
	media := x.ResponseHeader.Get("Content-Type")
	return response{
		Status: cmp.Or(x.Status, unknown), StatusText: http.StatusText(x.Status), message: s.message(x.Protocol, x.ResponseHeader, "Set-Cookie"),
		Content:     content{cmp.Or(len(x.Content), unknown), cmp.Or(media, "x-unknown"), s.body(media, x.Content)},
		RedirectURL: s.url(x.ResponseHeader.Get("Location")), Failure: s.text(x.Failure),
	}
}

func (s *Scrubber) message(protocol string, header http.Header, cookieHeader string) message {
	m := message{Protocol: cmp.Or(protocol, "HTTP/1.1"), Cookies: []pair{}, Headers: []pair{}, HeadersSize: unknown, BodySize: unknown}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			value = s.header(name, value)
			m.Headers = append(m.Headers, pair{name, value})
			if name == cookieHeader {
				eachCookie(name, value, func(name, value string) string {
					m.Cookies = append(m.Cookies, pair{name, value})
					return value
				})
			}
		}
	}
	return m
}
