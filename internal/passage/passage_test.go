package passage

import (
	"slices"
	"strings"
	"testing"
)

func TestQuotationsGoWithTheAddressThatNamesThem(t *testing.T) {
	const a, b = "https://a.example/x_(y)", "https://b.example/"
	for answer, want := range map[string][]Quotation{
		`"one" (` + a + `), but “two” (` + b + `).`:            {{"one", a}, {"two", b}},
		`[A](` + a + `) says "say \"hi\"".`:                    {{`say "hi"`, a}},
		"It is «one» [2].\n\n[1] " + a + "\n[2] " + b:          {{"one", b}},
		"> one two\nSource: " + b:                              {{"one two", b}},
		"> one two (" + b + ")":                                {{"one two", b}},
		`A 12" by 9" tray, url="` + b + "\"\n```\nf(\"x\")```": nil,
	} {
		if got := Quotations(answer); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", answer, got)
		}
	}
}

func TestAQuotationIsWholeWordsAndNumbers(t *testing.T) {
	page := OfText("", "", "The dam is unsafe — it’s “old”.\nRepairs cost 1,500 euros, or 2.5 times more.")
	for quote, want := range map[string]bool{
		`the dam is  unsafe - it's "old"`: true, "…“old”. Repairs cost 1,500 euros.": true,
		"safe": false, "500 euros": false, "Repairs cost 1": false, "5 times more": false, "The dam is … old": false, "...": false,
	} {
		if page.Has(quote) != want {
			t.Errorf("%s: got %t", quote, !want)
		}
	}
}

func TestAnExcerptIsOnItsPage(t *testing.T) {
	filler := strings.Repeat("Some words that say little. ", 60)
	page := OfText("", "", filler+"The shipping takes four days. "+filler)
	best := Ask("How long does it take to ship?").Best(page, 1)
	if len(best) != 1 || !strings.Contains(best[0].Text, "four days") || len(best[0].Text) > maxExcerpt || !page.Has(best[0].Text) {
		t.Errorf("got %+v", best)
	}
}

func TestOnlyPassagesThatSayTheSameThingDiffer(t *testing.T) {
	for _, tc := range []struct {
		a, b   string
		differ bool
	}{
		{"The tower is 41 m tall.", "Its tower stands 44 m tall.", true},
		{"The tower is 41 m tall.", "Built in 1902, the tower is 41 m tall.", false},
		{"The tower is open to visitors.", "The tower is not open to visitors.", true},
		{"The tower was named after a mayor who loved bells.", "No dogs, bicycles or prams may enter the tower.", false},
	} {
		if how := Differ(tc.a, tc.b); (how != "") != tc.differ {
			t.Errorf("%s, and %s: got %q", tc.a, tc.b, how)
		}
	}
}
