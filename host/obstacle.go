package host

import (
	"slices"

	"github.com/wasmharness/harness/internal/browser"
)

// foreseeObstacle says why the run could not be resumed if it paused at the
// move, as far as that is known. A session that cannot pause has none.
func (s *Session) foreseeObstacle(m *move) string {
	if s.trail == nil || s.sight == nil {
		return ""
	}
	t, page := *s.trail, s.sight.page
	t.reach(page, s.footprint())
	if t.Obstacle != "" {
		return t.Obstacle
	}
	if m.points() != (browser.Points{}) {
		return "the action was aimed at a point, where something else may be by then"
	}
	for i := range page.Nodes {
		switch n := &page.Nodes[i]; {
		case setting(n) == "":
		case slices.Contains(t.byHand, n.Ref):
			return "the page holds what a person entered by hand, which is not recorded"
		case n.Attr("type") == "file":
			return "a file has been put into the form, and would not be again"
		}
	}
	return ""
}
