package tools

import (
	"maps"
	"slices"
	"strconv"

	"github.com/wasmharness/harness/sdk"
)

func offset(name string, field func(*sdk.Action) *int) Param {
	return Param{Name: name, set: func(c *Call, v string) { *field(&c.Action), _ = strconv.Atoi(v) }}
}

// typed is the table of OS-011's action types, and of whatever else a trace of
// ours may hold. Where a native tool of the name will do, it has no row.
var typed = []Tool{
	{Name: "dblclick", Kind: sdk.Click, Params: []Param{
		{Name: "ref", Required: true, set: func(c *Call, v string) { c.Target, c.Action.Double = v, true }},
	}},
	{Name: "focus", Kind: sdk.Focus, Params: []Param{target}},
	{Name: "uncheck", Kind: sdk.Uncheck, Params: []Param{target}},
	{Name: "scrollintoview", Kind: sdk.Scroll, Params: []Param{target}},
	{Name: "scroll", Kind: sdk.Scroll, Params: []Param{
		anyRef, direction,
		offset("dx", func(a *sdk.Action) *int { return &a.DX }), offset("dy", func(a *sdk.Action) *int { return &a.DY }),
	}},
}

// LowerTyped lowers a typed action, whose refs are exact. Its kind must be on offer.
func (o Offer) LowerTyped(kind string, params map[string]string) (Call, *sdk.Failure) {
	rows := slices.DeleteFunc(slices.Concat(typed, native), func(t Tool) bool { return t.Kind == sdk.Read || !o.allows(t.Kind) })
	tool, failure := Set(rows).find(kind)
	if failure != nil {
		return Call{}, failure
	}
	c, failure := tool.lower(params)
	if a := &c.Action; tool.Name == "scroll" && a.Direction == "" && a.DX == 0 && a.DY == 0 {
		a.Direction = "down"
	}
	if c.Exact = true; failure == nil && len(o.Filter) > 0 {
		offered, _ := o.Tools()
		if !slices.ContainsFunc(offered, func(t Tool) bool { return t.Kind == tool.Kind || t.Kind == sdk.Check && tool.Kind == sdk.Uncheck }) {
			return c, badCall("%s is not among the tools under [task] in harness.toml", tool.Name)
		}
	}
	return c, failure
}

// Spell is the inverse of [Offer.LowerTyped], but for the target, for a call whose refs are resolved.
func Spell(c Call) (kind string, params map[string]string) {
	a := c.Action
	kind, params = string(a.Kind), map[string]string{
		"url": a.URL, "text": a.Text, "option": a.Option, "key": a.Key, "direction": a.Direction, "expression": a.Script, "file": a.File,
		"dx": strconv.Itoa(a.DX), "dy": strconv.Itoa(a.DY), "tab": strconv.Itoa(a.Tab),
	}
	switch {
	case a.Double:
		kind = "dblclick"
	case a.NewTab:
		kind = "tab_new"
	case a.Kind == sdk.Back || a.Kind == sdk.Forward || a.Kind == sdk.Reload:
		params["url"] = ""
	case a.Kind == sdk.Scroll && a.Direction == "" && a.DX == 0 && a.DY == 0:
		kind = "scrollintoview"
	case a.Kind == sdk.Dialog:
		params["accept"] = strconv.FormatBool(a.Accept)
	case a.Kind == sdk.Drag:
		params["to"] = a.To.String()
	case a.Kind == sdk.Wait:
		params["text"], params["selector"], params["state"], params["timeout_ms"] = c.Search, c.Target, c.State, strconv.Itoa(c.TimeoutMS)
	}
	maps.DeleteFunc(params, func(name, value string) bool {
		number := name == "dx" || name == "dy" || name == "tab" || name == "timeout_ms"
		return number && value == "0" || value == "" && (name != "text" || a.Kind != sdk.Fill && a.Kind != sdk.Type)
	})
	return kind, params
}
