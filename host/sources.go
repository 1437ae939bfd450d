package host

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/passage"
	"github.com/wasmharness/harness/sdk"
)

// This file holds an answer's quotations against the host's own captures.

const sourcesFraming = `Give your sources at the end, one a line, as: "the page's exact words" (URL). ` +
	`Each quotation is checked against the page that it names, so copy it whole, with no gaps, and put nothing else in double quotes. ` +
	`If what you have read lacks the answer, begin with "Not found:" and say so.`

// noteRead keeps the latest sight for quotations, in a mode that may want it.
func (s *Session) noteRead() {
	if s.mode.has(config.RuleSources) || s.mode.limits != nil && s.mode.limits.Permits("research") {
		s.keepRead()
	}
}

func (s *Session) keepRead() {
	if now := s.sight; now != nil && now != s.lastRead && now.page.URL != "about:blank" && now.page.Status < 400 {
		s.kept.Pages.Add(passage.Of(now.safe))
		s.lastRead = now
	}
}

func (s *Session) readPage(ctx context.Context) (passage.Page, error) {
	now, err := s.look(ctx)
	if err != nil {
		return passage.Page{}, err
	}
	s.keepRead()
	return passage.Of(now.safe), nil
}

// verified returns a quotation as the captures have it. One with no address is looked for in all, and then in the selection.
func (s *Session) verified(c Citation) Citation {
	page, has := s.kept.Pages.Look(c.URL, c.Quote)
	c.Title, c.URL, c.Verified = page.Title, cmp.Or(c.URL, page.URL), has
	if !has && c.URL == "" && passage.OfText("", "", s.kept.Selection).Has(c.Quote) {
		c.Title, c.Verified = selectionIs, true
	}
	return c
}

// maxCited bounds the sources of one answer.
const maxCited = 100

// cite notes a quotation that a tool has given.
func (s *Session) cite(c Citation) Citation {
	if c = s.verified(c); c.Verified && !slices.Contains(s.kept.Cited, c) && len(s.kept.Cited) < maxCited {
		s.kept.Cited = append(s.kept.Cited, c)
	}
	return c
}

// sourcesOfSteps returns those of an answer that is the tools' own output, or lines that were read off a page.
func (s *Session) sourcesOfSteps(answer string) []Citation {
	for _, line := range first(strings.Split(answer, "\n"), maxCited) {
		if s.mode.has(config.RuleSources) {
			s.cite(Citation{Quote: line})
		}
	}
	return slices.Clone(s.kept.Cited)
}

var admitsLack = regexp.MustCompile(`(?i)^\W*not found\b|\b(page|pages|sources?|selection) (does not|doesn't|do not|don't) (say|mention|have|give|contain|answer|state)|\b(could not|couldn't|cannot|can't) find\b`)

// checkSources returns an answer's quotations, and what is wrong with them, if anything is.
func (s *Session) checkSources(ctx context.Context, answer string) (sources []Citation, fault string, err error) {
	quotations := passage.Quotations(answer)
	if len(quotations) > maxCited {
		return nil, fmt.Sprintf("the answer has more than %d quotations", maxCited), nil
	}
	for _, q := range quotations {
		c := s.verified(Citation{URL: q.URL, Quote: q.Text})
		if !c.Verified {
			if _, err := s.recallPages(ctx, q.Text); err != nil {
				return nil, "", err
			}
			c = s.verified(Citation{URL: q.URL, Quote: q.Text})
		}
		// A title, the goal's own words and a term may stand in quotes without being a quotation.
		folded := sdk.Fold(q.Text)
		isTitle := slices.ContainsFunc(s.kept.Pages, func(p passage.Page) bool { return sdk.Fold(p.Title) == folded })
		isTerm := q.URL == "" && (len(strings.Fields(folded)) == 1 && len(folded) < 20 || strings.Contains(sdk.Fold(s.goal), folded))
		if isTitle || isTerm || slices.Contains(sources, c) {
			continue
		}
		if sources = append(sources, c); !c.Verified && fault == "" {
			fault = "the quotation " + sdk.Quote(clip(c.Quote, 200)) + " is not on " + s.whereSought(c.URL)
		}
	}
	if len(sources) == 0 && !admitsLack.MatchString(answer) {
		fault = `the answer has no source; quote the page, as in: "its exact words" (URL)`
	}
	return sources, fault, nil
}

func (s *Session) whereSought(address string) string {
	if address == "" {
		return "any page that was read"
	}
	if page, _ := s.kept.Pages.Look(address, ""); page.URL == "" {
		return "a page that was read: " + sdk.Quote(clip(address, 200)) + " was never opened"
	}
	return "the page " + sdk.Quote(clip(address, 200))
}
