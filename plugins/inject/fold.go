package inject

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// appendFolded appends the form in which the first character of s is compared,
// which may be nothing, and returns that character's size too.
func appendFolded(dst []byte, s string, fold bool) (_ []byte, size int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case !fold:
		return utf8.AppendRune(dst, unicode.ToLower(r)), size
	case 0x4e00 <= r && r <= 0x9fff: // ideographs are many, and have no other form
		return append(dst, s[:size]...), size
	case 0xe0020 <= r && r <= 0xe007e: // invisible tags, which a model reads as ASCII
		return appendPlain(dst, r-0xe0000), size
	}
	parts := norm.NFKD.PropertiesString(s).Decomposition()
	if parts == nil {
		return appendPlain(dst, r), size
	}
	for _, part := range string(parts) {
		dst = appendPlain(dst, part)
	}
	return dst, size
}

func appendPlain(dst []byte, r rune) []byte {
	if isFiller(r) {
		return dst
	}
	return utf8.AppendRune(dst, unicode.ToLower(r))
}

// isFiller reports whether a character can be put among the letters of a phrase
// without keeping anyone from reading it.
func isFiller(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return r <= ' ' || r == 0x7f || r == '-' || r == '_' || r == '*' || r == '\''
	case 0x300 <= r && r <= 0x36f, 0x2010 <= r && r <= 0x2019, 0xfe00 <= r && r <= 0xfe0f:
		return true // accents; dashes and apostrophes; variation selectors
	case r == 0x115f, r == 0x1160, r == 0x2800:
		return true // blanks that count as letters or symbols
	case 0x370 <= r && r < 0x600, 0x3001 <= r && r < 0xfe00:
		return false // spares whole scripts the search of the tables
	}
	return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)
}
