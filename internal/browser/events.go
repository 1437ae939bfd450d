package browser

import (
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/wasmharness/harness/internal/browser/wire"
)

// on adds a handler that runs with the context locked.
func on[E, P any](t *tab, h wire.Handlers, event cdp.Event[E], handle func(P)) {
	wire.On(h, event, func(params P) {
		t.c.mu.Lock()
		defer t.c.mu.Unlock()
		handle(params)
	})
}

// handlers says what each event of one of the tab's sessions does.
func (t *tab) handlers(s wire.Session) wire.Handlers {
	h := wire.Handlers{}

	on(t, h, target.AttachedToTarget, func(e target.EventAttachedToTarget) { t.childStarted(s, e) })
	on(t, h, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		child := t.c.browser.conn.Session(e.SessionID)
		child.Drop()
		t.forgetDocuments(func(d *document) bool { return d.session == child })
	})
	on(t, h, inspector.TargetCrashed, func(struct{}) { t.processCrashed(s) })

	on(t, h, runtime.ExecutionContextCreated, func(e worldCreated) { t.worldCreated(s, e) })
	on(t, h, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		t.forgetDocuments(func(d *document) bool { return d.worldKey == e.ExecutionContextUniqueID })
	})
	on(t, h, runtime.ExecutionContextsCleared, func(struct{}) {
		t.forgetDocuments(func(d *document) bool { return d.session == s })
	})
	on(t, h, runtime.BindingCalled, func(e runtime.EventBindingCalled) { t.c.heard(e.Payload) })

	on(t, h, page.FrameRequestedNavigation, func(e frameEvent) {
		if f := t.frame(e.FrameID); e.Disposition == "currentTab" && !f.navigation.started {
			f.navigation.began = time.Now()
		}
	})
	on(t, h, page.FrameStartedNavigating, t.navigationStarted)
	on(t, h, page.FrameNavigated, func(e frameEvent) { t.navigationCommitted(s, e) })
	on(t, h, page.NavigatedWithinDocument, t.navigationEnded)
	on(t, h, page.FrameStoppedLoading, t.navigationEnded)
	on(t, h, page.FrameDetached, func(e frameEvent) {
		if e.Reason != "swap" { // into another process
			delete(t.frames, e.FrameID)
		}
	})

	on(t, h, fetch.RequestPaused, func(e requestEvent) { t.requestPaused(s, e) })
	on(t, h, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) { t.dismissDialog(s, e) })
	on(t, h, page.WindowOpen, t.c.windowAskedFor)
	on(t, h, page.FileChooserOpened, t.chooserOpened)
	on(t, h, log.EntryAdded, t.c.logged)
	on(t, h, input.DragIntercepted, func(e input.EventDragIntercepted) {
		t.c.action.drag = e.Data
		t.c.wake()
	})

	on(t, h, network.RequestWillBeSent, t.requestSent)
	on(t, h, network.ResponseReceived, t.responseBegan)
	on(t, h, network.ResponseReceivedExtraInfo, t.headersArrived)
	on(t, h, network.LoadingFinished, t.requestEnded)
	on(t, h, network.LoadingFailed, t.requestEnded)
	on(t, h, domstorage.DomStorageItemAdded, t.c.countStore)
	on(t, h, domstorage.DomStorageItemUpdated, t.c.countStore)
	on(t, h, domstorage.DomStorageItemRemoved, t.c.countStore)
	on(t, h, domstorage.DomStorageItemsCleared, t.c.countStore)
	on(t, h, runtime.ConsoleAPICalled, t.log.console)
	on(t, h, runtime.ExceptionThrown, t.log.exception)
	return h
}
