package browser

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/wasmharness/harness/internal/browser/script"
	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/internal/browser/world"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/sdk"
)

const maxTabs = 8

// A tab's fields are guarded by its context's lock.
type tab struct {
	c       *Context
	number  int
	target  target.ID
	session wire.Session
	ready   wire.Batch // the commands that set it up

	opener  *tab // the tab whose page opened it, while that is open
	main    *frame
	shown   int // the number of its latest top document
	dialog  *dialog
	frames  map[cdp.FrameID]*frame
	loading map[network.RequestID]*resource
	log     tabLog
	parsing bool // while it is set, the end of a request wakes no waiter
	// awaitsFirstPage marks a tab that a page opened, until it shows a page. refused marks a tab that
	// must never show one.
	awaitsFirstPage, refused bool
	// stub marks a tab that we use to reach storage. Every page in it is empty, and no request is sent.
	stub bool

	last *sdk.Page // the latest capture; not guarded
}

// An opening is a window that a page has asked for, and that is about to appear.
type opening struct {
	at      time.Time
	url     string
	opener  *tab
	refused bool
}

// openTab opens a blank tab and makes it the active one.
func (c *Context) openTab(ctx context.Context) (t *tab, _ error) {
	ctx, cancel := withBrowserLimit(ctx)
	defer cancel()
	c.mu.Lock()
	c.opening = nil // so that this tab is not taken for one that a page asked for
	c.mu.Unlock()
	made, err := wire.Call(ctx, c.browser.root, target.CreateTarget, target.CreateTargetParams{
		URL: "about:blank", BrowserContextID: c.id,
	})
	if err != nil {
		return nil, err
	}
	err = c.until(ctx, func() bool {
		if i := slices.IndexFunc(c.tabs, func(t *tab) bool { return t.target == made.TargetID }); i >= 0 {
			t = c.tabs[i]
		}
		return t != nil
	})
	if err != nil {
		return nil, err
	}
	return t, t.ready.Err(ctx)
}

// tabOpened sets up a new tab, whoever opened it. c.mu is held.
func (c *Context) tabOpened(s wire.Session, info *target.Info) {
	t := &tab{
		c: c, target: info.TargetID, session: s,
		frames: map[cdp.FrameID]*frame{}, loading: map[network.RequestID]*resource{},
	}
	t.main = t.frame(cdp.FrameID(info.TargetID))
	if asked := c.opening; asked != nil && (info.OpenerID != "" || time.Since(asked.at) < openingLimit) {
		t.opener, t.refused, t.awaitsFirstPage = asked.opener, asked.refused, asked.url != "about:blank"
		c.opening = nil
		if t.awaitsFirstPage {
			t.main.navigation = navigation{began: time.Now(), started: true}
		}
	}
	t.stub = c.stubbing && info.OpenerID == ""
	if len(c.tabs) >= maxTabs && (info.OpenerID != "" || t.opener != nil) {
		t.refused = true
		c.block("a new tab: %d are open, which is the limit", maxTabs)
	}

	t.ready = append(t.watch(s),
		wire.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: t.stub}),
		wire.Send(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: int64(c.opts.Width), Height: int64(c.opts.Height), DeviceScaleFactor: 1,
		}),
		wire.Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
		wire.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{}),
	)
	switch {
	case t.refused:
		t.close()
	case t.stub:
		c.tabs = append(c.tabs, t)
	default:
		c.counts.tabs++
		t.number = c.counts.tabs
		c.tabs, c.active = append(c.tabs, t), t
	}
	c.progressed()
}

// watch sets up the session of the tab, or of one of its frames in another process.
func (t *tab) watch(s wire.Session) wire.Batch {
	s.Listen(t.handlers(s))
	b := t.c.browser
	return append(t.c.opts.emulate(s, b.userAgent), wire.Batch{
		wire.Send(s, page.Enable, page.EnableParams{}),
		wire.Send(s, runtime.Enable, cdp.Empty{}),
		wire.Send(s, performance.Enable, performance.EnableParams{}),
		wire.Send(s, log.Enable, cdp.Empty{}),
		wire.Send(s, domstorage.Enable, cdp.Empty{}),
		t.c.enableNetwork(s),
		sender{t.c, t, s}.intercept(),
		wire.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: b.scripts.Announce}),
		wire.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: script.Binding, ExecutionContextName: script.WorldName}),
		wire.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: b.scripts.World, WorldName: script.WorldName, RunImmediately: new(true),
		}),
		wire.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: b.scripts.Hook, RunImmediately: new(true),
		}),
		wire.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}),
		autoAttach(s, nil),
	}...)
}

// childStarted sets up a frame in another process, or a worker.
func (t *tab) childStarted(parent wire.Session, e target.EventAttachedToTarget) {
	child := t.c.browser.conn.Session(e.SessionID)
	switch e.TargetInfo.Type {
	case "worker":
		sender{t.c, t, child}.watchWorker()
		return
	case "iframe":
		t.watch(child)
		f := t.frame(cdp.FrameID(e.TargetInfo.TargetID))
		if !e.WaitingForDebugger {
			f.commit(child) // a frame that needs no request is not paused at its start
		}
	case "service_worker": // the browser's own session watches it, but it waits for this one too
		child.Listen(nil)
	default:
		child.Listen(nil)
		defer wire.Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: child.ID})
	}
	wire.Send(child, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (t *tab) close() wire.Pending[cdp.Empty] {
	closeTarget := cdp.Command[target.CloseTargetParams, cdp.Empty]{Method: target.CloseTarget.Method}
	return wire.Send(t.c.browser.root, closeTarget, target.CloseTargetParams{TargetID: t.target})
}

// tabClosed forgets a tab, and falls back on its opener, or else on the newest one left. c.mu is held.
func (c *Context) tabClosed(session target.SessionID) {
	i := slices.IndexFunc(c.tabs, func(t *tab) bool { return t.session.ID == session })
	if i < 0 {
		return
	}
	closed := c.tabs[i]
	for _, f := range closed.frames {
		if f.doc != nil {
			f.doc.Session.Drop()
		}
	}
	c.tabs = slices.Delete(c.tabs, i, i+1)
	for _, t := range c.tabs {
		if t.opener == closed {
			t.opener = closed.opener
		}
	}
	if c.active == closed {
		c.active = closed.opener
		if c.active == nil && len(c.tabs) > 0 {
			c.active = c.tabs[len(c.tabs)-1]
		}
		if closed.opener != nil && !closed.awaitsFirstPage {
			c.notice("tab %d has closed, and its opener, tab %d, is the active one again", closed.number, c.active.number)
		}
	}
	c.progressed()
}

// activeTab returns the tab that actions go to, opening one if none is left.
func (c *Context) activeTab(ctx context.Context) (*tab, error) {
	for {
		c.mu.Lock()
		t, crashed := c.active, c.crashed
		c.crashed = false
		c.mu.Unlock()
		if crashed {
			return nil, errCrashed
		}
		if t != nil {
			return t, nil
		}
		if _, err := c.openTab(ctx); err != nil {
			return nil, err
		}
	}
}

// Element returns the element of a ref, in whichever frame it is.
func (t *tab) Element(ref sdk.Ref) (world.Element, error) {
	for _, d := range t.documents() {
		if el, ok := d.ByRef(ref); ok {
			return el, nil
		}
	}
	return world.Element{}, world.ErrGone
}

// A Tab is one of a context's tabs. Its URL and title are page text.
type Tab struct {
	Number     int
	URL, Title string
	Active     bool
}

// Tabs lists the tabs, the oldest first.
func (c *Context) Tabs(ctx context.Context) ([]Tab, error) {
	ctx, cancel := withBrowserLimit(ctx)
	defer cancel()
	if _, err := c.activeTab(ctx); err != nil {
		return nil, err
	}
	return c.listTabs(ctx), context.Cause(ctx)
}

// listTabs is [Context.Tabs] without opening a tab or reporting a crash.
func (c *Context) listTabs(ctx context.Context) (list []Tab) {
	c.mu.Lock()
	tabs, active := slices.Clone(c.tabs), c.active
	c.mu.Unlock()
	for _, t := range tabs {
		found, err := wire.Call(ctx, c.browser.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.target})
		if err == nil && !t.stub {
			list = append(list, Tab{t.number, found.TargetInfo.URL, found.TargetInfo.Title, t == active})
		}
	}
	return list
}

// Logs returns the active tab's latest console messages, page errors, failed
// requests and HTTP errors, a line each, with page text quoted.
func (c *Context) Logs(ctx context.Context) ([]string, error) {
	t, err := c.activeTab(ctx)
	if err != nil {
		return nil, err
	}
	return locked(c, func() []string { return slices.Clone(t.log.lines) }), nil
}

func (c *Context) manageTabs(ctx context.Context, a sdk.Action) error {
	ctx, cancel := withBrowserLimit(ctx)
	defer cancel()
	c.mu.Lock()
	t, open := c.active, len(c.tabs)
	if a.Tab != 0 || a.Kind == sdk.SwitchTab {
		t = nil
		if i := slices.IndexFunc(c.tabs, func(t *tab) bool { return t.number == a.Tab }); i >= 0 {
			t = c.tabs[i]
		}
	}
	if a.Kind == sdk.SwitchTab && t != nil {
		c.active = t
	}
	c.mu.Unlock()

	switch {
	case a.Kind == sdk.OpenTab || a.NewTab:
		if open >= maxTabs {
			return fail.New(sdk.Rejected, "%d tabs are open, which is the limit; close one", maxTabs)
		}
		_, err := c.openTab(ctx)
		return err
	case t == nil:
		return fail.New(sdk.NotFound, "there is no tab %d; the tool tabs lists them", a.Tab)
	case a.Kind == sdk.SwitchTab:
		// What the tab has been doing in the background is not this action's.
		for _, d := range t.documents() {
			d.Send("begin", c.latestAction())
			d.Send("end")
		}
		return wire.Send(c.browser.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.target}).Err(ctx)
	}
	return c.leaveTab(ctx, t)
}

// leaveTab closes a tab as a person does, so that its page can warn of unsaved work.
func (c *Context) leaveTab(ctx context.Context, t *tab) error {
	wire.Send(t.session, page.Close, cdp.Empty{})
	limited, cancel := context.WithTimeout(ctx, 2*answerLimit)
	defer cancel()
	err := c.until(limited, func() bool { return !slices.Contains(c.tabs, t) || c.action.stayedOnPage })
	if err != nil && ctx.Err() == nil {
		return c.closeTab(ctx, t) // it is stuck
	}
	return err
}

func (c *Context) closeTab(ctx context.Context, t *tab) error {
	ctx, cancel := withBrowserLimit(ctx)
	defer cancel()
	if err := t.close().Err(ctx); err != nil {
		return err
	}
	return c.until(ctx, func() bool { return !slices.Contains(c.tabs, t) })
}
