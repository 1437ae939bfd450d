package host

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/backend"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/netguard"
	"github.com/wasmharness/harness/internal/observe"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/recall"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/secrets"
	"github.com/wasmharness/harness/internal/signin"
	"github.com/wasmharness/harness/internal/site"
	"github.com/wasmharness/harness/internal/snapshot"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/internal/writelog"
	"github.com/wasmharness/harness/internal/writes"
	"github.com/wasmharness/harness/sdk"
)

// NewSession opens a session, and in it the task's URL if it has one.
func (h *Host) NewSession(ctx context.Context, task Task, opts Options) (*Session, error) {
	s, err := h.newSession(ctx, task, opts, false)
	if err == nil {
		err = s.direct().openStart(ctx)
	}
	return s.handOut(ctx, err)
}

// NewIdleSession is like [Host.NewSession], but starts no browser until a call
// needs one, and leaves the task's URL to [Session.Start].
func (h *Host) NewIdleSession(ctx context.Context, task Task, opts Options) (*Session, error) {
	s, err := h.newSession(ctx, task, opts, true)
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
	return s.direct().openStart(ctx)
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
func (h *Host) newSession(ctx context.Context, task Task, opts Options, idle bool) (*Session, error) {
	c, err := resolve(task, opts)
	if err != nil {
		return nil, fail.Setup(err)
	}
	rec := record.Discard()
	if opts.Record.Off {
		c.Record.Screenshots = "none"
	} else if rec, err = record.Create(cmp.Or(opts.Record.Out, c.Record.Dir), opts.Record.Out != ""); err != nil {
		return nil, fail.Setup(err)
	}
	s := h.sessionOn(rec, c, opts)
	s.unstarted = idle
	c.Task.URL, c.Task.Instructions = s.secrets.TakeLogins(c.Task.URL), s.secrets.Take(c.Task.Instructions, "")
	c.Task.Tabs = redact.Each(c.Task.Tabs, s.secrets.TakeLogins)
	signIn, err := openSignIn(c.Browser)
	if err == nil {
		err = h.setUp(ctx, s, startState{signIn: signIn})
	}
	c.Task.Goal = s.takeGoal(c.Task.Goal, "")
	rec.Write(record.RunFile, runFile{record.Format, rec.ID, time.Now().UTC(), c, s.plugins.Set.Info()})
	rec.StartTrace(c.Task.Goal, s.site.URL(c.Task.URL), record.Viewport{Width: c.Browser.Width, Height: c.Browser.Height})
	if err != nil && ctx.Err() == nil {
		err = fail.Setup(err)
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

func openSignIn(c config.Browser) (signin.SignIn, error) {
	return signin.Open(signin.Files{Load: c.StorageState, Save: c.SaveStorageState})
}

// sessionOn returns a session with the parts that cannot fail.
func (h *Host) sessionOn(rec *record.Record, c *config.Config, opts Options) *Session {
	if opts.Log == nil {
		opts.Log = hclog.NewNullLogger()
	}
	redactor, models := &redact.Redactor{OnSecret: rec.Secret}, map[string]plugin.Model{"": opts.Model}
	for name, m := range opts.Models {
		models[name] = m
	}
	return &Session{turn: make(chan struct{}, 1), parts: &parts{
		opts: opts, config: c, record: rec, redact: redactor, secrets: secrets.New(c.Secrets, redactor), feed: h.feed.Load(),
		plugins: &plugin.Runner{Config: c, Record: rec, Redact: redactor, Models: models, Used: plugin.NewUsage()},
	}}
}

// startState is what a session begins with. Only one that is resumed has more than its sign-in.
type startState struct {
	signIn  signin.SignIn
	lastRef sdk.Ref
	port    int // of the served folder
}

// setUp gives the session the rest of its parts.
func (h *Host) setUp(ctx context.Context, s *Session, start startState) (err error) {
	c := s.config
	if c.Task.Serve != "" {
		if s.site, err = site.Serve(c.Task.Serve, start.port); err != nil {
			return err
		}
		s.record.Served(s.site.Address)
	}
	if s.guard, err = enforce.New(s.policy(), enforce.Options{Checks: s.opts.Checks, Resolve: s.opts.Resolve, Dial: s.opts.Dial}); err != nil {
		return err
	}
	if s.network, err = netguard.Open(s.guard, s.redact, writes.Options{ApproveAll: approvesAll(s.opts.Confirm), Headed: c.Browser.Headed}); err != nil {
		return err
	}
	scanner := &snapshot.Scanner{Plugins: s.plugins, Redact: s.redact, Guard: s.guard}
	s.gate = s.network.Gate
	s.writes = &writelog.Log{Gate: s.gate, Record: s.record, Scanner: scanner}
	s.conn = h.connect(s, start)
	s.page = &observe.Observer{Scanner: scanner, Conn: s.conn, Config: c, Record: s.record, OnView: s.feed.Observed, OnSnapshot: func(now *snapshot.Snapshot) {
		s.env.Memory.See(now)
		s.feed.Scanned(now)
	}}
	s.plugins.Browser, s.plugins.OnFallback = s.page, func(how string) { s.remark("fallback", how) }
	s.env = &tools.Env{Page: s.page, Config: c, Guard: s.guard, Network: s.network, Sandbox: s.conn, Redact: s.redact, Output: &extract.Output{Path: c.Task.Output}}
	if s.env.Memory, err = recall.Open(ctx, c.Memory, scanner, s.opts.Log); err != nil {
		return err
	}
	if err := s.enterMode(c.Task.Mode); err != nil {
		return err
	}
	if !s.unstarted {
		s.conn.Start() // while the plugins compile
	}
	s.plugins.Set, s.plugins.Used.Compiling, err = h.modules.Load(ctx, c, s.opts.Log)
	return err
}

func (h *Host) connect(s *Session, start startState) *backend.Conn {
	return backend.New(backend.Options{
		Pool: &h.browsers, Config: s.config, Record: s.record, Network: s.network, Simulation: s.opts.simulation(), Log: s.opts.Log,
		SignIn: start.signIn, LastRef: start.lastRef, Secrets: s.secrets, Redact: s.redact, StartURL: s.site.URL(s.config.Task.URL),
		WhileOpening: func(ctx context.Context) { s.plugins.Set.Warm(ctx) },
		Opened: func() {
			s.record.Event(record.Event{Type: "browser", Message: s.conn.Version})
			s.feed.Attach(s.conn.Display(), s.redact)
		},
		Closing: func() { s.feed.Detach(s.conn.Display()) },
		Closed: func() {
			s.page.Reset()
			if !s.closed {
				s.direct().refuseHeld()
			}
		},
	})
}

// policy is the user's, with the served folder allowed, and with the start
// pages' hosts if they allow none.
func (s *Session) policy() guard.Policy {
	p, start := s.config.Guard, s.config.Task
	start.URL = s.site.URL(start.URL)
	if hosts := config.StartHosts(start); len(hosts) > 0 && len(p.Allow) == 0 {
		p.Allow = config.AllowOnly(hosts)
		s.record.Event(record.Event{Type: "allowlist", Message: "no allowlist was given, so only " + strings.Join(hosts, " and ") + " is allowed"})
	}
	if s.site != nil {
		p.Allow = append(slices.Clip(p.Allow), s.site.Address)
	}
	return p
}
