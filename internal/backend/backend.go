// Package backend is a session's connection to what it browses with: Chromium, plain
// HTTP or a simulator. Secrets are filled in on the way there, and redacted on the way back.
package backend

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/static"
	"github.com/wasmharness/harness/sdk"
)

// A Backend is what a session acts on. [browser.Context] documents the methods.
type Backend interface {
	Reader
	ElementAt(context.Context, browser.Point) (sdk.Ref, error)
	DOM(context.Context) (*sdk.Page, error)
	Screenshot(context.Context) ([]byte, error)
	Destination(context.Context, sdk.ActionKind) (string, error)
	Form(context.Context, sdk.Ref) (*guard.Request, error)
	LastRef() sdk.Ref
	SideEffects() browser.SideEffects

	PerformAt(context.Context, sdk.Action, browser.Points) (output string, err error)
	TakeActivity() (did sdk.Activity, blocked error)
	RestartSignals()
	Stalled() bool
	Unstall()
	DismissDialog() bool

	SaveState(context.Context) (browser.StorageState, error)
	SessionStorage(context.Context) (browser.Origin, error)
	LoadSessionStorage(context.Context, browser.Origin) error

	// Display returns nil if the backend draws nothing that a person could watch.
	Display() Display
	Gone() bool
	Close()
}

// A Reader is the part of a backend that cannot change a page. Tools get no more than this.
type Reader interface {
	Capture(context.Context) (*sdk.Page, error)
	Find(ctx context.Context, selector string) (browser.Match, error)
	FindAll(ctx context.Context, selector string, limit int) (refs []sdk.Ref, total int, err error)
	FormDigest(context.Context) (string, error)
	Selection(context.Context) (string, error)
	Tabs(context.Context) ([]browser.Tab, error)
	Logs(context.Context) ([]string, error)
	Cookies(context.Context) ([]browser.Cookie, error)
	Response() (headers http.Header, failed string)

	WindowRows(ctx context.Context, table sdk.Ref, from int) error
	EndRowWindow(context.Context) error
	NameParts(context.Context) (map[sdk.Ref]string, error)
	ForgetParts(context.Context) error

	Signals(context.Context) (sdk.Signals, error)
	AwaitSignal(context.Context, time.Duration) error
	Arriving() bool
	FailedFetches() []string
}

// A Display is a browser as a person sees and works it. Nothing that it gives is redacted.
type Display interface {
	Screencast(ctx context.Context, onPicture func([]byte), onTabs func([]browser.Tab))
	Screenshot(context.Context) ([]byte, error)
	Tabs(context.Context) ([]browser.Tab, error)
	Outline(ctx context.Context, ref sdk.Ref, reveal bool) (sdk.Box, error)
	Relay(context.Context, browser.Input) error
	WatchUse(sdk.Action) (done func(context.Context) bool)
	EndTakeover()
}

// Outlines returns the boxes of an action's elements. With reveal, the first is scrolled into view.
func Outlines(ctx context.Context, d Display, a sdk.Action, reveal bool) []sdk.Box {
	boxes := []sdk.Box{}
	for _, ref := range []sdk.Ref{a.Ref, a.To} {
		if ref == 0 {
			continue
		}
		if box, err := d.Outline(ctx, ref, reveal && ref == a.Ref); err == nil {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// Loading reports whether a request of the latest action or load, other than a poll, still awaits its data.
func Loading(ctx context.Context, r Reader) (bool, error) {
	signals, err := r.Signals(ctx)
	return slices.ContainsFunc(signals.Work, func(w sdk.Work) bool {
		return (w.Kind == sdk.RequestWork || w.Kind == sdk.ResponseWork) && w.Repeats == 0
	}), err
}

type chromiumBackend struct{ *browser.Context }

func (b chromiumBackend) Display() Display { return b.Context }

// A staticBackend runs no script and draws nothing, so it lacks whatever comes of those.
type staticBackend struct{ *static.Context }

// Static returns a backend that needs no browser, and redacts nothing.
func Static(opts static.Options) Backend { return staticBackend{static.New(opts)} }

func (staticBackend) Display() Display                                         { return nil }
func (staticBackend) SideEffects() browser.SideEffects                         { return browser.SideEffects{} }
func (staticBackend) Selection(context.Context) (string, error)                { return "", nil }
func (staticBackend) Response() (http.Header, string)                          { return nil, "" }
func (staticBackend) NameParts(context.Context) (map[sdk.Ref]string, error)    { return nil, nil }
func (staticBackend) ForgetParts(context.Context) error                        { return nil }
func (staticBackend) Arriving() bool                                           { return false }
func (staticBackend) FailedFetches() []string                                  { return nil }
func (staticBackend) LoadSessionStorage(context.Context, browser.Origin) error { return nil }

func (staticBackend) SessionStorage(context.Context) (browser.Origin, error) {
	return browser.Origin{}, nil
}

func (b staticBackend) Cookies(ctx context.Context) ([]browser.Cookie, error) {
	state, err := b.SaveState(ctx)
	for i := range state.Cookies {
		state.Cookies[i].SameSite = "not seen" // the saved state has a default in its place
	}
	return state.Cookies, err
}
