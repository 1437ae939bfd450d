package host

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// A sight is a capture that has been scanned for injection.
type sight struct {
	page     *sdk.Page // as it is, for the guard
	safe     *sdk.Page // with the findings withheld, for everyone else
	findings []sdk.Finding
	hash     string // of its state, once the trace has needed it
}

const (
	// findingThreshold is the score from which a finding counts.
	findingThreshold = 0.5
	withheld         = "[withheld: suspected injection]"
)

// look captures the page, and scans what is new in it.
func (s *Session) look(ctx context.Context) (*sight, error) {
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	page, err := s.backend.Capture(ctx)
	if err != nil {
		return nil, err
	}
	if s.sight != nil && s.sight.page == page {
		return s.sight, nil
	}
	s.record.Event(record.Event{Type: "capture", Step: s.steps, File: s.record.Capture(page.Pack())})
	now := &sight{page: page, safe: page}
	if now.findings, err = s.scan(ctx, s.sight, page); err != nil {
		return nil, err
	}
	if len(now.findings) > 0 && s.config.Guard.Injection != guard.InjectionWarn {
		now.safe = withhold(page, now.findings)
	}
	s.sight = now
	return now, nil
}

// pageNow is for a plugin that asks for the page when the host has none at hand.
func (s *Session) pageNow(ctx context.Context) (*sdk.Page, error) {
	now, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	return now.safe, nil
}

// scan returns the findings on a page. On one that was clean, inject reads only
// the new text, unless that turns something up: how far a finding reaches, and
// whether an old one stands, can depend on text that has not changed.
func (s *Session) scan(ctx context.Context, last *sight, page *sdk.Page) ([]sdk.Finding, error) {
	if last == nil || last.page.Document != page.Document {
		return s.inject(ctx, page, page)
	}
	part := newText(last.page, page)
	if len(part.Nodes) == 0 && len(page.Nodes) == len(last.page.Nodes) {
		return last.findings, nil
	}
	if len(last.findings) == 0 {
		if findings, err := s.inject(ctx, part, page); len(findings) == 0 {
			return nil, err
		}
	}
	return s.inject(ctx, page, page)
}

// inject has the scanner read a part of a page, and checks what it reports.
func (s *Session) inject(ctx context.Context, part, page *sdk.Page) (findings []sdk.Finding, _ error) {
	if len(part.Nodes) == 0 {
		return nil, nil
	}
	scanner, req := s.plugins[sdk.Inject], &sdk.InjectRequest{Request: sdk.Request{Page: part}}
	reply, err := decide[sdk.InjectReply](ctx, s, scanner, req, whole{page: page})
	if err != nil || len(reply.Findings) == 0 {
		return nil, err
	}
	index, known := indexOf(page), map[sdk.Finding]bool{}
	for _, f := range reply.Findings {
		i, ok := index[f.Ref]
		if !ok {
			return nil, fault(scanner, "reported a finding in %s, which is not on the page", f.Ref)
		}
		if text := field(&page.Nodes[i], f.Field); text == nil || f.Start < 0 || f.Start >= f.End || f.End > len(*text) {
			return nil, fault(scanner, "reported bytes %d to %d of %s of %s, which has no such text", f.Start, f.End, sdk.Quote(f.Field), f.Ref)
		}
		if f.Kind = printable(f.Kind); f.Score >= findingThreshold && !known[f] {
			findings, known[f] = append(findings, f), true
		}
	}
	return findings, nil
}

// field returns the text that a finding names, or nil. Name and value are
// attributes too, and mean those where the node has none of its own.
func field(n *sdk.Node, name string) *string {
	switch {
	case name == "name" && n.Name != "":
		return &n.Name
	case name == "value" && n.Value != "":
		return &n.Value
	}
	if i := slices.IndexFunc(n.Attrs, func(a sdk.Attr) bool { return a.Key == name }); i >= 0 {
		return &n.Attrs[i].Value
	}
	return nil
}

// withhold returns a copy of the page without the spans of the findings.
func withhold(page *sdk.Page, findings []sdk.Finding) *sdk.Page {
	type place struct {
		ref   sdk.Ref
		field string
	}
	spans := map[place][]sdk.Finding{}
	for _, f := range findings {
		spans[place{f.Ref, f.Field}] = append(spans[place{f.Ref, f.Field}], f)
	}
	safe, index := *page, indexOf(page)
	safe.Nodes = slices.Clone(page.Nodes)
	for at, found := range spans {
		n := &safe.Nodes[index[at.ref]]
		n.Attrs = slices.Clone(n.Attrs)
		text := field(n, at.field)
		*text = without(*text, found)
	}
	safe.Title = safe.Nodes[0].Name
	return &safe
}

func without(text string, spans []sdk.Finding) string {
	slices.SortFunc(spans, func(a, b sdk.Finding) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for i, span := range spans {
		if span.Start > done || i == 0 {
			out.WriteString(text[done:span.Start] + withheld)
		}
		done = max(done, span.End)
	}
	return strings.ToValidUTF8(out.String()+text[done:], string(utf8.RuneError))
}
