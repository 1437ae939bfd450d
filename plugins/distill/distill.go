// Package distill holds the strategies that turn a page into the text that a
// model reads.
package distill

import (
	"errors"

	"github.com/wasmharness/harness/plugins/internal/view"
	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// Strategies returns the distillers. The first is the default.
func Strategies() []guest.Strategy {
	return []guest.Strategy{
		strategy("salient", "Like relevant, but it also keeps the controls that are likeliest to be used next.", salient),
		strategy("relevant", "Like compact, but what matches the goal comes first, with its context.", relevant),
		strategy("compact", "The whole page if it fits the budget, and otherwise what matters most.", compact),
		strategy("interactive", "Every control and nothing else: a baseline.", interactive),
		strategy("full", "Everything that can be read, in parts if there is a budget.", full),
	}
}

func strategy(name, summary string, distill func(*sdk.DistillRequest) sdk.View) guest.Strategy {
	about := sdk.Strategy{Name: name, Summary: summary, Omit: []string{"previous"}}
	return guest.Distill(about, guest.NoSettings{}, func(req *sdk.DistillRequest, _ guest.NoSettings) (sdk.DistillReply, error) {
		if req.Page == nil {
			return sdk.DistillReply{}, errors.New("the request has no page")
		}
		return sdk.DistillReply{View: distill(req)}, nil
	})
}

func compact(req *sdk.DistillRequest) sdk.View { return ranked(req, byAttention) }

func relevant(req *sdk.DistillRequest) sdk.View { return ranked(req, byGoal(req.Goal)) }

func salient(req *sdk.DistillRequest) sdk.View { return ranked(req, bySalience(req.Goal)) }

// ranked shows all that can be seen if it fits, and otherwise what rank puts first.
func ranked(req *sdk.DistillRequest, rank ranking) sdk.View {
	// A request for a part or a search must not skip any line.
	inOrder := req.Part > 0 || req.Search != ""
	d := newDraft(req, view.Options{AllOptions: inOrder, Prose: true})
	d.search(req.Search)
	if inOrder {
		return d.part(req.Part)
	}
	if whole, ok := d.whole(); ok {
		return whole
	}
	return d.pick(rank)
}

func full(req *sdk.DistillRequest) sdk.View {
	d := newDraft(req, view.Options{Unseen: true, AllOptions: true})
	d.search(req.Search)
	return d.part(req.Part)
}

func interactive(req *sdk.DistillRequest) sdk.View {
	d := newDraft(req, view.Options{AllOptions: true, Unseen: true})
	controls := d.Lines[:0]
	for i, l := range d.Lines {
		if d.Node(i).Is(sdk.Interactive) {
			l.Parent, l.Depth = -1, 0
			controls = append(controls, l)
		}
	}
	d.omit("lines that are not controls", len(d.Lines)-len(controls), "snapshot with full=true")
	d.Lines = controls
	d.search(req.Search)
	return d.part(req.Part)
}
