package browser

import (
	"context"
	"time"

	"github.com/wasmharness/harness/sdk"
)

// choose selects an option: of a select with the keyboard, and of a page's own
// picker as a person would, by opening it and clicking.
func (t *tab) choose(ctx context.Context, el element, option string) error {
	var standIn struct {
		Number int    `json:"number"`
		Label  string `json:"label"`
	}
	if err := el.call(ctx, &standIn, "pickerOf", option); err != nil {
		return err
	}
	if standIn.Number != 0 {
		el, option = element{el.doc, standIn.Number}, standIn.Label
	}
	var picker struct {
		Keys     []string `json:"keys"`
		Picker   string   `json:"picker"` // "open", "closed", or empty for a select
		Editable bool     `json:"editable"`
	}
	if err := t.patiently(ctx, el.doc, func(int) error { return el.call(ctx, &picker, "choose", option) }); err != nil {
		return err
	}
	if picker.Picker == "" {
		return afterInput(t.step(ctx, el.doc, stepping{picker.Keys}))
	}
	if picker.Picker == "closed" {
		if err := t.click(ctx, el, false); err != nil {
			return err
		}
	}
	err := t.clickOption(ctx, el, option, picker.Editable)
	if failedWith(err, sdk.Stale) {
		return fail(sdk.Rejected, "the page replaced the list after it was opened")
	}
	return err
}

// optionLimit is how long a picker gets to show the option.
const optionLimit = 3 * time.Second

// clickOption waits for the option to show in the open picker. If it does not
// at once, and the picker takes text, it is searched for.
func (t *tab) clickOption(ctx context.Context, el element, option string, searchable bool) error {
	for deadline := time.Now().Add(min(optionLimit, t.c.opts.ActionLimit)); ; {
		var found struct {
			Option int `json:"option"`
		}
		err := el.doc.call(ctx, nil, "nextFrame")
		if err == nil {
			err = el.call(ctx, &found, "findOption", option)
		}
		if err == nil {
			err = t.click(ctx, element{el.doc, found.Option}, false)
		}
		if !failedWith(err, sdk.NotFound, sdk.Stale) || time.Now().After(deadline) {
			return err
		}
		if searchable {
			if err := t.enter(ctx, el, option, true); err != nil {
				return err
			}
			searchable = false
		}
	}
}
