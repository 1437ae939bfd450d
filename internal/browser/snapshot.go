package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/internal/figures"
	"github.com/wasmharness/harness/sdk"
)

// A snapshot is one document as the script saw it.
type snapshot struct {
	URL      string  `json:"url"`
	Viewport sdk.Box `json:"viewport"`
	Rows     *string `json:"rows"` // nil if they are the same as last time
	Suspects []int   `json:"suspects"`
	Cut      string  `json:"cut"`

	nodes   []sdk.Node // with parents and boxes that are the document's own
	numbers []int
	stamp   stamp // from just before it was taken
}

// A stamp differs whenever a snapshot could. The script's part covers the DOM,
// fields, focus and scrolling. What style sheets and states do to the page, no
// script can be told of, but the renderer counts its passes.
type stamp struct {
	script          string // empty if it cannot tell
	styles, layouts float64
}

// refresh brings the document's snapshot up to date.
func (d *document) refresh(ctx context.Context) error {
	listeners, err := d.askForListeners(ctx)
	if err != nil {
		return err
	}
	now, err := d.stamp(ctx)
	if err != nil {
		return err
	}
	fresh, err := d.adoptListeners(ctx, listeners)
	if err != nil || !fresh && now.script != "" && now == d.snapshot.stamp {
		return err
	}
	if err = d.walk(ctx); err == nil && len(d.snapshot.Suspects) < maxSuspects {
		d.snapshot.stamp = now
	}
	return err
}

// maxSuspects is how many a walk reports; the rest take another.
const maxSuspects = 500

func (d *document) stamp(ctx context.Context) (s stamp, err error) {
	own := d.send("stamp") // first, since it makes the passes that are due
	counts := wire.Send(d.session, performance.GetMetrics, cdp.Empty{})
	if err := own.into(ctx, &s.script); err != nil {
		return s, err
	}
	counted, err := counts.Wait(ctx)
	for _, metric := range counted.Metrics {
		switch metric.Name {
		case "RecalcStyleCount":
			s.styles = metric.Value
		case "LayoutCount":
			s.layouts = metric.Value
		}
	}
	if s.layouts == 0 {
		s.script = "" // this browser does not count
	}
	return s, goneIfRefused(err)
}

// walk has the script capture the document, again if that turns up closed shadow roots.
func (d *document) walk(ctx context.Context) error {
	for {
		// If the reply is lost, the script's idea of "last time" is not ours.
		last := d.snapshot
		d.snapshot = snapshot{}
		var s snapshot
		if err := d.call(ctx, &s, "capture", last.nodes != nil); err != nil {
			return err
		}
		if s.nodes, s.numbers = last.nodes, last.numbers; s.Rows != nil {
			s.nodes, s.numbers = decodeRows(*s.Rows)
			figures.Spell(s.nodes)
		}
		d.snapshot = s
		if found, err := d.adoptClosedRoots(ctx, s.Suspects); err != nil || !found {
			return err
		}
	}
}
