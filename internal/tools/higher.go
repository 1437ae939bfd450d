package tools

import (
	"slices"

	"github.com/wasmharness/harness/sdk"
)

func words(name, description string) Param {
	return Param{Name: name, Required: true, Description: description, set: func(c *Call, v string) { c.Search = v }}
}

func count(name, description string, required bool) Param {
	return Param{Name: name, Type: integer, Required: required, Description: description, set: func(c *Call, v string) { c.Number = number(v) }}
}

// higher is the table of the tools that each do a small job. To the guard they
// only read: what they do on the way is put to it call by call.
var higher = []Tool{
	{Name: "web_search", Kind: sdk.Read, Traits: Acts, Description: "Search the web, and list the results.", Params: []Param{words("query", "")}},
	{Name: "search_site", Kind: sdk.Read, Traits: Acts, Description: "Use this site's search field, and list the results.", Params: []Param{words("query", "")}},
	{Name: "open_result", Kind: sdk.Read, Traits: Acts, Description: "Open a result of the latest search.", Params: []Param{count("number", "from 1", true)}},
	{Name: "find_on_page", Kind: sdk.Read, Description: "List the passages of the page that have a text.", Params: []Param{words("text", "")}},
	{Name: "find_answer", Kind: sdk.Read, Description: "Quote what has a question's words: from the selection, else the page, else memory.", Params: []Param{words("question", "")}},
	{Name: "research", Kind: sdk.Read, Traits: Acts, Description: "Open a few pages on a question, and quote what has its words in each.", Params: []Param{words("question", "")}},

	{Name: "scan_shop", Kind: sdk.Read, Description: "List the page's products with their prices, and what it says of returns and shipping."},
	{Name: "open_product", Kind: sdk.Read, Traits: Acts, Description: "Open a listed product's page.", Params: []Param{words("name", "")}},
	{Name: "compare_products", Kind: sdk.Read, Traits: Acts, Description: "Set products side by side, from the listing and their own pages.", Params: []Param{
		{Name: "names", Description: "parted by |; default all that are listed", set: func(c *Call, v string) { c.Search = v }},
	}},
	{Name: "cart_summary", Kind: sdk.Read, Traits: Acts, Description: "Get the cart's items and totals, opening it if need be."},

	{Name: "scrape", Kind: sdk.Read, Traits: Acts, Description: "Keep the rows of a table or of repeated cards, from this page and those after it.", Params: []Param{
		{Name: "ref", Description: "the table or list, if there are several", set: target.set},
		{Name: "columns", Description: "parted by |; default the first page's", set: func(c *Call, v string) { c.Search = v }},
		count("pages", "the most to read", false),
	}},
	{Name: "run_snippet", Kind: sdk.Read, Description: "Run JavaScript in an empty sandbox with no network. Returns its console and value.", Params: []Param{
		{Name: "code", set: func(c *Call, v string) { c.Search = v }},
		{Name: "ref", Description: "a code block of the page, in place of code", set: target.set},
	}},
	{Name: "check_security", Kind: sdk.Read, Description: "Report the page's certificate, headers, cookies, forms and look-alike hosts."},

	{Name: "detect_blockers", Kind: sdk.Read, Description: "Say whether the page has a CAPTCHA, a sign-in or payment fields."},
	{Name: HandOff, Kind: sdk.Read, Traits: Acts, Description: "Let the user work in the browser, and wait until they have finished.", Params: []Param{words("reason", "what they have to do")}},
}

// HandOff is the one tool that a planner is not offered, since its reply can say the same.
const HandOff = "hand_off"

// ForPlanner returns the tools without [HandOff].
func ForPlanner(offered []sdk.Tool) []sdk.Tool {
	return slices.DeleteFunc(slices.Clone(offered), func(t sdk.Tool) bool { return t.Name == HandOff })
}

// Within returns the tools that are permitted.
func (s Set) Within(permits func(tool string) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), func(t Tool) bool { return !permits(t.Name) })
}

// Has reports whether the set has the tool.
func (s Set) Has(name string) bool {
	return slices.ContainsFunc(s, func(t Tool) bool { return t.is(name) })
}

// Native returns the tools that the higher ones are made of.
func Native() Set { return native }

// Higher returns the higher tools.
func Higher() Set { return higher }

// Exists reports whether any vocabulary has the tool.
func Exists(name string) bool { return every().Has(name) }

// MayAct reports whether a tool that reads may act on the way.
func MayAct(name string) bool {
	tool, _ := every().find(name)
	return tool.Traits.Has(Acts)
}
