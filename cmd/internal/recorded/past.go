package recorded

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// ErrNoScreenshot is an ask for one that the record lacks.
var ErrNoScreenshot = errors.New(`record with screenshots = "each"`)

// A turn is what the planner was told at one of its decisions.
type turn struct {
	Decision
	request struct {
		URL, Title string
		History    []sdk.Step
	}
}

func (r *Run) readTurns() []turn {
	if r.turns == nil {
		for _, d := range r.Of(sdk.Plan) {
			t := turn{Decision: d}
			_ = json.Unmarshal(d.Request, &t.request) // Problem reports one that is damaged
			r.turns = append(r.turns, t)
		}
	}
	return r.turns
}

// addPast gives a problem what the run had done and seen by its decision.
func (r *Run) addPast(p *Problem, d Decision) {
	p.Picture = func(handle string) ([]byte, error) {
		picture := record.ReadPicture(r.Dir, cmp.Or(handle, record.ScreenshotAt(r.Dir, d.Step)))
		if picture == nil {
			return nil, fmt.Errorf("%s has no screenshot of step %d; %w", r.Dir, d.Step, ErrNoScreenshot)
		}
		return picture, nil
	}
	switch turns := r.readTurns(); d.Role {
	case sdk.Distill:
		p.HTML = d.ViewHTML
		if i := slices.IndexFunc(turns, func(t turn) bool { return t.Step >= d.Step }); i >= 0 {
			history := turns[i].request.History
			p.History = history[:max(0, len(history)-(turns[i].Step-d.Step))]
		}
	case sdk.Plan, sdk.Judge:
		p.HTML, p.Observations = d.ViewHTML, r.observations()
	}
}

// observations returns those that the run kept. Or else it makes them from the planner's
// views and the steps' screenshots, and then one between two calls of a reply has no view.
func (r *Run) observations() (all []sdk.Observation) {
	var state struct{ Observations []sdk.Observation }
	if record.Read(r.Dir, record.StateFile, &state) == nil && state.Observations != nil {
		return state.Observations
	}
	last := turn{}
	for _, t := range r.readTurns() {
		steps := len(t.request.History)
		for between := 1; between < min(t.Step-last.Step, steps-len(last.request.History)); between++ {
			all = append(all, sdk.Observation{Step: len(last.request.History) + between, Screenshot: record.ScreenshotAt(r.Dir, last.Step+between)})
		}
		all = append(all, sdk.Observation{Step: steps, URL: t.request.URL, Title: t.request.Title, View: t.View, Screenshot: record.ScreenshotAt(r.Dir, t.Step)})
		last = t
	}
	return all
}
