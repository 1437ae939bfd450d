package sdk

import (
	"strings"
	"unicode"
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
		return !p.Shows(c.Text)
	}
	return false
}

// Shows reports whether a person can read the text on the page, even if it
// runs over several nodes. What is typed into a field does not count. A number
// does not match inside a longer one: "1 item" is not in "11 items".
func (p *Page) Shows(text string) bool {
	if len(p.Nodes) == 0 {
		return false
	}
	all, want := Fold(p.Text(0)), Fold(text)
	for from := 0; want != ""; {
		at := strings.Index(all[from:], want)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(want)
		if !splitsNumber(all, start) && !splitsNumber(all, end) {
			return true
		}
		from = start + 1
	}
	return true
}

func splitsNumber(s string, at int) bool {
	return at > 0 && at < len(s) && isDigit(s[at-1]) && isDigit(s[at])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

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
