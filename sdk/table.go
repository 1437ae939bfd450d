package sdk

// TableBody returns the table that has the rows of the one at node i, if that is only
// their header, as where a header stays in place while the rows scroll. Otherwise it returns 0.
func (p *Page) TableBody(i int) int {
	headers, end := 0, i+1
	for ; end < len(p.Nodes) && p.Nodes[end].Parent >= i; end++ {
		switch n := &p.Nodes[end]; {
		case n.Role == "columnheader":
			headers++
		case (n.Role == "cell" || n.Role == "gridcell" || n.Role == "rowheader") && n.Name != "":
			return 0
		}
	}
	for j := end; headers > 0 && j < len(p.Nodes); j++ {
		switch n := &p.Nodes[j]; {
		case n.Role == "table" || n.Role == "grid" || n.Role == "treegrid":
			if p.showsHeader(j) {
				return 0
			}
			return j
		case n.shown() != "":
			return 0
		}
	}
	return 0
}

func (p *Page) showsHeader(table int) bool {
	for i := table + 1; i < len(p.Nodes) && p.Nodes[i].Parent >= table; i++ {
		if p.Nodes[i].Role == "columnheader" && p.Text(i) != "" {
			return true
		}
	}
	return false
}
