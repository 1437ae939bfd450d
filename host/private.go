package host

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/sdk"
)

// This file takes the host's own types through the redactor, and private text out of pictures.

func (s *Session) notePrivate(page *sdk.Page, found []sdk.Finding) {
	var index map[sdk.Ref]int
	for _, f := range found {
		if !f.Private {
			continue
		}
		if index == nil {
			index = contract.Index(page)
		}
		s.redact.AddPrivate((*contract.Field(&page.Nodes[index[f.Ref]], f.Field))[f.Start:f.End])
	}
}

func each(texts []string, mask func(string) string) []string {
	masked := slices.Clone(texts)
	for i, text := range texts {
		masked[i] = mask(text)
	}
	return masked
}

// withoutPrivateURLs covers the part of a page that no scanner reads.
func (s *Session) withoutPrivateURLs(page *sdk.Page) *sdk.Page {
	if !s.redact.HasPrivate() {
		return page
	}
	hidden := *page
	hidden.URL, hidden.Frames = s.redact.ForPlugin(page.URL), each(page.Frames, s.redact.ForPlugin)
	return &hidden
}

func (s *Session) decisionForCaller(d guard.Decision) guard.Decision {
	d.Reasons = each(d.Reasons, s.redact.ForPlugin)
	return d
}

// confirmationForCaller returns one that is fit for an MCP client.
func (s *Session) confirmationForCaller(c Confirmation) Confirmation {
	if !s.redact.HasPrivate() {
		return c
	}
	c.unmasked = new(c)
	c.Decision = s.decisionForCaller(c.Decision)
	for _, text := range []*string{&c.Element, &c.Context, &c.URL, &c.Title, &c.Action.URL, &c.Action.Option} {
		*text = s.redact.ForPlugin(*text)
	}
	if c.Request != nil {
		c.Request = new(c.Request.Masked(s.redact.ForPlugin))
	}
	return c
}

// boxesOf returns where the spans are in the viewport.
func boxesOf(page *sdk.Page, spans []sdk.Finding) (boxes []sdk.Box) {
	if len(spans) == 0 {
		return nil
	}
	index := contract.Index(page)
	for _, f := range spans {
		if i := index[f.Ref]; i > 0 { // the title is not in the picture
			boxes = append(boxes, onScreen(page, i))
		}
	}
	return boxes
}

func (now *sight) privateBoxes() []sdk.Box {
	if now == nil {
		return nil
	}
	return boxesOf(now.page, now.findings.private())
}

// picture takes a screenshot for a model, and paints over whatever is private
// just before or after it is taken.
func (s *Session) picture(ctx context.Context) ([]byte, error) {
	before, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	picture, err := s.backend.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	after, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	return blot(picture, append(before.privateBoxes(), after.privateBoxes()...))
}

// textToVerify returns what a move's field is to show of its text, once both are masked.
func (s *Session) textToVerify(m *move) string {
	masked := s.redact.ForPlugin(m.Action.Text)
	if masked == m.Action.Text || m.before == nil {
		return masked
	}
	if i := m.before.page.Index(m.Action.Ref); i >= 0 && m.before.page.Nodes[i].Is(sdk.Sensitive) {
		return strings.Repeat("•", utf8.RuneCountInString(m.Action.Text))
	}
	return masked
}
