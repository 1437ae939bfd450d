package host

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/extract"
	"github.com/wasmharness/harness/internal/passage"
	"github.com/wasmharness/harness/sdk"
)

const (
	maxProducts = 60 // in a list
	maxCompared = 6
	maxTerms    = 6 // passages on returns and the like
)

var shopTerms = regexp.MustCompile(`(?i)\b(returns?|refunds?|warranty|guarantee|shipping|delivery|reviews?)\b`)

func (s *Session) products(ctx context.Context) ([]extract.Product, error) {
	r, _, err := s.repeats(ctx, false)
	if err != nil {
		return nil, err
	}
	return productsOf(r)
}

func productsOf(r *extract.Reader) ([]extract.Product, error) {
	if all := r.Products(); len(all) > 0 {
		return all, nil
	}
	return nil, fail(sdk.NotFound, "the page shows no products with prices")
}

func (s *Session) scanShop(ctx context.Context, _ *move) ([]string, error) {
	r, _, err := s.repeats(ctx, false)
	if err != nil {
		return nil, err
	}
	all, err := productsOf(r)
	if err != nil {
		return nil, err
	}
	lines := []string{fmt.Sprintf("Products: %d", len(all))}
	for i, p := range first(all, maxProducts) {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, describeProduct(p, ", ")))
	}
	if len(all) > maxProducts {
		lines = append(lines, fmt.Sprintf("[%d more are left out.]", len(all)-maxProducts))
	}
	if cut := s.sight.page.Cut; cut != "" {
		lines = append(lines, "There may be more, since "+cut+", so they are not compared.")
	} else {
		lines = append(lines, cheapest(all)...)
	}
	if more := r.MoreProducts(); more != nil && len(all) > 1 {
		lines = append(lines, "[That is of this page alone; "+sdk.Quote(clip(more.Name, 60))+" leads to more.]")
	}
	listed := strings.Join(lines, "\n")
	for _, text := range termsOf(s.sight.safe) {
		if !strings.Contains(listed, text) {
			lines = append(lines, "The page says "+sdk.Quote(text))
		}
	}
	return lines, nil
}

// termsOf returns what a page says of returns, shipping and reviews.
func termsOf(p *sdk.Page) (texts []string) {
	for _, at := range passage.Of(p).Passages {
		if !at.Signpost && (shopTerms.MatchString(at.Text) || shopTerms.MatchString(at.Under)) {
			texts = append(texts, clip(at.Text, 200))
		}
	}
	return first(texts, maxTerms)
}

func describeProduct(p extract.Product, between string) string {
	parts := []string{sdk.Quote(clip(p.Name, 120)), "no price"}
	switch {
	case p.Unclear != "":
		parts[1] = "price unclear: " + sdk.Quote(clip(p.Unclear, 200))
	case p.Price.Ambiguous:
		parts[1] = "price ambiguous: " + sdk.Quote(p.Price.Text)
	case p.Price.Text != "":
		parts[1] = "price " + sdk.Quote(strings.TrimSpace(p.Price.Text+" "+p.Per))
	}
	for _, fact := range first(p.Facts, 20) {
		parts = append(parts, sdk.Quote(clip(fact[0]+": "+fact[1], 240)))
	}
	if p.URL != "" {
		parts = append(parts, "url="+sdk.Quote(clip(p.URL, 300)))
	}
	return strings.Join(parts, between)
}

func cheapest(all []extract.Product) []string {
	least, whyNot := extract.Cheapest(all)
	if whyNot != "" {
		return []string{whyNot + ", so they are not compared."}
	}
	if least == nil {
		return nil
	}
	var names []string
	for _, p := range first(least, maxCompared) {
		names = append(names, clip(p.Name, 120))
	}
	return []string{"Cheapest: " + quoteAll(names) + " at " + sdk.Quote(least[0].Price.Text)}
}

// productNamed takes a whole name, or else all the words of one.
func productNamed(all []extract.Product, name string) (extract.Product, error) {
	var names []string
	var partial []extract.Product
	want := sdk.Fold(name)
	for _, p := range all {
		has := sdk.Fold(p.Name)
		if has == want || "the "+has == want {
			return p, nil
		}
		lacks := func(word string) bool { return word != "the" && !slices.Contains(strings.Fields(has), word) }
		if names = append(names, p.Name); !slices.ContainsFunc(strings.Fields(want), lacks) {
			partial = append(partial, p)
		}
	}
	switch len(partial) {
	case 0:
		return extract.Product{}, fail(sdk.NotFound, "no product is called %s; the page has %s", sdk.Quote(clip(name, 120)), clip(quoteAll(names), 600))
	case 1:
		return partial[0], nil
	}
	return extract.Product{}, fail(sdk.BadCall, "%d products match %s, such as %s; give the whole name",
		len(partial), sdk.Quote(clip(name, 120)), quoteAll([]string{partial[0].Name, partial[1].Name}))
}

func (s *Session) openProduct(ctx context.Context, m *move) ([]string, error) {
	if m.errand.reaches(1) {
		all, err := s.products(ctx)
		if err != nil {
			return nil, err
		}
		p, err := productNamed(all, m.Search)
		if err != nil {
			return nil, err
		}
		if p.URL == "" {
			return nil, fail(sdk.NotFound, "%s has no link to a page of its own; try a click on it", sdk.Quote(clip(p.Name, 120)))
		}
		if err := s.do(ctx, m, "navigate", "url", p.URL); err != nil {
			return nil, err
		}
	}
	return s.arrived(ctx, m)
}

// compareProducts opens each product's page for what the listing lacks, and comes back.
func (s *Session) compareProducts(ctx context.Context, m *move) ([]string, error) {
	e := m.errand
	if e.reaches(1) {
		if err := s.chooseProducts(ctx, e, m.Search); err != nil {
			return nil, err
		}
	}
	home := e.Visits[0]
	for i := range first(e.Products, maxCompared) {
		p := &e.Products[i]
		if p.URL == "" || passage.SameAddress(p.URL, home) || s.guard.CheckPage(p.URL) != nil || s.guard.CheckRequest("GET", p.URL) != nil {
			continue
		}
		if e.reaches(2 + 2*i) {
			if err := s.visit(ctx, m, p.URL); err != nil {
				return nil, err
			}
		}
		if e.reaches(3 + 2*i) {
			if err := s.addOwnPage(ctx, p); err != nil {
				return nil, err
			}
		}
	}
	if e.Stage > 1 && e.reaches(2+2*maxCompared) {
		if err := s.do(ctx, m, "navigate", "url", home); err != nil {
			return nil, err
		}
	}
	lines := cheapest(e.Products)
	for _, p := range e.Products {
		lines = append(lines, describeProduct(p, "\n  "))
	}
	return lines, nil
}

func (s *Session) chooseProducts(ctx context.Context, e *errand, names string) error {
	all, err := s.products(ctx)
	if err != nil {
		return err
	}
	for _, name := range partedBy(names) {
		p, err := productNamed(all, name)
		if err != nil {
			return err
		}
		e.Products = append(e.Products, p)
	}
	if e.Visits = []string{s.sight.safe.URL}; e.Products == nil {
		e.Products = first(all, maxProducts)
	}
	return nil
}

// addOwnPage adds what the open page says of a product, if it is about that product.
func (s *Session) addOwnPage(ctx context.Context, p *extract.Product) error {
	r, now, err := s.repeats(ctx, false)
	if err != nil || now.page.Status >= 400 || !passage.SameAddress(now.safe.URL, p.URL) && !now.safe.Shows(p.Name) {
		return err
	}
	own := r.Product()
	if own.Price.Text != "" && own.Price.Compare(p.Price) != 0 {
		p.Facts = append(p.Facts, [2]string{"the first price on its own page", own.Price.Text})
	}
	for _, text := range termsOf(now.safe) {
		own.Facts = append(own.Facts, [2]string{"its page says", text})
	}
	for _, fact := range own.Facts {
		if !slices.ContainsFunc(p.Facts, func(known [2]string) bool {
			return strings.Contains(known[1], fact[1]) && known[0] == fact[0] || strings.EqualFold(known[0]+": "+known[1], fact[1])
		}) {
			p.Facts = append(p.Facts, fact)
		}
	}
	return nil
}

func (s *Session) cartSummary(ctx context.Context, m *move) ([]string, error) {
	now, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	r := extract.NewReader(now.safe, nil)
	cart, shown := r.Cart()
	if way := r.WayToCart(); !shown && way != nil && m.errand.reaches(1) {
		s.remember(now.page, false)
		if err := s.do(ctx, m, "click", "ref", way.Ref.String()); err != nil {
			return nil, err
		}
		return s.cartSummary(ctx, m)
	}
	if !shown {
		return nil, fail(sdk.NotFound, "the page shows no cart, and no way to one; open the cart first")
	}
	lines := []string{"The cart, as the page " + sdk.Quote(clip(now.safe.URL, 300)) + " has it:"}
	for _, line := range cart {
		lines = append(lines, sdk.Quote(clip(line, 300)))
	}
	return lines, answered(now.safe)
}
