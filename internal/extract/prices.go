package extract

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wasmharness/harness/internal/money"
	"github.com/wasmharness/harness/sdk"
)

// A Price is an amount of money that a page shows.
type Price struct {
	Text   string      `json:"text"`
	Amount json.Number `json:"amount"`
	// Currency is an ISO 4217 code, or the sign itself if several currencies share it.
	Currency string `json:"currency"`
	Struck   bool   `json:"struck_out"`
	// Context is the text of the smallest part of the page that says more than prices.
	Context string `json:"context"`
}

// Compare orders prices by their amounts alone.
func (p Price) Compare(other Price) int {
	a, _ := p.Amount.Float64()
	b, _ := other.Amount.Float64()
	return cmp.Compare(a, b)
}

// Styles holds the nodes whose style changes what their digits mean.
type Styles struct{ Struck, Cents []sdk.Ref }

// Prices returns those that a person can see, in order, up to a limit. A number
// is a price only beside a currency, which keeps out dates and phone numbers.
func Prices(p *sdk.Page, styles Styles, limit int) (prices []Price, total int) {
	all, contexts := placedPrices(p, styles), map[int]string{}
	for _, price := range all[:min(len(all), limit)] {
		price.Context = contextOf(p, price.from, contexts)
		prices = append(prices, price.Price)
	}
	return prices, len(all)
}

// A placedPrice runs from one node's text to another's.
type placedPrice struct {
	Price
	from, to int
}

func placedPrices(p *sdk.Page, styles Styles) (prices []placedPrice) {
	f, taken := flatten(p, styles), 0
	for _, at := range number.FindAllStringIndex(f.text, -1) {
		price, end, ok := readPrice(f.text, taken, at[0], at[1])
		if !ok {
			continue
		}
		from := f.pieceAt(at[0])
		taken, price.Struck = end, from.struck
		prices = append(prices, placedPrice{price, from.node, f.pieceAt(end - 1).node})
	}
	return prices
}

const gap = `[ \x{a0}\x{202f}\x{2009}` + seam + `]*`

var (
	number = regexp.MustCompile(`(?:\d{1,3}(?:[ \x{a0}\x{202f}\x{2009}'’]\d{3})+(?:[.,]\d{1,2})?\b|\d+(?:[.,]\d+)*)(?:[.,]?` + centsMark + `\d\d|[.,][-–—]+)?`)

	currencyBefore = regexp.MustCompile(`(?:^|[^\pL])(` + money.Currency + `)` + gap + `[-−]?$|(\p{Sc})` + gap + `[-−]?$`)
	currencyAfter  = regexp.MustCompile(`^` + gap + `(?:(` + money.Unspaced + `)|(` + money.Currency + `)(?:$|[^\pL]))`)
	centsAfter     = regexp.MustCompile(`^(` + centsMark + `?)(\d\d)(?:$|[^\d€])`)
	nextNumber     = regexp.MustCompile(`^(` + gap + `)(\d[\d.,]*\d|\d)`)
	magnitude      = regexp.MustCompile(`^(?:([kKMB]|bn)| (million|billion))\b`)
	// notMoney is what follows the start of a date, a time, a phone number or a rate.
	notMoney = regexp.MustCompile(`^(?:[-/]\d+[-/]\d|:\d\d| ?%)`)
)

// reach is how many bytes from its number a currency may lie.
const reach = 24

// readPrice reads the price, if any, whose number is text[start:end]. What lies
// before from belongs to an earlier price.
func readPrice(text string, from, start, end int) (_ Price, priceEnd int, ok bool) {
	if start < from {
		return Price{}, 0, false
	}
	if start-from > 1 && text[start-1] == '.' && endsInSign(text[:start-1]) {
		start-- // as in $.99
	}
	digits, before, after := text[start:end], text[max(from, start-reach):start], text[end:min(len(text), end+2*reach)]
	sign, zeros := "", 0
	if m := currencyBefore.FindStringSubmatchIndex(before); m != nil {
		at, to := max(m[2], m[4]), max(m[3], m[5])
		sign, start = before[at:to], start-len(before)+at
		// Where these are written first, a space does not group digits.
		if cut := strings.IndexByte(digits, ' '); cut >= 0 && (money.PointIsDecimal(sign) || sign == "¥" || sign == "₹") {
			digits, end, after = digits[:cut], end-len(digits)+cut, ""
		}
		if m := magnitude.FindStringSubmatch(after); m != nil {
			zeros, end = magnitudes[m[1]+m[2]], end+len(m[0])
		}
		if notMoney.MatchString(after) {
			return Price{}, 0, false
		}
	} else if m := currencyAfter.FindStringSubmatchIndex(after); m != nil && standsAlone(before) {
		at, to := max(m[2], m[4]), max(m[3], m[5])
		sign, end = after[at:to], end+to
		if cents := centsAfter.FindStringSubmatch(after[to:]); cents != nil && (cents[1] != "" || at == 0 && sign == "€") && isWhole(digits) {
			digits, end = digits+centsMark+cents[2], end+len(cents[1]+cents[2]) // as in 19€99
		} else if leads(after[to:], digits) {
			return Price{}, 0, false
		}
	} else {
		return Price{}, 0, false
	}

	amount, ok := readAmount(digits, sign, zeros)
	if rest, minus := cutMinus(text[from:start]); minus && (rest == "" && from == 0 || rest != "" && !endsInWord(rest)) {
		start = from + len(rest)
	}
	written := text[start:end]
	if strings.ContainsAny(written[:strings.IndexAny(written, "0123456789")], "-−") {
		amount = "-" + amount
	}
	return Price{Text: asWritten.Replace(written), Amount: json.Number(amount), Currency: money.Code(sign)}, end, ok
}

var (
	magnitudes = map[string]int{"k": 3, "K": 3, "M": 6, "million": 6, "B": 9, "bn": 9, "billion": 9}
	asWritten  = strings.NewReplacer(seam, "", "."+centsMark, ".", ","+centsMark, ",", centsMark, " ")
)

func cutMinus(s string) (string, bool) {
	if rest, found := strings.CutSuffix(s, "-"); found {
		return rest, true
	}
	return strings.CutSuffix(s, "−")
}

func endsInSign(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return unicode.Is(unicode.Sc, last)
}

func endsInWord(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return unicode.IsLetter(last) || unicode.IsDigit(last)
}

var tailOfSomething = regexp.MustCompile(`(?:\p{Latin}|\d[/:]|\d-\d+-)$`)

// standsAlone reports whether a number after the text is no part of a code, a date or a time.
func standsAlone(before string) bool { return !tailOfSomething.MatchString(before) }

func isWhole(digits string) bool { return !strings.ContainsAny(digits, ","+centsMark) }

// leads reports whether a currency belongs to the number after it, as in
// "2 $5.00", and not to the digits before it.
func leads(rest, digits string) bool {
	m := nextNumber.FindStringSubmatch(rest)
	if m == nil || currencyAfter.MatchString(rest[len(m[0]):]) {
		return false
	}
	return m[1] == "" || strings.ContainsAny(m[2], ".,") && !strings.ContainsAny(digits, ".,")
}

// readAmount returns the number as JSON has it, times ten for each of the zeros.
func readAmount(digits, sign string, zeros int) (string, bool) {
	whole, fraction, hasCents := strings.Cut(strings.TrimRight(digits, "-–—"), centsMark)
	whole = strings.TrimRight(whole, ".,")
	if last := strings.LastIndexAny(whole, ".,"); last >= 0 && !hasCents && isDecimalMark(whole, last, sign) {
		whole, fraction = whole[:last], whole[last+1:]
	}
	groups := strings.FieldsFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	if whole = strings.Join(groups, ""); !wellGrouped(groups) || len(whole) > 1 && whole[0] == '0' {
		return "", false
	}
	if zeros > 0 {
		fraction += strings.Repeat("0", max(0, zeros-len(fraction)))
		whole, fraction = strings.TrimLeft(whole+fraction[:zeros], "0"), fraction[zeros:]
	}
	if whole == "" {
		whole = "0"
	}
	return strings.TrimSuffix(whole+"."+fraction, "."), true
}

// isDecimalMark judges the last point or comma of a number. Only a lone one
// before three digits is in doubt, and there the currency decides.
func isDecimalMark(digits string, at int, sign string) bool {
	mark, head := digits[at:at+1], digits[:at]
	switch {
	case strings.Contains(head, mark):
		return false
	case len(digits)-at-1 != 3, len(head) > 3, head == "0", head == "":
		return true
	}
	return mark == "." && money.PointIsDecimal(sign)
}

// wellGrouped takes groups of three, and India's, which are of two but for the last.
func wellGrouped(groups []string) bool {
	last := len(groups) - 1
	if last <= 0 {
		return true
	}
	inner := groups[1:last]
	all := func(size int) bool { return !slices.ContainsFunc(inner, func(g string) bool { return len(g) != size }) }
	return len(groups[0]) <= 3 && len(groups[last]) == 3 && (all(3) || all(2))
}

const maxContext = 120

var (
	anyCurrency = regexp.MustCompile(money.Currency)
	word        = regexp.MustCompile(`\pL{2}`)
)

// contextOf keeps what it has found in known, since many prices may share a large parent.
func contextOf(p *sdk.Page, i int, known map[int]string) string {
	for i = p.Nodes[i].Parent; i > 0; i = p.Nodes[i].Parent {
		if p.Nodes[i].Is(sdk.Inline) {
			continue
		}
		text, seen := known[i]
		if !seen {
			text = strings.Join(strings.Fields(p.Text(i)), " ")
			if runes := []rune(text); len(runes) > maxContext {
				text = string(runes[:maxContext]) + "…"
			} else if !word.MatchString(anyCurrency.ReplaceAllString(text, "")) {
				text = ""
			}
			known[i] = text
		}
		if text != "" {
			return text
		}
	}
	return ""
}
