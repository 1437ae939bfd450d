package guard

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wasmharness/harness/sdk"
)

// words is text as lower-case words with a space on both sides of each, so
// that a search for a phrase finds only whole words.
type words string

func wordsOf(s string) words {
	fields := strings.FieldsFunc(sdk.Fold(norm.NFKC.String(s)), func(r rune) bool { return !unicode.IsLetter(r) })
	return words(" " + strings.Join(fields, " ") + " ")
}

// wordsOfIdentifier also splits at changes of case: "APIKey" is "api key".
// Names are not split so, or "PayPal" would pay.
func wordsOfIdentifier(s string) words {
	var b strings.Builder
	runes := []rune(s)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
	}
	return wordsOf(b.String())
}

func (w words) hasAny(phrases []phrase) bool {
	return slices.ContainsFunc(phrases, func(p phrase) bool {
		if first, anchored := strings.CutPrefix(p, "^"); anchored {
			return strings.HasPrefix(string(w), " "+first+" ")
		}
		return strings.Contains(string(w), " "+p+" ")
	})
}

func (w words) without(phrases []phrase) words {
	for _, p := range phrases {
		w = words(strings.ReplaceAll(string(w), " "+p+" ", " "))
	}
	return w
}

// hasWords reports whether a name says anything, as "×" and "x" do not.
func hasWords(name string) bool {
	w := wordsOf(name)
	return w != "  " && w != " x "
}

func riskOfName(name string) Risk {
	w := wordsOf(name).without(harmless)
	for _, entry := range vocabulary {
		if w.hasAny(entry.names) {
			return entry.risk
		}
	}
	return ""
}

// riskOfElement judges a control by its name, or by what stands in for one.
func riskOfElement(el element) Risk {
	for _, name := range []string{el.Name, el.Attr("title"), el.Attr("placeholder")} {
		if hasWords(name) {
			return riskOfName(name)
		}
	}
	looks := wordsOfIdentifier(el.Attr("icon") + " " + el.Attr("class")).without(harmless)
	for _, entry := range vocabulary {
		if looks.hasAny(entry.names) || looks.hasAny(entry.icons) || strings.ContainsAny(el.Name, entry.symbols) {
			return entry.risk
		}
	}
	return ""
}
