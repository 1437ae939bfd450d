package host

import (
	"context"
	"time"
)

// A clock holds a run's budget of time. It runs during turns, and stands still
// between them and while a person is being asked.
type clock struct {
	left  time.Duration
	since time.Time
	timer *time.Timer
}

// run starts the clock, and returns a context that ends with the cause when
// the time is up.
func (c *clock) run(ctx context.Context, cause error) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	c.since, c.timer = time.Now(), time.AfterFunc(c.left, func() { cancel(cause) })
	return ctx, func() {
		c.pause()
		cancel(nil)
	}
}

// pause stops the clock. Outside a run there is none, and nothing to stop.
func (c *clock) pause() (resume func()) {
	if c == nil {
		return func() {}
	}
	c.timer.Stop()
	c.left -= time.Since(c.since)
	return func() {
		c.since = time.Now()
		c.timer.Reset(c.left)
	}
}
