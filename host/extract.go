package host

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/sdk"
)

// extract returns the text, links or table under the move's target. Links and
// tables also go to the task's output, whole and as the page has them.
func (s *Session) extract(ctx context.Context, m *move) (string, error) {
	if err := s.ready(ctx); err != nil {
		return "", err
	}
	tab := &listingTab{s: s, m: m}
	defer tab.endWindow(ctx)
	late := tab.await(ctx, false)
	if late != nil && !failedWith(late, sdk.Timeout) {
		return "", late
	}
	now, i, err := s.subject(ctx, m)
	if err != nil {
		return "", err
	}
	what := m.What
	if what == "" && extract.IsTable(&now.page.Nodes[i]) {
		what = "table"
	}
	if what == "" || what == "text" {
		var lines []string
		for line := range strings.Lines(cmp.Or(now.safe.Text(i), now.safe.Nodes[i].Value)) {
			for _, piece := range pieces(strings.TrimSpace(line), s.config.Budget.View/8+1) {
				lines = append(lines, sdk.Quote(piece))
			}
		}
		text, err := s.paginate("", lines, m.Part)
		return text, cmp.Or(err, late, extract.Cut(now.page, i))
	}

	fits := s.keepsSchema() && m.Part == 0 && (s.output.Path != "" || s.clock != nil)
	tab.raw = s.output.Path != "" && m.Part == 0
	page, count := now.safe, 0
	if tab.raw {
		page = now.raw
	}
	var columns, lines, dropped []string
	keep := func(t extract.Table) (err error) {
		columns = t.Columns
		switch {
		case fits:
			dropped, err = s.keepRows(t, nil)
		case tab.raw:
			if err = s.output.Add(t); err != nil {
				err = fmt.Errorf("writing the output: %w", err)
			}
		default:
			for _, row := range t.Rows {
				lines = append(lines, quoteAll(row))
			}
		}
		if err == nil {
			count += len(t.Rows)
		}
		return err
	}
	note := ""
	if what == "links" {
		err = cmp.Or(keep(extract.Links(page, i)), extract.Cut(page, i))
	} else if i, err = onlyTable(now.safe, i); err != nil {
		return "", err
	} else {
		note, err = tab.readTable(ctx, page, i, keep)
	}
	// Rows that are still arriving come at the page's end.
	if late != nil && page.End(i) == len(page.Nodes) {
		err = cmp.Or(err, late)
	}
	head := fmt.Sprintf("%d rows%s", count, note)
	if !fits && !tab.raw {
		text, unpaged := s.paginate(head+"\n"+quoteAll(columns)+"\n", lines, m.Part)
		return text, cmp.Or(unpaged, err)
	}
	if err = s.saveRows(count, err); err != nil {
		return "", err
	}
	if !fits {
		return s.screen(ctx, fmt.Sprintf("%s of %s written to %s, which now has %d", head, clip(quoteAll(columns), 500), s.output.Path, s.output.Count))
	}
	if lines, err = s.describeRows(head+".", dropped); err != nil {
		return "", err
	}
	return s.screen(ctx, strings.Join(lines, "\n"))
}

// readTable hands keep all rows of the table at node i. Its note says if other pages have more.
func (t *listingTab) readTable(ctx context.Context, p *sdk.Page, i int, keep func(extract.Table) error) (note string, err error) {
	first, count := extract.ReadTable(p, i), 0
	err = extract.Whole(ctx, t, p, first, nil, func(rows extract.Table) error {
		count += len(rows.Rows)
		return keep(rows)
	})
	if err = cmp.Or(err, extract.LacksColumns(p, first)); err != nil {
		return "", err
	}
	if extract.IsVirtual(p, first) {
		if err := t.scroll(ctx, p.Nodes[extract.Scroller(p, first)].Ref, "top"); err != nil {
			return "", err
		}
	}
	declared := extract.Declared(p, first)
	if shown := declared.Last - declared.First + 1; declared.Last > 0 && shown > count {
		return "", fewerRows(shown)
	}
	rest := declared.Total - max(declared.First-1, 0)
	if rest <= count {
		return "", nil
	}
	// One page is what was asked for, as long as there is a way to the others.
	if declared.Last == 0 && extract.NewReader(p, nil).Next(first, extract.Paging{Pages: 1}) == nil {
		return "", fewerRows(rest)
	}
	return fmt.Sprintf(" (this page's, of %d in all)", declared.Total), nil
}

func fewerRows(declared int) error {
	return extract.Incomplete("the page declares %d rows, and there is no way to the rest", declared)
}

// subject returns the node that a reading tool is about: its target, or the root.
func (s *Session) subject(ctx context.Context, m *move) (*sight, int, error) {
	now, refs, err := s.locate(ctx, m.Target)
	if err != nil || refs[0] == 0 {
		return now, 0, err
	}
	i := now.page.Index(refs[0])
	m.out.Target = label(now.safe.Nodes[i])
	return now, i, nil
}

func onlyTable(p *sdk.Page, i int) (int, error) {
	tables := extract.Tables(p, i)
	switch len(tables) {
	case 0:
		return 0, cmp.Or(extract.Cut(p, i), error(fail(sdk.NotFound, "there is no table there")))
	case 1:
		return tables[0], nil
	}
	var list []string
	for _, j := range tables[:min(len(tables), 20)] {
		list = append(list, fmt.Sprintf("%s %s with %s", p.Nodes[j].Ref, label(p.Nodes[j]), clip(quoteAll(extract.ReadTable(p, j).Columns), 100)))
	}
	return 0, fail(sdk.BadCall, "there are %d tables; give the ref of one: %s", len(tables), strings.Join(list, "; "))
}

func quoteAll(cells []string) string {
	quoted := make([]string, len(cells))
	for i, cell := range cells {
		quoted[i] = sdk.Quote(clip(cell, 500))
	}
	return strings.Join(quoted, ", ")
}

// pieces cuts a text into pieces of at most size characters.
func pieces(text string, size int) (all []string) {
	for runes := []rune(text); len(runes) > 0; runes = runes[min(size, len(runes)):] {
		all = append(all, string(runes[:min(size, len(runes))]))
	}
	return all
}

// paginate returns the head and one part of the lines, cut to the budget of a view.
func (s *Session) paginate(head string, lines []string, part int) (string, error) {
	const noteTokens = 30
	budget := s.config.Budget.View - sdk.Tokens(head) - noteTokens
	starts, left := []int{0}, budget
	for i, line := range lines {
		cost := sdk.Tokens(line) + 1
		if left -= cost; left < 0 && i > starts[len(starts)-1] {
			starts, left = append(starts, i), budget-cost
		}
	}
	parts := len(starts)
	if part = max(part, 1); part > parts {
		return "", fail(sdk.NotFound, "there is no part %d; the last is %d", part, parts)
	}
	starts = append(starts, len(lines))
	text := head + strings.Join(lines[starts[part-1]:starts[part]], "\n")
	if part < parts {
		text += fmt.Sprintf("\n[Part %d of %d. For the next, add part=%d]", part, parts, part+1)
	}
	return cmp.Or(strings.TrimSpace(text), "There is no text."), nil
}
