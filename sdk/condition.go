package sdk

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Condition is a fact about a page that can be checked.
type Condition struct {
	Type ConditionType `json:"type"`
	URL  string        `json:"url,omitempty"`
	Text string        `json:"text,omitempty"`
}

// A ConditionType is a kind of [Condition].
type ConditionType string

// The kinds of condition. Text is compared as [Fold] leaves it.
const (
	URLEquals     ConditionType = "url_equals"     // URL
	URLContains   ConditionType = "url_contains"   // URL
	TitleContains ConditionType = "title_contains" // Text
	TextContains  ConditionType = "text_contains"  // Text: see [Page.Shows]
	TextAbsent    ConditionType = "text_absent"    // Text
)

// Holds reports whether the condition is true of a whole page. One of an
// unknown type is not.
func (c Condition) Holds(p *Page) bool {
	switch c.Type {
	case URLEquals:
		return p.URL == c.URL
	case URLContains:
		return strings.Contains(p.URL, c.URL)
	case TitleContains:
		return strings.Contains(Fold(p.Title), Fold(c.Text))
	case TextContains:
		return p.Shows(c.Text)
	case TextAbsent:
		return p.Cut == "" && !p.Shows(c.Text) // it may be in what was left out
	}
	return false
}

// Shows reports whether a person can read the text on the page, even if it
// runs over several nodes. What is typed into a field does not count. A word or
// number does not match inside a longer one: "saved" is not in "unsaved", nor
// "1 item" in "11 items".
func (p *Page) Shows(text string) bool {
	if len(p.Nodes) == 0 {
		return false
	}
	all, want := Fold(p.Text(0)), Fold(text)
	if want == "" || hasWhole(all, want) {
		return true
	}
	// Words that only the layout parts, such as those of two buttons, touch in the text.
	return strings.Contains(all, want) && hasWhole(Fold(partWords(p.text(0, nodeBreak))), Fold(partWords(text)))
}

// hasWhole reports whether want is in s, with no word or number cut at either end.
func hasWhole(s, want string) bool {
	for from := 0; ; from++ {
		at := strings.Index(s[from:], want)
		if at < 0 {
			return false
		}
		if from += at; !splitsWord(s, from) && !splitsWord(s, from+len(want)) {
			return true
		}
	}
}

// splitsWord goes by letters that have a case: many other scripts do not part their words.
func splitsWord(s string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	after, _ := utf8.DecodeRuneInString(s[at:])
	return unicode.IsDigit(before) && unicode.IsDigit(after) || unicode.IsLower(before) && unicode.IsLower(after)
}

const nodeBreak = "\x00"

// partWords puts a space between two letters where a node or a capital begins.
func partWords(s string) string {
	var b strings.Builder
	var last rune
	newNode := false
	for _, r := range s {
		if string(r) == nodeBreak {
			newNode = true
			continue
		}
		if newNode && unicode.IsLetter(last) && unicode.IsLetter(r) || unicode.IsLower(last) && unicode.IsUpper(r) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		last, newNode = r, false
	}
	return b.String()
}

// Fold makes text comparable the way a person compares it: lower case, single
// spaces, straight quotes and no invisible characters.
func Fold(s string) string {
	out := make([]byte, 0, len(s))
	space := false
	for _, r := range s {
		switch {
		case r == ' ' || (r < ' ' || r > '~') && unicode.IsSpace(r):
			space = len(out) > 0
			continue
		case 'A' <= r && r <= 'Z':
			r += 'a' - 'A'
		case r < 0x80:
		case r == '‘' || r == '’':
			r = '\''
		case r == '“' || r == '”':
			r = '"'
		case unicode.Is(unicode.Cf, r):
			continue
		default:
			r = unicode.ToLower(r)
		}
		if space {
			out, space = append(out, ' '), false
		}
		if r < 0x80 {
			out = append(out, byte(r))
		} else {
			out = append(out, string(r)...)
		}
	}
	return string(out)
}
