package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/sdk"
)

// extract returns the text, links or table under the move's target. Links and
// tables also go to the task's output, whole and as the page has them.
func (s *Session) extract(ctx context.Context, m *move) (string, error) {
	now, i, err := s.subject(ctx, m)
	if err != nil {
		return "", err
	}
	what := m.What
	if what == "" && slices.Equal(extract.Tables(now.page, i), []int{i}) {
		what = "table"
	}
	read := extract.Links
	switch what {
	case "", "text":
		var lines []string
		for line := range strings.Lines(cmp.Or(now.safe.Text(i), now.safe.Nodes[i].Value)) {
			for _, piece := range pieces(strings.TrimSpace(line), s.config.Budget.View/8+1) {
				lines = append(lines, sdk.Quote(piece))
			}
		}
		return s.paginate("", lines, m.Part)
	case "table":
		if i, err = onlyTable(now.safe, i); err != nil {
			return "", err
		}
		read = extract.ReadTable
	}

	table := read(now.safe, i)
	head := fmt.Sprintf("%d rows", len(table.Rows))
	if now.page.Cut != "" {
		head += " (there may be more, since " + now.page.Cut + ")"
	}
	if s.keepsSchema() && m.Part == 0 && (s.output.Path != "" || s.clock != nil) {
		if s.output.Path != "" {
			table = read(now.raw, i)
		}
		dropped, err := s.keepRows(table, nil)
		if err != nil {
			return "", err
		}
		return s.screen(ctx, strings.Join(s.describeRows(head+".", dropped), "\n"))
	}
	if s.output.Path != "" && m.Part == 0 {
		total, err := s.output.Add(read(now.raw, i))
		if err != nil {
			return "", fmt.Errorf("writing the output: %w", err)
		}
		return fmt.Sprintf("%s of %s written to %s, which now has %d", head, clip(quoteAll(table.Columns), 500), s.output.Path, total), nil
	}
	lines := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		lines[i] = quoteAll(row)
	}
	return s.paginate(head+"\n"+quoteAll(table.Columns)+"\n", lines, m.Part)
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
		return 0, fail(sdk.NotFound, "there is no table there")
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
