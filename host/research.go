package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/passage"
	"github.com/wasmharness/harness/sdk"
)

// maxVisits bounds the pages that one question has opened.
const maxVisits = 4

// research reads the page, then the results of a web search or else the page's likeliest links.
func (s *Session) research(ctx context.Context, m *move) ([]string, error) {
	const searching, choosing, visiting = 1, 2, 3
	e, q := m.errand, passage.Ask(m.Search)
	searches := s.config.Search.URL != "" && s.mode.limits.Permits("web_search")
	if e.reaches(searching) {
		if _, err := s.readPage(ctx); err != nil {
			return nil, err
		}
		if searches {
			if err := s.do(ctx, m, "navigate", "url", s.config.Search.For(m.Search)); err != nil {
				return nil, err
			}
		}
	}
	if e.reaches(choosing) {
		if !searches {
			e.Visits = s.likelyLinks(q)
		} else if err := s.chooseResults(ctx, e); err != nil {
			return nil, err
		}
	}
	for i, address := range e.Visits {
		if e.reaches(visiting + i) {
			if err := s.visit(ctx, m, address); err != nil {
				return nil, err
			}
		}
	}
	if now := s.sight; len(e.Visits) > 0 && now != nil && now.page.Status >= 400 && e.reaches(visiting+len(e.Visits)) {
		if err := s.do(ctx, m, "back"); err != nil { // a judge would take the error for the run's
			return nil, err
		}
	}
	return s.evidence(q, m.Search)
}

func (s *Session) chooseResults(ctx context.Context, e *errand) error {
	if err := s.readResults(ctx); err != nil {
		return err
	}
	e.Notes = append(e.Notes, blockerLines(s.sight.page, true)...)
	for _, r := range s.kept.Results {
		if len(e.Visits) == maxVisits {
			break
		}
		if s.checkPage(r.URL) == nil {
			e.Visits = append(e.Visits, r.URL)
		} else {
			e.Notes = append(e.Notes, "Not read, since its host is not allowed: "+sdk.Quote(clip(r.URL, 200)))
		}
	}
	// A search's own page has only snippets of others.
	s.kept.Pages = slices.DeleteFunc(s.kept.Pages, func(p passage.Page) bool { return p.URL == s.sight.safe.URL })
	return nil
}

// likelyLinks returns those with most of the question's words, of the ones that may be clicked unasked.
func (s *Session) likelyLinks(q passage.Question) (addresses []string) {
	now := s.sight
	links, worth := extract.NewReader(now.safe, nil).Links(), map[*sdk.Node]int{}
	for _, n := range links {
		worth[n] = 2*q.Count(n.Name) + q.Count(strings.TrimPrefix(n.Attr("href"), now.safe.URL))
	}
	slices.SortStableFunc(links, func(a, b *sdk.Node) int { return worth[b] - worth[a] })
	for _, n := range first(links, 200) {
		address := n.Attr("href")
		known := func(other string) bool { return passage.SameAddress(other, address) }
		if len(addresses) == maxVisits || known(now.safe.URL) || slices.ContainsFunc(addresses, known) {
			continue
		}
		click := guard.Proposal{Tool: "click", PartOf: "research", Action: sdk.Action{Kind: sdk.Click, Ref: n.Ref}, Page: now.page}
		if d := s.guard.Evaluate(click); d.Outcome == guard.Allow && d.Risk == guard.RiskNavigate {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// evidence quotes the best of each page that has been read, and says apart from that where they seem to disagree.
func (s *Session) evidence(q passage.Question, question string) ([]string, error) {
	var found []passage.Match
	var read []string
	for _, page := range slices.Backward(s.kept.Pages) {
		if !slices.ContainsFunc(read, func(address string) bool { return passage.SameAddress(address, page.URL) }) {
			read, found = append(read, page.URL), append(q.Best(page, 2), found...)
		}
	}
	if len(found) == 0 {
		return nil, fail(sdk.NotFound, "the pages that were read (%d) do not have the answer: no passage has the words of the question", len(read))
	}
	slices.SortStableFunc(found, func(a, b passage.Match) int { return len(a.Lacks) - len(b.Lacks) })
	fewest := len(found[0].Lacks)
	found = first(slices.DeleteFunc(found, func(m passage.Match) bool { return len(m.Lacks) > fewest+1 }), 2*maxVisits)

	lines := []string{fmt.Sprintf("Evidence on %s. Pages read: %d.", sdk.Quote(clip(question, 200)), len(read))}
	var doubts []string
	for i, match := range found {
		if lines = append(lines, s.quoteMatch(fmt.Sprintf("%d.", i+1), match)...); match.Lacks != nil {
			lines = append(lines, "  It lacks "+quoteAll(match.Lacks)+", so it may not be an answer.")
		}
		for j, other := range found[:i] {
			if how := passage.Differ(match.Text, other.Text); how != "" && other.URL != match.URL && 2*len(match.Lacks) < q.Len() {
				doubts = append(doubts, fmt.Sprintf("Inference: %d and %d may disagree, as %s.", j+1, i+1, how))
			}
		}
	}
	return append(lines, first(doubts, maxVisits)...), nil
}
