package script

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A Target is a phrase that points at an element.
type Target struct {
	Phrase string
	// Readings are the ways to understand it, the most literal first. Only a
	// page can tell whether "Pay in full" is a name, or a Pay inside a Full.
	Readings []Reading
}

// A Reading is one way to understand a target. It has a name, a role or both.
type Reading struct {
	Name string
	// Quoted reports that the name was given in quotes.
	Quoted bool
	Role   Role
	// Ordinal counts from 1. Last is the last, and zero is not given.
	Ordinal int
	// Relation ties the element to Anchor, if there is one.
	Relation Relation
	Anchor   *Target
}

// Last is the [Reading.Ordinal] of the last match.
const Last = -1

// A Relation says where an element is from its anchor.
type Relation string

// The relations.
const (
	Near   Relation = "near"
	In     Relation = "in"
	After  Relation = "after"
	Before Relation = "before"
)

// A Role is an ARIA role, or one of the wider kinds below.
type Role string

// The roles that are not simply ARIA's.
const (
	Field    Role = "field"
	Dropdown Role = "dropdown"
	Section  Role = "section"
	Text     Role = "text"
)

var relationWords = []struct {
	says     string
	relation Relation
}{
	{"next to|near|beside|for", Near},
	{"in|inside|within|on|of", In},
	{"after|under|below|following", After},
	{"before|above", Before},
}

// Where one role's words end with another's, the longer come first.
var roleWords = []struct {
	says string
	role Role
}{
	{"radio button|radio", "radio"},
	{"check box|checkbox|tick box|box", "checkbox"},
	{"drop-down|dropdown|combo box|combobox|list box|listbox|select|menu|list", Dropdown},
	{"text field|text box|text area|input field|textbox|textarea|field|input|box|bar", Field},
	{"menu item|menuitem", "menuitem"},
	{"list item|item", "listitem"},
	{"button|icon", "button"}, {"link", "link"}, {"tab", "tab"}, {"option", "option"},
	{"switch|toggle", "switch"}, {"slider", "slider"}, {"menu", "menu"},
	{"heading|headline", "heading"}, {"paragraph", "paragraph"}, {"text|label", Text},
	{"image|picture|icon", "image"}, {"alert", "alert"}, {"status", "status"},
	{"list", "list"}, {"table", "table"}, {"row", "row"}, {"cell", "cell"},
	{"dialog|modal", "dialog"}, {"form", "form"}, {"navigation", "navigation"},
	{"header", "banner"}, {"footer", "contentinfo"}, {"sidebar", "complementary"},
	{"section|region|group|panel|card|column|area|box", Section},
}

var ordinalWords = []string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}

const (
	// A longer target is prose, or a name that should be in quotes.
	maxTargetWords = 16
	// Each relation multiplies the readings, so few may be nested.
	maxRelations = 2
)

func parseTarget(p phrase) (*Target, error) {
	switch {
	case len(p) == 0:
		return nil, errors.New("needs a target, such as Save or the second Remove button")
	case len(p) > maxTargetWords:
		return nil, errors.New("has a target too long to be a name; if it is one, put it in quotes")
	}
	if t := readTarget(p, maxRelations); t != nil {
		return t, nil
	}
	return nil, errors.New(`has a target that cannot be read; write it like: the second "Remove" button near "Milk"`)
}

// Named makes the target that has just this name and role.
func Named(name string, role Role) *Target {
	return &Target{Phrase: name, Readings: []Reading{{Name: name, Role: role}}}
}

func readTarget(p phrase, relations int) *Target {
	readings := readElement(p)
	for at := 1; at < len(p) && relations > 0; at++ {
		for _, w := range relationWords {
			rest, found := p[at:].cutPrefix(w.says)
			if !found || len(rest) == 0 {
				continue
			}
			if anchor := readTarget(rest, relations-1); anchor != nil {
				for _, r := range readElement(p[:at]) {
					r.Relation, r.Anchor = w.relation, anchor
					readings = append(readings, r)
				}
			}
		}
	}
	if len(readings) == 0 {
		return nil
	}
	text, ok := p.literal()
	if !ok {
		text = p.String()
	}
	return &Target{Phrase: text, Readings: readings}
}

// readElement reads [the] [ordinal] [name] [role], where the role may also
// precede the name.
func readElement(p phrase) []Reading {
	p, definite := p.cutPrefix("the")
	readings := readNameAndRole(p)
	if rest, found := p.cutPrefix("a|an"); found {
		readings = append(readings, readNameAndRole(rest)...)
	}
	if len(p) < 2 || ordinal(p[0]) == 0 {
		return readings
	}
	for _, r := range readNameAndRole(p[1:]) {
		// With nothing else to show it, the "last" of "last name" is no ordinal.
		if definite || r.Role != "" || p[1].quoted {
			r.Ordinal = ordinal(p[0])
			readings = append(readings, r)
		}
	}
	return readings
}

func readNameAndRole(p phrase) []Reading {
	var readings []Reading
	add := func(name phrase, role Role) {
		if text, ok := name.literal(); ok && strings.TrimSpace(text) != "" || len(name) == 0 && role != "" {
			readings = append(readings, Reading{Name: text, Quoted: name.isQuote(), Role: role})
		}
	}
	add(p, "")
	// With a capital, as in "Menu" or "Select all", a leading role word is part of a name.
	lower := len(p) > 0 && p[0].text == strings.ToLower(p[0].text)
	for _, w := range roleWords {
		if name, found := p.cutSuffix(w.says); found && (lower || len(name) > 0) {
			add(name, w.role)
		} else if name, found := p.cutPrefix(w.says); found && (lower || name.isQuote()) {
			add(name.trimPrefix("named|called|labelled|labeled|with|containing"), w.role)
		}
	}
	return readings
}

// ordinal reads "second", "2nd" or "last". With a capital it is part of a name.
func ordinal(w word) int {
	if w.quoted {
		return 0
	}
	if w.text == "last" {
		return Last
	}
	for _, suffix := range [...]string{"st", "nd", "rd", "th"} {
		if digits, found := strings.CutSuffix(w.text, suffix); found {
			if n, err := strconv.Atoi(digits); err == nil && n > 0 {
				return n
			}
		}
	}
	return slices.Index(ordinalWords, w.text) + 1
}
