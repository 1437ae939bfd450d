package distill

import (
	"cmp"
	"math"
	"slices"

	"github.com/wasmharness/harness/plugins/internal/view"
	"github.com/wasmharness/harness/sdk"
)

// A goal names few of the controls that it needs: nobody asks to press Save. So each
// control gets a score, in log-odds, from what it is, where it is, and the goal's words.
const (
	perMatch   = 1.5 // for a whole name of the page's rarest words
	perContext = 1.0 // for such a word in its row or heading
	isField    = 0.8
	isSubmit   = 1.5 // it sends a form, as Save and a search box do
	isNew      = 1.2 // it came after the page had loaded
	inPopup    = 1.5
	inSameForm = 0.8 // as the focus
	nearFocus  = 1.5 // at most; it fades over focusReach lines
	onScreen   = 0.7
	inFooter   = -1.5
	isDisabled = -2.5
	isUnseen   = -0.7
	isNameless = -0.5
	perRepeat  = -0.8 // times the logarithm of its place among its like
	perLength  = -0.7 // times the logarithm of its cost

	focusReach = 8
	maxLikely  = 150
	lineBytes  = 24 // what a line costs besides its text
	sentence   = 60 // bytes
)

// bySalience is [byGoal], with the likeliest controls before the weaker matches. A dialog's
// lines come after them too, since its controls are among the likeliest and its text may be long.
func bySalience(goal string) ranking {
	return func(d *draft) []tier {
		urgent, rest := d.attention()
		m := newMatcher(d, termsOf(goal))
		matches, share := m.matches(), 100-d.prosePercent()
		spare := d.screenShare()
		return slices.Concat(urgent[1:], []tier{
			{lines: matches, percent: 30, limit: hitText},
			{lines: m.controls(goal), percent: 45, spare: max(spare, d.budget*share/250), brief: true},
			{lines: m.likely(goal), percent: share, spare: spare * 2 / 3, brief: true},
			urgent[0],
			{lines: matches, percent: 100, spare: spare, limit: hitText},
		}, rest)
	}
}

// prosePercent says how far a page is one to read, where a goal more often wants a passage than a button.
// It is 0 if sentences are under 15% of the page, as an application's help texts are, and 100 from 40%.
func (d *draft) prosePercent() int {
	prose, all := 0, 1
	for i := range d.Lines {
		size := min(len(d.Lines[i].Text), hitText)
		all += lineBytes + size
		if size >= sentence && d.Node(i).Role == "text" {
			prose += size
		}
	}
	return min(max(400*prose/all-60, 0), 100)
}

// A place is what a line has from the lines around it.
type place struct {
	form          int // its line, or -1
	item          int // that of its row, or -1
	popup, footer bool
}

func (d *draft) places() (all []place, focus int) {
	all, focus = make([]place, len(d.Lines)), -1
	for i := range d.Lines {
		p, n := place{form: -1, item: -1}, d.Node(i)
		if up := d.Lines[i].Parent; up >= 0 {
			p = all[up]
		}
		switch {
		case n.Role == "form":
			p.form = i
		case view.IsItem(n):
			p.item = i
		case n.Role == "contentinfo":
			p.footer = true
		case view.IsDialog(n) || (n.Role == "menu" || n.Role == "listbox" && n.Tag != "select") && !n.Is(sdk.Collapsed):
			p.popup = true
		}
		if n.Is(sdk.Focused) {
			focus = i
		}
		all[i] = p
	}
	return all, focus
}

// likely returns the controls by their score, the best first.
func (m *matcher) likely(goal string) (controls []int) {
	places, focus := m.places()
	scores, words := make([]float64, len(m.Lines)), m.wordScores(sdk.Fold(goal), places)
	// Refs are given out in order, so one that is higher than a later line's is newer than that.
	lowestAfter := sdk.Ref(math.MaxUint32)
	for i := len(m.Lines) - 1; i >= 0; i-- {
		n := m.Node(i)
		late := n.Ref > lowestAfter
		lowestAfter = min(lowestAfter, n.Ref)
		if !n.Is(sdk.Interactive|sdk.Draggable) || n.Is(sdk.Inert) || m.onlyWraps(i) {
			continue
		}
		p, text, seen := places[i], m.Lines[i].Text, n.Box.Overlaps(m.Page.Viewport)
		if n.Role == "link" && !seen && words[i] == 0 && !late && !p.popup {
			continue // nothing speaks for it, and a page has hundreds
		}
		scores[i] = words[i] + perLength*math.Log(float64(lineBytes+min(len(text), shortText))) +
			when(view.IsField(n), isField) + when(n.Is(sdk.Submits), isSubmit) + when(late, isNew) + when(p.popup, inPopup) +
			when(seen, onScreen) + when(p.footer, inFooter) +
			when(n.Is(sdk.Disabled), isDisabled) + when(n.Is(sdk.Unseen), isUnseen) + when(text == "" && !view.IsField(n), isNameless)
		if focus >= 0 {
			scores[i] += when(p.form >= 0 && p.form == places[focus].form, inSameForm) + nearFocus*math.Exp(-math.Abs(float64(i-focus))/focusReach)
		}
		controls = append(controls, i)
	}
	byScore := func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) }
	slices.SortFunc(controls, byScore)
	controls = controls[:min(len(controls), 4*maxLikely)]
	alike := map[shape]float64{}
	for _, i := range controls {
		s := m.shapeOf(i)
		alike[s]++
		scores[i] += perRepeat * math.Log(alike[s])
	}
	slices.SortFunc(controls, byScore)
	return controls[:min(len(controls), maxLikely)]
}

func when(holds bool, score float64) float64 {
	if holds {
		return score
	}
	return 0
}

// onlyWraps reports whether a line is a nameless box around another control.
func (d *draft) onlyWraps(i int) bool {
	return d.Lines[i].Text == "" && d.Node(i).Is(sdk.Clickable) && i+1 < len(d.Lines) && d.Lines[i+1].Parent == i && d.Node(i+1).Is(sdk.Interactive)
}

// wordScores returns what each control gains from the goal's words, in its own name and around it. The goal is folded.
func (m *matcher) wordScores(goal string, places []place) []float64 {
	scores := make([]float64, len(m.Lines))
	if m.found == nil {
		return scores
	}
	inItem := make([]uint32, len(m.Lines))
	for i, p := range places {
		if p.item >= 0 {
			inItem[p.item] |= m.found[i]
		}
	}
	rarest, fits := math.Log(float64(len(m.Lines)+1)), map[string]float64{}
	for i, own := range m.found {
		if !m.Node(i).Is(sdk.Interactive | sdk.Draggable) {
			continue
		}
		around := m.around(i)
		if item := places[i].item; item >= 0 {
			around |= inItem[item]
		}
		if m.Lines[i].Text == "" { // its label is beside it
			around |= m.found[max(i-1, 0)] | m.found[min(i+1, len(m.found)-1)]
		}
		scores[i] = perContext * min(m.weigh(around&^own)/rarest, 2)
		if own != 0 {
			name := m.Lines[i].Text
			if _, known := fits[name]; !known {
				fits[name] = m.fit(sdk.Fold(name), goal)
			}
			scores[i] += perMatch * min(m.weigh(own)/rarest, 2) * fits[name]
		}
	}
	return scores
}

// A shape is what the controls of a list have in common: their role, their look, and their names but for the numbers.
type shape struct {
	role, class string
	name        uint32
}

func (d *draft) shapeOf(i int) shape {
	s := shape{role: d.Node(i).Role}
	if d.Lines[i].Text == "" {
		s.class = d.Node(i).Attr("icon") + d.Node(i).Attr("class")
	}
	for _, c := range []byte(d.Lines[i].Text) {
		if c < '0' || c > '9' {
			s.name = s.name*31 + uint32(c)
		}
	}
	return s
}
