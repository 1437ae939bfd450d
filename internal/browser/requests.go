package browser

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/internal/writes"
)

// This file pauses requests, and puts those that may write to the gate.

// A sender is the session of a tab, a frame or a worker.
type sender struct {
	c       *Context
	tab     *tab // nil for a worker that tabs share
	session wire.Session
}

// document numbers the top document that the sender works for. c.mu is held.
func (s sender) document() int {
	t := s.tab
	if t == nil {
		t = s.c.active
	}
	if t == nil {
		return 0
	}
	return t.shown
}

var writingTypes = []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePing}

// intercept has the session pause every kind of request that can have a body, or all if they may need a header or a login.
func (s sender) intercept() wire.Pending[cdp.Empty] {
	var patterns []*fetch.RequestPattern
	for _, kind := range writingTypes {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind})
	}
	if s.c.opts.Headers != nil || s.c.opts.Login != nil {
		patterns = []*fetch.RequestPattern{{}}
	}
	return wire.Send(s.session, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(s.c.opts.Login != nil)})
}

// A pausedRequest is paused before it is sent or, if it has a Status or an Error, before the page
// gets its response.
type pausedRequest struct {
	ID             fetch.RequestID      `json:"requestId"`
	NetworkID      network.RequestID    `json:"networkId"`
	RedirectedFrom fetch.RequestID      `json:"redirectedRequestId"`
	FrameID        cdp.FrameID          `json:"frameId"`
	Type           network.ResourceType `json:"resourceType"`
	Status         int                  `json:"responseStatusCode"`
	Error          string               `json:"responseErrorReason"`
	Headers        []*fetch.HeaderEntry `json:"responseHeaders"`
	Request        sentRequest          `json:"request"`
}

type sentRequest struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	HasBody bool              `json:"hasPostData"`
	Body    []struct {
		Bytes []byte `json:"bytes"`
	} `json:"postDataEntries"`
}

// bytes returns the body, which lacks the content of files.
func (r sentRequest) bytes() (body []byte) {
	for _, part := range r.Body {
		body = append(body, part.Bytes...)
	}
	return body
}

func (e pausedRequest) isAnswer() bool { return e.Status != 0 || e.Error != "" }

func (e pausedRequest) describe() guard.Request {
	body := e.Request.bytes()
	if e.Request.HasBody && len(body) == 0 {
		body = []byte("(a file or a stream)")
	}
	contentType := ""
	for name, value := range e.Request.Headers {
		if strings.EqualFold(name, "Content-Type") {
			contentType = value
		}
	}
	r := writes.Describe(e.Request.Method, e.Request.URL, contentType, body)
	r.Redirected, r.Beacon = e.RedirectedFrom != "", e.Type == network.ResourceTypePing
	return r
}

// requestPaused runs with c.mu held.
func (s sender) requestPaused(e pausedRequest) {
	c, isDocument := s.c, e.Type == network.ResourceTypeDocument && s.tab != nil
	isPage := isDocument && e.FrameID == s.tab.main.id
	c.tracePaused(e)
	switch {
	case e.isAnswer():
		s.answered(e)
	case isDocument && !s.tab.admits(s.session, e):
	case slices.Contains(writingTypes, e.Type) && c.mayWrite(e.Request.Method, e.Request.URL):
		document := s.document()
		c.queue.post(c, func() { s.submit(e, document, isPage) })
	case isPage && c.opts.Gate != nil:
		s.leaveAfterWrites(e)
	default:
		s.release(e, true)
	}
}

// mayWrite is a quick first test, which needs no body.
func (c *Context) mayWrite(method, address string) bool {
	if c.opts.Gate == nil || method == http.MethodHead || method == http.MethodOptions {
		return false
	}
	return method != http.MethodGet || c.opts.Gate.Concerns(enforce.NewRequest(method, address, nil))
}

// release lets a paused request or answer go on, or fails it.
func (s sender) release(e pausedRequest, send bool) {
	if send {
		// A document's answer is paused too, since it may be a PDF.
		s.proceed(e, e.Type == network.ResourceTypeDocument)
	} else {
		wire.Send(s.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonAborted})
	}
}

// proceed adds the headers for the request's own host. A redirect is paused anew, and does not inherit them.
func (s sender) proceed(e pausedRequest, pauseAnswer bool) wire.Pending[cdp.Empty] {
	params := fetch.ContinueRequestParams{RequestID: e.ID}
	if !e.isAnswer() {
		params.InterceptResponse, params.Headers = &pauseAnswer, s.c.opts.headersFor(e)
	}
	return wire.Send(s.session, fetch.ContinueRequest, params)
}

// submit passes a paused request to the gate. It runs in the queue.
func (s sender) submit(e pausedRequest, document int, isPage bool) {
	c, r := s.c, e.describe()
	announced := s.takeAnnouncement(e)
	if !c.opts.Gate.Concerns(r) {
		s.release(e, true)
		return
	}
	if announced.document != 0 {
		document = announced.document
	}
	if s.tab == nil && announced.Method == "" && announced.document == 0 {
		// A shared worker may be sending what a page gave it long ago, even a write that was refused then.
		announced.Cause = writes.Cause{Action: c.latestAction(), Sure: true}
	}
	// A service worker fetches a form's answer for the page, which waits for it.
	isPage = isPage || s.tab == nil && announced.Navigation
	held := &stall{drop: func() { s.release(e, false) }}
	sub := writes.Submission{Request: r, Cause: announced.Cause, Document: document, Navigation: isPage || e.Type == network.ResourceTypeDocument}
	sub.Release = func(w *writes.Write, send bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		switch current := c.endStall(held); {
		case current && send:
			s.send(e, w)
		case current:
			s.release(e, false)
		}
	}
	c.submit(sub, held, isPage || announced.Sync)
}

// submit passes a submission to the gate. If the gate holds it and stalls is set, the context
// stalls until it is released.
func (c *Context) submit(sub writes.Submission, held *stall, stalls bool) {
	if !c.opts.Gate.Submit(sub) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	held.held = true
	if stalls {
		c.beginStall(held)
	}
	c.progressed()
}

// send lets a write go, and has its answer paused so that its status is known. c.mu is held.
func (s sender) send(e pausedRequest, w *writes.Write) {
	c, id := s.c, e.ID
	if len(c.sentWrites) >= maxLoading {
		clear(c.sentWrites)
	}
	c.sentWrites[id] = &sentWrite{Write: w, left: time.Now(), network: e.NetworkID}
	sent := s.proceed(e, true)
	go func() {
		if !wire.Refused(sent.Err(context.Background())) {
			return
		}
		w.Abandoned()
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.sentWrites, id)
		c.progressed()
	}()
}

// leaveAfterWrites lets a tab's navigation go once the writes before it have been answered.
// A page often sends one and leaves at once, which would cancel it. c.mu is held.
func (s sender) leaveAfterWrites(e pausedRequest) {
	c := s.c
	held := &stall{drop: func() { s.release(e, false) }}
	go func() {
		limited, cancel := context.WithTimeout(context.Background(), arrivalLimit)
		defer cancel()
		_ = c.until(limited, func() bool { return !c.expectsWrite() })
		c.mu.Lock()
		defer c.mu.Unlock()
		c.queue.post(c, func() {
			later := c.opts.Gate.After(func() {
				if locked(c, func() bool { return c.endStall(held) }) {
					go s.releaseWhenAnswered(e)
				}
			})
			if later {
				locked(c, func() bool { c.beginStall(held); return true })
			}
		})
	}()
}

// writeAnswerLimit is how long a page is kept for the answers to its writes.
const writeAnswerLimit = 5 * time.Second

func (s sender) releaseWhenAnswered(e pausedRequest) {
	limited, cancel := context.WithTimeout(context.Background(), writeAnswerLimit)
	defer cancel()
	_ = s.c.until(limited, func() bool { return !s.c.awaitsAnswer() })
	s.release(e, true)
}

// watchWorker routes a worker's writes through the gate, and starts the worker. If a tab owns it,
// its requests are paused in the tab's session.
func (s sender) watchWorker() {
	c, h := s.c, wire.Handlers{}
	on(c, h, fetch.RequestPaused, s.requestPaused)
	on(c, h, fetch.AuthRequired, s.challenged)
	on(c, h, runtime.BindingCalled, s.announced)
	on(c, h, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		sender{c, s.tab, c.browser.conn.Session(e.SessionID)}.watchWorker()
	})
	on(c, h, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) { c.browser.conn.Session(e.SessionID).Drop() })
	c.traceTraffic(s.session, h)
	s.session.Listen(h)
	if c.opts.Trace != nil {
		c.enableNetwork(s.session)
	}
	if s.tab == nil {
		s.intercept()
	}
	wire.Send(s.session, runtime.Enable, cdp.Empty{})
	wire.Send(s.session, runtime.AddBinding, runtime.AddBindingParams{Name: c.browser.scripts.Announce})
	wire.Send(s.session, runtime.Evaluate, runtime.EvaluateParams{Expression: c.browser.scripts.Worker})
	autoAttach(s.session, nil)
	wire.Send(s.session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}
