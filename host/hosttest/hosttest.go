// Package hosttest is a simulated browser, for testing agents and plugins.
//
// A session on a [Simulator] is an ordinary one, with the same guard, plugins
// and record. It starts no browser and connects to no site: every request, to
// whichever host, goes to one [http.Handler]. Pages' scripts do not run;
// [Simulator.On] stands in for them. The same calls give the same refs, pages
// and state hashes every time.
package hosttest

import (
	"io"
	"maps"
	"net/http"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/static"
)

// A Simulator stands in for the browser and the web. Any number of sessions can
// use one at once, each with its own tabs and cookies.
type Simulator struct {
	web *static.Simulation
}

// New returns a simulator whose pages come from the handler.
func New(handler http.Handler) *Simulator {
	return &Simulator{&static.Simulation{Handler: handler}}
}

// Pages returns a simulator with HTML by path, for any host and method.
func Pages(pages map[string]string) *Simulator {
	pages = maps.Clone(pages)
	return New(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, found := pages[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, page)
	}))
}

// Options returns opts, set to use the simulator.
func (s *Simulator) Options(opts host.Options) host.Options {
	opts.Simulation = s.web
	return opts
}
