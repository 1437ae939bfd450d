package host

import (
	"context"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/sdk"
)

// screen withholds what the scanners find in page text that is not part of a
// capture: a dialog's message, the console, a script's value. It has them
// read the text as a page of its own, a line to a paragraph.
func (s *Session) screen(ctx context.Context, text string) (string, error) {
	if text == "" {
		return text, nil
	}
	page := &sdk.Page{Partial: true, Nodes: []sdk.Node{{Ref: 1, Parent: -1, Role: "document"}}}
	for line := range strings.SplitSeq(text, "\n") {
		at := len(page.Nodes)
		page.Nodes = append(page.Nodes,
			sdk.Node{Ref: sdk.Ref(at + 1), Role: "paragraph"},
			sdk.Node{Ref: sdk.Ref(at + 2), Parent: at, Role: "text", Name: line, States: sdk.Inline})
	}
	found, err := s.scan(ctx, nil, page)
	if err != nil {
		return text, err
	}
	var lines []string
	for _, n := range s.safe(page, found).Nodes {
		if n.Role == "text" {
			lines = append(lines, n.Name)
		}
	}
	return s.private.hide(strings.Join(lines, "\n")), nil
}

// screenAsides screens the page text that came with a move, and not in its capture.
func (s *Session) screenAsides(ctx context.Context, m *move, notices []string) (err error) {
	texts := []*string{&m.out.Output}
	if m.out.Failure != nil {
		m.out.Failure = new(*m.out.Failure)
		texts = append(texts, &m.out.Failure.Message)
	}
	for i := range notices {
		// A part of what is masked would not be known for it.
		if strings.HasPrefix(notices[i], browser.SelectionNotice) && m.after.masksText() {
			notices[i] = "the selection has changed"
		}
		texts = append(texts, &notices[i])
	}
	for _, text := range texts {
		if *text, err = s.screen(ctx, *text); err != nil {
			return err
		}
	}
	return nil
}

func (now *sight) masksText() bool {
	return now == nil || len(now.findings.private()) > 0 || slices.ContainsFunc(now.safe.Nodes, func(n sdk.Node) bool {
		return strings.Contains(n.Name+n.Value, "{{secret:") || n.Value == "•"
	})
}
