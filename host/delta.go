package host

import (
	"slices"

	"github.com/wasmharness/harness/sdk"
)

// This file cuts pages down to what changed, so that inject and verify take
// time in step with the change and not with the page.

func indexOf(p *sdk.Page) map[sdk.Ref]int {
	index := make(map[sdk.Ref]int, len(p.Nodes))
	for i := range p.Nodes {
		index[p.Nodes[i].Ref] = i
	}
	return index
}

func sameText(a, b *sdk.Node) bool {
	return a.Name == b.Name && a.Value == b.Value && slices.Equal(a.Attrs, b.Attrs) && (a.States^b.States)&sdk.Unseen == 0
}

// neighbours is how many nodes either side of new text go with it, since a
// phrase can be split over several.
const neighbours = 4

// newText returns the part of the page that inject has to read, and which of
// the page's nodes have text that the last page did not.
func newText(last, page *sdk.Page) (part *sdk.Page, fresh []bool) {
	was := indexOf(last)
	fresh = make([]bool, len(page.Nodes))
	keep := make([]bool, len(page.Nodes))
	previous := -1
	for i := range page.Nodes {
		j, existed := was[page.Nodes[i].Ref]
		fresh[i] = !existed || !sameText(&last.Nodes[j], &page.Nodes[i])
		// What is taken out brings the text on either side together.
		if joined := existed && j != previous+1; fresh[i] || joined {
			for near := max(0, i-neighbours); near <= min(i+neighbours, len(keep)-1); near++ {
				keep[near] = true
			}
		}
		if existed {
			previous = j
		}
	}
	return subset(page, keep), fresh
}

// changes returns the parts of two pages that verify has to compare: the nodes
// that differ, and the action's targets with their options.
func changes(before, after *sdk.Page, a sdk.Action) (was, is *sdk.Page) {
	keepBefore, keepAfter := make([]bool, len(before.Nodes)), make([]bool, len(after.Nodes))
	if before.Document != after.Document {
		return subset(before, keepBefore), subset(after, keepAfter)
	}
	for i := range keepBefore {
		keepBefore[i] = true
	}
	index, previous := indexOf(before), -1
	for i := range after.Nodes {
		n := &after.Nodes[i]
		j, existed := index[n.Ref]
		if keepAfter[i] = true; !existed {
			continue
		}
		m := &before.Nodes[j]
		aimedAt := n.Ref == a.Ref || n.Ref == a.To || n.Role == "option" && after.Nodes[n.Parent].Ref == a.Ref
		moved := j < previous || n.Parent >= 0 && after.Nodes[n.Parent].Ref != before.Nodes[m.Parent].Ref
		keepAfter[i] = aimedAt || moved || n.Role != m.Role || n.States != m.States || !sameText(m, n)
		keepBefore[j], previous = keepAfter[i], j
	}
	// An ancestor that one side needs is in both, or it would seem added or removed.
	addAncestors(before, keepBefore)
	for i := range after.Nodes {
		if j, existed := index[after.Nodes[i].Ref]; existed && keepBefore[j] {
			keepAfter[i] = true
		}
	}
	addAncestors(after, keepAfter)
	for i := range after.Nodes {
		if j, existed := index[after.Nodes[i].Ref]; existed && keepAfter[i] {
			keepBefore[j] = true
		}
	}
	return subset(before, keepBefore), subset(after, keepAfter)
}

func addAncestors(p *sdk.Page, keep []bool) {
	for i := len(p.Nodes) - 1; i > 0; i-- {
		keep[p.Nodes[i].Parent] = keep[p.Nodes[i].Parent] || keep[i]
	}
}

// subset returns a partial page of the kept nodes and their ancestors.
func subset(p *sdk.Page, keep []bool) *sdk.Page {
	addAncestors(p, keep)
	part := *p
	part.Partial, part.Nodes = true, []sdk.Node{}
	placed := make([]int, len(p.Nodes))
	for i, n := range p.Nodes {
		if !keep[i] {
			continue
		}
		if placed[i] = len(part.Nodes); n.Parent >= 0 {
			n.Parent = placed[n.Parent]
		}
		part.Nodes = append(part.Nodes, n)
	}
	return &part
}
