package extract

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmharness/harness/sdk"
)

// pricesIn reads a page that has a plain block for each part of the text between bars.
func pricesIn(text string) string {
	p := &sdk.Page{Nodes: []sdk.Node{{Parent: -1, Role: "document"}}}
	for block := range strings.SplitSeq(text, "|") {
		p.Nodes = append(p.Nodes, sdk.Node{Role: "generic"}, sdk.Node{Parent: len(p.Nodes), Role: "text", Name: block})
	}
	prices, _ := Prices(p, 100)
	var found []string
	for _, price := range prices {
		found = append(found, fmt.Sprint(price.Amount, " ", price.Currency))
	}
	return strings.Join(found, "; ")
}

func TestPricesAreReadAsEachCountryWritesThem(t *testing.T) {
	for text, want := range map[string]string{
		"1.234,56 €": "1234.56 EUR", "$1,234.56": "1234.56 $", "1 234,56 zł": "1234.56 PLN", "1\u202f234,56\u00a0€": "1234.56 EUR",
		"CHF 1'234.50": "1234.50 CHF", "¥1,234": "1234 ¥", "₹1,23,456": "123456 INR", "1,980円": "1980 JPY", "价格19元起": "19 元",
		"€1.234": "1234 EUR", "$0.002": "0.002 $", "KWD 1.250": "1.250 KWD", "R$ 1.299,90": "1299.90 BRL", "Rp 1.500.000": "1500000 IDR",
		"12,- Kč": "12 CZK", "CHF 25.–": "25 CHF", "19€99": "19.99 EUR", "kr. 1 299": "1299 kr.", "US$5": "5 USD", "$.99": "0.99 $",
		"It is $5.": "5 $", "$1.2M or £3 million": "1200000 $; 3000000 GBP", "Discount -$5.00": "-5.00 $", "−4,50 €": "-4.50 EUR",
		"$10-$20": "10 $; 20 $", "$20$15": "20 $; 15 $", "19 € 25 €": "19 EUR; 25 EUR", "20€15€": "20 EUR; 15 EUR",
		"Qty 2 $5.00": "5.00 $", "in 2024 USD 15.00": "15.00 USD", "$5 100 times": "5 $", "5 € 2 left": "5 EUR",
		"$|19|.99": "19.99 $", "1.299|,00|€": "1299.00 EUR", "$|19|$|25": "19 $; 25 $",

		"12.03.2024, 2024-03-12, +1 800 555 0199, 1,234.56": "", "EUR 12.03.2024": "", "USD 2024-01-05": "", "03/12/2024 EUR": "",
		"at 10:30 USD": "", "+44 20 7946 0958 GBP": "", "USD 5%": "", "3 kroner, 2 Europeans, FARM 12": "", "Prices in EUR|2024": "",
	} {
		if got := pricesIn(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestEveryAmountIsAJSONNumber(t *testing.T) {
	parts := strings.Fields("0 1 23 456 . , ' - – − $ € EUR kr. 円 M | x /")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(append(parts, " "))).Draw(t, "parts"), "")
		for price := range strings.SplitSeq(pricesIn(text), "; ") {
			if amount, _, found := strings.Cut(price, " "); found && !json.Valid([]byte(amount)) {
				t.Fatalf("%q gave the amount %q", text, amount)
			}
		}
	})
}
