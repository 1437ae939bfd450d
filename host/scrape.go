package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/passage"
	"github.com/wasmharness/harness/sdk"
)

// maxPages bounds those of one scrape, unless the call gives a number.
const maxPages = 500

// scraping is how far a scrape has got.
type scraping struct {
	Listing extract.Listing `json:"listing"`
	Pages   int             `json:"pages"`
	Rows    int             `json:"rows"`
	// Last holds a hash of each row of the latest page, and Seen one of each page.
	Last    []uint64 `json:"last"`
	Seen    []uint64 `json:"seen"`
	Dropped []string `json:"dropped,omitempty"`
	// Scrolled reports that the page was only scrolled since, and Top is a hash of its first cell.
	Top      uint64 `json:"top"`
	Scrolled bool   `json:"scrolled,omitempty"`
}

func hashOf(value any) uint64 {
	h := fnv.New64a()
	fmt.Fprintf(h, "%q", value)
	return h.Sum64()
}

// fresh returns the rows that are new: none of a page that has been seen, and of one that has grown, the end.
func (at *scraping) fresh(t extract.Table) [][]string {
	hashes := make([]uint64, len(t.Rows))
	for i, row := range t.Rows {
		// A card that comes later may bring a column with it.
		hashes[i] = hashOf(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" }))))
	}
	page, last := hashOf(fmt.Sprint(hashes)), at.Last
	if slices.Contains(at.Seen, page) {
		return nil
	}
	if at.Seen, at.Last = append(at.Seen, page), hashes; len(hashes) > len(last) && slices.Equal(hashes[:len(last)], last) {
		return t.Rows[len(last):]
	}
	return t.Rows
}

func (s *Session) scrape(ctx context.Context, m *move) ([]string, error) {
	if m.errand.Scrape == nil {
		if m.errand.Scrape = new(scraping); s.output.Path == "" && s.clock == nil {
			s.output.Rows = extract.Table{} // outside a run, each call stands alone
		}
	}
	for {
		end, err := s.scrapePage(ctx, m)
		if failure, ok := errors.AsType[*sdk.Failure](err); ok && m.errand.Scrape.Rows > 0 {
			return nil, fail(failure.Code, "%s; the %d rows so far are %s", failure.Message, m.errand.Scrape.Rows, s.rowsKept())
		} else if err != nil {
			return nil, err
		}
		if end != "" {
			at := m.errand.Scrape
			lines := s.describeRows(fmt.Sprintf("%d rows from %d pages; %s.", at.Rows, at.Pages, end), at.Dropped)
			if s.answersWithRows() { // then a person would not hear this
				said, err := s.screen(ctx, strings.Join(lines, "\n"))
				m.notices = strings.Split(said, "\n")
				return lines, err
			}
			return lines, nil
		}
	}
}

// scrapePage keeps the page's rows and turns to the next, or says why that was the last.
func (s *Session) scrapePage(ctx context.Context, m *move) (end string, err error) {
	e, at := m.errand, m.errand.Scrape
	related, _, err := s.matchRefs(ctx, "a[rel~=next]")
	if err != nil {
		return "", err
	}
	r, now, rows, err := s.listed(ctx, m)
	if err != nil {
		return "", err
	}
	rows.Rows = slices.DeleteFunc(rows.Rows, func(row []string) bool { return strings.Join(row, "") == "" }) // spacers
	known := len(at.Last)
	fresh := at.fresh(rows)
	if len(rows.Rows) > 0 {
		top := hashOf(rows.Rows[0][0])
		if at.Scrolled && top == at.Top { // the same list, even if its figures tick
			fresh = rows.Rows[min(known, len(rows.Rows)):]
		}
		at.Top = top
	}
	switch {
	case len(fresh) == 0 && at.Scrolled:
		return "there is no next page", nil
	case len(rows.Rows) == 0:
		return "the next page has none of the listing", nil
	case len(fresh) == 0:
		return "the next page has only rows that were read", nil
	case at.Scrolled && len(fresh) != len(rows.Rows)-known:
		return "", fail(sdk.Rejected, "the list drops rows as it scrolls, so it cannot be read whole")
	}
	rows.Rows = fresh
	dropped, err := s.keepRows(rows, partedBy(m.Search))
	if err != nil {
		return "", err
	}
	at.Pages, at.Rows, at.Dropped = at.Pages+1, at.Rows+len(fresh), slices.Compact(slices.Sorted(slices.Values(append(at.Dropped, dropped...))))
	e.Visits = append(e.Visits, now.page.URL)

	next := r.Next(at.Listing, related, at.Pages)
	switch {
	case now.page.Cut != "":
		return "", fail(sdk.Rejected, "only part of the page could be read, since %s", now.page.Cut)
	case next == nil && (now.page.Nodes[0].Box.H <= now.page.Viewport.H || at.Pages == m.Number):
		return "there is no next page", nil
	case at.Pages == m.Number:
		return "that is as many pages as were asked for, and there are more", nil
	case at.Pages >= cmp.Or(m.Number, maxPages):
		return "", fail(sdk.Rejected, "the listing goes on after %d pages; ask for a number of pages", maxPages)
	case next == nil: // but more may come at the end of this one
		at.Scrolled = true
		return "", s.do(ctx, m, "scroll", "direction", "bottom")
	}
	to := next.Attr("href")
	if !strings.Contains(to, "#") && !passage.SameAddress(to, now.page.URL) && slices.Contains(e.Visits, to) {
		return "the next link leads back to a page that was read", nil
	}
	at.Scrolled = false
	return "", s.do(ctx, m, "click", "ref", next.Ref.String())
}

// listed returns the page's rows of the listing, which the first page decides on.
func (s *Session) listed(ctx context.Context, m *move) (r *extract.Reader, now *sight, rows extract.Table, err error) {
	at, within := m.errand.Scrape, []sdk.Ref{0}
	if at.Pages == 0 {
		if _, within, err = s.locate(ctx, m.Target); err != nil {
			return nil, nil, rows, err
		}
	}
	if r, now, err = s.repeats(ctx, s.output.Path != ""); err != nil {
		return nil, nil, rows, err
	}
	if at.Pages > 0 {
		return r, now, r.Again(at.Listing), answered(now.safe)
	}
	if at.Listing, rows = r.Listing(max(0, now.page.Index(within[0]))); len(rows.Rows) == 0 {
		return nil, nil, rows, cmp.Or(answered(now.safe), error(fail(sdk.NotFound, "there is no table or repeated card there; open the listing first")))
	}
	return r, now, rows, nil
}

// keepRows adds rows under the run's one schema. The user's columns come before a call's.
func (s *Session) keepRows(rows extract.Table, columns []string) (dropped []string, err error) {
	if given := s.config.Task.Columns; len(given) > 0 {
		columns = given
	} else if len(slices.Compact(slices.Sorted(slices.Values(columns)))) < len(columns) {
		return nil, fail(sdk.BadCall, "a column is named twice")
	}
	dropped, err = s.output.Fit(rows, columns)
	if unfit, ok := errors.AsType[*extract.SchemaError](err); ok {
		return nil, fail(sdk.Rejected, "the rows have none of the columns %s; theirs are %s", clip(quoteAll(unfit.Want), 500), clip(quoteAll(unfit.Have), 500))
	} else if err != nil {
		return nil, fmt.Errorf("writing the output: %w", err)
	}
	return dropped, nil
}

// keepsSchema reports whether extract, too, puts its rows under one schema.
func (s *Session) keepsSchema() bool {
	return s.mode.has(config.RuleRows) || len(s.config.Task.Columns) > 0 && s.output.Path != "" || s.output.Marks && s.output.Path != ""
}

// answersWithRows reports whether a run is under way whose answer will be its rows.
func (s *Session) answersWithRows() bool {
	return s.clock != nil && s.mode.has(config.RuleRows) && s.output.Path == ""
}

func (s *Session) rowsKept() string {
	if s.answersWithRows() {
		return "in the answer"
	} else if s.output.Path == "" {
		return "in no file; name one with --output"
	}
	return "in " + s.output.Path
}

func (s *Session) describeRows(head string, dropped []string) []string {
	all := s.output.Rows
	lines := []string{head, "Columns: " + clip(quoteAll(all.Columns), 500)}
	for i, count := range all.Missing() {
		if count > 0 {
			lines = append(lines, fmt.Sprintf("Missing in %d of %d rows: %s", count, len(all.Rows), sdk.Quote(clip(all.Columns[i], 120))))
		}
	}
	if len(dropped) > 0 {
		lines = append(lines, "Left out, since the schema lacks them: "+clip(quoteAll(dropped), 500))
	}
	if s.output.Path != "" {
		return append(lines, fmt.Sprintf("%s now has %d rows.", s.output.Path, len(all.Rows)))
	}
	if !s.answersWithRows() {
		lines = append(lines, strings.Split(strings.TrimSpace(s.output.JSON()), "\n")...)
	}
	return lines
}
