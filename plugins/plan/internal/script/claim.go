package script

import (
	"errors"

	"github.com/wasmharness/harness/sdk"
)

// A Claim is what a step expects: a Condition of the page, or else a Property
// of the step's target.
type Claim struct {
	Condition *sdk.Condition
	Property  Property
	Value     string
	Negated   bool
}

// A Property is something that can be true of an element.
type Property string

// The properties.
const (
	Shown    Property = "shown"
	Checked  Property = "checked"
	Enabled  Property = "enabled"
	Valued   Property = "valued"   // its value is [Claim.Value]
	Contains Property = "contains" // its value or text holds [Claim.Value]
)

var adjectives = []struct {
	says     string
	property Property
	negated  bool
}{
	{"shown|visible|present|displayed|appear|appears", Shown, false},
	{"gone|hidden|absent|disappear|disappears", Shown, true},
	{"checked|ticked|selected", Checked, false},
	{"unchecked|unticked", Checked, true},
	{"enabled", Enabled, false},
	{"disabled", Enabled, true},
	{"empty", Valued, false},
}

const (
	containing = "contains|contain|containing|includes|include|shows|show|says|say"
	having     = "has the value|has value|have the value|have value|with the value|with value|equals|equal|is|be"
	negating   = "not to be|to not be|should not be|is not|are not|isn't|not to|to not|does not|should not|not"
	linking    = "to be|should be|is|are|to|should"
)

var errClaim = errors.New(`needs something to look for, such as "Saved", no "Error", the URL to contain "/done", or Terms to be checked`)

func parseClaim(s *Step, p phrase) error {
	p, no := p.trimPrefix("that").cutPrefix("not to see|to not see|not|no")
	subject, claim := cutPredicate(p.trimPrefix("to see"))
	claim.Negated = claim.Negated != no
	if len(subject) == 0 {
		return errClaim
	}

	text, isText := claim.Value, claim.Property == Contains && subject.is("the page|page")
	if quote := subject.trimPrefix("the text|text"); quote.isQuote() && claim.Property == Shown {
		text, isText = quote[0].text, true
	}
	switch fact := pageFact(subject); {
	case (isText || claim.Property == Contains) && sdk.Fold(text) == "":
		return errClaim
	case isText && claim.Negated:
		s.Claim.Condition = &sdk.Condition{Type: sdk.TextAbsent, Text: text}
	case isText:
		s.Claim.Condition = &sdk.Condition{Type: sdk.TextContains, Text: text}
	case fact == "":
		s.Claim = claim
		return parseObject(s, subject)
	case fact == "url" && claim.Property == Contains:
		s.Claim = Claim{Condition: &sdk.Condition{Type: sdk.URLContains, URL: text}, Negated: claim.Negated}
	case fact == "url" && claim.Property == Valued:
		s.Claim = Claim{Condition: &sdk.Condition{Type: sdk.URLEquals, URL: text}, Negated: claim.Negated}
	case fact == "title" && claim.Property == Contains:
		s.Claim = Claim{Condition: &sdk.Condition{Type: sdk.TitleContains, Text: text}, Negated: claim.Negated}
	default:
		return errors.New(`tests the page's title or URL with "contains", as in: the title contains "Cart"`)
	}
	return nil
}

// cutPredicate takes what is said of the subject off the end of p. With
// nothing said, the subject is to be shown.
func cutPredicate(p phrase) (subject phrase, claim Claim) {
	if last := len(p) - 1; last > 1 {
		rest, found := p[:last].cutSuffix(containing)
		property := Contains
		if !found {
			rest, found = p[:last].cutSuffix(having)
			property = Valued
		}
		if !found { // "is not"
			rest = p[:last]
			_, found = rest.cutSuffix("is not|isn't")
		}
		// A bare last word is a value only if it cannot be the end of a name.
		subject, negated := cutLink(rest)
		if found && (p[last].quoted || pageFact(subject) != "") {
			return subject, Claim{Property: property, Value: p[last].text, Negated: negated}
		}
	}
	for _, a := range adjectives {
		if rest, found := p.cutSuffix(a.says); found && len(rest) > 0 {
			subject, negated := cutLink(rest)
			return subject, Claim{Property: a.property, Negated: a.negated != negated}
		}
	}
	return p, Claim{Property: Shown}
}

func cutLink(p phrase) (subject phrase, negated bool) {
	if subject, negated = p.cutSuffix(negating); negated {
		return subject, true
	}
	return p.trimSuffix(linking), false
}
