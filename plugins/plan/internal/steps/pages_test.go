package steps

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

var namedByContent = []string{"link", "button", "heading", "cell", "rowheader", "columnheader"}

// build makes a page from an outline with a node a line, a space a level:
//
//	role "name" @ref +state key=value
//
// A line that is only a quotation is a run. Links and buttons get their name
// as content, and controls their usual states.
func build(outline string) *sdk.Page {
	p := &sdk.Page{URL: "https://shop.test/cart", Title: "Cart", Nodes: []sdk.Node{{Ref: 1000, Parent: -1, Role: "document", Name: "Cart"}}}
	parents := []int{0}
	add := func(n sdk.Node) {
		if n.Ref == 0 {
			n.Ref = sdk.Ref(1000 + len(p.Nodes))
		}
		p.Nodes = append(p.Nodes, n)
	}
	for line := range strings.Lines(strings.TrimLeft(outline, "\n")) {
		depth := len(line) - len(strings.TrimLeft(line, " "))
		n := parseNode(strings.TrimSpace(line))
		n.Parent, parents = parents[depth], append(parents[:depth+1], len(p.Nodes))
		add(n)
		if n.Name != "" && slices.Contains(namedByContent, n.Role) {
			add(sdk.Node{Parent: len(p.Nodes) - 1, Role: "text", Name: n.Name, States: n.States&(sdk.Unseen|sdk.Inert) | sdk.Inline})
		}
	}
	return p
}

func parseNode(line string) sdk.Node {
	var n sdk.Node
	if before, rest, found := strings.Cut(line, `"`); found {
		n.Name, rest, _ = strings.Cut(rest, `"`)
		n.Name = strings.ReplaceAll(n.Name, `\n`, "\n")
		if before == "" {
			before = "text"
		}
		line = before + " " + rest
	}
	fields := strings.Fields(line)
	switch n.Role = fields[0]; n.Role {
	case "text", "label":
		n.States = sdk.Inline
	case "link", "button", "checkbox", "radio", "combobox":
		n.States = sdk.Interactive | sdk.Inline
	case "textbox", "searchbox":
		n.States = sdk.Interactive | sdk.Editable | sdk.Inline
	}
	for _, f := range fields[1:] {
		switch key, value, _ := strings.Cut(f, "="); {
		case f[0] == '@':
			ref, _ := strconv.Atoi(f[1:])
			n.Ref = sdk.Ref(ref)
		case f[0] == '+':
			var state sdk.States
			if json.Unmarshal([]byte(`["`+f[1:]+`"]`), &state) != nil || state == 0 {
				panic("unknown state " + f)
			}
			n.States |= state
		case key == "value":
			n.Value = value
		case key == "tag":
			n.Tag = value
		default:
			n.Attrs = append(n.Attrs, sdk.Attr{Key: key, Value: value})
		}
	}
	return n
}

const formPage = `
heading "Book a table" level=1
form
 label
  "Guest name *"
 textbox "Guest name *" @1 value=Ida
 textbox "First name" @2
 textbox @3 placeholder=Email +focused
 generic
  "Phone:"
  textbox @4
  "Town"
  textbox @5
 combobox "Room" @6 tag=select value=Hall
  option "Hall" tag=option
  option "Terrace" tag=option
 radiogroup "Size"
  radio "Small" @7
  radio "Large" @8
 generic
  "Drink"
  radio "Tea" @9
  radio "Large" @10
 checkbox "Quiet corner" @11 +checked +unseen
 generic
  checkbox @12
  "Cake"
  checkbox @13
  "Candles"
 button "Save draft" @14
 button "Save" @15
 button "Save" +unseen
 button "Pay" @16 +disabled
 button "Panic button" @17
 button "Panic" @18
 button "Carry on to seats" @19
 button "Unsubscribe"
link "Sign in" @20 href=/login
link "Sign in" href=/login
link "More" href=/cart#
link "More" href=/cart#
searchbox "Find a dish" @21
paragraph @22
 "Opening hours"
region "Terms" @23 +scrollable
 paragraph
  "Long text"
`

const listPage = `
checkbox "Mark all as complete" +unseen
list
 listitem
  generic
   checkbox @1 +unseen
   label @2
    "Buy milk"
 listitem
  generic
   checkbox @3 +unseen +checked
   label
    "Walk dog"
   button "Delete" @4
 listitem
  checkbox "Toggle" @5
  "Feed cat"
table
 row
  columnheader "Fruit"
  columnheader "Price"
 row
  cell "Apples"
  cell "3 €"
  cell
   button "Edit" @6
   button "Remove" @7
 row
  cell "Pears"
  cell "4 €"
  cell
   button "Edit" @8
   button "Remove" @9
paragraph
 "Total: 12 €"
paragraph
 "Total savings: 1 €"
generic
 "Delivery"
generic
 "Friday"
paragraph
 label
  "Tax"
 status +inline
  "2 €"
`

const manualPage = `
navigation
 link "str.strip()" @1 href=/#strip
 link "Notes" href=/#notes
generic
 heading "Search Results" level=2
 list
  listitem
   link "Built-in Types" @2 href=/types
  listitem
   link "Glossary" @3 href=/glossary
 heading "Notes" level=2
 paragraph
  "Read "
  link "the guide" @4 href=/guide
  " first."
generic tag=dl
 term tag=dt
  "str.strip(chars)"
 definition
  paragraph
   "Trims both ends. See "
   link "str.strip" href=/#strip
   "."
  paragraph
   "More."
 term tag=dt
  "Author"
 definition
  "Ida"
link "Legal" @5 href=/legal
`

const dialogPage = `
button "Delete" +inert
button "Help" +inert
dialog "Really?" +modal
 button "Delete" @1
`

const searchPage = `
search
 form action=/search
  textbox "Quick search" @1 name=q +submits
  button "Go" @2 +submits
form action=/cart
 textbox "Amount" @3 name=n +submits
 button "Add" @4 +submits
 button "Clear"
form action=/cart
 textbox "Amount" @5 name=n +submits +focused
 button "Add" @6 +submits
 button "Clear"
search
 form action=/search
  textbox "Quick search" name=q +submits
  button "Go" +submits
`

const brokenLinesPage = `
paragraph
 "Total: 12 €\nTax: 2 €\nAddress\n1 Mill Lane\nLeeds\n\nUpdated on Friday\nThanks"
`
