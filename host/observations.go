package host

import (
	"context"
	"fmt"
	"slices"

	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// keepObservation keeps the page as it is after the history's last step, if a plugin may ask for it later.
func (a *Agent) keepObservation(ctx context.Context, seen Observation) {
	pl, step := a.run, len(a.state.History)
	if !pl.plugins.Set.WantsObservations() {
		return
	}
	kept := sdk.Observation{Step: step, URL: seen.URL, Title: seen.Title, View: seen.View}
	if picture, err := pl.page.Picture(ctx); err == nil { // not every backend draws
		kept.Screenshot = pl.record.Screenshot(fmt.Sprintf("seen-%03d", pl.record.Steps), picture)
		pl.plugins.Pictures.Keep(kept.Screenshot, picture)
	}
	a.state.Observations = append(slices.DeleteFunc(a.state.Observations, func(o sdk.Observation) bool { return o.Step == step }), kept)
}

// observeBetweenCalls keeps the page between two calls of one reply, of which the planner gets no view.
func (a *Agent) observeBetweenCalls(ctx context.Context) error {
	if !a.run.plugins.Set.WantsObservations() {
		return nil
	}
	seen, err := a.run.page.Glance(ctx, Query{Goal: a.run.goal})
	if err == nil {
		a.keepObservation(ctx, seen)
	}
	return err
}

// pages returns what the planner or a judge gets if it asks.
func (a *Agent) pages() plugin.Pages {
	pl := a.run
	return plugin.Pages{Page: pl.page.Latest().Safe, Observe: func(step int) (sdk.Observation, bool) {
		seen, kept := plugin.ObservationAt(a.state.Observations, step, len(a.state.History))
		if picture := record.ReadPicture(pl.record.Dir, seen.Screenshot); picture != nil { // another process may have taken it
			pl.plugins.Pictures.Keep(seen.Screenshot, picture)
		}
		return seen, kept
	}}
}
