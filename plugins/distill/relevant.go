package distill

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/plugins/internal/view"
	"github.com/wasmharness/harness/sdk"
)

const (
	goalTokens = 1200
	maxHits    = 200
	hitText    = 700 // bytes that a hit keeps
	titleReach = 3   // lines that a heading or a term brings with it
	usualText  = 120 // bytes in a line whose matches are not discounted for its length
)

// byGoal ranks the lines that match the goal, with their context, after the
// urgent ones and ahead of the rest.
func byGoal(goal string) ranking {
	return func(d *draft) []tier {
		urgent, rest := d.attention()
		m := newMatcher(d, termsOf(goal))
		lines, spare := m.matches(), d.screenShare()
		return slices.Concat(urgent, []tier{
			{lines: lines, percent: 30, limit: hitText},
			{lines: m.controls(goal), percent: 45, spare: spare, brief: true},
			{lines: lines, percent: 100, spare: spare, limit: hitText},
		}, rest)
	}
}

// screenShare returns the tokens that are kept for what is on screen: few of a small view, and half of a large one.
func (d *draft) screenShare() int { return min(max(d.budget-goalTokens, d.budget/10), d.budget/2) }

// A matcher knows which of a goal's terms each line has.
type matcher struct {
	*draft
	*prefilter
	weights []float64 // by term: the rarer, the more
	found   []uint32  // by line
	// heading holds, by line, the heading above it, or -1. title is the same, but prefers the term that the line defines.
	heading, title []int
}

func newMatcher(d *draft, terms []string) *matcher {
	m := &matcher{draft: d, prefilter: newPrefilter(terms), weights: make([]float64, len(terms))}
	if len(terms) == 0 {
		return m
	}
	m.found, m.heading, m.title = make([]uint32, len(d.Lines)), make([]int, len(d.Lines)), make([]int, len(d.Lines))
	counts := make([]float64, len(terms))
	heading, title, titleEnd := -1, -1, 0
	for i := range d.Lines {
		m.found[i] = m.termsIn(m.wordsOf(i))
		for rest := m.found[i]; rest != 0; rest &= rest - 1 {
			counts[bits.TrailingZeros32(rest)]++
		}
		if d.Lines[i].Node >= titleEnd {
			title = heading
		}
		m.heading[i], m.title[i] = heading, title
		switch n := d.Node(i); n.Role {
		case "heading":
			heading, title = i, i
			m.heading[i], m.title[i] = -1, -1
		case "term":
			m.title[i] = heading
			title, titleEnd = i, d.End(max(n.Parent, 0))
		}
	}
	for t, count := range counts {
		m.weights[t] = math.Log(1 + (float64(len(d.Lines))-count+0.5)/(count+0.5))
	}
	return m
}

// wordsOf returns all the text by which a goal may refer to a line.
func (m *matcher) wordsOf(i int) string {
	l, n := &m.Lines[i], m.Node(i)
	if !n.Is(sdk.Interactive) {
		return l.Text
	}
	words := []string{l.Text, l.Value}
	for _, a := range n.Attrs {
		switch a.Key {
		case "href": // its last part, as the rest is much the same in every link
			words = append(words, a.Value[strings.LastIndexAny(strings.TrimRight(a.Value, "/"), "/#")+1:])
		case "placeholder", "title", "name", "icon":
			words = append(words, a.Value)
		}
	}
	for option := l.Node + 1; view.ListsOptions(n) && option < m.End(l.Node); option++ {
		words = append(words, m.Page.Nodes[option].Name)
	}
	return strings.Join(words, " ")
}

// matches returns the hits, each with its context.
func (m *matcher) matches() (lines []int) {
	for _, hit := range m.hits() {
		m.excerpt(hit)
		lines = m.appendWithContext(lines, hit)
	}
	return lines
}

// hits returns the lines that have a term, the best first.
func (m *matcher) hits() []int {
	if m.found == nil {
		return nil
	}
	var hits []int
	aside, scores := m.asides(), make([]float64, len(m.found))
	for i, own := range m.found {
		if own == 0 {
			continue
		}
		length := float64(min(max(len(m.Lines[i].Text), usualText), hitText)) / usualText
		scores[i] = m.weigh(own)/(0.85+0.15*length) + m.weigh(m.around(i)&^own)/2
		if aside[i] {
			scores[i] *= 0.8
		}
		hits = append(hits, i)
	}
	slices.SortFunc(hits, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return hits[:min(len(hits), maxHits)]
}

func (m *matcher) weigh(found uint32) (sum float64) {
	for ; found != 0; found &= found - 1 {
		sum += m.weights[bits.TrailingZeros32(found)]
	}
	return sum
}

// around returns the terms in a line's heading and parent, and in the line that it introduces.
func (m *matcher) around(i int) (found uint32) {
	for _, above := range [...]int{m.heading[i], m.title[i], m.Lines[i].Parent} {
		if above >= 0 {
			found |= m.found[above]
		}
	}
	if next := m.skipNested(i); next < len(m.found) && m.title[next] == i {
		found |= m.found[next]
	}
	return found
}

// skipNested returns the first line after line i that is not nested in it, within reach.
func (m *matcher) skipNested(i int) int {
	next := i + 1
	for next < min(len(m.Lines), i+itemReach) && m.Lines[next].Depth > m.Lines[i].Depth {
		next++
	}
	return next
}

// appendWithContext appends a hit, and what a reader needs to make sense of it.
func (m *matcher) appendWithContext(lines []int, hit int) []int {
	lines = append(lines, hit, m.title[hit]) // the picker passes over -1
	item := hit
	if up := m.Lines[hit].Parent; up >= 0 && view.IsItem(m.Node(up)) {
		item = up
	}
	switch n := m.Node(item); {
	case n.Role == "heading" || n.Role == "term":
		for next, left := m.skipNested(hit), titleReach; left > 0 && next < len(m.Lines) && m.title[next] == hit; left-- {
			lines, next = append(lines, next), m.skipNested(next)
		}
	case view.IsItem(n):
		for j, end := item+1, m.skipNested(item); j < end; j++ {
			lines = append(lines, j)
		}
		if table := m.Lines[item].Parent; n.Role == "row" && table >= 0 {
			lines = append(lines, m.firstRow(table))
		}
	case view.IsField(n) && hit > 0 && m.Node(hit-1).Role == "text":
		lines = append(lines, hit-1) // its label
	case n.Role == "text" && hit+1 < len(m.Lines) && (view.IsField(m.Node(hit+1)) || len(m.Lines[hit].Text) < shortText/2):
		lines = append(lines, hit+1) // what it labels
	}
	return lines
}

func (m *matcher) firstRow(table int) int {
	for i := table + 1; i < min(table+itemReach, len(m.Lines)); i++ {
		if m.Node(i).Role == "row" {
			return i
		}
	}
	return -1
}

// excerpt starts a long text shortly before its rarest term, if that would be cut off.
func (m *matcher) excerpt(hit int) {
	l := &m.Lines[hit]
	if len(l.Text) <= hitText || m.Node(hit).Role != "text" {
		return
	}
	// Unlike Fold, this leaves nearly every character where it is.
	lower, start, best := strings.ToLower(l.Text), 0, 0.0
	for t, term := range m.terms {
		if at := indexTerm(lower, term); at >= 0 && m.weights[t] > best {
			start, best = min(at, len(l.Text)-1), m.weights[t]
		}
	}
	if start < hitText-usualText {
		return
	}
	start = len(stringsx.Prefix(l.Text, start-usualText))
	l.Text, l.Excerpt = l.Text[start:], true
}

const maxControls = 60

// controls returns the controls that the goal may mean, the best first. Text is ranked by how much
// of the goal it has. A control is also ranked by how much of its name is in the goal.
func (m *matcher) controls(goal string) []int {
	type target struct{ name, href string }
	var hits []int
	goal, seen, scores := sdk.Fold(goal), map[target]bool{}, make([]float64, len(m.found))
	fits := map[string]float64{} // by name, since a list repeats its controls
	for i, own := range m.found {
		n, name := m.Node(i), m.Lines[i].Text
		if own == 0 || !n.Is(sdk.Interactive) {
			continue
		}
		// Links that look and lead alike are one choice.
		if t := (target{sdk.Fold(name), n.Attr("href")}); t.href != "" && seen[t] {
			continue
		} else if t.href != "" {
			seen[t] = true
		}
		fit, known := fits[name]
		if !known {
			fit = m.fit(sdk.Fold(name), goal)
			fits[name] = fit
		}
		hits, scores[i] = append(hits, i), m.weigh(own)*fit+m.weigh(m.around(i)&^own)/4
	}
	slices.SortFunc(hits, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return hits[:min(len(hits), maxControls)]
}

// fit says how well a control's name fits the goal. Both are folded.
func (m *matcher) fit(name, goal string) float64 {
	if isSpeltOut(name, goal) {
		return (0.5 + m.coverage(name)) * 1.5
	}
	return 0.5 + m.coverage(name)
}

// coverage returns the share of a name's words that the goal has.
func (m *matcher) coverage(name string) float64 {
	words, found := 0.0, 0.0
	for _, word := range stringsx.Words(name) {
		if m.termsIn(word) != 0 {
			words, found = words+1, found+1
		} else if !isFiller(word) && strings.ContainsFunc(word, unicode.IsLetter) {
			words++
		}
	}
	return found / max(words, 1)
}

// isSpeltOut reports whether the goal has the name as it stands, and not as part of a longer one.
func isSpeltOut(name, goal string) bool {
	before, after, found := strings.Cut(goal, name)
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return found && name != "" && !stringsx.IsWordRune(last) && !stringsx.IsWordRune(next)
}
