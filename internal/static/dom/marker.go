package dom

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// nextMarker counts an item of an ordered list, and returns its number as it is shown.
func (s *scope) nextMarker(item *html.Node) string {
	step, start := 1, 1
	if Has(s.el, "reversed") {
		step = -1
	}
	if s.counter == nil {
		if step < 0 {
			start = len(slices.DeleteFunc(slices.Collect(s.el.ChildNodes()), func(n *html.Node) bool { return !Is("li")(n) }))
		}
		s.counter = new(intAttr(s.el, "start", start) - step)
	}
	n := intAttr(item, "value", *s.counter+step)
	*s.counter = n
	kind, marker := Attr(s.el, "type"), strconv.Itoa(n)
	switch {
	case n > 0 && strings.EqualFold(kind, "a"):
		for marker = ""; n > 0; n = (n - 1) / 26 {
			marker = string(rune('a'+(n-1)%26)) + marker
		}
	case n > 0 && n < 4000 && strings.EqualFold(kind, "i"):
		marker = roman(n)
	}
	if kind == "A" || kind == "I" {
		marker = strings.ToUpper(marker)
	}
	return marker + "."
}

func roman(n int) (numeral string) {
	signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
	for i, worth := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		numeral, n = numeral+strings.Repeat(signs[i], n/worth), n%worth
	}
	return numeral
}
