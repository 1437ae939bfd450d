// Package rescore has a plugin make the decisions of recorded runs again, and
// measures it against what was decided and done then.
package rescore

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// A Candidate is a plugin to be measured.
type Candidate struct {
	Name   string
	Plugin *wasm.Plugin
	// Set holds the settings that were changed for it, each as KEY=VALUE.
	Set []string
	// Grant limits its model's tokens in each run, and GrantedIn names the table that says so. A built-in one has no such table.
	Grant     int
	GrantedIn string
}

// Options say how a candidate is measured.
type Options struct {
	// Config gives the limits, and Models are its own by name.
	Config *config.Config
	Models map[string]plugin.Model
	// Budget, unless it is nil, takes the place of each view's recorded one.
	Budget *int
	// All also scores distillers and planners on the runs that did not succeed.
	All bool
}

// Score measures a candidate on episodes. Those that cannot be read are named in the result.
func Score(ctx context.Context, c Candidate, sources []Source, opts Options) (*Result, error) {
	began, scorers := time.Now(), make([]scorer, len(sources))
	waiting := make(chan *scorer, len(sources))
	for i, source := range sources {
		scorers[i] = scorer{Options: opts, role: c.Plugin.Role, source: source}
		waiting <- &scorers[i]
	}
	close(waiting)
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), len(sources)) {
		group.Go(func() error {
			own := plugin.Adopt(c.Plugin.Clone(), c.Grant, c.GrantedIn)
			defer own.Close()
			for t := range waiting {
				if err := t.score(ctx, recorded.NewDecider(own, opts.Config, opts.Models)); err != nil {
					return fmt.Errorf("%s: %w", c.Name, err)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	r := &Result{Role: c.Plugin.Role, Plugin: c.Name, SHA256: c.Plugin.Module.SHA256, Set: c.Set, Budget: opts.Budget, Seconds: time.Since(began).Seconds()}
	r.sumUp(scorers)
	return r, nil
}

// A scorer is one candidate on one episode.
type scorer struct {
	Options
	role    sdk.Role
	source  Source
	run     *recorded.Run
	decider recorded.Decider

	decisions []*decision
	used      sdk.Usage
	// skipped is set for an episode that did not succeed, and damaged says why one cannot be read.
	skipped bool
	damaged []error
	err     error // the first that ends the measurement
}

var byRole = map[sdk.Role]func(*scorer, context.Context){
	sdk.Settle: (*scorer).settle, sdk.Inject: (*scorer).inject, sdk.Distill: (*scorer).distill,
	sdk.Plan: (*scorer).plan, sdk.Verify: (*scorer).verify, sdk.Judge: (*scorer).judge,
}

func (t *scorer) score(ctx context.Context, d recorded.Decider) (err error) {
	t.decider = d
	switch {
	case t.source.labelled != nil && t.role != sdk.Distill:
		return &config.Error{Message: "a labelled set measures only distillers", Fix: "give a study or a folder of runs"}
	case !t.source.Succeeded && !t.All && slices.Contains([]sdk.Role{sdk.Distill, sdk.Plan}, t.role):
		t.skipped = true // what a failed run did next is no example to follow
	case t.source.labelled != nil:
		t.distillLabelled(ctx)
	default:
		if t.run, err = recorded.Open(t.source.Dir); err != nil {
			t.damaged = append(t.damaged, err)
		} else {
			byRole[t.role](t, ctx)
		}
		if t.damaged != nil {
			t.decisions = nil
		}
	}
	t.used, t.run, t.decider = d.Used.Tokens, nil, recorded.Decider{}
	return t.err
}

// decide puts a recorded decision to the candidate, after prepare has seen the request.
func decide[Req, Rep any](ctx context.Context, t *scorer, d recorded.Decision, prepare func(*Req)) (*Req, Rep, *decision) {
	problem, err := t.run.Problem(d, "")
	if err != nil && t.damaged == nil {
		t.damaged = append(t.damaged, err)
	}
	if t.damaged != nil {
		return new(Req), *new(Rep), new(decision)
	}
	req := any(problem.Request).(*Req)
	if prepare != nil {
		prepare(req)
	}
	reply, made := put[Rep](ctx, t, d.Step, problem)
	return req, reply, made
}

// put has the candidate decide a problem. Its own failure is counted, and any other is kept in t. Either gives an empty reply.
func put[Rep any](ctx context.Context, t *scorer, step int, problem recorded.Problem) (reply Rep, made *decision) {
	made = &decision{source: &t.source, step: step}
	if t.err != nil {
		return reply, made
	}
	before := t.decider.Used.Roles[t.role].Metrics
	out, err := t.decider.Decide(ctx, problem)
	made.millis, made.fromTree, made.metrics = float64(out.Took().Microseconds())/1000, out.FromTree, map[string]float64{}
	for name, m := range t.decider.Used.Roles[t.role].Metrics {
		if was := before[name]; m.Count > was.Count {
			made.metrics[name] = (m.Sum - was.Sum) / float64(m.Count-was.Count)
		}
	}
	t.decisions = append(t.decisions, made)
	switch fault, failed := errors.AsType[*wasm.Error](err); {
	case errors.Is(err, plugin.ErrNoModel), errors.Is(err, plugin.ErrNotGranted):
		t.err = &config.Error{Message: fault.Err.Error()}
	case errors.Is(err, recorded.ErrNoScreenshot):
		t.damaged = append(t.damaged, err)
	case failed:
		made.failure = err.Error()
	case err != nil:
		t.err = err
	default:
		reply = *any(out.Reply).(*Rep)
	}
	return reply, made
}
