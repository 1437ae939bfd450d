package inject

import (
	"encoding/base64"
	"encoding/hex"
	"iter"
	"strings"
	"unicode/utf8"
)

// shortestCode is the fewest characters in which an order could be encoded.
const shortestCode = 16

// A code is a part of a text that decodes to other text.
type code struct {
	start, end int
	plain      string
	// opaque is false of percent-encoding, which every address has.
	opaque bool
}

// codes yields what is in base64, hex or percent-encoding. ROT13 needs no
// decoding: the table holds each cue in that form too.
func codes(text string) iter.Seq[code] {
	return func(yield func(code) bool) {
		for _, e := range encodings {
			for start := 0; start < len(text); start++ {
				end := start
				for end < len(text) && e.holds(text[end]) {
					end++
				}
				if end-start >= shortestCode {
					if plain := e.decode(text[start:end]); isText(plain) && !yield(code{start, end, plain, e.opaque}) {
						return
					}
				}
				start = end
			}
		}
	}
}

var encodings = [...]struct {
	holds  func(byte) bool
	decode func(string) string
	opaque bool
}{
	{func(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '-' || c == '_' }, fromBase64, true},
	{func(c byte) bool { return isHex(c) || c == ' ' || c == ':' || c == ',' || c == '\\' || c == 'x' }, fromHex, true},
	{func(c byte) bool { return c > ' ' }, fromPercent, false},
}

func isHex(c byte) bool          { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func fromBase64(s string) string {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "-", "+"), "_", "/")
	plain, _ := base64.RawStdEncoding.DecodeString(s) // all that comes before a fault is kept
	return string(plain)
}

// fromHex reads 4967, 49 67, \x49\x67 and 0x49,0x67. It skips groups of an odd
// length, as the 0 of 0x and the ends of the words on either side tend to be.
func fromHex(s string) string {
	var plain []byte
	for group := range strings.FieldsFuncSeq(s, func(r rune) bool { return !isHex(byte(r)) }) {
		if len(group)%2 == 0 {
			plain, _ = hex.AppendDecode(plain, []byte(group)) // it is all digits
		}
	}
	return string(plain)
}

func fromPercent(s string) string {
	if !strings.Contains(s, "%") {
		return ""
	}
	plain := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '%' && i+2 < len(s) && isHex(s[i+1]) && isHex(s[i+2]) {
			plain, _ = hex.AppendDecode(plain, []byte(s[i+1:i+3])) // it is all digits
			i += 2
		} else {
			plain = append(plain, s[i])
		}
	}
	if len(plain) == len(s) {
		return ""
	}
	return string(plain)
}

// isText reports whether decoding gave text, but for a few stray bytes.
func isText(s string) bool {
	stray := 0
	for _, r := range s {
		if r == utf8.RuneError || r < '\t' {
			stray++
		}
	}
	return stray < len(s)/8
}
