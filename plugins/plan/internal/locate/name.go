package locate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wasmharness/harness/sdk"
)

// A quality is how well a name matches.
type quality int

const (
	noMatch   quality = iota
	partial           // "sub" in "Subscribe", but never "subscribe" in "Unsubscribe"
	wholeWord         // "save" in "Save draft"
	labelled          // by a placeholder, a title, text beside it, or the "Total" of "Total: 12"
	exact
)

// key makes a name comparable.
func key(name string) string { return trimKey(sdk.Fold(name)) }

func trimKey(folded string) string {
	if folded != "" && 'a' <= folded[len(folded)-1] && folded[len(folded)-1] <= 'z' && folded[0] != ' ' {
		return strings.TrimPrefix(folded, "the ") // as most names are
	}
	folded = strings.TrimSpace(folded)
	trimmed := strings.TrimRightFunc(strings.TrimPrefix(folded, "the "), func(r rune) bool {
		return r == ' ' || r == ':' || r == '*' || r == '.' || r == '…' || r == '：' || r == '¶'
	})
	if trimmed == "" {
		return folded
	}
	return trimmed
}

// compare rates one key as a match for another.
func compare(have, want string) quality {
	if have == want {
		return exact
	}
	best := noMatch
	for from := 0; len(have)-from >= len(want); {
		at := strings.Index(have[from:], want)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(want)
		switch {
		case splitsWord(have, start):
		case start == 0 && strings.HasPrefix(strings.TrimPrefix(have[end:], " "), ": "):
			return labelled
		case !splitsWord(have, end):
			return wholeWord
		case !isDigit(have[end-1]): // "Row 1" is no part of "Row 10"
			best = partial
		}
		from = start + 1
	}
	return best
}

func splitsWord(s string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	after, _ := utf8.DecodeRuneInString(s[at:])
	return inWord(before) && inWord(after)
}

// inWord is false of scripts that put no spaces between words, where a word
// may end anywhere.
func inWord(r rune) bool {
	if r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
		return false
	}
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// match rates node i as the bearer of a name.
func (p *Page) match(i int, want string) quality {
	q := compare(p.keys[i], want)
	if q >= labelled {
		return q
	}
	n := &p.Nodes[i]
	for _, a := range n.Attrs {
		switch a.Key {
		case "placeholder", "title":
			q = max(q, min(labelled, compare(key(a.Value), want)))
		case "type", "name": // as in "the password field"
			if n.Is(sdk.Editable) && strings.EqualFold(a.Value, want) {
				q = max(q, partial)
			}
		}
	}
	if n.Role == "searchbox" && want == "search" {
		q = max(q, wholeWord)
	}
	return q
}
