package money

import (
	"maps"
	"slices"
	"testing"
)

func TestEachCurrencyMakesAPrice(t *testing.T) {
	for _, sign := range slices.Concat(codes, slices.Collect(maps.Keys(signs))) {
		for _, text := range []string{"Get it for 199 " + sign, "(1.299,00\u00a0" + sign + ")", sign + " 199", "Only " + sign + "199!"} {
			if got := Price.FindAllString(text, -1); len(got) != 1 {
				t.Errorf("%q has the prices %q, want one", text, got)
			}
		}
	}
}

func TestPricesAreCounted(t *testing.T) {
	for text, want := range map[string]int{
		"199,- kr": 1, "$.99": 1, "价格19元起": 1, "价格USD19": 1, "500 рублей": 1, "19€99": 1, "5 dollars": 1,
		"$10-$20": 2, "$10 $20": 2, "199 kr 299 kr": 2, "USD 5 USD 9": 2, "19 € 25 €": 2, "129,00 zł / 99,00 zł": 2,
		"3 kroner": 0, "2 Europeans": 0, "FARM 12": 0, "4 leituras": 0, "3 рубашки": 0, "HTML 5": 0, "TLS 1.3": 0, "Prices in EUR": 0, "12.03.2024": 0,
	} {
		if got := Price.FindAllString(text, -1); len(got) != want {
			t.Errorf("%q has the prices %q, want %d", text, got, want)
		}
	}
}
