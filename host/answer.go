package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/memory"
	"github.com/wasmharness/harness/internal/passage"
	"github.com/wasmharness/harness/sdk"
)

// This file holds the tools that quote what a page says.

const (
	maxFound    = 20 // passages that have a text
	maxQuoted   = 3  // passages for one question, from one page
	selectionIs = "the selection"
)

func (s *Session) findOnPage(ctx context.Context, m *move) ([]string, error) {
	page, err := s.readPage(ctx)
	if err != nil {
		return nil, err
	}
	found := page.Find(m.Search)
	if len(found) == 0 {
		return nil, fail(sdk.NotFound, "the page does not have %s", sdk.Quote(clip(m.Search, 200)))
	}
	s.remember(s.sight.page, false)
	lines := []string{fmt.Sprintf("Passages with %s: %d", sdk.Quote(clip(m.Search, 200)), len(found))}
	for _, p := range first(found, maxFound) {
		s.cite(Citation{Title: page.Title, URL: page.URL, Quote: p.Text})
		lines = append(lines, p.Ref.String()+" "+sdk.Quote(p.Text)+under(p))
	}
	return lines, nil
}

func under(p passage.Passage) string {
	if p.Under == "" || p.Under == p.Text {
		return ""
	}
	return " under " + sdk.Quote(clip(p.Under, 160))
}

// selection returns the task's, or else the page's own.
func (s *Session) selection(ctx context.Context) (text string, err error) {
	if text = s.config.Task.Selection; text == "" && s.chromium() != nil {
		if text, err = s.chromium().Selection(ctx); err != nil {
			return "", err
		}
	}
	return s.screen(ctx, text)
}

// findAnswer asks the selection, the page and memory in turn. One that has all
// the question's words comes before an earlier one that has some.
func (s *Session) findAnswer(ctx context.Context, m *move) ([]string, error) {
	page, err := s.readPage(ctx)
	if err != nil {
		return nil, err
	}
	selected, err := s.selection(ctx)
	if err != nil {
		return nil, err
	}
	q := passage.Ask(m.Search)
	s.kept.Selection = selected
	best, from := q.Best(passage.OfText("", selectionIs, selected), maxQuoted), "From the selection:"
	better := func(found []passage.Match) bool {
		return len(found) > 0 && (len(best) == 0 || len(found[0].Lacks) < len(best[0].Lacks))
	}
	if found := q.Best(page, maxQuoted); better(found) {
		best, from = found, "From the page:"
	}
	if s.memory != nil && s.mode.limits.Permits("search_personal_memory") && (len(best) == 0 || best[0].Lacks != nil) {
		recalled, err := s.recallPages(ctx, q.String())
		if err != nil {
			return nil, err
		}
		for _, kept := range recalled {
			if found := q.Best(kept, maxQuoted); better(found) && !passage.SameAddress(kept.URL, page.URL) {
				best, from = found, "The page does not say. From memory:"
			}
		}
	}
	if len(best) == 0 {
		return nil, fail(sdk.NotFound, "the page does not have the answer: no passage has the words of the question")
	}
	lines := []string{from}
	if lacks := best[0].Lacks; lacks != nil {
		lines = []string{"The page may not have the answer: no passage also has " + quoteAll(lacks) + ".", from}
	}
	for _, match := range best {
		lines = append(lines, s.quoteMatch("-", match)...)
	}
	return lines, nil
}

// quoteMatch cites a match, and returns its lines.
func (s *Session) quoteMatch(mark string, match passage.Match) []string {
	c := s.cite(Citation{Title: match.Title, URL: match.URL, Quote: match.Text})
	source := "  " + sdk.Quote(clip(c.Title, 120))
	if c.URL != "" {
		source += " url=" + sdk.Quote(clip(c.URL, 300))
	}
	if match.Under != c.Title {
		source += under(match.Passage)
	}
	lines := []string{mark + " " + sdk.Quote(match.Text), source}
	if match.Deprecation != "" {
		s.cite(Citation{Title: match.Title, URL: match.URL, Quote: match.Deprecation})
		lines = append(lines, "  Deprecated? Its section says "+sdk.Quote(match.Deprecation))
	}
	return lines
}

// recallPages returns what memory has with some of the words, and counts it as read.
func (s *Session) recallPages(ctx context.Context, words string) (pages []passage.Page, err error) {
	if s.memory == nil || strings.TrimSpace(words) == "" {
		return nil, nil
	}
	found, err := s.memory.store.Search(ctx, memory.Query{Text: words, Limit: 5, Admit: s.memory.policy.Admits})
	if err != nil {
		return nil, fmt.Errorf("searching memory: %w", err)
	}
	for _, e := range found.Entries {
		if e, err = s.recall(ctx, e); err != nil {
			return nil, err
		}
		if e.Kind == memory.Note {
			e.Title = "a note"
		}
		pages = append(pages, passage.OfText(e.URL, e.Title, e.Text))
	}
	// A page that this session has captured is known better than memory knows it.
	s.kept.Pages = slices.Concat(slices.DeleteFunc(slices.Clone(pages), func(p passage.Page) bool {
		return slices.ContainsFunc(s.kept.Pages, func(have passage.Page) bool { return have.URL == p.URL && slices.Equal(have.Passages, p.Passages) })
	}), s.kept.Pages)
	return pages, nil
}
