package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/internal/har"
)

// This file follows requests for [Options.Trace]. The page and the network process each report
// a request, in any order, so their reports are joined only when the context closes.

// A chain is a request with its redirects, which share its id.
type chain struct {
	hops []*hop
	// sent and received are what the network process reports, for each hop that reached it. Only they have the cookies.
	sent, received []headersEvent
	// body is that of the paused request, which has a blob's bytes too.
	body    []byte
	content *wire.Pending[network.GetResponseBodyResult]
}

type hop struct {
	*har.Exchange
	began   float64 // by the browser's clock, in seconds
	hasBody bool
	size    int // of the response
	// local marks one that a cache, a service worker or the browser itself has answered.
	local bool
}

type trafficEvent struct {
	RequestID network.RequestID `json:"requestId"`
	Type      string            `json:"type"`
	Timestamp float64           `json:"timestamp"`
	WallTime  float64           `json:"wallTime"`
	Request   sentRequest       `json:"request"`
	Response  *trafficResponse  `json:"response"`
	Redirect  *trafficResponse  `json:"redirectResponse"`
	// These say whether the network process reports the response.
	Reported         bool   `json:"hasExtraInfo"`
	RedirectReported bool   `json:"redirectHasExtraInfo"`
	ErrorText        string `json:"errorText"`
	Length           int    `json:"dataLength"`
}

type trafficResponse struct {
	Status   int               `json:"status"`
	Protocol string            `json:"protocol"`
	Headers  map[string]string `json:"headers"`
}

// enableNetwork has the session report its requests. Only a trace needs their responses kept.
func (c *Context) enableNetwork(s wire.Session) wire.Pending[cdp.Empty] {
	var each int64
	if c.opts.Trace != nil {
		each = har.MaxContent
	}
	return wire.Send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(32 * each), MaxResourceBufferSize: &each})
}

// traceTraffic adds to a session's handlers.
func (c *Context) traceTraffic(s wire.Session, h wire.Handlers) {
	if c.opts.Trace == nil {
		return
	}
	on(c, h, network.RequestWillBeSent, c.hopBegan)
	on(c, h, network.RequestWillBeSentExtraInfo, func(e headersEvent) {
		ch := c.chain(e.RequestID)
		ch.sent = append(ch.sent, e)
	})
	on(c, h, network.ResponseReceivedExtraInfo, func(e headersEvent) {
		ch := c.chain(e.RequestID)
		ch.received = append(ch.received, e)
	})
	on(c, h, network.ResponseReceived, func(e trafficEvent) { c.chain(e.RequestID).last().answered(e.Response, e.Reported, e.Timestamp) })
	on(c, h, network.DataReceived, func(e trafficEvent) { c.chain(e.RequestID).last().size += e.Length })
	on(c, h, network.LoadingFailed, func(e trafficEvent) {
		last := c.chain(e.RequestID).last()
		last.Failure, last.Took = e.ErrorText, seconds(e.Timestamp-last.began)
	})
	on(c, h, network.LoadingFinished, func(e trafficEvent) {
		ch := c.chain(e.RequestID)
		last := ch.last()
		last.Took = seconds(e.Timestamp - last.began)
		if har.Kept(last.ResponseHeader.Get("Content-Type")) && c.opts.Trace.Reserve(min(last.size, har.MaxContent)) {
			ch.content = new(wire.Send(s, network.GetResponseBody, network.GetResponseBodyParams{RequestID: e.RequestID}))
		}
	})
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// chain returns one that is not kept if there is no trace, or no room in it. c.mu is held.
func (c *Context) chain(id network.RequestID) *chain {
	ch := c.chains[id]
	if ch == nil {
		ch = new(chain)
		if c.chains != nil && !c.opts.Trace.Full() {
			c.chains[id] = ch
		}
	}
	return ch
}

func (ch *chain) last() *hop {
	if len(ch.hops) == 0 {
		return &hop{Exchange: new(har.Exchange)}
	}
	return ch.hops[len(ch.hops)-1]
}

func (c *Context) hopBegan(e trafficEvent) {
	if c.chains == nil {
		return
	}
	ch := c.chain(e.RequestID)
	ch.last().answered(e.Redirect, e.RedirectReported, e.Timestamp)
	next := &hop{began: e.Timestamp, hasBody: e.Request.HasBody, Exchange: &har.Exchange{
		Started: time.Unix(0, 0).Add(seconds(e.WallTime)), Kind: strings.ToLower(e.Type),
		Method: e.Request.Method, URL: e.Request.URL, Header: headerOf(e.Request.Headers), Body: e.Request.bytes(),
	}}
	if c.opts.Trace.Begin(next.Exchange) {
		ch.hops = append(ch.hops, next)
	} else {
		delete(c.chains, e.RequestID)
	}
}

func (h *hop) answered(r *trafficResponse, reported bool, at float64) {
	if r != nil {
		h.Status, h.Protocol, h.ResponseHeader, h.local, h.Took = r.Status, strings.ToUpper(r.Protocol), headerOf(r.Headers), !reported, seconds(at-h.began)
	}
}

// tracePaused notes the body of a paused request. c.mu is held.
func (c *Context) tracePaused(e pausedRequest) {
	if c.chains == nil || !e.Request.HasBody || e.isAnswer() {
		return
	}
	if body := e.Request.bytes(); json.Valid(body) && c.opts.Trace.Reserve(len(body)) { // any other blob is most often a file
		c.chain(e.NetworkID).body = body
	}
}

// headerOf parts the values that the browser has joined with new lines.
func headerOf(given map[string]string) http.Header {
	header := http.Header{}
	for name, values := range given {
		for value := range strings.SplitSeq(values, "\n") {
			if !strings.HasPrefix(name, ":") { // HTTP/2's repeat the URL
				header.Add(name, value)
			}
		}
	}
	return header
}

// endTrace completes the trace, after which no event changes it.
func (c *Context) endTrace(ctx context.Context) {
	c.mu.Lock()
	chains := c.chains
	c.chains = nil
	c.mu.Unlock()
	if chains == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	defer completeCached(c.opts.Trace)
	for _, ch := range chains {
		ch.join()
		if ch.content != nil {
			body, _ := ch.content.Wait(ctx) // it is gone if its page was left at once
			ch.last().Content = body.Body
		}
	}
}

// completeCached gives a page that came from the cache, as after going back, the Accept header that the browser
// sends for pages. That header is how readers of a trace tell a navigation, and only the network process adds it.
func completeCached(trace *har.Trace) {
	accept := "text/html"
	for _, x := range trace.Exchanges {
		if x.Kind == "document" && x.Status != 0 {
			accept = cmp.Or(x.Header.Get("Accept"), accept)
			x.Header.Set("Accept", accept)
		}
	}
}

func (ch *chain) join() {
	for _, h := range ch.hops {
		if h.hasBody && len(ch.body) > len(h.Body) {
			h.Body = ch.body
		}
		if h.local {
			continue
		}
		if len(ch.sent) > 0 {
			h.Header, ch.sent = headerOf(ch.sent[0].Headers), ch.sent[1:]
		}
		if len(ch.received) == 0 {
			continue
		}
		// The two differ if the cache has asked whether its copy is still good.
		if e := ch.received[0]; h.Status == 0 || h.Status == e.Status {
			h.Status, h.ResponseHeader = e.Status, headerOf(e.Headers)
		}
		ch.received = ch.received[1:]
	}
}
