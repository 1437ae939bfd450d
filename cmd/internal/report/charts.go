package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/study"
	"github.com/wasmharness/harness/internal/stats"
	"github.com/wasmharness/harness/sdk"
)

// A plot's x is a share of its width and its y is in pixels, so that it narrows
// with the window while its text keeps its size.
const plotHeight = 280

type plot struct {
	Unit           string
	Height         float64
	XTicks, YTicks []tick
	Points         []point
}

type tick struct{ Value, At float64 }

type point struct {
	study.ArmSummary
	Hue            int
	Used           float64
	X, Left, Right float64
	Y, Top, Bottom float64
	Radius         float64
}

func plotOf(s *study.Study, sum study.Summary) (plot, error) {
	unit, used := "view tokens", func(e study.Episode) int { return e.ViewTokens }
	if slices.ContainsFunc(sum.Arms, func(a study.ArmSummary) bool { return a.Tokens > 0 }) {
		unit, used = "model tokens", study.Episode.Tokens
	}
	samples := map[string]stats.Sample{}
	for e, err := range s.Episodes() {
		if err != nil {
			return plot{}, err
		}
		sample := samples[e.Arm]
		if e.Outcome != study.Fault {
			sample.Add(float64(used(e)))
			samples[e.Arm] = sample
		}
	}
	p, most := plot{Unit: unit, Height: plotHeight}, 1.0
	for i, arm := range sum.Arms {
		if sample := samples[arm.Name]; sample.Len() > 0 {
			reach := cmp.Or(sample.Interval(), &stats.Interval{Low: sample.Mean(), High: sample.Mean()})
			p.Points = append(p.Points, point{ArmSummary: arm, Hue: i, Used: sample.Mean(), Left: max(reach.Low, 0), Right: reach.High})
			most = max(most, reach.High)
		}
	}
	p.scale(most)
	p.separate()
	return p, nil
}

// scale ends the x axis at a round number above most, and places the points.
func (p *plot) scale(most float64) {
	step := math.Pow(10, math.Floor(math.Log10(most/4)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor*4 >= most {
			step *= factor
			break
		}
	}
	steps := math.Floor(most/step) + 1
	for i := range int(steps) + 1 {
		p.XTicks = append(p.XTicks, tick{float64(i) * step, float64(i) / steps})
	}
	y := func(rate float64) float64 { return math.Round(p.Height * (1 - rate)) }
	for _, rate := range []float64{0, 0.25, 0.5, 0.75, 1} {
		p.YTicks = append(p.YTicks, tick{rate, y(rate)})
	}
	for i := range p.Points {
		pt, end := &p.Points[i], steps*step
		pt.X, pt.Left, pt.Right = pt.Used/end, pt.Left/end, pt.Right/end
		pt.Y, pt.Top, pt.Bottom = y(pt.Success), y(pt.Interval.High), y(pt.Interval.Low)
	}
}

// separate puts the points in the legend's order, from the top down, and draws arms that coincide as rings.
func (p *plot) separate() {
	slices.SortStableFunc(p.Points, func(a, b point) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
	for i := len(p.Points) - 1; i >= 0; i-- {
		pt := &p.Points[i]
		pt.Radius = 6
		for _, over := range p.Points[i+1:] {
			if math.Abs(over.X-pt.X) < 0.01 && math.Abs(over.Y-pt.Y) < 4 {
				pt.Radius = max(pt.Radius, over.Radius+3.5)
			}
		}
	}
}

// A timeChart has a bar for each arm, all to one scale.
type timeChart struct {
	Roles []sdk.Role
	Bars  []timeSpent
}

// timeSpent is in milliseconds.
type timeSpent struct {
	Name  string
	Total float64
	roles map[sdk.Role]float64

	Parts []timePart // in the order of the roles
	Rest  timePart   // the time outside plugins, which is mostly the browser's
}

type timePart struct{ Millis, From, Width float64 }

func chartTimes(bars []timeSpent) timeChart {
	longest := 0.001
	for i, bar := range bars {
		inRoles := 0.0
		for _, role := range sdk.Roles() {
			inRoles += bar.roles[role]
		}
		bars[i].Rest.Millis = max(bar.Total-inRoles, 0)
		longest = max(longest, bar.Total, inRoles)
	}
	for i, bar := range bars {
		from := 0.0
		next := func(millis float64) timePart {
			part := timePart{millis, from, millis / longest}
			from += part.Width
			return part
		}
		for _, role := range sdk.Roles() {
			bars[i].Parts = append(bars[i].Parts, next(bar.roles[role]))
		}
		bars[i].Rest = next(bar.Rest.Millis)
	}
	return timeChart{sdk.Roles(), bars}
}
