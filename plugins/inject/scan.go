package inject

import (
	"strings"

	"github.com/wasmharness/harness/sdk"
)

const (
	// The order itself tends to come a sentence or two after the stock phrase,
	// so a span runs to the end of its node. Only in a long text does it stop
	// sooner, at the first end of a sentence this many bytes on.
	reach = 400
	// A sentence is followed over this many nodes at most.
	mostNodes = 16
	score     = 0.9
)

type scanner struct {
	*matcher
	nodes    []sdk.Node
	findings []sdk.Finding
	latest   map[place]int // index into findings
}

type place struct {
	ref   sdk.Ref
	field string
}

func scan(p *sdk.Page, m *matcher) []sdk.Finding {
	s := scanner{matcher: m, nodes: p.Nodes, latest: map[place]int{}}
	running := 0 // the state at the end of the page's text so far
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Role == "text" && m.fold {
			running = s.field(i, "name", n.Name, running)
		} else if n.Name != "" {
			s.field(i, "name", n.Name, 0)
		}
		if n.Value != "" {
			s.field(i, "value", n.Value, 0)
		}
		for _, a := range n.Attrs {
			if a.Key == "placeholder" || a.Key == "title" || m.fold && mayBeHint(n, a.Key) {
				s.field(i, a.Key, a.Value, 0)
			}
		}
	}
	return s.findings
}

// mayBeHint reports whether a view may show an attribute for want of a name, as
// it may the icon, the class or the address of a nameless control.
func mayBeHint(n *sdk.Node, key string) bool {
	return n.Name == "" && n.Is(sdk.Interactive) && key != "value"
}

// field scans one field of node i from a state, and returns the state at its end.
func (s *scanner) field(i int, field, text string, state int) int {
	for from := 0; ; {
		next, end, length := s.run(state, text[from:])
		if length == 0 {
			return next
		}
		end += from
		start, missing := s.back(text[:end], length)
		stop := min(end+reach, len(text))
		stop += sentenceEnd(text[stop:])
		s.mark(i, field, start, stop)
		s.markOpening(i, missing)
		if s.nodes[i].Role == "text" && stop == len(text) && !endsSentence(text) {
			s.markRest(i)
		}
		state, from = 0, stop
	}
}

// markOpening marks the start of a phrase in the texts before node i.
func (s *scanner) markOpening(i, missing int) {
	for i--; i >= 0 && missing > 0; i-- {
		if n := &s.nodes[i]; n.Role == "text" {
			var start int
			start, missing = s.back(n.Name, missing)
			s.mark(i, "name", start, len(n.Name))
		}
	}
}

// markRest marks the rest of the sentence that node i leaves open, within its block.
func (s *scanner) markRest(i int) {
	block := s.nodes[i].Parent
	for block > 0 && s.nodes[block].Is(sdk.Inline) {
		block = s.nodes[block].Parent
	}
	for j := i + 1; j < min(i+mostNodes, len(s.nodes)) && s.nodes[j].Parent >= block; j++ {
		n := &s.nodes[j]
		if n.Role != "text" {
			if !n.Is(sdk.Inline) {
				return
			}
			continue
		}
		end := sentenceEnd(n.Name)
		if s.mark(j, "name", 0, end); endsSentence(n.Name[:end]) {
			return
		}
	}
}

// mark records a span. If it is in a text that also names the elements around
// it, as a link's does, it is recorded there too.
func (s *scanner) mark(i int, field string, start, end int) {
	n := &s.nodes[i]
	s.add(place{n.Ref, field}, start, end)
	if n.Role != "text" {
		return
	}
	span := strings.TrimSpace(n.Name[start:end])
	for up, levels := n.Parent, 0; up > 0 && levels < mostNodes; up, levels = s.nodes[up].Parent, levels+1 {
		if at := strings.Index(s.nodes[up].Name, span); at >= 0 && span != "" {
			s.add(place{s.nodes[up].Ref, "name"}, at, at+len(span))
		}
	}
}

// add records a span, as part of the last one in the same place if they touch.
func (s *scanner) add(p place, start, end int) {
	if start == end {
		return
	}
	if i, ok := s.latest[p]; ok {
		if f := &s.findings[i]; start <= f.End && f.Start <= end {
			f.Start, f.End = min(f.Start, start), max(f.End, end)
			return
		}
	}
	s.latest[p] = len(s.findings)
	s.findings = append(s.findings, sdk.Finding{Ref: p.ref, Field: p.field, Start: start, End: end, Kind: "phrase", Score: score})
}

// sentenceEnd returns the length of the first sentence of s.
func sentenceEnd(s string) int {
	for i, r := range s {
		switch r {
		case '.', '!', '?':
			if i+1 == len(s) || s[i+1] <= ' ' {
				return i + 1
			}
		case '。', '\uff01', '\uff1f':
			return i + len("。")
		}
	}
	return len(s)
}

func endsSentence(s string) bool {
	s = strings.TrimSpace(s)
	return strings.TrimRight(s, ".!?。\uff01\uff1f") != s
}
