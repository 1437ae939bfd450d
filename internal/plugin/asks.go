package plugin

import (
	"context"
	"slices"

	"github.com/wasmharness/harness/sdk"
)

// answer puts what a plugin has asked for into its next request, in place of the earlier answers. Only a page stays.
func (r *Runner) answer(ctx context.Context, p *Plugin, ask *sdk.Ask, req *sdk.Request, pages Pages) (err error) {
	*req = sdk.Request{State: req.State, Page: req.Page, Before: req.Before, Models: req.Models}
	if ask.Page {
		if pages.Page == nil {
			if pages.Page, err = r.Browser.Page(ctx); err != nil {
				return err
			}
		}
		req.Page, req.Before = pages.Page, pages.Before
		if p.Role == sdk.Plan {
			r.Browser.Shown(pages.Page)
		}
	}
	if ask.HTML {
		if p.Role == sdk.Inject {
			return p.Faultf("asked for the HTML, which a scanner cannot have, since the scanners read it first")
		}
		if req.HTML, err = r.Browser.HTML(ctx); err != nil {
			return err
		}
	}
	if ask.Screenshot != "" {
		if req.Screenshot, err = r.screenshot(ctx, p, ask.Screenshot, pages.Private); err != nil {
			return err
		}
	}
	if req.Observations, err = observations(p, ask.Observations, pages); err != nil {
		return err
	}
	if ask.Embed != nil {
		if req.Embeddings, err = r.embed(ctx, p, *ask.Embed); err != nil {
			return err
		}
	}
	return r.answerQuestions(ctx, p, ask, req)
}

func (r *Runner) answerQuestions(ctx context.Context, p *Plugin, ask *sdk.Ask, req *sdk.Request) (err error) {
	switch {
	case ask.Model != nil && len(ask.Questions) > 0:
		return p.Faultf("set both model and questions in one ask; put them all in questions")
	case len(ask.Questions) > 0:
		req.Completions, err = r.askModels(ctx, p, ask.Questions)
	case ask.Model != nil:
		all, err := r.askModels(ctx, p, []sdk.Question{*ask.Model})
		if err != nil {
			return err
		}
		req.Completion = &all[0]
		if ask.Model.Samples > 0 {
			req.Completions = all
		}
	}
	return err
}

func (r *Runner) screenshot(ctx context.Context, p *Plugin, kind sdk.Picture, private []sdk.Box) (handle string, _ error) {
	if kind != sdk.Plain && kind != sdk.Marked {
		return "", p.Faultf("asked for the screenshot %s; the contract has plain and marked", sdk.Quote(string(kind)))
	}
	picture, err := r.Browser.PictureFor(ctx, p.Role, kind, private)
	if err != nil {
		return "", err
	}
	return r.Pictures.addAsked(r.Record, picture), nil
}

// maxObservations bounds one ask, since each has a view.
const maxObservations = 1000

func observations(p *Plugin, steps []int, pages Pages) (all []sdk.Observation, _ error) {
	switch {
	case len(steps) == 0:
		return nil, nil
	case pages.Observe == nil:
		return nil, p.Faultf("asked for observations, which only a judge or a planner has, during a run")
	case !p.Observations:
		return nil, p.Faultf("asked for observations, though its manifest does not say that it may; set observations to true where it registers the strategy")
	case len(steps) > maxObservations:
		return nil, p.Faultf("asked for more than %d observations at once", maxObservations)
	}
	for _, step := range steps {
		seen, kept := pages.Observe(step)
		if !kept {
			return nil, p.Faultf("asked for the observation after step %d; they run from 0 to the length of the history", step)
		}
		all = append(all, seen)
	}
	return all, nil
}

// ObservationAt returns the page after one of a history's steps, from those that were kept in order.
// A step that has none was followed by calls that were skipped, so the next one is its own.
func ObservationAt(kept []sdk.Observation, step, steps int) (seen sdk.Observation, ok bool) {
	if i := slices.IndexFunc(kept, func(o sdk.Observation) bool { return o.Step >= step }); i >= 0 {
		seen = kept[i]
	}
	seen.Step = step
	return seen, 0 <= step && step <= steps
}
