package wire

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
)

// A mute transport answers nothing, until it is closed.
type mute chan struct{}

func (m mute) Read(context.Context, *cdproto.Message) error  { <-m; return io.EOF }
func (m mute) Write(context.Context, *cdproto.Message) error { return nil }
func (m mute) Close() error                                  { close(m); return nil }

// A caller that is told of the loss asks next whether it needs a new browser.
func TestAConnectionIsDoneBeforeItsCallsFail(t *testing.T) {
	transport := make(mute)
	conn := New(transport)
	s := conn.Session("")
	s.Listen(Handlers{})
	const calls = 20000 // so many that failing them takes a while
	done := make(chan bool, calls)
	for range calls {
		pending := Send(s, browser.GetVersion, cdp.Empty{})
		go func() {
			err := pending.Err(t.Context())
			select {
			case <-conn.Done():
				done <- errors.Is(err, ErrClosed)
			default:
				done <- false
			}
		}()
	}
	_ = transport.Close()
	for range calls {
		if !<-done {
			t.Fatal("a call failed while its connection seemed alive, or with another error")
		}
	}
}
