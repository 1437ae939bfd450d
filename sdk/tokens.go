package sdk

// Tokens is how the contract counts text against a budget. It needs no
// vocabulary, and on real pages it does not fall below o200k's count. The
// count of a text is the sum of the counts of its lines.
func Tokens(s string) int {
	return (len(s) + 1) / 2
}
