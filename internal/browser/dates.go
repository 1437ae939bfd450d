package browser

import (
	"context"
	"time"

	"github.com/wasmharness/harness/sdk"
)

// A segment is one part of a date or time field, with the text that is meant for it.
type segment struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// fillSegments types into each segment, and then reads them all back, since one can change another.
func (t *tab) fillSegments(ctx context.Context, d *document, segments []segment) error {
	for _, s := range segments {
		if err := t.fillSegment(ctx, element{d, s.Number}, s.Text); err != nil {
			return err
		}
	}
	for i, s := range segments {
		var holds bool
		if err := (element{d, s.Number}).call(ctx, &holds, "segmentHolds", s.Text); err != nil {
			return err
		}
		if !holds {
			return fail(sdk.Rejected, "the field did not take part %d of the value", i+1)
		}
	}
	t.noteReadBack()
	return nil
}

func (t *tab) fillSegment(ctx context.Context, el element, text string) error {
	if err := el.call(ctx, nil, "takeFocus"); err != nil {
		return err
	}
	keys := []rune(text)
	if text == "" {
		keys = []rune("\b\b\b\b") // some fields take out one digit at a time
	}
	for i, r := range keys {
		// This also gives the page a frame for the last key. A name is whole once it shows.
		var holds bool
		if err := el.call(ctx, &holds, "segmentHolds", text); err != nil || holds && (i > 0 || text == "") {
			return err
		}
		if err := t.strike(ctx, chord{key: characterKey(r)}); err != nil {
			return err
		}
	}
	return el.doc.call(ctx, nil, "nextFrame")
}

// pickDay opens a read-only field's calendar, turns to the month, and clicks the day.
func (t *tab) pickDay(ctx context.Context, el element, date string) error {
	if err := t.click(ctx, el, false); err != nil {
		return err
	}
	for opened := time.Now(); time.Since(opened) < t.c.opts.ActionLimit; {
		var day struct {
			Number int  `json:"number"`
			Found  bool `json:"found"` // or else it is the control that turns the month
		}
		err := el.doc.call(ctx, &day, "findDay", date)
		if failedWith(err, sdk.NotFound) && time.Since(opened) < min(optionLimit, t.c.opts.ActionLimit/2) {
			continue
		}
		if err == nil {
			err = t.click(ctx, element{el.doc, day.Number}, false)
		}
		if err != nil || day.Found {
			return err
		}
	}
	return fail(sdk.Rejected, "its calendar did not reach that month in time")
}
