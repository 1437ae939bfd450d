package host

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// This file keeps private text out of what no scanner reads: addresses, the
// host's own messages, and pictures.

// privateTexts holds what scanners have found private in a session, each text
// with a word of it that no escaping changes.
type privateTexts map[string]string

const (
	// minEcho is the length under which a text would be found everywhere.
	minEcho = 4
	// maxAnchor is how much of a text is sure to be left when a message cuts it short.
	maxAnchor = 8
)

func (known *privateTexts) note(page *sdk.Page, found []sdk.Finding) {
	var index map[sdk.Ref]int
	for _, f := range found {
		if !f.Private || f.End-f.Start < minEcho {
			continue
		}
		if index == nil {
			index = contract.Index(page)
		}
		if *known == nil {
			*known = privateTexts{}
		}
		text := strings.Clone((*contract.Field(&page.Nodes[index[f.Ref]], f.Field))[f.Start:f.End])
		(*known)[text] = anchorOf(text)
	}
}

func anchorOf(text string) (anchor string) {
	isEscapable := func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text[:min(len(text), maxAnchor)], isEscapable) {
		if len(word) > len(anchor) {
			anchor = word
		}
	}
	return strings.ToLower(anchor)
}

// hide withholds them from a text, also where they are escaped or cut short.
func (known privateTexts) hide(text string) string {
	if len(known) == 0 || text == "" {
		return text
	}
	var scrubber record.Scrubber
	lower := strings.ToLower(text)
	for private, anchor := range known {
		if strings.Contains(lower, anchor) {
			scrubber.Replace(private, withheldPrivate)
		}
	}
	return scrubber.Text(text)
}

func (known privateTexts) hideAll(texts []string) []string {
	hidden := slices.Clone(texts)
	for i, text := range texts {
		hidden[i] = known.hide(text)
	}
	return hidden
}

func (known privateTexts) outOfURLs(page *sdk.Page) *sdk.Page {
	if len(known) == 0 {
		return page
	}
	hidden := *page
	hidden.URL, hidden.Frames = known.hide(page.URL), known.hideAll(page.Frames)
	return &hidden
}

func (known privateTexts) outOfDecision(d guard.Decision) guard.Decision {
	d.Reasons = known.hideAll(d.Reasons)
	return d
}

// outOfConfirmation returns a confirmation that is fit for an MCP client.
func (known privateTexts) outOfConfirmation(c Confirmation) Confirmation {
	if len(known) == 0 {
		return c
	}
	c.unmasked = new(c)
	c.Decision = known.outOfDecision(c.Decision)
	for _, text := range []*string{&c.Element, &c.Context, &c.URL, &c.Title, &c.Action.URL, &c.Action.Option} {
		*text = known.hide(*text)
	}
	if c.Request != nil {
		c.Request = new(c.Request.Masked(known.hide))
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
