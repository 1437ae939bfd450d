// Package observe reads the page for a session: snapshots, views, screenshots, and
// the elements that a caller names. It changes nothing.
package observe

import (
	"context"
	"time"

	"github.com/wasmharness/harness/api"
	"github.com/wasmharness/harness/internal/backend"
	"github.com/wasmharness/harness/internal/clock"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/markup"
	"github.com/wasmharness/harness/internal/picture"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/snapshot"
	"github.com/wasmharness/harness/internal/told"
	"github.com/wasmharness/harness/sdk"
)

// An Observer keeps one session's latest snapshot, and what its caller has been shown.
type Observer struct {
	*snapshot.Scanner
	Conn   *backend.Conn
	Config *config.Config
	Record *record.Record
	// OnSnapshot and OnView hear of each new one.
	OnSnapshot func(*snapshot.Snapshot)
	OnView     func(api.Observation)
	// Told remembers what the caller was last told of each ref.
	Told told.Refs
	// History is the steps of the run that is taking a turn, or nil.
	History *[]sdk.Step

	latest   *snapshot.Snapshot
	shown    []*sdk.Page // captures whose refs the caller may hold, the latest view's first
	lastView string
	html     struct { // the latest that was asked for
		of   *snapshot.Snapshot
		text string
	}
}

// Latest returns the latest snapshot, or nil if no page has been captured.
func (o *Observer) Latest() *snapshot.Snapshot { return o.latest }

// Reset forgets the pages of a backend that has closed.
func (o *Observer) Reset() { o.latest, o.shown = nil, nil }

// Snapshot captures the page, and scans what is new in it.
func (o *Observer) Snapshot(ctx context.Context) (*snapshot.Snapshot, error) {
	if err := o.Conn.Ready(ctx); err != nil {
		return nil, err
	}
	page, err := o.Conn.Capture(ctx)
	if err != nil {
		return nil, err
	}
	if o.latest != nil && o.latest.Page == page {
		return o.latest, nil
	}
	o.Record.Event(record.Event{Type: "capture", Step: o.Record.Steps, File: o.Record.Page(page)})
	raw := o.Conn.Unredacted()
	now, err := o.Scan(ctx, o.latest, page)
	if err != nil {
		return nil, err
	}
	now.Raw, o.latest = raw, now
	o.OnSnapshot(now)
	return now, nil
}

// Page returns a fresh capture, as plugins get it.
func (o *Observer) Page(ctx context.Context) (*sdk.Page, error) {
	now, err := o.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return now.Safe, nil
}

// HTML returns the markup of the latest snapshot's page, scanned and scrubbed as that is.
func (o *Observer) HTML(ctx context.Context) (string, error) {
	now := o.latest
	if now == nil || now == o.html.of {
		return o.html.text, nil
	}
	dom, err := o.Conn.DOM(ctx)
	if _, refused := fail.As(err); refused { // as while a dialog is open
		return markup.OfTree(now.Safe), nil
	} else if err != nil {
		return "", err
	}
	text, err := markup.Render(dom, now.Safe, func(page *sdk.Page) (*sdk.Page, error) {
		scanned, err := o.Scan(ctx, nil, page)
		return scanned.OrBlank().Safe, err
	})
	if err != nil {
		return "", err
	}
	o.html.of, o.html.text = now, o.Redact.ForPlugin(text)
	return o.html.text, nil
}

// Unredacted returns a fresh capture with its secrets and findings. It is only for the user's output file.
func (o *Observer) Unredacted(ctx context.Context) (*sdk.Page, error) {
	_, err := o.Conn.Capture(ctx)
	return o.Conn.Unredacted(), err
}

// Shown notes that the caller has the whole page.
func (o *Observer) Shown(p *sdk.Page) { o.Told.Page(p) }

// Backend returns the part of the backend that reads.
func (o *Observer) Backend() backend.Reader { return o.Conn }

// Selection returns the task's selected text, or else the page's own, scanned.
func (o *Observer) Selection(ctx context.Context) (text string, err error) {
	text = o.Config.Task.Selection
	if text == "" {
		if text, err = o.Conn.Selection(ctx); err != nil {
			return "", err
		}
	}
	return o.ScanText(ctx, text)
}

// AwaitChange waits until the page may have changed.
func (o *Observer) AwaitChange(ctx context.Context) error {
	if _, err := o.Conn.Signals(ctx); err != nil {
		return err
	}
	return o.Conn.AwaitSignal(ctx, clock.Poll)
}

// Picture takes a screenshot for a model, and paints over whatever is private
// just before or after it is taken.
func (o *Observer) Picture(ctx context.Context) ([]byte, error) {
	before, err := o.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	shot, err := o.Conn.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	after, err := o.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return picture.Redact(shot, append(before.PrivateBoxes(), after.PrivateBoxes()...))
}

// PictureFor takes a screenshot for a plugin.
func (o *Observer) PictureFor(ctx context.Context, role sdk.Role, kind sdk.Picture, private []sdk.Box) (shot []byte, err error) {
	if role != sdk.Inject {
		shot, err = o.Picture(ctx)
	} else if shot, err = o.Conn.Screenshot(ctx); err == nil { // a snapshot would call the scanner again
		shot, err = picture.Redact(shot, append(o.latest.PrivateBoxes(), private...))
	}
	if err != nil || kind != sdk.Marked || o.latest == nil {
		return shot, err
	}
	return picture.Mark(shot, o.latest.Page)
}

// Highlight returns a screenshot with an action's elements in view and outlined, or nil if none can be had.
func (o *Observer) Highlight(ctx context.Context, a sdk.Action) []byte {
	if o.Conn.Display() == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	boxes := backend.Outlines(ctx, o.Conn.Display(), a, true)
	shot, err := o.Conn.Screenshot(ctx)
	if err != nil {
		return nil
	}
	shot, _ = picture.Outline(shot, boxes) // with an error there is none
	return shot
}
