package verify

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wasmharness/harness/sdk"
)

// holdsText reports whether a field's value is the text, as it was typed or as
// an input mask would dress it.
func holdsText(field *sdk.Node, value, text string) bool {
	if field.Is(sdk.Sensitive) {
		return hidesText(utf8.RuneCountInString(value), text)
	}
	if sdk.Fold(value) == sdk.Fold(text) {
		return true
	}
	if !strings.ContainsAny(text, "0123456789") {
		return false
	}
	have, want := bare(value), bare(text)
	if a, ok := amount(value); ok {
		if b, ok := amount(text); ok {
			// Equal digits are not enough if the decimal point is lost.
			return a == b || have == want && (!strings.Contains(text, ".") || strings.Contains(value, ","))
		}
	}
	// A phone mask may put the country's code first.
	return have == want || strings.HasPrefix(value, "+") && strings.HasSuffix(have, want) && len(have) <= len(want)+3
}

// hidesText reports whether so many bullets can stand for the text.
func hidesText(bullets int, text string) bool {
	const mostSeparators = 4 // that a mask puts into a card's number or date
	runes := []rune(text)
	if bullets == len(runes) || bullets == len(utf16.Encode(runes)) {
		return true
	}
	digits := bare(text)
	return len(digits) >= 4 && strings.Trim(digits, "0123456789") == "" &&
		len(digits) <= bullets && bullets <= len(digits)+mostSeparators
}

// amount reads a number such as "$1,200.50".
func amount(s string) (float64, bool) {
	s = strings.TrimFunc(s, func(r rune) bool { return r == ' ' || r == '%' || unicode.Is(unicode.Sc, r) })
	if strings.HasPrefix(s, "+") || len(s) > 15 { // a phone's number, or too long to be exact
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(s, ",", ""), 64)
	return n, err == nil
}

// bare keeps the letters and digits of s, in lower case.
func bare(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), isSeparator), "")
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
