package sdk

// TableBody returns the table that has the rows of the one at node i, if that is only
// their header, as where a header stays in place while the rows scroll. Otherwise it returns 0.
func (p *Page) TableBody(i int) int {
	headers, end := 0, i+1
	for ; end < len(p.Nodes) && p.Nodes[end].Parent >= i; end++ {
		switch n := &p.Nodes[end]; {
		case n.Role == "columnheader":
			headers++
		case (n.Role == "cell" || n.Role == "gridcell" || n.Role == "rowheader") && n.Name != "", isTable(n):
			return 0
		}
	}
	for j := end; headers > 0 && j < len(p.Nodes); j++ {
		switch n := &p.Nodes[j]; {
		case isTable(n):
			if own := p.headerText(j); own != "" && own != p.headerText(i) {
				return 0
			}
			return j
		case n.Role == "row": // of a table around both parts
			for j > 0 && !isTable(&p.Nodes[j]) {
				j = p.Nodes[j].Parent
			}
			return j
		case n.shown() != "":
			return 0
		}
	}
	return 0
}

func isTable(n *Node) bool { return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" }

func (p *Page) headerText(table int) (text string) {
	for i, end := table, p.End(table); i < end; i++ {
		if p.Nodes[i].Role == "columnheader" {
			text += p.Text(i)
		}
	}
	return text
}
