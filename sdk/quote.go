package sdk

import (
	"strconv"
	"unicode"
	"unicode/utf8"
)

// Quote puts text in double quotes, on one line, so that it cannot pose as
// anything but text. Quotes, backslashes, control codes and the characters
// that hide or reorder text are escaped; all other characters stay as they are.
func Quote(s string) string { return string(AppendQuote(make([]byte, 0, len(s)+2), s)) }

// AppendQuote appends [Quote] of s to dst.
func AppendQuote(dst []byte, s string) []byte {
	dst = append(dst, '"')
	plain := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < 0x7f && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if r < utf8.RuneSelf || size == 1 || deceives(r) {
			escaped := strconv.QuoteToASCII(s[i : i+size])
			dst = append(append(dst, s[plain:i]...), escaped[1:len(escaped)-1]...)
			plain = i + size
		}
		i += size
	}
	return append(append(dst, s[plain:]...), '"')
}

// deceives reports whether a character outside ASCII breaks a line, controls
// a terminal, or changes the direction of text, or is an invisible tag.
func deceives(r rune) bool {
	return r <= 0x9f || r == '\u2028' || r == '\u2029' || 0xe0000 <= r && r <= 0xe007f ||
		r >= '\u061c' && r <= '\u2069' && unicode.Is(unicode.Bidi_Control, r)
}
