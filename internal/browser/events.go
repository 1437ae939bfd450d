package browser

import (
	"fmt"
	"strings"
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
	"github.com/wasmharness/harness/internal/browser/world"
	"github.com/wasmharness/harness/internal/fail"
)

// on adds a handler that runs with the context locked.
func on[E, P any](c *Context, h wire.Handlers, event cdp.Event[E], handle func(P)) {
	wire.On(h, event, func(params P) {
		c.mu.Lock()
		defer c.mu.Unlock()
		handle(params)
	})
}

// handlers says what each event of one of the tab's sessions does.
func (t *tab) handlers(s wire.Session) wire.Handlers {
	c, h := t.c, wire.Handlers{}
	from := sender{c, t, s}

	on(c, h, target.AttachedToTarget, func(e target.EventAttachedToTarget) { t.childStarted(s, e) })
	on(c, h, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		child := c.browser.conn.Session(e.SessionID)
		child.Drop()
		t.forgetDocuments(func(d *world.Document) bool { return d.Session == child })
	})
	on(c, h, inspector.TargetCrashed, func(struct{}) { t.processCrashed(s) })

	on(c, h, runtime.ExecutionContextCreated, func(e worldCreated) { t.worldCreated(s, e) })
	on(c, h, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		t.forgetDocuments(func(d *world.Document) bool { return d.Key == e.ExecutionContextUniqueID })
	})
	on(c, h, runtime.ExecutionContextsCleared, func(struct{}) {
		t.forgetDocuments(func(d *world.Document) bool { return d.Session == s })
	})
	on(c, h, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		if e.Name == c.browser.scripts.Announce {
			from.announced(e)
		} else {
			c.scriptReported(e.Payload)
		}
	})

	on(c, h, page.FrameRequestedNavigation, func(e frameEvent) {
		if f := t.frame(e.FrameID); e.Disposition == "currentTab" && !f.navigation.started {
			f.navigation.began = time.Now()
		} else if e.Disposition == "newTab" || e.Disposition == "newWindow" { // a form that is sent with a key held
			t.windowRequested(e.URL, true)
		}
	})
	on(c, h, page.FrameStartedNavigating, t.navigationStarted)
	on(c, h, page.FrameNavigated, func(e frameEvent) { t.navigationCommitted(s, e) })
	on(c, h, page.NavigatedWithinDocument, t.navigationEnded)
	on(c, h, page.FrameStoppedLoading, t.navigationEnded)
	on(c, h, page.FrameDetached, func(e frameEvent) {
		if e.Reason != "swap" { // into another process
			delete(t.frames, e.FrameID)
		}
	})

	on(c, h, fetch.RequestPaused, from.requestPaused)
	on(c, h, fetch.AuthRequired, from.challenged)
	on(c, h, certificateError, from.certificateFailed)
	on(c, h, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) { t.dialogOpened(s, e) })
	on(c, h, page.JavascriptDialogClosed, t.dialogClosed)
	on(c, h, page.WindowOpen, func(e page.EventWindowOpen) { t.windowRequested(e.URL, e.UserGesture) })
	on(c, h, page.FileChooserOpened, t.chooserOpened)
	on(c, h, log.EntryAdded, c.logged)
	on(c, h, input.DragIntercepted, func(e input.EventDragIntercepted) {
		c.action.drag = e.Data
		c.wake()
	})

	on(c, h, network.RequestWillBeSent, t.requestSent)
	on(c, h, network.ResponseReceived, t.responseBegan)
	on(c, h, network.ResponseReceivedExtraInfo, t.headersArrived)
	on(c, h, network.LoadingFinished, t.requestEnded)
	on(c, h, network.LoadingFailed, t.requestEnded)
	on(c, h, domstorage.DomStorageItemAdded, c.countStore)
	on(c, h, domstorage.DomStorageItemUpdated, c.countStore)
	on(c, h, domstorage.DomStorageItemRemoved, c.countStore)
	on(c, h, domstorage.DomStorageItemsCleared, c.countStore)
	on(c, h, runtime.ConsoleAPICalled, t.log.console)
	on(c, h, runtime.ExceptionThrown, t.log.exception)
	if !t.stub {
		c.traceTraffic(s, h)
	}
	return h
}

const maxLogLines = 200

// A tabLog is the latest of a tab's console messages, page errors and failed requests.
type tabLog struct {
	lines  []string
	errors int // of the console and the page, ever
}

func (l *tabLog) add(kind, format string, args ...any) {
	if len(l.lines) == maxLogLines {
		l.lines = l.lines[1:]
	}
	l.lines = append(l.lines, kind+": "+fmt.Sprintf(format, args...))
}

func (l *tabLog) console(e runtime.EventConsoleAPICalled) {
	if e.Type == "error" || e.Type == "assert" {
		l.errors++
	}
	words := make([]string, len(e.Args))
	for i, arg := range e.Args {
		words[i] = world.Describe(arg)
	}
	l.add("console."+string(e.Type), "%s", fail.Quote(strings.Join(words, " ")))
}

func (l *tabLog) exception(e runtime.EventExceptionThrown) {
	l.errors++
	l.add("pageerror", "%s", fail.Quote(world.Thrown(e.ExceptionDetails)))
}
