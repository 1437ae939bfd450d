package browser

import (
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/wasmharness/harness/internal/browser/wire"
)

// This file holds what a page is not let do. Each block leaves a notice, and
// each function runs with the context locked.

// block notes something that the action led to, and that did not happen.
func (c *Context) block(format string, args ...any) {
	c.action.did.Blocked = true
	c.notice("blocked "+format, args...)
}

// checkNavigation lets a tab's request for a document go, or drops it so that
// the tab stays where it is. Frames are the proxy's business.
func (t *tab) checkNavigation(s wire.Session, e requestEvent) {
	id, refused := fetch.RequestID(e.RequestID), t.refused
	if t.stub {
		wire.Send(s, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: id, ResponseCode: 200, Body: []byte("<!doctype html>")})
		return
	}
	if e.FrameID == t.main.id && !refused {
		if err := t.c.opts.CheckPage(e.Request.URL); err != nil {
			refused, t.c.action.blocked = true, err
			t.c.notice("blocked a navigation: %v", err)
		}
	}
	if refused {
		wire.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonAborted})
	} else {
		wire.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id})
	}
}

// dismissDialog answers no to all but "leave this page?", which follows from a
// navigation that the guard has ruled on.
func (t *tab) dismissDialog(s wire.Session, e page.EventJavascriptDialogOpening) {
	leaving := e.Type == page.DialogTypeBeforeunload
	if !leaving {
		t.c.notice("blocked a JavaScript %s dialog: %s", e.Type, quote(e.Message))
		if e.Type != page.DialogTypeAlert { // which asks nothing
			t.c.action.did.Blocked = true
		}
	}
	wire.Send(s, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: leaving})
}

// windowAskedFor rules on a new window. One that an action opens for an allowed
// page, as a link does, becomes a tab.
func (c *Context) windowAskedFor(e page.EventWindowOpen) {
	asked := &opening{at: time.Now(), url: e.URL}
	// Only a popup is opened without the browser's own bars.
	if !e.UserGesture || !slices.Contains(e.WindowFeatures, "toolbar") {
		asked.refused = true
		c.block("a popup: %s", quote(e.URL))
	} else if err := c.opts.CheckPage(e.URL); err != nil {
		asked.refused = true
		c.block("a new tab: %v", err)
	}
	c.opening = asked
}

// logged reports the browser's own refusal to open a local file.
func (c *Context) logged(e logEntry) {
	if file, ok := strings.CutPrefix(e.Entry.Text, "Not allowed to load local resource: "); ok {
		c.block("a local file: %s", quote(file))
	}
}

type logEntry struct {
	Entry struct {
		Text string `json:"text"`
	} `json:"entry"`
}
