package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// A Session is one browser context, with cookies of its own, behind one guard.
// It is safe for concurrent use: calls take turns.
type Session struct {
	host    *Host
	opts    Options
	config  *config.Config
	record  *record.Record
	guard   *guard.Guard
	proxy   *guard.Proxy
	site    *site
	plugins plugins
	tools   tools.Set
	secrets *secrets
	memory  *memories       // nil while memory is off
	output  *extract.Output // nil if the task has none

	approvals approvals

	// turn is held by the call that is under way, and guards what follows.
	turn    chan struct{}
	closed  bool
	backend backend
	opening *opening
	lastRef sdk.Ref
	release func(stopIfUnused bool) // gives the backend's browser back to the host
	signIn  browser.StorageState
	idle    *time.Timer
	// lost says why the tabs are gone, until the caller has been told.
	lost string

	sight    *sight      // the latest
	shown    []*sdk.Page // captures whose refs the caller may hold, the latest view's first
	steps    int
	lastView string
	private  privateTexts
	stamps   stamps
	// unstarted reports that the start URL waits for [Session.Start].
	unstarted bool

	goal      string
	clock     *clock // of the run that is under way, if one is
	images    map[string][]byte
	handles   []string
	questions int // put to the model
	tally     tally
	// lastGoal is how the latest [Session.Run] went, and afterGoal the steps by then.
	lastGoal  Result
	afterGoal int
	scripted  bool   // the caller's own script has run since the latest screenshot
	version   string // of the browser

	blockedMu    sync.Mutex
	blockedPages []string // the hosts of refused navigations, which never reach the proxy
}

// NewSession opens a session, and in it the task's URL if it has one.
func (h *Host) NewSession(ctx context.Context, task Task, opts Options) (*Session, error) {
	s, err := h.newSession(ctx, task, opts)
	if err == nil {
		err = s.openStart(ctx)
	}
	return s.handOut(ctx, err)
}

// NewIdleSession is like [Host.NewSession], but starts no browser until a call
// needs one, and leaves the task's URL to [Session.Start].
func (h *Host) NewIdleSession(ctx context.Context, task Task, opts Options) (*Session, error) {
	s, err := h.assemble(ctx, task, opts, true)
	return s.handOut(ctx, err)
}

// Start opens the task's URL in an idle session. Only the first call does anything.
func (s *Session) Start(ctx context.Context) error {
	if err := s.lock(ctx); err != nil {
		return err
	}
	defer s.unlock()
	if !s.unstarted {
		return nil
	}
	s.unstarted = false
	return s.openStart(ctx)
}

// handOut returns a new session, or ends it if err kept it from opening.
func (s *Session) handOut(ctx context.Context, err error) (*Session, error) {
	if err != nil {
		if s != nil {
			s.end(Result{Status: statusOf(ctx, err), Reason: err.Error()})
		}
		return nil, err
	}
	s.turn <- struct{}{}
	s.unlock() // starts the idle timer
	return s, nil
}

// newSession returns the session even with an error, once it has a record.
func (h *Host) newSession(ctx context.Context, task Task, opts Options) (*Session, error) {
	return h.assemble(ctx, task, opts, false)
}

func (h *Host) assemble(ctx context.Context, task Task, opts Options, idle bool) (*Session, error) {
	c, err := resolve(task, opts)
	if err != nil {
		return nil, setupError(err)
	}
	if opts.Log == nil {
		opts.Log = hclog.NewNullLogger()
	}
	s := &Session{
		host: h, opts: opts, config: c, goal: c.Task.Goal, unstarted: idle,
		turn: make(chan struct{}, 1), images: map[string][]byte{}, tally: newTally(),
	}
	if opts.Record.Off {
		s.record, c.Record.Screenshots = record.Discard(), "none"
	} else if s.record, err = record.Create(cmp.Or(opts.Record.Out, c.Record.Dir), opts.Record.Out != ""); err != nil {
		return nil, setupError(err)
	}
	s.secrets = readSecrets(c.Secrets, s.record)
	err = s.setUp(ctx)
	s.record.Write(record.RunFile, runFile{record.Format, s.record.ID, time.Now().UTC(), c, s.plugins.info()})
	s.record.StartTrace(c.Task.Goal, s.startURL(), record.Viewport{Width: c.Browser.Width, Height: c.Browser.Height})
	if err != nil && ctx.Err() == nil {
		err = setupError(err)
	}
	return s, err
}

type runFile struct {
	Format    int                     `json:"format"`
	RunID     string                  `json:"run_id"`
	StartedAt time.Time               `json:"started_at"`
	Config    *config.Config          `json:"config"`
	Plugins   map[sdk.Role]PluginInfo `json:"plugins"`
}

func (s *Session) setUp(ctx context.Context) (err error) {
	c := s.config
	if s.tools, err = s.offer().Tools(); err != nil {
		return err
	}
	if s.signIn, err = readStorageState(c.Browser); err != nil {
		return err
	}
	if s.memory, err = openMemories(ctx, c.Memory); err != nil {
		return err
	}
	if c.Task.Output != "" {
		s.output = &extract.Output{Path: c.Task.Output}
	}
	if folder := s.config.Task.Serve; folder != "" {
		if s.site, err = serve(folder); err != nil {
			return err
		}
		s.record.Served(s.site.address)
	}
	if s.guard, err = guard.New(s.policy(), guard.Options{Checks: s.opts.Checks, Resolve: s.opts.Resolve, Dial: s.opts.Dial}); err != nil {
		return err
	}
	if s.proxy, err = s.guard.Listen(); err != nil {
		return err
	}
	if !s.unstarted {
		s.opening = s.openBackend() // while the plugins compile
	}
	s.plugins, err = s.host.loadPlugins(ctx, s.config, s.opts.Log)
	return err
}

func (s *Session) offer() tools.Offer {
	c := s.config
	return tools.Offer{Set: c.Task.ToolSet, Filter: c.Task.Tools, Evaluate: c.Browser.Evaluate, Upload: c.Browser.UploadDir != "", Memory: c.Memory.Enabled}
}

func (s *Session) startURL() string {
	if s.site == nil {
		return s.config.Task.URL
	}
	return s.site.url(s.config.Task.URL)
}

// policy is the user's, with the served folder allowed, and with the start
// URL's host if they allow none.
func (s *Session) policy() guard.Policy {
	p := s.config.Guard
	if start, err := url.Parse(s.startURL()); err == nil && start.Host != "" && len(p.Allow) == 0 {
		p = allowingStart(p, start.Host)
		s.record.Event(record.Event{Type: "allowlist", Message: "no allowlist was given, so only " + start.Host + " is allowed"})
	}
	if s.site != nil {
		p.Allow = append(slices.Clip(p.Allow), s.site.address)
	}
	return p
}

// allowingStart returns the policy, with the start URL's host allowed if no other is.
func allowingStart(p guard.Policy, host string) guard.Policy {
	if len(p.Allow) == 0 {
		p.Allow = []string{"=" + host}
	}
	return p
}

// openStart opens the start URL, if there is one.
func (s *Session) openStart(ctx context.Context) error {
	start := s.startURL()
	if start == "" {
		return nil
	}
	m := &move{start: true, Call: tools.Call{Tool: "navigate", Action: sdk.Action{Kind: sdk.Navigate, URL: start}}}
	if err := s.make(ctx, m); err != nil {
		return err
	}
	if failure := m.out.Failure; failure != nil {
		return fmt.Errorf("opening the start URL: %w", failure)
	}
	return nil
}

// Tools returns the tools that [Session.Act] takes.
func (s *Session) Tools() []sdk.Tool { return s.tools.Definitions() }

// ID returns that of the session's record and trace. It is empty if no record is kept.
func (s *Session) ID() string { return s.record.ID }

// Dir returns the folder of the session's record.
func (s *Session) Dir() string { return s.record.Dir }

// BlockedHosts returns the hosts that the session has been kept from.
func (s *Session) BlockedHosts() []string {
	s.blockedMu.Lock()
	defer s.blockedMu.Unlock()
	hosts := slices.Clone(s.blockedPages)
	if s.proxy != nil {
		hosts = append(hosts, s.proxy.Blocked()...)
	}
	for i, host := range hosts {
		hosts[i] = s.secrets.scrub(host)
	}
	slices.Sort(hosts)
	return append([]string{}, slices.Compact(hosts)...)
}

// checkPage is the guard's, and keeps the hosts that it refuses.
func (s *Session) checkPage(page string) error {
	err := s.guard.CheckPage(page)
	if u, parseErr := url.Parse(page); err != nil && parseErr == nil && u.Hostname() != "" {
		s.blockedMu.Lock()
		defer s.blockedMu.Unlock()
		if host := u.Hostname(); len(s.blockedPages) < 256 && !slices.Contains(s.blockedPages, host) {
			s.blockedPages = append(s.blockedPages, host)
		}
	}
	return err
}

// Close waits for any call that is under way, completes the record and closes
// the browser context. The record's result is that of the last goal, if no call
// came after it. The error is the record's, if that could not be written.
func (s *Session) Close() error { return s.CloseAs(Result{}) }

// CloseAs is like [Session.Close], for a caller that knows better how the session went.
func (s *Session) CloseAs(r Result) error {
	if errors.Is(s.lock(context.Background()), errClosed) {
		return nil
	}
	defer s.unlock()
	if r.Status != "" {
		s.lastGoal = r.masked(s.record.WithoutTyped)
	} else if s.lastGoal.Status == "" || s.steps > s.afterGoal {
		s.lastGoal = Result{Status: Completed}
	}
	s.end(s.lastGoal)
	return s.record.Err()
}

// end closes the session with the given result, and returns that filled in.
func (s *Session) end(r Result) Result {
	s.closed = true
	if s.config.Record.Screenshots != "none" && s.sight != nil && r.Status != Cancelled {
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		s.keepScreenshot(ctx, "last")
		cancel()
	}
	s.closeBackend(false)
	r = s.account(r, 0)
	s.record.Event(record.Event{Type: "end", Message: string(r.Status)})
	s.record.EndTrace(r.Status.traceOutcome())
	s.record.Write(record.ResultFile, r)

	s.plugins.close()
	s.memory.close()
	if s.proxy != nil {
		_ = s.proxy.Close()
	}
	if s.site != nil {
		s.site.close()
	}
	return r
}

// account fills in what the session knows of a run that began after firstStep.
func (s *Session) account(r Result, firstStep int) Result {
	r.RunID, r.Dir, r.Steps, r.BlockedHosts = s.record.ID, s.record.Dir, s.steps-firstStep, s.BlockedHosts()
	r.Plugins, r.Browser = s.plugins.entries(), s.version
	r.Usage, r.Roles, r.ViewTokens = s.tally.usage, maps.Clone(s.tally.roles), s.tally.viewTokens
	return r
}
