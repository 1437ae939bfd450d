package tools

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// A Stamp names a document as it was at one time.
type Stamp struct {
	RuntimeID  string `json:"runtime_id"`
	DocumentID string `json:"document_id"`
	Revision   int    `json:"revision"`
}

// A Postcondition is what must hold after an action. One of URL and Text is set.
type Postcondition struct {
	Type string `json:"type"`
	URL  string `json:"url"`
	Text string `json:"text"`
}

var (
	cssSelector = Param{Name: "selector", Required: true, Description: "a CSS selector, or a target's id", set: target.set}
	newText     = Param{Name: "text", Required: true, set: text.set}

	document = Param{Name: "document", Required: true, Description: "the document of observe_page, as JSON", parse: parseStamp}
	targetID = Param{Name: "target_id", Required: true, parse: parseTargetID}
	expected = Param{
		Name: "postcondition", parse: parsePostcondition,
		Description: `{"type":"url_equals","url":"…"} or {"type":"text_contains","text":"…"}`,
	}
)

// neuro is the table of NeuroBrowser's tools.
var neuro = []Tool{
	{Name: "navigate", Kind: sdk.Navigate, Description: "Open a URL.", Params: []Param{
		{Name: "url", Required: true, set: func(c *Call, v string) { c.Action.URL = v }},
	}},
	{Name: "wait", Kind: sdk.Wait, Traits: Settles, Description: "Wait until the page has loaded and come to rest."},
	{Name: "back", Kind: sdk.Back, Description: "Go back."},
	{Name: "forward", Kind: sdk.Forward, Description: "Go forward."},
	{Name: "reload", Kind: sdk.Reload, Description: "Reload the page."},
	{Name: "screenshot", Kind: sdk.Screenshot, Description: "Take a picture of the viewport."},

	{Name: "query_dom", Kind: sdk.Read, Description: "List the elements that a selector matches.", Params: []Param{cssSelector}},
	{Name: "get_text", Kind: sdk.Read, Description: "Get the text of the elements that a selector matches.", Params: []Param{cssSelector}},
	{Name: "get_links", Kind: sdk.Read, Description: "List the page's links."},
	{Name: "get_prices", Kind: sdk.Read, Description: "List the page's prices, with amount and currency."},
	{Name: "get_tables", Kind: sdk.Read, Description: "Get the page's tables, with headers and rows."},
	{Name: "observe_page", Kind: sdk.Read, Description: "Get the page's text, links, tables and targets, and the document that the *_target tools need."},

	{Name: "click", Kind: sdk.Click, Description: "Click the first match of a selector.", Params: []Param{cssSelector}},
	{Name: "keypress", Kind: sdk.Press, Description: "Press a key or chord, such as Enter or Control+a.", Params: []Param{
		{Name: "key", Required: true, set: func(c *Call, v string) { c.Action.Key = v }},
	}},
	{Name: "type", Kind: sdk.Fill, Traits: Sensitive, Description: "Replace a field's value.", Params: []Param{cssSelector, newText}},
	{Name: "scroll_to", Kind: sdk.Scroll, Description: "Bring an element into view.", Params: []Param{cssSelector}},
	{Name: "scroll_by", Kind: sdk.Scroll, Description: "Scroll the page by pixels.", Params: []Param{
		pixels("x", "to the right", func(a *sdk.Action) *int { return &a.DX }),
		pixels("y", "down", func(a *sdk.Action) *int { return &a.DY }),
	}},
	{
		Name: "submit_form", Kind: sdk.Click, Traits: Submits | Visible, Params: []Param{cssSelector},
		Description: "Submit a form, or the form that an element is in.",
	},

	{
		Name: "click_target", Kind: sdk.Click, Traits: Visible, Params: []Param{document, targetID, expected},
		Description: "Click a target, if the document has not changed. Returns a receipt.",
	},
	{
		Name: "type_target", Kind: sdk.Fill, Traits: Sensitive, Params: []Param{document, targetID, newText, expected},
		Description: "Replace a target's value, if the document has not changed. Returns a receipt.",
	},
	{
		Name: "scroll_target", Kind: sdk.Scroll, Params: []Param{document, targetID, expected},
		Description: "Bring a target into view, if the document has not changed. Returns a receipt.",
	},
	{
		Name: "submit_target", Kind: sdk.Click, Traits: Submits | Visible, Params: []Param{document, targetID, expected},
		Description: "Submit a target's form, if the document has not changed. Returns a receipt.",
	},
}

// maxPixels is further than any page reaches.
const maxPixels = 1 << 26

func pixels(name, way string, field func(*sdk.Action) *int) Param {
	return Param{Name: name, Required: true, Description: "pixels " + way + "; may be 0 or negative", parse: func(c *Call, v string) error {
		n, err := strconv.ParseFloat(strings.TrimSpace(v), 64)
		if err != nil || math.IsNaN(n) {
			return errors.New("a number of pixels, such as 0 or -300")
		}
		*field(&c.Action) = int(math.Round(max(-maxPixels, min(n, maxPixels))))
		return nil
	}}
}

func parseStamp(c *Call, v string) error {
	var stamp Stamp
	if json.Unmarshal([]byte(v), &stamp) != nil || stamp.RuntimeID == "" || stamp.DocumentID == "" {
		return errors.New(`the "document" that observe_page returned, as JSON in a string`)
	}
	c.Document = &stamp
	return nil
}

func parseTargetID(c *Call, v string) error {
	if _, err := sdk.ParseRef(v); err != nil {
		return errors.New(`the "id" of one of the targets that observe_page returned`)
	}
	c.Target, c.Exact = v, true
	return nil
}

func parsePostcondition(c *Call, v string) error {
	var p Postcondition
	err := json.Unmarshal([]byte(v), &p)
	onURL := p.Type == "url_equals" && p.URL != "" && p.Text == ""
	onText := p.Type == "text_contains" && strings.TrimSpace(p.Text) != "" && p.URL == ""
	if err != nil || !onURL && !onText {
		return errors.New(`{"type":"url_equals","url":"…"} or {"type":"text_contains","text":"…"}, as JSON in a string`)
	}
	c.Postcondition = &p
	return nil
}

// Sketch lowers a call as far as its name and its "url" argument go, for the
// guard to rule on with no element. The name is looked up in the set, and then
// in every vocabulary. If none has it, the action has a kind that no guard knows.
func (s Set) Sketch(name string, args map[string]string) Call {
	tool, failure := s.find(name)
	if failure != nil {
		tool, failure = every().find(name)
	}
	if failure != nil {
		tool = Tool{Name: name, Kind: sdk.ActionKind("tool " + name)}
	}
	c := Call{Tool: tool.Name, Traits: tool.Traits, Arguments: maps.Clone(args), Action: sdk.Action{Kind: tool.Kind, URL: args["url"]}}
	if tool.Kind == sdk.OpenTab && c.Action.URL != "" {
		c.Action.Kind = sdk.Navigate
	}
	return c
}
