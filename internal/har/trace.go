package har

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"time"
)

// A Trace collects exchanges, up to limits that a page cannot push. It is not safe for concurrent use.
type Trace struct {
	Exchanges []*Exchange
	size      int // of the bodies
}

const (
	maxExchanges = 50_000
	maxSize      = 256 << 20
)

// Full reports that no more is kept.
func (t *Trace) Full() bool { return len(t.Exchanges) >= maxExchanges || t.size >= maxSize }

// Begin adds an exchange, which the caller fills in as it goes on. It reports false for one that is not kept.
func (t *Trace) Begin(x *Exchange) bool {
	if t.Full() || !strings.HasPrefix(x.URL, "http") {
		return false
	}
	t.Exchanges = append(t.Exchanges, x)
	return t.Reserve(len(x.Body))
}

// Reserve counts a body, and reports whether there was room for it.
func (t *Trace) Reserve(size int) bool {
	room := t.size < maxSize
	t.size += size
	return room
}

// RoundTrip sends a request, and adds it to the trace if there is one.
func (t *Trace) RoundTrip(through http.RoundTripper, r *http.Request) (*http.Response, error) {
	if t == nil {
		return through.RoundTrip(r)
	}
	x := &Exchange{Started: time.Now(), Kind: "document", Method: r.Method, URL: r.URL.String()}
	if r.GetBody != nil {
		if body, err := r.GetBody(); err == nil {
			x.Body, _ = io.ReadAll(body) // it is in memory
		}
	}
	answer, err := through.RoundTrip(r)
	x.Took, x.Header = time.Since(x.Started), r.Header
	if !t.Begin(x) {
		return answer, err
	}
	if err != nil {
		x.Failure = err.Error()
		return nil, err
	}
	x.Status, x.Protocol, x.ResponseHeader = answer.StatusCode, answer.Proto, answer.Header
	if Kept(answer.Header.Get("Content-Type")) {
		head, err := io.ReadAll(io.LimitReader(answer.Body, MaxContent+1))
		if err == nil && len(head) <= MaxContent && t.Reserve(len(head)) {
			x.Content = head
		}
		answer.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(head), answer.Body), answer.Body}
	}
	return answer, nil
}
