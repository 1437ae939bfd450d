package host

import (
	"context"
	"errors"
	"time"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/browser/chromium"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// A backend is what a session acts on. [browser.Context] documents the methods.
type backend interface {
	Capture(context.Context) (*sdk.Page, error)
	Find(ctx context.Context, selector string) (browser.Match, error)
	Screenshot(context.Context) ([]byte, error)
	Destination(context.Context, sdk.ActionKind) (string, error)
	LastRef() sdk.Ref

	Perform(context.Context, sdk.Action) error
	Signals(context.Context) (sdk.Signals, error)
	AwaitSignal(context.Context, time.Duration) error
	TakeActivity() (did sdk.Activity, blocked error)

	Close()
}

// An opening is a backend that is being opened in the background.
type opening struct {
	cancel  context.CancelFunc
	done    chan struct{}
	backend backend
	version string
	err     error
}

func (s *Session) openBackend() *opening {
	ctx, cancel := context.WithCancel(context.Background())
	o, c := &opening{cancel: cancel, done: make(chan struct{})}, s.config.Browser
	opts := browser.Options{
		Proxy: s.proxy.Addr(), CheckPage: s.checkPage, LastRef: s.lastRef, Width: c.Width, Height: c.Height,
		ActionLimit: time.Duration(c.ActionTimeout), NavigationLimit: time.Duration(c.NavigationTimeout),
	}
	go func() {
		defer close(o.done)
		defer cancel()
		b, err := s.host.browser(ctx, launch{c.Path, c.Headed})
		if o.err = err; err != nil {
			return
		}
		opened, err := b.NewContext(ctx, opts)
		if o.err = err; err == nil {
			o.backend, o.version = opened, b.Version
		}
	}()
	return o
}

// ready makes sure that the session has a backend.
func (s *Session) ready(ctx context.Context) error {
	if s.backend != nil {
		return nil
	}
	if s.opening == nil {
		s.opening = s.openBackend()
	}
	for _, role := range []sdk.Role{sdk.Settle, sdk.Inject, sdk.Verify, sdk.Distill} {
		s.plugins[role].Warm(ctx)
	}
	o := s.opening
	select {
	case <-o.done:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	s.backend, s.opening = o.backend, nil
	if _, missing := errors.AsType[*chromium.NotFoundError](o.err); missing {
		return setupError(o.err)
	}
	if o.err == nil {
		s.record.Event(record.Event{Type: "browser", Message: o.version})
	}
	return o.err
}

// closeBackend closes the browser context. The next call would open another.
func (s *Session) closeBackend() {
	if o := s.opening; o != nil {
		o.cancel()
		<-o.done
		s.backend, s.opening = o.backend, nil
	}
	if s.backend != nil {
		s.lastRef = s.backend.LastRef()
		s.backend.Close()
	}
	s.backend, s.sight, s.shown = nil, nil, nil
}
