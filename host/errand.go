package host

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// This file carries out the higher tools, each of whose actions is a move of its own.

// An errand is how far a higher tool has got. A tool moves it on before each
// action, so that when it is called again after a pause it goes on behind that action.
type errand struct {
	Tool  string `json:"tool"`
	Stage int    `json:"stage,omitempty"`
	// Visits holds the addresses that it means to open, or has opened.
	Visits   []string          `json:"visits,omitempty"`
	Products []extract.Product `json:"products,omitempty"`
	Scrape   *scraping         `json:"scrape,omitempty"`
	Notes    []string          `json:"notes,omitempty"`
}

// reaches reports whether the errand has yet to begin a stage, and begins it.
func (e *errand) reaches(stage int) bool {
	if e.Stage >= stage {
		return false
	}
	e.Stage = stage
	return true
}

type reader = func(*Session, context.Context, *move) (string, error)

// The higher tools and extract make moves, and a move looks its tool up here.
func init() {
	maps.Copy(readers, map[string]reader{
		"extract":          (*Session).extract,
		"web_search":       errandOf((*Session).webSearch),
		"search_site":      errandOf((*Session).searchSite),
		"open_result":      errandOf((*Session).openResult),
		"find_on_page":     errandOf((*Session).findOnPage),
		"find_answer":      errandOf((*Session).findAnswer),
		"research":         errandOf((*Session).research),
		"scan_shop":        errandOf((*Session).scanShop),
		"open_product":     errandOf((*Session).openProduct),
		"compare_products": errandOf((*Session).compareProducts),
		"cart_summary":     errandOf((*Session).cartSummary),
		"scrape":           errandOf((*Session).scrape),
		"run_snippet":      errandOf((*Session).runSnippet),
		"check_security":   errandOf((*Session).checkSecurity),
		"detect_blockers":  errandOf((*Session).detectBlockers),
		tools.HandOff:      (*Session).handOffByCall,
	})
}

// errandOf makes a reader of a higher tool, whose lines are screened and cut to the budget of a view.
func errandOf(tool func(*Session, context.Context, *move) ([]string, error)) reader {
	return func(s *Session, ctx context.Context, m *move) (string, error) {
		if m.errand == nil {
			m.errand = &errand{Tool: m.Tool}
		} else if part := m.part; part != nil {
			if err := s.makePart(ctx, m, part); err != nil {
				return "", err
			}
		}
		lines, err := tool(s, ctx, m)
		if err != nil {
			return "", err
		}
		return s.screen(ctx, printable(s.withinBudget(each(append(lines, m.errand.Notes...), s.redact.ForPerson))))
	}
}

// do makes a call of a native tool, as a part of a higher one. Arguments come as names and values.
func (s *Session) do(ctx context.Context, whole *move, tool string, arguments ...string) error {
	values := map[string]string{}
	for i := 0; i+1 < len(arguments); i += 2 {
		values[arguments[i]] = arguments[i+1]
	}
	part := &move{partOf: whole.Tool}
	part.out.Call.Name = tool
	part.out.Call.Arguments, _ = json.Marshal(values) // they are strings
	part.Call, part.out.Failure = tools.Native().Lower(part.out.Call)
	return s.makePart(ctx, whole, part)
}

// makePart leaves the part with the whole if it has to wait for a person.
func (s *Session) makePart(ctx context.Context, whole, part *move) error {
	whole.part = part
	if err := s.make(ctx, part); err != nil {
		return err
	}
	whole.part = nil
	for _, notice := range part.notices {
		whole.notes = append(whole.notes, "Note: "+notice)
	}
	if part.out.Failure != nil {
		return part.out.Failure
	}
	return nil
}

// visit opens one of several pages. If that cannot be loaded, the errand notes it and goes on.
func (s *Session) visit(ctx context.Context, m *move, address string) error {
	err := s.do(ctx, m, "navigate", "url", address)
	if failure, ok := errors.AsType[*sdk.Failure](err); ok && (failure.Code == sdk.LoadFailed || failure.Code == sdk.Timeout) {
		m.errand.Notes = append(m.errand.Notes, "Not read: "+failure.Message)
		return nil
	}
	return err
}

// arrived has the caller shown the page that an errand has led to, unless that is an error's.
func (s *Session) arrived(ctx context.Context, m *move) (lines []string, err error) {
	if m.after, err = s.look(ctx); err != nil {
		return nil, err
	}
	return []string{"Opened the " + strings.TrimSpace(heading(m.after.safe.URL, m.after.safe.Title))}, answered(m.after.safe)
}

func answered(p *sdk.Page) error {
	if p.Status >= 400 {
		return fail(sdk.LoadFailed, "%s answered with HTTP status %d", sdk.Quote(clip(p.URL, 200)), p.Status)
	}
	return nil
}

// repeats captures the page so that its cards can be read. With raw, it is read as it is, secrets, findings and all.
func (s *Session) repeats(ctx context.Context, raw bool) (_ *extract.Reader, now *sight, err error) {
	var labels map[sdk.Ref]string
	if b := s.chromium(); b != nil {
		if labels, err = b.NameParts(ctx); err != nil {
			return nil, nil, err
		}
		defer func() {
			if err == nil {
				err = b.ForgetParts(ctx)
			}
			if err == nil {
				_, err = s.look(ctx) // so that the next action's state in the trace is the page's own
			}
		}()
	}
	if now, err = s.look(ctx); err != nil {
		return nil, nil, err
	}
	page := now.safe
	if raw {
		page = now.raw
	}
	s.remember(now.page, false)
	return extract.NewReader(page, labels), now, nil
}

// partedBy returns the names in an argument that holds several.
func partedBy(list string) (names []string) {
	separator := "|"
	if !strings.Contains(list, separator) {
		separator = ","
	}
	for name := range strings.SplitSeq(list, separator) {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}
