// Package ui is the control page: a person starts a run in it, watches it, answers
// its questions and takes over its browser. docs/ui.md describes it.
package ui

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
)

// A Task is what the person has put in the form.
type Task struct {
	Goal string `json:"goal"`
	URL  string `json:"url"`
	Mode string `json:"mode"`
}

// Options configures a [Server].
type Options struct {
	// Port is on 127.0.0.1. Zero is any that is free.
	Port int
	// Load returns the settings for a task, or for nil those that the form starts with.
	// It is called for each run, so that an edit to harness.toml counts at once.
	Load func(*Task) (*config.Config, error)
	// ApproveAll answers yes to each goal and action, unasked.
	ApproveAll bool
	// Folders are searched for past runs and studies, beside the one that records go to.
	Folders []string
	// Nearby is searched too, but its runs are not resumed. A record brings its own
	// settings, and one that is merely found may be a stranger's, or a download.
	Nearby string
}

// A Server serves the page. It has one run at a time, which all its tabs share.
type Server struct {
	opts     Options
	token    string
	port     int
	listener net.Listener
	unseal   func()
	host     *host.Host
	window   *host.Window
	running  sync.WaitGroup
	// steering keeps a wish to take over from outliving its run. The window is never called under mu, which it needs to tell its news.
	steering sync.Mutex

	mu      sync.Mutex
	closing bool
	form    form
	folders []string
	run     *run // the latest
	picture []byte
	// versions counts the changes to the run and to the picture, and changed is closed at each.
	versions struct{ state, picture int }
	changed  chan struct{}
}

// Listen opens the port, and keeps every browser of this process from it. The caller must call [Server.Serve].
func Listen(opts Options) (*Server, error) {
	c, err := opts.Load(nil)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: opts.Port})
	if err != nil {
		return nil, &config.Error{Message: err.Error(), Fix: "give another --port, or none for any that is free"}
	}
	s := &Server{
		opts: opts, token: rand.Text(), listener: listener, port: listener.Addr().(*net.TCPAddr).Port,
		host: host.New(), form: formOf(c), folders: append([]string{c.Record.Dir}, opts.Folders...), changed: make(chan struct{}),
	}
	s.unseal, s.window = guard.Seal(uint16(s.port)), s.host.OpenWindow(s.hear)
	return s, nil
}

// URL returns the page's address, with the token.
func (s *Server) URL() string { return fmt.Sprintf("http://127.0.0.1:%d/?token=%s", s.port, s.token) }

// Serve returns when ctx has ended, and any run has been stopped.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.admit(s.routes()), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err := server.Serve(s.listener)

	s.change(func() {
		if s.closing = true; s.run != nil {
			s.run.stop()
		}
	})
	s.running.Wait()
	s.host.Close()
	s.unseal()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// change calls f with the state locked, and has every tab hear of it.
func (s *Server) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	s.versions.state++
	s.wake()
}

func (s *Server) wake() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// A form is what the page offers for a new task.
type form struct {
	Task
	Serves bool   `json:"serves"`
	Model  bool   `json:"model"`
	Modes  []mode `json:"modes"`
}

type mode struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// HasJob reports that it takes a goal in any words, even with no model.
	HasJob bool `json:"has_job"`
}

func formOf(c *config.Config) form {
	f := form{Task: Task{c.Task.Goal, c.Task.URL, c.Task.Mode}, Serves: c.Task.Serve != "", Model: c.Model.Provider != ""}
	for _, name := range c.ModeNames() {
		m, _ := c.Mode(name)
		f.Modes = append(f.Modes, mode{name, m.Summary, m.Job != ""})
	}
	return f
}
