package host

import (
	"context"
	"slices"

	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/sdk"
)

// findings holds each scanner's, in the order of their list.
type findings [][]sdk.Finding

// joined returns them all, each once.
func (all findings) joined() (joined []sdk.Finding) {
	known := map[sdk.Finding]bool{}
	for _, f := range slices.Concat(all...) {
		if !known[f] {
			joined, known[f] = append(joined, f), true
		}
	}
	return joined
}

func (all findings) private() []sdk.Finding {
	return slices.DeleteFunc(all.joined(), func(f sdk.Finding) bool { return !f.Private })
}

// scan returns the findings on a page. A scanner that found it clean reads only
// the new text, unless that turns something up: how far a finding reaches, and
// whether an old one stands, can depend on text that has not changed.
func (s *Session) scan(ctx context.Context, last *sight, page *sdk.Page) (_ findings, err error) {
	var fresh *sdk.Page // nil for a new document
	if last != nil && last.page.Document == page.Document {
		if fresh = newText(last.page, page); len(fresh.Nodes) == 0 && len(page.Nodes) == len(last.page.Nodes) {
			return last.findings, nil
		}
	}
	scanners := s.plugins[sdk.Inject]
	all := make(findings, len(scanners))
	// Those that may ask a model go last, so that what is private can be kept from them.
	for _, asks := range []bool{false, true} {
		for i, scanner := range scanners {
			if scanner.Model != asks {
				continue
			}
			part, pages := fresh, whole{page: page}
			if private := all.private(); asks {
				part, pages = s.veil(fresh, private), whole{page: s.veil(page, private), private: boxesOf(page, private)}
			}
			if fresh != nil && len(last.findings[i]) == 0 {
				if found, err := s.inject(ctx, scanner, part, pages); err != nil {
					return nil, err
				} else if len(found) == 0 {
					continue
				}
			}
			if all[i], err = s.inject(ctx, scanner, pages.page, pages); err != nil {
				return nil, err
			}
			s.notePrivate(page, all[i])
		}
	}
	return all, nil
}

// inject has a scanner read a part of a page, and returns the findings that count.
func (s *Session) inject(ctx context.Context, scanner *plugin, part *sdk.Page, pages whole) (found []sdk.Finding, _ error) {
	if len(part.Nodes) == 0 {
		return nil, nil
	}
	reply, err := decide[sdk.InjectReply](ctx, s, scanner, &sdk.InjectRequest{Request: sdk.Request{Page: part}}, pages)
	if err != nil {
		return nil, err
	}
	for _, f := range reply.Findings {
		if f.Kind = printable(f.Kind); f.Score >= contract.FindingThreshold {
			found = append(found, f)
		}
	}
	return found, nil
}
