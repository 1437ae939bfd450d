package host

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// This file holds NeuroBrowser's readers of one kind of thing. Each may fill a whole reply.

const (
	maxListed       = 500 // links, prices, or rows of one table
	maxListedTables = 50
)

type listing map[string]any

func (s *Session) queryDOM(ctx context.Context, m *move) (string, error) {
	now, nodes, omitted, err := s.matches(ctx, m.Target)
	if err != nil {
		return "", err
	}
	type element struct {
		target
		Text       string            `json:"text"`
		Value      string            `json:"value,omitempty"`
		Attributes map[string]string `json:"attributes"`
	}
	elements := make([]element, len(nodes))
	for j, i := range nodes {
		n := &now.safe.Nodes[i]
		elements[j] = element{targetOf(n), clip(now.safe.Text(i), 2*maxLabel), clip(n.Value, 2*maxLabel), map[string]string{}}
		for _, a := range n.Attrs {
			elements[j].Attributes[a.Key] = a.Value
		}
	}
	s.remember(now.page, false)
	return list("elements", elements, len(elements), append(s.caveats(now), omitted...)), nil
}

func (s *Session) getText(ctx context.Context, m *move) (string, error) {
	now, nodes, omitted, err := s.matches(ctx, m.Target)
	if err != nil {
		return "", err
	}
	if len(nodes) == 0 {
		return "", fail(sdk.NotFound, "nothing that is shown matches %s", sdk.Quote(m.Target))
	}
	var texts []string
	slices.Sort(nodes)
	for end, j := 0, 0; j < len(nodes); j++ {
		if i := nodes[j]; i >= end { // or else it has been read with the match around it
			n := &now.safe.Nodes[i]
			texts, end = append(texts, cmp.Or(now.safe.Text(i), n.Value, n.Name)), now.safe.End(i)
		}
	}
	whole := printable(strings.Join(texts, "\n"))
	text := firstBytes(whole, maxTextBytes)
	for _, note := range cut(append(s.caveats(now), omitted...), "text bytes", len(text), len(whole)) {
		text += "\n[" + note + "]"
	}
	return text, nil
}

func (s *Session) getLinks(ctx context.Context, _ *move) (string, error) {
	now, err := s.look(ctx)
	if err != nil {
		return "", err
	}
	links := linksOf(now.safe)
	return list("links", links, len(links), s.caveats(now)), nil
}

func (s *Session) getPrices(ctx context.Context, _ *move) (string, error) {
	now, err := s.look(ctx)
	if err != nil {
		return "", err
	}
	prices, total := extract.Prices(now.safe, maxListed)
	return list("prices", prices, total, s.caveats(now)), nil
}

func (s *Session) getTables(ctx context.Context, _ *move) (string, error) {
	now, err := s.look(ctx)
	if err != nil {
		return "", err
	}
	nodes, caveats := extract.Tables(now.safe, 0), s.caveats(now)
	return fit(func(share fraction) any {
		tables, omitted := tablesOf(now.safe, nodes, share.of(maxListedTables), share.of(maxListed), slices.Clone(caveats))
		return listing{"tables": tables, "omissions": omitted}
	}), nil
}

// list returns as many of the items as fit in a reply, of a total.
func list[T any](name string, items []T, total int, omitted []string) string {
	return fit(func(share fraction) any {
		kept := first(items, share.of(maxListed))
		return listing{name: kept, "omissions": cut(slices.Clone(omitted), name, len(kept), total)}
	})
}

// waitOrSettle tells apart the two tools that are called wait.
func (s *Session) waitOrSettle(ctx context.Context, m *move) (string, error) {
	if !m.Traits.Has(tools.Settles) {
		return s.wait(ctx, m)
	}
	unsettled, err := s.settle(ctx, sdk.Wait, m)
	if err != nil {
		return "", err
	}
	if unsettled != "" {
		return "", fail(sdk.Timeout, "the page has not come to rest: %s", unsettled)
	}
	_, err = s.look(ctx)
	return "The page is ready.", err
}
