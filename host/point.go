package host

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/sdk"
)

// No ref and no CSS selector looks like a point.
var pointPattern = regexp.MustCompile(`^[\s(\[]*(-?\d{1,9}(?:\.\d+)?)\s*,\s*(-?\d{1,9}(?:\.\d+)?)[\s)\]]*$`)

// pointOf reads a target such as "412,300". Any other is nil.
func pointOf(target string) *browser.Point {
	xy := pointPattern.FindStringSubmatch(target)
	if xy == nil {
		return nil
	}
	x, _ := strconv.ParseFloat(xy[1], 64) // the pattern admits only numbers
	y, _ := strconv.ParseFloat(xy[2], 64)
	return &browser.Point{X: x, Y: y}
}

// points returns where the move's pointer must go. To an action that is not the
// pointer's own, such as fill, a point only names the element.
func (m *move) points() browser.Points {
	switch m.Action.Kind {
	case sdk.Click, sdk.Hover, sdk.Drag, sdk.Scroll:
		return browser.Points{Ref: pointOf(m.Target), To: pointOf(m.To)}
	}
	return browser.Points{}
}

// spotWithin returns the node that was asked for, if it is one of several parts of
// an element that only has a listener. Such an element may tell its parts apart.
func spotWithin(p *sdk.Page, recipient, asked sdk.Ref) sdk.Ref {
	outer, inner := p.Index(recipient), p.Index(asked)
	if outer < 0 || inner <= outer || !p.Nodes[outer].Is(sdk.Clickable) || p.Text(inner) == p.Text(outer) {
		return 0
	}
	return asked
}

// elementAt looks first, since only a capture opens the page's closed shadow roots.
func (s *Session) elementAt(ctx context.Context, at browser.Point) (sdk.Ref, error) {
	if _, err := s.look(ctx); err != nil {
		return 0, err
	}
	return s.backend.ElementAt(ctx, at)
}

// describePoints is for the person who approves the move.
func (m *move) describePoints() (words string) {
	points := m.points()
	if p := points.Ref; p != nil {
		words = fmt.Sprintf(", at the point %g,%g", p.X, p.Y)
	}
	if p := points.To; p != nil {
		words += fmt.Sprintf(", to the point %g,%g", p.X, p.Y)
	}
	return words
}
