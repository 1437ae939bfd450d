// Package wire speaks the DevTools protocol over chromedp's pipe transport,
// with cdproto's types.
//
// It stands in for chromedp's own sessions, which cannot adopt a frame or popup
// that is paused at its start, keep events of different kinds in order, or have
// several commands in flight.
package wire

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

var (
	// ErrClosed reports that the browser has gone.
	ErrClosed = errors.New("the browser has stopped")
	// ErrDetached reports that a session's tab or frame has gone.
	ErrDetached = errors.New("the tab or frame has closed")
)

// A Conn is the connection to one browser.
type Conn struct {
	transport chromedp.Transport
	done      chan struct{}

	mu       sync.Mutex
	lastID   int64
	calls    map[int64]*call // nil once the connection is lost
	handlers map[target.SessionID]Handlers
}

type call struct {
	id      int64
	session Session
	done    chan struct{}
	result  []byte
	err     error
}

// New starts reading from the transport, until it closes.
func New(transport chromedp.Transport) *Conn {
	c := &Conn{
		transport: transport,
		done:      make(chan struct{}),
		calls:     map[int64]*call{},
		handlers:  map[target.SessionID]Handlers{},
	}
	go c.read()
	return c
}

// Done is closed once the connection is lost.
func (c *Conn) Done() <-chan struct{} { return c.done }

func (c *Conn) read() {
	for {
		var msg cdproto.Message
		if err := c.transport.Read(context.Background(), &msg); err != nil {
			break
		}
		c.mu.Lock()
		call, handle := c.calls[msg.ID], c.handlers[msg.SessionID][string(msg.Method)]
		delete(c.calls, msg.ID)
		c.mu.Unlock()
		switch {
		case call != nil && msg.Error != nil:
			call.finish(nil, msg.Error)
		case call != nil:
			call.finish(msg.Result, nil)
		case handle != nil:
			handle(msg.Params)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.done) // first, so that whoever gets ErrClosed finds the browser gone
	for _, call := range c.calls {
		call.finish(nil, ErrClosed)
	}
	c.calls = nil
}

func (c *call) finish(result []byte, err error) {
	c.result, c.err = result, err
	close(c.done)
}

// A Session addresses one target. The one with no id is the browser's.
type Session struct {
	conn *Conn
	ID   target.SessionID
}

// Session returns the session with the id.
func (c *Conn) Session(id target.SessionID) Session { return Session{c, id} }

// Handlers holds a function for each event of interest; see [On].
type Handlers map[string]func(params []byte)

// On adds a handler after any that the event has, which decodes the event into a P. All handlers of a
// connection run on one goroutine, in the order of the events, and before any
// later reply is seen. So they may send commands, but never wait for one.
func On[E, P any](h Handlers, event cdp.Event[E], handle func(P)) {
	earlier := h[event.Method]
	h[event.Method] = func(data []byte) {
		if earlier != nil {
			earlier(data)
		}
		var params P
		if jsonv2.Unmarshal(data, &params, chromedp.DefaultUnmarshalOptions) == nil {
			handle(params)
		}
	}
}

// Listen routes the session's events. A session must listen before it sends.
func (s Session) Listen(h Handlers) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.conn.handlers[s.ID] = h
}

// Also adds handlers to a session that is listening. A nil handler removes the one for its event.
func (s Session) Also(h Handlers) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if listening := s.conn.handlers[s.ID]; listening != nil {
		maps.Copy(listening, h)
	}
}

// Drop ends a session whose target has gone, and fails its calls.
func (s Session) Drop() {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	delete(s.conn.handlers, s.ID)
	for id, call := range s.conn.calls {
		if call.session == s {
			delete(s.conn.calls, id)
			call.finish(nil, ErrDetached)
		}
	}
}

// A Pending is a command that has been sent.
type Pending[R any] struct {
	method string
	call   *call
}

// Send sends a command without waiting. Commands go out in the order of the calls.
func Send[P, R any](s Session, cmd cdp.Command[P, R], params P) Pending[R] {
	p := Pending[R]{cmd.Method, &call{session: s, done: make(chan struct{})}}
	data, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err == nil {
		err = s.conn.register(p.call)
	}
	if err != nil {
		p.call.finish(nil, err)
		return p
	}
	msg := &cdproto.Message{ID: p.call.id, SessionID: s.ID, Method: cdproto.MethodType(cmd.Method), Params: data}
	if s.conn.transport.Write(context.Background(), msg) != nil {
		_ = s.conn.transport.Close() // the reader then fails every call
	}
	return p
}

func (c *Conn) register(call *call) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls == nil {
		return ErrClosed
	}
	if _, ok := c.handlers[call.session.ID]; !ok {
		return ErrDetached
	}
	c.lastID++
	call.id, c.calls[c.lastID] = c.lastID, call
	return nil
}

// abandon forgets a call that is no longer awaited. A stuck page would never answer it.
func (c *Conn) abandon(call *call, why error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls[call.id] == call {
		delete(c.calls, call.id)
		call.finish(nil, why)
	}
}

// Wait returns the command's result. The browser's refusal is a [*cdproto.Error].
func (p Pending[R]) Wait(ctx context.Context) (result R, err error) {
	select {
	case <-p.call.done:
		if err = p.call.err; err == nil {
			err = jsonv2.Unmarshal(p.call.result, &result, chromedp.DefaultUnmarshalOptions)
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
		p.call.session.conn.abandon(p.call, err)
	}
	if refusal, ok := errors.AsType[*cdproto.Error](err); ok {
		err = fmt.Errorf("%s: %w", p.method, refusal)
	}
	return result, err
}

// Err waits, and returns only the error.
func (p Pending[R]) Err(ctx context.Context) error {
	_, err := p.Wait(ctx)
	return err
}

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s Session, cmd cdp.Command[P, R], params P) (R, error) {
	return Send(s, cmd, params).Wait(ctx)
}

// A Batch is commands in flight whose results do not matter, unless one fails.
type Batch []interface{ Err(context.Context) error }

// Err waits for the commands, and returns the first error.
func (b Batch) Err(ctx context.Context) error {
	for _, p := range b {
		if err := p.Err(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Refused reports whether the browser refused a command.
func Refused(err error) bool {
	_, refused := errors.AsType[*cdproto.Error](err)
	return refused
}
