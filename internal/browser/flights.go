package browser

import (
	"net/http"
	"time"

	"github.com/chromedp/cdproto/fetch"

	"github.com/wasmharness/harness/internal/writes"
	"github.com/wasmharness/harness/sdk"
)

// This file follows writes from the page to their answers. Each function runs with the context locked.

// An outbox runs its jobs in order, off the goroutine that reads events.
type outbox struct{ jobs []func() }

func (o *outbox) post(c *Context, job func()) {
	if o.jobs = append(o.jobs, job); len(o.jobs) > 1 {
		return
	}
	go func() {
		for job != nil {
			job()
			c.mu.Lock()
			o.jobs[0], job = nil, nil
			if o.jobs = o.jobs[1:]; len(o.jobs) > 0 {
				job = o.jobs[0]
			}
			c.progressed()
			c.mu.Unlock()
		}
	}()
}

// A flight is a write that has left.
type flight struct {
	*writes.Write
	left time.Time
	// redirected marks one that is to be sent again, to another address.
	redirected bool
}

func (c *Context) fly(id fetch.RequestID, w *writes.Write) {
	if len(c.flights) >= maxLoading {
		clear(c.flights)
	}
	c.flights[id] = &flight{Write: w, left: time.Now()}
}

func (c *Context) answered(e pausedRequest) {
	f := c.flights[e.ID]
	if f == nil {
		return
	}
	if e.Status != 0 {
		f.Answered(e.Status)
	}
	if f.redirected = e.Status == http.StatusTemporaryRedirect || e.Status == http.StatusPermanentRedirect; !f.redirected {
		delete(c.flights, e.ID)
	}
	c.progressed()
}

// writeWork lists the writes that the action may have started, and that the hook cannot wait for.
func (c *Context) writeWork() (work []sdk.Work) {
	if len(c.outbox.jobs) > 0 || c.expectsWrite() {
		work = append(work, sdk.Work{Kind: sdk.TimerWork})
	}
	for _, f := range c.flights {
		if f.OfAction() && !f.redirected && f.left.After(c.action.began) && (f.Beacon || !f.Cause.Sure) {
			work = append(work, sdk.Work{Kind: sdk.RequestWork, AgeMS: sinceMS(f.left)})
		}
	}
	return work
}
