package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"regexp"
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
	// Way names the control that led to the latest page, and Heading is a hash of the first page's first.
	Way     string `json:"way,omitempty"`
	Heading uint64 `json:"heading,omitempty"`
	// Skipped counts the rows before the first page, and Declared is the latest page's count.
	Skipped  int           `json:"skipped,omitempty"`
	Declared extract.Count `json:"declared,omitzero"`
}

func hashOf(value any) uint64 {
	h := fnv.New64a()
	fmt.Fprintf(h, "%q", value)
	return h.Sum64()
}

// newRows returns a function that takes a page's rows, some at a time, and gives those that are
// new: none of a page that has been seen, and of one that has grown, the end.
func (at *scraping) newRows() func([][]string) ([][]string, error) {
	last, known, begun := at.Last, 0, false
	return func(rows [][]string) ([][]string, error) {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return strings.Join(row, "") == "" }) // spacers
		hashes := make([]uint64, len(rows))
		for i, row := range rows {
			// A card that comes later may bring a column with it.
			hashes[i] = hashOf(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" }))))
		}
		if !begun && len(rows) > 0 {
			page, top, shared := hashOf(fmt.Sprint(hashes)), hashOf(rows[0][0]), min(len(hashes), len(last))
			switch {
			case slices.Equal(hashes[:shared], last[:shared]), at.Scrolled && top == at.Top: // the same list, even if its figures tick
				known = len(last)
			case slices.Contains(at.Seen, page):
				known = math.MaxInt
			case at.Scrolled:
				return nil, extract.Incomplete("the list drops rows as it scrolls, so it cannot be read whole")
			}
			at.Seen, at.Top, at.Last, begun = append(at.Seen, page), top, nil, true
		}
		old := min(max(known-len(at.Last), 0), len(rows))
		at.Last = append(at.Last, hashes...)
		return rows[old:], nil
	}
}

// lacks reports whether the pages declare more than has been read.
func (at *scraping) lacks() bool {
	return at.Declared.Total-at.Skipped > at.Rows || at.Declared.Total == 0 && at.Declared.MorePages
}

// ended returns why the listing ends here, or a failure if it should not.
func (at *scraping) ended(why string) (string, error) {
	switch {
	case !at.lacks():
		return why, nil
	case at.Declared.Total == 0:
		return "", extract.Incomplete("the page says that it is not the last, but %s", why)
	}
	return "", extract.Incomplete("the page declares %d rows, but %s", at.Declared.Total-at.Skipped, why)
}

func (s *Session) scrape(ctx context.Context, m *move) ([]string, error) {
	if m.errand.Scrape == nil {
		if m.errand.Scrape = new(scraping); s.output.Path == "" && s.clock == nil {
			s.output.Reset() // outside a run, each call stands alone
		}
	}
	at, tab := m.errand.Scrape, &listingTab{s: s, m: m, raw: s.output.Path != ""}
	defer tab.endWindow(ctx)
	var end string
	var err error
	for end == "" && err == nil {
		end, err = s.scrapePage(ctx, tab)
	}
	if err = s.saveRows(at.Rows, err); err != nil {
		return nil, err
	}
	lines, err := s.describeRows(fmt.Sprintf("%d rows from %d pages; %s.", at.Rows, at.Pages, end), at.Dropped)
	if err == nil && s.answersWithRows() { // then a person would not hear this
		said, err := s.screen(ctx, strings.Join(lines, "\n"))
		m.notices = strings.Split(said, "\n")
		return lines, err
	}
	return lines, err
}

// scrapePage keeps the page's rows and turns to the next, or says why that was the last.
func (s *Session) scrapePage(ctx context.Context, tab *listingTab) (end string, err error) {
	m, at := tab.m, tab.m.errand.Scrape
	tab.endWindow(ctx)
	if err := s.ready(ctx); err != nil {
		return "", err
	}
	before := at.Rows
	// Requests are waited for only if the rows have not come, since one may be a long poll.
	r, now, rows, err := s.keepPage(ctx, tab, false)
	if err == nil && at.Rows == before && at.Pages > 0 {
		r, now, rows, err = s.keepPage(ctx, tab, true)
	}
	if err != nil {
		return "", err
	}
	if at.Rows == before {
		return s.noNewRows(tab, now, rows)
	}
	if declared := extract.Declared(now.page, rows); at.Pages == 0 {
		at.Declared, at.Skipped, at.Heading = declared, max(declared.First-1, 0), hashOf(firstHeading(now.page))
	} else {
		declared.Total = cmp.Or(declared.Total, at.Declared.Total)
		at.Declared = declared
	}
	at.Pages++
	m.errand.Visits = append(m.errand.Visits, now.page.URL)
	if err := extract.LacksColumns(now.page, rows); err != nil {
		return "", err
	}
	return s.turnPage(ctx, tab, r, now, rows)
}

// keepPage keeps the page's new rows. It returns the page as that has left it, with the rows that it then shows.
func (s *Session) keepPage(ctx context.Context, tab *listingTab, requests bool) (r *extract.Reader, now *sight, rows extract.Table, err error) {
	m, at := tab.m, tab.m.errand.Scrape
	late := tab.await(ctx, requests)
	if late != nil && !failedWith(late, sdk.Timeout) {
		return nil, nil, rows, late
	}
	if r, now, rows, err = s.listed(ctx, m); err != nil {
		return nil, nil, rows, err
	}
	again := func() (*sdk.Page, extract.Table, error) {
		var err error
		if r, now, err = s.repeats(ctx, tab.raw); err != nil {
			return nil, rows, err
		}
		rows = r.Again(at.Listing)
		return r.Page(), rows, nil
	}
	newRows, first := at.newRows(), r.Page()
	moves := extract.IsVirtual(first, rows)
	err = extract.Whole(ctx, tab, first, rows, again, func(t extract.Table) (err error) {
		if t.Rows, err = newRows(t.Rows); err != nil || len(t.Rows) == 0 {
			return err
		}
		dropped, err := s.keepRows(t, partedBy(m.Search))
		if err == nil {
			at.Rows, at.Dropped = at.Rows+len(t.Rows), slices.Compact(slices.Sorted(slices.Values(append(at.Dropped, dropped...))))
		}
		return err
	})
	if err == nil && (moves || tab.windowed) {
		_, _, err = again()
	}
	return r, now, rows, cmp.Or(err, late)
}

var (
	saysFailed = regexp.MustCompile(`(?i)\b(error|could ?n[o'’]t|failed|unable to|went wrong|try again|too many)\b`)
	saysEnd    = regexp.MustCompile(`(?i)\b(no (more|\w+ found|results|rows|items|products|records|entries|data)|nothing|end of)\b`)
)

// noNewRows tells the end of a listing from a page that failed to come.
func (s *Session) noNewRows(tab *listingTab, now *sight, rows extract.Table) (end string, err error) {
	at := tab.m.errand.Scrape
	if at.Declared.Total == 0 || at.lacks() {
		err = cmp.Or(tab.failedFetch(), extract.Cut(now.page, 0))
	}
	said := now.safe.Text(0)
	if tab.left == nil { // it has gone on after a pause
		tab.left = now.safe
	}
	samePage := tab.left.Document == now.page.Document
	if samePage {
		said = textSince(tab.left, now.safe)
	}
	heading := firstHeading(now.page)
	listingsOwn := rows.Columns != nil || heading != "" && hashOf(heading) == at.Heading || saysEnd.MatchString(said)
	switch {
	case err != nil:
		return "", err
	case at.Declared.Total > 0 && !at.lacks():
		return "that is as many as the page declares", nil
	case saysFailed.MatchString(said) && (len(rows.Rows) == 0 || samePage), len(rows.Rows) == 0 && !listingsOwn:
		return "", extract.Incomplete("in place of more rows, the page says %s", sdk.Quote(clip(strings.Join(strings.Fields(said), " "), 200)))
	case at.Scrolled:
		return at.ended("there is no next page")
	case len(rows.Rows) == 0:
		return at.ended("the next page has none of the listing")
	}
	return at.ended("the next page has only rows that were read")
}

// textSince returns the text that a page has gained.
func textSince(before, now *sdk.Page) string {
	had := map[string]bool{}
	for line := range strings.SplitSeq(before.Text(0), "\n") {
		had[line] = true
	}
	return strings.Join(slices.DeleteFunc(strings.Split(now.Text(0), "\n"), func(line string) bool { return had[line] }), "\n")
}

func firstHeading(p *sdk.Page) string {
	if i := slices.IndexFunc(p.Nodes, func(n sdk.Node) bool { return n.Role == "heading" }); i >= 0 {
		return p.Nodes[i].Name
	}
	return ""
}

// turnPage goes on to more rows, or says why there are none.
func (s *Session) turnPage(ctx context.Context, tab *listingTab, r *extract.Reader, now *sight, rows extract.Table) (end string, err error) {
	m, at, p := tab.m, tab.m.errand.Scrape, now.page
	paging := extract.Paging{Pages: at.Pages, Way: at.Way, More: at.lacks()}
	if b, ok := s.surveyor(); ok {
		if paging.Related, _, err = b.FindAll(ctx, "a[rel~=next]", maxMatches); err != nil {
			return "", err
		}
	}
	next, box := r.Next(rows, paging), extract.Scroller(p, rows)
	atEnd := box == 0 && p.Nodes[0].Box.H <= p.Viewport.H || extract.IsVirtual(p, rows) || tab.windowed
	switch {
	case p.Cut != "" && (rows.Node == 0 || next == nil && at.Pages != m.Number): // the way on may be in what is missing
		return "", extract.Cut(p, 0)
	case at.Pages == m.Number && (next != nil || at.lacks()):
		return "that is as many pages as were asked for, and there are more", nil
	case next == nil && (atEnd || at.Pages == m.Number):
		return at.ended("there is no next page")
	case at.Pages >= cmp.Or(m.Number, maxPages):
		return "", fail(sdk.Rejected, "the listing goes on after %d pages; ask for a number of pages", maxPages)
	}
	tab.left, at.Scrolled = now.safe, next == nil
	if next == nil { // but more may come at the end of this one
		return "", tab.scroll(ctx, p.Nodes[box].Ref, "bottom")
	}
	to := next.Attr("href")
	if !strings.Contains(to, "#") && !passage.SameAddress(to, p.URL) && slices.Contains(m.errand.Visits, to) {
		return at.ended("the next link leads back to a page that was read")
	}
	at.Way = sdk.Fold(next.Name)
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
		return nil, nil, rows, cmp.Or(answered(now.safe), extract.Cut(now.page, 0), error(fail(sdk.NotFound, "there is no table or repeated card there; open the listing first")))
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

func (s *Session) describeRows(head string, dropped []string) ([]string, error) {
	o := s.output
	lines := []string{head, "Columns: " + clip(quoteAll(o.Columns), 500)}
	for i, name := range o.Columns {
		if count := o.Missing(i); count > 0 {
			lines = append(lines, fmt.Sprintf("Missing in %d of %d rows: %s", count, o.Count, sdk.Quote(clip(name, 120))))
		}
	}
	if len(dropped) > 0 {
		lines = append(lines, "Left out, since the schema lacks them: "+clip(quoteAll(dropped), 500))
	}
	if o.Path != "" {
		return append(lines, fmt.Sprintf("%s now has %d rows.", o.Path, o.Count)), nil
	}
	if s.answersWithRows() {
		return lines, nil
	}
	rows, err := o.JSON()
	return append(lines, strings.Split(rows, "\n")...), err
}
