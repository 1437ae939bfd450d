package extract

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// A Listing is a table, or repeated cards, as it can be known again on a later page.
type Listing struct {
	Columns []string `json:"columns,omitempty"` // a table's
	Shape   Shape    `json:"shape,omitzero"`    // the cards'
}

// Listing returns the one at node i that has the most cells. Its rows are nil if there is none.
func (r *Reader) Listing(i int) (l Listing, rows Table) {
	cells := func(t Table) int { return len(t.Rows) * len(t.Columns) }
	for _, j := range Tables(r.page, i) {
		if t := ReadTable(r.page, j); cells(t) > cells(rows) && (!r.aside[j] || r.aside[i]) {
			l, rows = Listing{Columns: t.Columns}, t
		}
	}
	shape, cards := r.Cards(i, nil)
	// Prose repeats too, so cards must have much more to say than a table.
	if t := r.Rows(cards); cells(t) > 3*cells(rows) {
		return Listing{Shape: shape}, t
	}
	return l, rows
}

// Again returns the rows that this page has of a listing.
func (r *Reader) Again(l Listing) (rows Table) {
	if l.Columns == nil {
		return r.Rows(r.Like(l.Shape))
	}
	most := 0
	for _, j := range Tables(r.page, 0) {
		t := ReadTable(r.page, j)
		shared := len(slices.DeleteFunc(slices.Clone(t.Columns), func(name string) bool { return !slices.Contains(l.Columns, name) }))
		if 2*shared >= len(l.Columns) && (shared > most || shared == most && len(t.Rows) > len(rows.Rows)) {
			rows, most = t, shared
		}
	}
	return rows
}

var (
	saysNext = regexp.MustCompile(`^(go to |go to the )?(next|older)( page| results| posts| entries| items| products| \d+)?$|` +
		`^(load|show|see|view) (\d+ )?more( \pL+)?$|^more( results)?$|` +
		`^(weiter|nächste( seite)?|mehr laden|(page )?suivante?|(página )?siguiente|successiva|avanti|próxima( página)?|далее|следующая|次へ|次のページ|下一页|下一頁)$`)
	arrows    = "›»→>⟩❯▶ "
	nextClass = regexp.MustCompile(`(?i)(^|[^a-z])next([^a-z]|$)`)
)

// Next returns the control that leads on from a listing's page, or nil. Related
// holds the links that the page marks as next, and read counts the pages so far.
func (r *Reader) Next(l Listing, related []sdk.Ref, read int) *sdk.Node {
	inRow := make([]bool, len(r.page.Nodes))
	for _, card := range r.Like(l.Shape) { // but the pager may follow a card that is only a heading
		for i, end := card, r.page.End(card); i < end; i++ {
			inRow[i] = true
		}
	}
	var best *sdk.Node
	most := 0
	for i := range r.page.Nodes {
		n := &r.page.Nodes[i]
		if n.Role != "link" && n.Role != "button" && !n.Is(sdk.Clickable) || n.Is(sdk.Unseen|sdk.Inert) || inRow[i] {
			continue
		}
		name := sdk.Fold(n.Name)
		bare, sure := strings.Trim(name, arrows+".…"), 0
		switch {
		case slices.Contains(related, n.Ref):
			sure = 6
		case saysNext.MatchString(bare) && !strings.Contains(bare, "more"):
			sure = 5
		case saysNext.MatchString(bare) && !r.aside[i] && (bare != "more" || n.Role == "link"):
			sure = 4
		case bare == "" && (saysNext.MatchString(sdk.Fold(n.Attr("title"))) || nextClass.MatchString(n.Attr("class"))), name == "›", name == ">", name == "→":
			sure = 3
		case strings.TrimPrefix(name, "page ") == strconv.Itoa(read+1) && r.amongNumbers(i):
			sure = 2
		case name == "»": // which more often leads to the last page
			sure = 1
		}
		if sure > most {
			best, most = n, sure
		}
	}
	if best != nil && (best.Is(sdk.Disabled) || slices.Contains(strings.Fields(best.Attr("class")), "disabled")) {
		return nil
	}
	return best
}

var pager = regexp.MustCompile(`^(\D{0,30}?)(\d+[^\pL\d]*){2,}\D{0,30}$`)

// amongNumbers reports whether a control stands in a row of page numbers, and not in a cell.
func (r *Reader) amongNumbers(i int) bool {
	for range 3 {
		if i = r.page.Nodes[i].Parent; i <= 0 || r.page.Nodes[i].Role == "row" {
			break
		}
		if pager.MatchString(strings.ReplaceAll(sdk.Fold(r.page.Text(i)), "page", "")) {
			return true
		}
	}
	return false
}

// A Result is a link that a search has found.
type Result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet,omitempty"`
}

// Results returns those of a search's page: its cards, or else the links of its main part.
func (r *Reader) Results() (found []Result) {
	here, _, _ := strings.Cut(r.page.URL, "?")
	add := func(title, url, snippet string) {
		to, _, _ := strings.Cut(url, "?")
		seen := slices.ContainsFunc(found, func(other Result) bool { return other.URL == url })
		// A link with a few letters back to the search itself turns its pages.
		pages := to == here && (len(title) < 4 || saysNext.MatchString(strings.Trim(sdk.Fold(title), arrows)))
		if strings.HasPrefix(url, "http") && title != "" && !seen && !pages && !strings.HasPrefix(url, r.page.URL+"#") {
			found = append(found, Result{title, url, snippet})
		}
	}
	_, cards := r.Cards(r.main(), func(card int) bool { return r.link(card) != "" })
	for _, card := range cards {
		fields, text := r.record(card), strings.Join(strings.Fields(r.page.Text(card)), " ")
		add(fields.get(nameField), fields.get(urlField), strings.TrimSpace(strings.Replace(text, fields.get(nameField), "", 1)))
	}
	if found == nil {
		for _, n := range r.Links() {
			add(strings.TrimSpace(n.Name), n.Attr("href"), "")
		}
	}
	return found
}

// Links returns those of the page's main part.
func (r *Reader) Links() (links []*sdk.Node) {
	main := r.main()
	for i, end := main, r.page.End(main); i < end; i++ {
		if n := &r.page.Nodes[i]; n.Attr("href") != "" && !r.aside[i] && !n.Is(sdk.Unseen) {
			links = append(links, n)
		}
	}
	return links
}

func (r *Reader) main() int {
	return max(0, slices.IndexFunc(r.page.Nodes, func(n sdk.Node) bool { return n.Role == "main" }))
}
