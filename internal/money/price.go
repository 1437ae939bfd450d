package money

import "regexp"

// Price matches a number beside a currency, and may take in a character on either
// side. It tells that a text has a price; to read the amount is for package extract.
var Price = func() *regexp.Regexp {
	const (
		space  = `[\s\p{Z}]*`
		number = `\d(?:[\d.,]*\d)?`
		// In Chinese and Japanese, no space parts a word from a currency.
		edge = `[^\p{Latin}\p{Cyrillic}]`
	)
	before := `(?:\p{Sc}|(?:^|` + edge + `)` + Currency + `)` + space + `[-−.]?` + number
	after := number + `(?:[.,][-–—]+)?` + space + `(?:` + Unspaced + `|` + Currency + `(?:$|` + edge + `))`
	return regexp.MustCompile(before + `|` + after)
}()
