package sdk

// Tokens is how the contract counts text against a budget. It needs no
// vocabulary, and on real pages it does not fall below o200k's count. The
// count of a text is the sum of the counts of its lines.
//
// A line that is not empty counts 1 plus its weight divided by 8, rounded down.
// In ASCII a letter weighs 2, but 8 if it is one of jkqxz in either case,
// follows a digit, or is a capital that follows a letter; a run of digits
// weighs 8 for every three begun, and 8 more after a space; a space weighs 0,
// but 4 after a space; and any other character weighs 8, but 4 after another
// such. Beyond ASCII a character weighs 4 from U+0380 to U+0E7F, 10 from U+3000
// to U+DFFF, 24 above U+FFFF, and otherwise 16.
func Tokens(s string) int {
	const (
		start = iota // the kinds of character that the last one can be
		space
		letter
		digit
		mark
		wide
	)
	const rareLetters = 1<<('j'-'a') | 1<<('k'-'a') | 1<<('q'-'a') | 1<<('x'-'a') | 1<<('z'-'a')

	total, weight, digits, last := 0, 0, 0, start
	for i := range len(s) {
		switch c := s[i]; {
		case (c|0x20)-'a' < 26:
			weight += 2
			if uint32(rareLetters)>>((c|0x20)-'a')&1 != 0 || last == digit || last == letter && c < 'a' {
				weight += 6
			}
			last = letter
		case c == ' ':
			if last == space {
				weight += 4
			}
			last = space
		case c-'0' < 10:
			if last == space {
				weight += 8
			}
			if last != digit || digits == 3 {
				weight, digits = weight+8, 0
			}
			digits, last = digits+1, digit
		case c == '\n':
			if last != start {
				total += 1 + weight/8
			}
			weight, last = 0, start
		case c < 0x80:
			if last != mark {
				weight += 4
			}
			weight, last = weight+4, mark
		default:
			weight, last = weight+wideWeight(s[i:]), wide
		}
	}
	if last != start {
		total += 1 + weight/8
	}
	return total
}

// wideWeight weighs a character beyond ASCII by its first bytes in UTF-8.
func wideWeight(s string) int {
	switch c := s[0]; {
	case c < 0xc0: // not a first byte
		return 0
	case c >= 0xf0:
		return 24
	case 0xce <= c && c < 0xe0, c == 0xe0 && len(s) > 1 && s[1] < 0xba:
		return 4
	case 0xe3 <= c && c <= 0xed:
		return 10
	}
	return 16
}
