package browser

import (
	"context"
	"net/http"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/wasmharness/harness/internal/browser/wire"
)

// CheckRequests has check rule on what pages ask for by script, or load in any
// frame. That slows each request, so it is off until this is called, and stays on.
func (c *Context) CheckRequests(ctx context.Context, check func(method, url string) error) error {
	return locked(c, func() (sent wire.Batch) {
		if c.checkRequest == nil {
			c.checkRequest = check
			for _, t := range c.tabs {
				sent = append(sent, c.intercept(t.session))
			}
		}
		return sent
	}).Err(ctx)
}

// intercept has a tab's requests paused for a ruling. c.mu is held.
func (c *Context) intercept(s wire.Session) wire.Pending[cdp.Empty] {
	patterns := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
	if c.checkRequest != nil {
		for _, kind := range []network.ResourceType{network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePing} {
			patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind})
		}
	}
	return wire.Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns})
}

func (t *tab) requestPaused(s wire.Session, e requestEvent) {
	id, isDocument := fetch.RequestID(e.RequestID), e.ResourceType == network.ResourceTypeDocument
	var refusal error
	if t.c.checkRequest != nil && !t.stub {
		refusal = t.c.checkRequest(e.Request.Method, e.Request.URL)
	}
	switch {
	case refusal != nil:
		// What a page only fetches may be its own doing, and no fault of the action.
		if e.Request.Method != http.MethodGet || isDocument && e.FrameID == t.main.id {
			t.c.action.blocked = refusal
		}
		t.c.notice("blocked a request: %v", refusal)
		wire.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonAborted})
	case isDocument:
		t.checkNavigation(s, e)
	default:
		wire.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id})
	}
}
