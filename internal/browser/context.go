package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/internal/browser/world"
	"github.com/wasmharness/harness/internal/har"
	"github.com/wasmharness/harness/internal/writes"
	"github.com/wasmharness/harness/sdk"
)

// Options configures a [Context].
type Options struct {
	// Proxy is the address through which all of its traffic goes.
	Proxy string
	// CheckPage rules on each URL that a tab is about to show, redirects included.
	CheckPage func(url string) error
	// Gate rules on each write. With none, all pass.
	Gate *writes.Gate
	// LastRef is the highest ref that the session has used in an earlier context.
	LastRef sdk.Ref
	// Width and Height are the viewport's; default 1280 by 720.
	Width, Height int
	// ActionLimit is how long an action waits for its target; default 10 s.
	ActionLimit time.Duration
	// NavigationLimit is how long a document may take to arrive; default 25 s.
	NavigationLimit time.Duration
	// DownloadDir is the folder for downloads. Empty blocks them.
	DownloadDir string
	// Trace, if set, has every request once the context is closed.
	Trace *har.Trace
	Identity
}

// A Context is a set of tabs with cookies and storage of their own, in memory.
// Its methods are for one goroutine at a time.
type Context struct {
	browser *Browser
	id      cdp.BrowserContextID
	opts    Options
	lastRef sdk.Ref

	// mu guards what follows, and all tabs and frames, against the handlers of
	// events. It is never held while a reply is awaited.
	mu        sync.Mutex
	tabs      []*tab // the oldest first
	active    *tab
	opening   *opening
	crashed   bool // the active tab crashed, and the caller has not been told yet
	counts    struct{ tabs, documents int }
	action    actionState
	notices   []string
	downloads map[string]string // the suggested name of each that is under way, by id
	origins   []string          // the origins that have been shown, whose storage can be saved
	stores    int               // counts the changes to storage
	stubbing  bool              // the next tab to open is a stub, for reading or writing storage

	announcements []announcement // of requests that have not been paused yet
	queue         queue
	stalls        []*stall
	sentWrites    map[fetch.RequestID]*sentWrite
	challenged    []fetch.RequestID            // the latest requests that have been given a login
	chains        map[network.RequestID]*chain // nil unless requests are traced

	// changed is closed and replaced whenever an event may end a wait.
	changed chan struct{}
}

// NewContext opens a context with one blank tab.
func (b *Browser) NewContext(ctx context.Context, opts Options) (*Context, error) {
	opts.Width, opts.Height = cmp.Or(opts.Width, 1280), cmp.Or(opts.Height, 720)
	opts.ActionLimit = cmp.Or(opts.ActionLimit, 10*time.Second)
	opts.NavigationLimit = cmp.Or(opts.NavigationLimit, 25*time.Second)
	if opts.DownloadDir != "" {
		dir, err := filepath.Abs(opts.DownloadDir)
		if err = cmp.Or(err, os.MkdirAll(dir, 0o755)); err != nil {
			return nil, fmt.Errorf("download_dir: %w", err)
		}
		opts.DownloadDir = dir
	}
	ctx, cancel := withBrowserLimit(ctx)
	defer cancel()
	made, err := wire.Call(ctx, b.root, target.CreateBrowserContext, target.CreateBrowserContextParams{
		ProxyServer: opts.Proxy, ProxyBypassList: "<-loopback>",
	})
	if err != nil {
		return nil, err
	}
	c := &Context{browser: b, id: made.BrowserContextID, opts: opts, lastRef: opts.LastRef, downloads: map[string]string{}, changed: make(chan struct{})}
	c.action.began, c.sentWrites = time.Now(), map[fetch.RequestID]*sentWrite{}
	if opts.Trace != nil {
		c.chains = map[network.RequestID]*chain{}
	}
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()

	setUp := append(c.grantPermissions(), c.setUpDownloads())
	if _, err = c.openTab(ctx); err == nil {
		err = setUp.Err(ctx)
	}
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("opening a tab: %w", err)
	}
	return c, nil
}

// Gone reports whether the browser has exited.
func (c *Context) Gone() bool { return c.browser.Gone() }

// Close closes the context's tabs and forgets its cookies. The browser lets
// paused requests go as it does, so the caller must first cut off the proxy.
func (c *Context) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	c.endTrace(ctx)
	// If this fails, the browser is gone or going, and the context with it.
	_, _ = wire.Call(ctx, c.browser.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.id})
	c.browser.mu.Lock()
	defer c.browser.mu.Unlock()
	delete(c.browser.contexts, c.id)
}

// maxNotices bounds the notices of one action, which a page can raise at will.
const maxNotices = 10

// notice records something for the caller that no capture shows, such as a blocked popup. c.mu is held.
func (c *Context) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); len(c.notices) < maxNotices && !slices.Contains(c.notices, text) {
		c.notices = append(c.notices, text)
	}
}

// wake ends the waits for an event. c.mu is held.
func (c *Context) wake() {
	close(c.changed)
	c.changed = make(chan struct{})
}

// until waits for events to make the condition true, which it checks with c.mu held.
func (c *Context) until(ctx context.Context, condition func() bool) error {
	for {
		c.mu.Lock()
		holds, changed := condition(), c.changed
		c.mu.Unlock()
		if holds {
			return nil
		}
		select {
		case <-changed:
		case <-c.browser.conn.Done():
			return wire.ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// locked returns what f does with c.mu held.
func locked[T any](c *Context, f func() T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return f()
}

// LastRef returns the highest ref that has been given out.
func (c *Context) LastRef() sdk.Ref { return c.lastRef }

// ref returns an element's ref, assigning one if it has none.
func (c *Context) ref(e world.Element) sdk.Ref { return e.Ref(&c.lastRef) }
