package host

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/internal/wasm/builtin"
)

// A Host starts browsers and compiles plugins when they are first needed, and
// shares them between its sessions. It is safe for concurrent use.
type Host struct {
	browsersMu sync.Mutex
	browsers   map[launch]*sharedBrowser
	modulesMu  chan struct{} // a lock that a run can stop waiting for
	modules    map[moduleKey]*wasm.Module
	window     atomic.Pointer[Window]
}

type sharedBrowser struct {
	*browser.Browser
	users int
}

type launch struct {
	path   string
	headed bool
}

// A moduleKey is a module as it was read.
type moduleKey struct {
	name string
	hash [sha256.Size]byte
}

var errClosed = errors.New("the host or session is closed")

// New returns a host. Close it when its sessions have ended.
func New() *Host {
	return &Host{browsers: map[launch]*sharedBrowser{}, modulesMu: make(chan struct{}, 1), modules: map[moduleKey]*wasm.Module{}}
}

// browser lends out a running browser, starting another if the last has died.
func (h *Host) browser(ctx context.Context, l launch) (_ *browser.Browser, release func(stopIfUnused bool), err error) {
	h.browsersMu.Lock()
	defer h.browsersMu.Unlock()
	if h.browsers == nil {
		return nil, nil, errClosed
	}
	b := h.browsers[l]
	if b == nil || b.Gone() {
		if b != nil {
			b.Close()
		}
		b = &sharedBrowser{}
		if b.Browser, err = browser.Launch(ctx, l.path, l.headed); err != nil {
			return nil, nil, err
		}
		h.browsers[l] = b
	}
	b.users++
	return b.Browser, func(stopIfUnused bool) {
		h.browsersMu.Lock()
		defer h.browsersMu.Unlock()
		if b.users--; b.users == 0 && stopIfUnused {
			b.Close()
		}
	}, nil
}

// module returns the code compiled. The built-in module needs only its name.
func (h *Host) module(ctx context.Context, name string, code []byte, log hclog.Logger) (m *wasm.Module, err error) {
	key := moduleKey{name, sha256.Sum256(code)}
	if name == config.BuiltIn {
		code = builtin.Code
	}
	select {
	case h.modulesMu <- struct{}{}:
		defer func() { <-h.modulesMu }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if h.modules == nil {
		return nil, errClosed
	}
	if m = h.modules[key]; m != nil {
		return m, nil
	}
	if m, err = wasm.Load(ctx, name, code, wasm.Options{CacheDir: wasm.UserCache(), Log: log, Trusted: name == config.BuiltIn}); err == nil {
		h.modules[key] = m
	}
	return m, err
}

// Close ends the host's browsers, deletes their profiles and frees its plugins.
func (h *Host) Close() {
	h.browsersMu.Lock()
	defer h.browsersMu.Unlock()
	for _, b := range h.browsers {
		b.Close()
	}
	h.modulesMu <- struct{}{}
	defer func() { <-h.modulesMu }()
	for _, m := range h.modules {
		m.Close()
	}
	h.browsers, h.modules = nil, nil
}
