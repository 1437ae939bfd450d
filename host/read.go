package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// readers holds the tools that only look or wait, each with what gives its output.
var readers = map[string]func(*Session, context.Context, *move) (string, error){
	"snapshot":   (*Session).snapshot,
	"screenshot": (*Session).screenshot,
	"wait":       (*Session).waitOrSettle,
	"inspect":    (*Session).inspect,
	"logs":       (*Session).logs,
	"tabs":       (*Session).tabs,

	"observe_page": (*Session).observePage,
	"query_dom":    (*Session).queryDOM,
	"get_text":     (*Session).getText,
	"get_links":    (*Session).getLinks,
	"get_prices":   (*Session).getPrices,
	"get_tables":   (*Session).getTables,

	"search_personal_memory": (*Session).searchMemory,
	"inspect_active_page":    (*Session).inspectActivePage,
}

func (s *Session) snapshot(ctx context.Context, m *move) (string, error) {
	seen, err := s.observe(ctx, Query{Full: m.Full, Scope: m.Target, Search: m.Search, Part: m.Part})
	if err != nil {
		return "", err
	}
	return seen.String(), nil
}

func (s *Session) screenshot(ctx context.Context, m *move) (_ string, err error) {
	m.out.Image, err = s.picture(ctx)
	return "", err
}

func (s *Session) inspect(ctx context.Context, m *move) (string, error) {
	now, i, err := s.subject(ctx, m)
	if err != nil {
		return "", err
	}
	p, n := now.safe, now.safe.Nodes[i]
	if i == 0 {
		v := p.Viewport
		return fmt.Sprintf("%stab %d, HTTP status %d, %d nodes, %d console errors\nviewport %dx%d at %d,%d of a page %dx%d\nframes %s",
			heading(p.URL, p.Title), p.Tab, p.Status, len(p.Nodes), p.Errors, v.W, v.H, v.X, v.Y, n.Box.W, n.Box.H, cmp.Or(quoteAll(p.Frames[1:]), "none")), nil
	}
	lines := []string{
		n.Ref.String() + " " + label(n),
		fmt.Sprintf("tag %s, box %dx%d at %d,%d", sdk.Quote(n.Tag), n.Box.W, n.Box.H, n.Box.X, n.Box.Y),
		"states " + cmp.Or(strings.Join(n.States.Names(), ", "), "none"),
	}
	for _, a := range slices.Concat(n.Attrs, []sdk.Attr{{Key: "value", Value: n.Value}, {Key: "text", Value: p.Text(i)}}) {
		if a.Value != "" {
			lines = append(lines, a.Key+" "+sdk.Quote(clip(a.Value, 1000)))
		}
	}
	return strings.Join(lines, "\n"), nil
}

func (s *Session) logs(ctx context.Context, _ *move) (string, error) {
	lines, err := s.backend.Logs(ctx)
	if err != nil {
		return "", err
	}
	if hosts := s.BlockedHosts(); len(hosts) > 0 {
		lines = append(lines, "blocked hosts: "+quoteAll(hosts))
	}
	return s.screen(ctx, cmp.Or(strings.Join(lines, "\n"), "Nothing has been logged."))
}

func (s *Session) tabs(ctx context.Context, _ *move) (string, error) {
	tabs, err := s.backend.Tabs(ctx)
	if err != nil {
		return "", err
	}
	var lines []string
	for _, t := range tabs {
		line := fmt.Sprintf("tab %d %s url=%s", t.Number, sdk.Quote(clip(t.Title, 120)), sdk.Quote(clip(t.URL, 300)))
		if t.Active {
			line += " active"
		}
		lines = append(lines, line)
	}
	return s.screen(ctx, strings.Join(lines, "\n"))
}

// label describes a node by its role and the start of its name.
func label(n sdk.Node) string {
	n.Name = clip(n.Name, 120)
	return n.Label()
}
