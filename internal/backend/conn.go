package backend

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/api"
	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/browser/chromium"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/har"
	"github.com/wasmharness/harness/internal/netguard"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/secrets"
	"github.com/wasmharness/harness/internal/signin"
	"github.com/wasmharness/harness/internal/static"
	"github.com/wasmharness/harness/sdk"
)

// Options say what a [Conn] opens, and who hears of it.
type Options struct {
	Pool    *Pool
	Config  *config.Config
	Record  *record.Record
	Network *netguard.Network
	// Simulation, if set, takes the place of the browser and the web.
	Simulation *static.Simulation
	SignIn     signin.SignIn
	Secrets    *secrets.Store
	Redact     *redact.Redactor
	StartURL   string
	// LastRef is the highest ref that the session has given out before.
	LastRef sdk.Ref
	Log     hclog.Logger

	// WhileOpening does other work while the browser starts.
	WhileOpening func(context.Context)
	// Opened, Closing and Closed hear of each backend that comes and goes.
	Opened, Closing, Closed func()
}

// A Conn opens a session's backend when it is first needed, and again if that has gone.
type Conn struct {
	// Backend is nil until [Conn.Ready] has succeeded, and again after [Conn.Drop].
	Backend
	// Version names the latest browser.
	Version string
	// Lost says why the tabs are gone, until the caller has been told.
	Lost string

	opts    Options
	opening *opening
	release func(stopIfUnused bool) // gives the browser back to the pool
	pinned  bool
	trace   *har.Trace // of the backend, if the record keeps its requests
	secrets *redacting // the same as Backend
}

// New returns a connection that has opened nothing yet.
func New(opts Options) *Conn { return &Conn{opts: opts} }

// The runtimes.
const (
	chromiumRuntime  = "chromium"
	httpRuntime      = "http"
	simulatorRuntime = "simulator"
)

// Capabilities returns those of the backend, without starting it.
func (c *Conn) Capabilities() api.Capabilities {
	runtime := chromiumRuntime
	if c.opts.Simulation != nil {
		runtime = simulatorRuntime
	} else if c.opts.Config.Browser.Backend == httpRuntime {
		runtime = httpRuntime
	}
	isBrowser := runtime == chromiumRuntime
	return api.Capabilities{
		SchemaVersion: 1, Runtime: runtime,
		JavaScript: isBrowser, BackgroundJavaScript: isBrowser, Screenshots: isBrowser,
		Interaction: runtime != httpRuntime, ScopedTargets: true, NativeURL: true, EnforcingSubresourceNetwork: true,
	}
}

// An opening is a backend that is being opened in the background.
type opening struct {
	cancel  context.CancelFunc
	done    chan struct{}
	backend Backend
	release func(stopIfUnused bool)
	version string
	err     error
}

// Start begins to open the backend, and does not wait for it.
func (c *Conn) Start() {
	ctx, cancel := context.WithCancel(context.Background())
	o, b, network := &opening{cancel: cancel, done: make(chan struct{})}, c.opts.Config.Browser, c.opts.Network
	opts := browser.Options{
		Proxy: network.Proxy.Addr(), CheckPage: network.CheckPage, Gate: network.Gate, LastRef: c.opts.LastRef, Width: b.Width, Height: b.Height,
		ActionLimit: b.ActionTimeout, NavigationLimit: b.NavigationTimeout, DownloadDir: b.DownloadDir,
	}
	if c.opts.Config.Record.HAR {
		c.trace = new(har.Trace)
		opts.Trace = c.trace
	}
	identity, err := identityOf(b, c.opts.Secrets)
	opts.Identity = identity
	runtime, state := c.Capabilities().Runtime, c.opts.SignIn.State
	staticOpts := static.Options{Options: opts, ProxyFailure: network.Proxy.Failure, Simulation: c.opts.Simulation}
	c.opening = o
	go func() {
		defer close(o.done)
		defer cancel()
		switch {
		case err != nil:
			o.err = fail.Setup(err)
		case runtime == chromiumRuntime:
			o.err = o.openChromium(ctx, c.opts.Pool, chromium.OptionsOf(b), opts, state)
		default:
			o.err = o.openStatic(runtime, staticOpts, state)
		}
	}()
}

func (o *opening) openChromium(ctx context.Context, pool *Pool, l chromium.Options, opts browser.Options, signIn browser.StorageState) error {
	b, release, err := pool.acquire(ctx, l)
	if _, missing := errors.AsType[*chromium.NotFoundError](err); missing {
		return fail.Setup(err)
	} else if err != nil {
		return err
	}
	opened, err := b.NewContext(ctx, opts)
	if err != nil {
		release(false)
		return err
	}
	if err := opened.LoadState(ctx, signIn); err != nil {
		opened.Close()
		release(false)
		return fail.Setup(fmt.Errorf("storage_state: %w", err))
	}
	o.backend, o.release, o.version = chromiumBackend{opened}, release, b.Version
	return nil
}

// openStatic opens a backend that needs no browser.
func (o *opening) openStatic(runtime string, opts static.Options, signIn browser.StorageState) error {
	opened := static.New(opts)
	if err := opened.LoadState(signIn); err != nil {
		return fail.Setup(fmt.Errorf("storage_state: %w", err))
	}
	o.backend, o.release, o.version = staticBackend{opened}, func(bool) {}, runtime
	return nil
}

// Pin makes a browser that has stopped an error, until unpin is called. Given
// a blank page, a planner might start over, and do again what it has done.
func (c *Conn) Pin() (unpin func()) {
	c.pinned = true
	return func() { c.pinned = false }
}

// DropIfGone lets go of a backend whose browser has stopped, and reports whether it had.
func (c *Conn) DropIfGone() bool {
	if c.Backend == nil || !c.Gone() {
		return false
	}
	c.Drop(true)
	c.Lost = "the browser had stopped, so a new one was started, without the old tabs"
	return true
}

// Ready makes sure that there is a backend.
func (c *Conn) Ready(ctx context.Context) error {
	if c.DropIfGone() && c.pinned {
		return errors.New("the browser has stopped in the middle of the run; see in the record what was done before running it again")
	}
	if c.Backend != nil {
		return nil
	}
	if c.opening == nil {
		c.Start()
	}
	c.opts.WhileOpening(ctx)
	o := c.opening
	select {
	case <-o.done:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	c.opening = nil
	if o.err != nil {
		return o.err
	}
	c.secrets = &redacting{Backend: o.backend, secrets: c.opts.Secrets, redact: c.opts.Redact, startURL: c.opts.StartURL, holders: map[sdk.Ref]holder{}}
	c.Backend, c.release, c.Version = c.secrets, o.release, o.version
	c.opts.Opened()
	return nil
}

// Display returns nil while there is no backend, too.
func (c *Conn) Display() Display {
	if c.Backend == nil {
		return nil
	}
	return c.Backend.Display()
}

// SideEffects is zero while there is no backend.
func (c *Conn) SideEffects() browser.SideEffects {
	if c.Backend == nil {
		return browser.SideEffects{}
	}
	return c.Backend.SideEffects()
}

// Unredacted returns the latest capture with its secrets. It is only for the user's output file.
func (c *Conn) Unredacted() *sdk.Page { return c.secrets.raw }

// Drop closes the browser context, after saving its sign-in state if the user asked for that.
func (c *Conn) Drop(stopUnusedBrowser bool) {
	if c.Backend != nil {
		c.opts.Closing()
		if err := c.saveSignIn(); err != nil {
			c.opts.Log.Error("the sign-in state was not saved", "error", err)
		}
	}
	if o := c.opening; o != nil {
		o.cancel()
		<-o.done
		c.Backend, c.release, c.opening = o.backend, o.release, nil
	}
	if c.Backend != nil {
		c.opts.LastRef = c.LastRef()
		// A browser lets go of paused requests as it closes, and pages send more as they unload.
		restore := c.opts.Network.Proxy.Cut()
		c.Close()
		restore()
		c.release(stopUnusedBrowser)
		c.saveTrace()
	}
	c.Backend, c.secrets = nil, nil
	c.opts.Closed()
}

// saveTrace adds to the requests of the session's earlier backends, which another process may have had.
func (c *Conn) saveTrace() {
	rec := c.opts.Record
	if c.trace == nil || rec.Dir == "" {
		return
	}
	scrubber := har.Scrubber{Known: c.opts.Redact.ForMemory, Cookies: c.opts.Config.Record.HARCookies}
	for _, header := range c.opts.Config.Browser.Headers {
		scrubber.Headers = append(scrubber.Headers, header.Name)
	}
	var archive har.Archive
	_ = record.Read(rec.Dir, record.HARFile, &archive) // at first there is none
	archive.Add(c.trace, scrubber)
	rec.Write(record.HARFile, archive)
	c.trace = nil
}

func (c *Conn) saveSignIn() error {
	if c.opts.Config.Browser.SaveStorageState == "" || c.Gone() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	state, err := c.SaveState(ctx)
	if err != nil {
		return err
	}
	return c.opts.SignIn.Save(ctx, state)
}

// RunSnippet runs code in a browser context of its own, behind a proxy that allows no host.
// Blocked lists the hosts that the code tried to reach.
func (c *Conn) RunSnippet(ctx context.Context, s browser.Snippet) (output string, threw bool, blocked []string, _ error) {
	closed, err := enforce.New(guard.Policy{}, enforce.Options{})
	if err != nil {
		return "", false, nil, err
	}
	proxy, err := closed.Listen()
	if err != nil {
		return "", false, nil, err
	}
	defer proxy.Close()
	b, release, err := c.opts.Pool.acquire(ctx, chromium.OptionsOf(c.opts.Config.Browser))
	if err != nil {
		return "", false, nil, err
	}
	defer release(false)
	s.Proxy = proxy.Addr()
	output, threw, err = b.RunSnippet(ctx, s)
	return output, threw, proxy.Blocked(), err
}
