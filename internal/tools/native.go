package tools

import "github.com/wasmharness/harness/sdk"

// The parameters that several tools share.
var (
	target    = Param{Name: "ref", Required: true, set: func(c *Call, v string) { c.Target = v }}
	anyRef    = Param{Name: "ref", set: target.set}
	text      = Param{Name: "text", Required: true, MayBeEmpty: true, set: func(c *Call, v string) { c.Action.Text = v }}
	selector  = Param{Name: "selector", set: target.set}
	part      = Param{Name: "part", Type: integer, Description: "part N, from 1", set: func(c *Call, v string) { c.Part = number(v) }}
	direction = Param{Name: "direction", Enum: []string{"up", "down", "left", "right", "top", "bottom"}, set: func(c *Call, v string) { c.Action.Direction = v }}
	tab       = Param{Name: "tab", Type: integer, set: func(c *Call, v string) { c.Action.Tab = number(v) }}
)

// native is the table of our own tools. Their definitions are paid for on every
// turn, so the words are few.
var native = []Tool{
	{Name: "navigate", Kind: sdk.Navigate, Description: "Open a URL. Returns the page's view.", Params: []Param{
		{Name: "url", Required: true, set: func(c *Call, v string) { c.Action.URL = v }},
	}},
	{Name: "back", Kind: sdk.Back, Description: "Go back."},
	{Name: "forward", Kind: sdk.Forward, Description: "Go forward."},
	{Name: "reload", Kind: sdk.Reload, Description: "Reload the page."},
	{Name: "snapshot", Kind: sdk.Read, Description: "View the page: an element a line, each with its ref. Says what it leaves out.", Params: []Param{
		{Name: "full", Type: boolean, Description: "everything, with no size limit", set: func(c *Call, v string) { c.Full = v == "true" }},
		{Name: "scope", Description: "only under this ref", set: target.set},
		{Name: "search", Description: "only what has these words", set: func(c *Call, v string) { c.Search = v }},
		part,
	}},
	{Name: "click", Kind: sdk.Click, Description: "Click an element. Every ref is like @eN, a CSS selector, or a screenshot's point x,y.", Params: []Param{
		target,
		{Name: "double", Type: boolean, set: func(c *Call, v string) { c.Action.Double = v == "true" }},
	}},
	{Name: "fill", Kind: sdk.Fill, Description: "Replace a field's value. Also for dates (2031-03-09) and sliders.", Params: []Param{target, text}},
	{Name: "type", Kind: sdk.Type, Description: "Type key by key, after what the field holds.", Params: []Param{target, text}},
	{Name: "select", Kind: sdk.Select, Description: "Choose an option of a select or picker, by its label.", Params: []Param{
		target,
		{Name: "option", Required: true, set: func(c *Call, v string) { c.Action.Option = v }},
	}},
	{Name: "check", Kind: sdk.Check, Description: "Tick a checkbox, radio button or switch.", Params: []Param{
		target,
		{Name: "checked", Type: boolean, Description: "false unticks", set: func(c *Call, v string) {
			if v == "false" {
				c.Action.Kind = sdk.Uncheck
			}
		}},
	}},
	{Name: "press", Kind: sdk.Press, Description: "Press a key or chord, such as Enter or Control+a.", Params: []Param{
		{Name: "key", Required: true, set: func(c *Call, v string) { c.Action.Key = v }},
		anyRef,
	}},
	{Name: "hover", Kind: sdk.Hover, Description: "Move the pointer onto an element.", Params: []Param{target}},
	{Name: "scroll", Kind: sdk.Scroll, Description: "Scroll the page, or the box at ref, by a screen. A ref alone is brought into view.", Params: []Param{
		anyRef,
		direction,
	}},
	{Name: "drag", Kind: sdk.Drag, Description: "Drag an element onto another.", Params: []Param{
		target,
		{Name: "to", Required: true, set: func(c *Call, v string) { c.To = v }},
	}},
	{Name: "dialog", Kind: sdk.Dialog, Description: "Answer the page's confirm or prompt.", Params: []Param{
		{Name: "accept", Type: boolean, Required: true, set: func(c *Call, v string) { c.Action.Accept = v == "true" }},
		{Name: "text", set: text.set},
	}},
	{Name: "screenshot", Kind: sdk.Screenshot, Description: "Take a picture of the viewport."},
	{Name: "wait", Kind: sdk.Wait, Description: "Wait for a text or selector, or for any change. Actions wait for the page by themselves.", Params: []Param{
		{Name: "text", set: func(c *Call, v string) { c.Search = v }},
		selector,
		{Name: "state", Enum: []string{"visible", "hidden", "attached", "detached"}, set: func(c *Call, v string) { c.State = v }},
		{Name: "timeout_ms", Type: integer, Description: "default 5000", set: func(c *Call, v string) { c.TimeoutMS = number(v) }},
	}},
	{Name: "extract", Kind: sdk.Read, Description: "Get the text, the links or a table's rows, of the page or under ref.", Params: []Param{
		{Name: "what", Enum: []string{"text", "links", "table"}, set: func(c *Call, v string) { c.What = v }},
		anyRef,
		part,
	}},
	{Name: "inspect", Kind: sdk.Read, Description: "Get the details of an element, or of the page.", Params: []Param{anyRef}},
	{Name: "logs", Kind: sdk.Read, Description: "Get the console, page errors and failed requests."},
	{Name: "tabs", Kind: sdk.Read, Description: "List the tabs."},
	{Name: "tab_new", Kind: sdk.OpenTab, Description: "Open a tab.", Params: []Param{
		{Name: "url", set: func(c *Call, v string) { c.Action = sdk.Action{Kind: sdk.Navigate, URL: v, NewTab: true} }},
	}},
	{Name: "tab_switch", Kind: sdk.SwitchTab, Description: "Switch to a tab.", Params: []Param{
		{Name: tab.Name, Type: integer, Required: true, set: tab.set},
	}},
	{Name: "tab_close", Kind: sdk.CloseTab, Description: "Close a tab, by default the active one.", Params: []Param{tab}},
	{Name: "close", Kind: sdk.Close, Description: "Close all tabs and forget their cookies."},
	{Name: "evaluate", Kind: sdk.Evaluate, OptIn: "evaluate = true", Description: "Run a JavaScript expression in the page, and get its value.", Params: []Param{
		{Name: "expression", Required: true, set: func(c *Call, v string) { c.Action.Script = v }},
	}},
	{Name: "upload", Kind: sdk.Upload, OptIn: `upload_dir = "FOLDER"`, Description: "Give a file to a file input, or to a button that asks for one.", Params: []Param{
		target,
		{Name: "file", Required: true, Description: "its name in the upload folder", set: func(c *Call, v string) { c.Action.File = v }},
	}},
}
