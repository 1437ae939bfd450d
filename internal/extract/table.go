// Package extract reads tables and links out of a captured page, and writes
// rows to a file.
package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// A Table is rows of text under distinct column names.
type Table struct {
	Columns []string
	Rows    [][]string
}

// maxSpan bounds a cell's colspan, which a page can set to anything.
const maxSpan = 100

func isTable(n *sdk.Node) bool { return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" }

// Tables returns the indexes of the tables that node i may stand for: itself,
// those in it, or else the one around it.
func Tables(p *sdk.Page, i int) (found []int) {
	if isTable(&p.Nodes[i]) {
		return []int{i}
	}
	for j, end := i, p.End(i); j < end; j++ {
		if isTable(&p.Nodes[j]) {
			found = append(found, j)
		}
	}
	for ; found == nil && i >= 0; i = p.Nodes[i].Parent {
		if isTable(&p.Nodes[i]) {
			found = []int{i}
		}
	}
	return found
}

// ReadTable reads the table at node i. A cell that spans rows or columns is
// repeated in each, and the leading rows of column headers name the columns.
func ReadTable(p *sdk.Page, i int) Table {
	var grid [][]string
	var spans []span // by column
	headers := 0
	for _, row := range outermost(p, i, "row") {
		cells := outermost(p, row, "cell", "gridcell", "columnheader", "rowheader")
		if len(cells) == 0 {
			continue
		}
		if headers == len(grid) && isHeader(p, cells) {
			headers++
		}
		var texts []string
		texts, spans = layOut(p, cells, spans)
		grid = append(grid, texts)
	}
	for i := range grid {
		grid[i] = append(grid[i], make([]string, len(spans)-len(grid[i]))...)
	}
	return Table{columnNames(grid[:headers], len(spans)), grid[headers:]}
}

// outermost returns the nodes under i that have one of the roles, and are
// neither in another such node nor in another table.
func outermost(p *sdk.Page, i int, roles ...string) (found []int) {
	for j, end := i+1, p.End(i); j < end; j++ {
		wanted := slices.Contains(roles, p.Nodes[j].Role)
		if wanted {
			found = append(found, j)
		}
		if wanted || isTable(&p.Nodes[j]) {
			j = p.End(j) - 1
		}
	}
	return found
}

// isHeader allows for an empty corner among the column headers.
func isHeader(p *sdk.Page, cells []int) bool {
	header := func(cell int) bool { return p.Nodes[cell].Role == "columnheader" }
	return slices.ContainsFunc(cells, header) && !slices.ContainsFunc(cells, func(cell int) bool { return !header(cell) && p.Text(cell) != "" })
}

// A span is a cell's text, with the number of further rows that it reaches into.
type span struct {
	text string
	rows int
}

func layOut(p *sdk.Page, cells []int, spans []span) (texts []string, _ []span) {
	for len(cells) > 0 || len(texts) < len(spans) {
		switch column := len(texts); {
		case column < len(spans) && spans[column].rows > 0:
			texts = append(texts, spans[column].text)
			spans[column].rows--
		case len(cells) == 0:
			texts = append(texts, "")
		default:
			n, text := &p.Nodes[cells[0]], cellText(p, cells[0])
			for range min(count(n.Attr("colspan")), maxSpan) {
				if len(texts) == len(spans) {
					spans = append(spans, span{})
				}
				spans[len(texts)] = span{text, count(n.Attr("rowspan")) - 1}
				texts = append(texts, text)
			}
			cells = cells[1:]
		}
	}
	return texts, spans
}

func count(attribute string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(attribute))
	return max(n, 1)
}

// cellText is what a person reads in a cell: its text, or else what its field,
// checkbox or picture says.
func cellText(p *sdk.Page, i int) string {
	if text := p.Text(i); text != "" {
		return text
	}
	var parts []string
	for _, n := range p.Nodes[i+1 : p.End(i)] {
		switch {
		case n.Role == "checkbox" || n.Role == "radio" || n.Role == "switch":
			parts = append(parts, strconv.FormatBool(n.Is(sdk.Checked)))
		case n.Value != "":
			parts = append(parts, n.Value)
		case n.Role == "image" || n.Role == "text":
			parts = append(parts, n.Name)
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func columnNames(headers [][]string, width int) []string {
	names, taken := make([]string, width), map[string]bool{}
	for column := range names {
		var parts []string
		for _, row := range headers {
			if text := strings.Join(strings.Fields(row[column]), " "); text != "" {
				parts = append(parts, text)
			}
		}
		base := strings.Join(slices.Compact(parts), " ")
		if base == "" {
			base = fmt.Sprintf("column %d", column+1)
		}
		name := base
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s (%d)", base, n)
		}
		names[column], taken[name] = name, true
	}
	return names
}

// Links returns the links in node i and below, as a table.
func Links(p *sdk.Page, i int) Table {
	t := Table{Columns: []string{"text", "url"}}
	for _, n := range p.Nodes[i:p.End(i)] {
		if href := n.Attr("href"); href != "" {
			t.Rows = append(t.Rows, []string{n.Name, href})
		}
	}
	return t
}
