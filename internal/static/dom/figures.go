package dom

import (
	"context"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var (
	twoDigits   = regexp.MustCompile(`^\d\d\s?\p{Sc}?$`)
	endsInUnits = regexp.MustCompile(`\d\s?[.,\p{Sc}]?$`)
)

// Figures returns the elements whose style changes what their digits mean:
// those that are struck out, and two digits that are raised or small after others.
func (d *Document) Figures(ctx context.Context) (struck, cents []*html.Node) {
	var units *html.Node // the element of the last text, if that ended in a digit
	seen := map[*html.Node]bool{}
	for n := range d.Root.Descendants() {
		text := strings.TrimSpace(n.Data)
		if n.Type != html.TextNode || text == "" || text == "." || text == "," || ctx.Err() != nil {
			continue
		}
		if s := d.style(n.Parent); s.rendered && strings.ContainsAny(text, "0123456789") {
			if s.struckBy != nil && !seen[s.struckBy] {
				struck, seen[s.struckBy] = append(struck, s.struckBy), true
			}
			if units != nil && s.minor && !d.style(units).minor && twoDigits.MatchString(text) {
				cents = append(cents, n.Parent)
			}
		}
		if units = nil; endsInUnits.MatchString(text) {
			units = n.Parent
		}
	}
	return struck, cents
}
